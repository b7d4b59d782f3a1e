"""Compare classifiers."""
