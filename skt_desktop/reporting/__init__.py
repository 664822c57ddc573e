"""Results as figures, tables and reports."""
