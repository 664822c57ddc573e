"""The calculator: a model used on one patient, or on a table."""
