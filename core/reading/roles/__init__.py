"""The last stage: each column gets its role, and becomes the label or a feature."""
