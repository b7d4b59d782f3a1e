"""The error to expect, from the measures alone."""
