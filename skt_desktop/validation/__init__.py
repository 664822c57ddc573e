"""Scoring a learner on patients that it has not seen."""
