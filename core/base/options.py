"""The ways to prepare features. Imports nothing, so that the command line can name them."""

SCALES = ("none", "range", "standard")
CATEGORY_CODINGS = ("codes", "one-hot")
