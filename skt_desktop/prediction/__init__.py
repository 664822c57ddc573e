"""A model apart from the data that made it, and its use on new patients."""
