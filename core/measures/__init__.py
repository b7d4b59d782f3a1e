"""One module a family of measures, and their catalogue."""
