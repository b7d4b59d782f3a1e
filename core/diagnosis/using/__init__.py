"""Putting a model to use: the user's own beside ours, where it fails, where to cut, and what we hand over."""
