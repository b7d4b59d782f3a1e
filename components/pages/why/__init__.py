"""Rows, features, certainty and what-ifs."""
