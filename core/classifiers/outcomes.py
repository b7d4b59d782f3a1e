"""Where the t-SE rule leaves a model."""

FAILED = "failed"
OVER_LIMIT = "over limit"  # fell at step 1
OUTSIDE_BAND = "outside band"  # fell at step 2
SLOWER = "slower"  # fell at step 3
TIED = "tied"
CHOSEN = "chosen"

BEST_FIRST = (CHOSEN, TIED, SLOWER, OUTSIDE_BAND, OVER_LIMIT, FAILED)
