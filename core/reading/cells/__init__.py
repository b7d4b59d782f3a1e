"""The second stage: each format becomes a table of cells, of which nothing is interpreted yet."""
