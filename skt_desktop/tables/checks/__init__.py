"""The data check: what in a table deserves a word before a model is fitted."""
