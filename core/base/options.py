"""The ways to prepare features. Imports nothing, so that the command line can name them."""

SCALES = ("none", "range", "standard")
CATEGORY_CODINGS = ("codes", "one-hot")


# The diagnosis and the dashboard measure a larger pair of classes on a sample of this many rows.
SAMPLED_ROWS = 50_000
