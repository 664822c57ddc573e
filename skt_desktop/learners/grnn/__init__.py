"""The general regression neural network (Specht, 1991)."""
