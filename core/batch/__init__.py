"""Measuring many files, here or on a cluster."""
