"""The third stage: each column's cells are read as numbers, dates or levels."""
