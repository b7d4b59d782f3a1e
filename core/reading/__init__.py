"""A file passes one way through the stages content, cells, columns and roles, and becomes a data set."""
