"""What exploring found, as figures, tables and sentences."""
