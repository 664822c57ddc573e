"""The default SUPANOVA: a sparse sum of spline terms. docs/supanova.md describes the method."""
