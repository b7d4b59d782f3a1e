"""Names that other parts need without importing scikit-learn."""

# The columns that identify a reference problem, and the file that holds the panel's errors on each.
PROBLEM = ("source", "class_a", "class_b")
ERRORS_FILE = "panel_errors.csv"


def se_column(model: str) -> str:
    return f"{model} se"
