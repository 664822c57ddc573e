"""Reading a patient table, typing its columns and choosing the cohort to model."""
