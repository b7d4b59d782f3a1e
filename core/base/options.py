"""The ways to prepare features and to score. Imports nothing, so that the command line can name them."""

SCALES = ("none", "range", "standard")
CLASSIFICATION, REGRESSION = TASKS = ("classification", "regression")
CATEGORY_CODINGS = ("codes", "one-hot")
METRICS = ("error", "balanced_error", "auc", "average_precision")
REGRESSION_METRICS = ("r2", "rmse", "mae")
# How hard the diagnosis looks for a good model, from the least up.
EFFORTS = QUICK, STANDARD, THOROUGH = ("quick", "standard", "thorough")


# The diagnosis and the dashboard measure a larger pair of classes on a sample of this many rows.
SAMPLED_ROWS = 50_000
METRICS_OF: dict[str, tuple[str, ...]] = {CLASSIFICATION: METRICS, REGRESSION: REGRESSION_METRICS}
