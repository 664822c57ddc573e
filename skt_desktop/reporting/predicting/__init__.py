"""A saved model and its predictions, in words, tables and figures."""
