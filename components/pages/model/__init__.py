"""The page on a model in use."""
