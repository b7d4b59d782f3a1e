"""Bytes to table to column roles to data set."""
