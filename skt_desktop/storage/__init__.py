"""Project and model files: values as JSON and arrays, in a ZIP."""
