"""The support vector machine, solved by scikit-learn."""
