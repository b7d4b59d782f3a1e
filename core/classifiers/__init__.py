"""Cross-validating a panel of classifiers and choosing one by the t-SE rule."""
