"""The scikit-learn estimators, and the registry that offers them."""
