"""How the reference is laid out in files. Light, so that the command line can name its parts."""

from ..base.options import SCALES

EVERYDAY = "everyday"
# The tables that make up each collection. The wider one's hold only what it adds to the paper's.
COLLECTIONS = {"paper": ("paper",), "wider": ("paper", "wider"), EVERYDAY: (EVERYDAY,)}
# The survey's measures do not depend on the scale, so one table serves all three.
SURVEY_PART = "survey"
PARTS = (*SCALES, SURVEY_PART)
RECORD = "measures.json"
NOISE = "noise"
# One line for each source: what is written of it, what was reached on it, and what it is compared by.
SOURCES_FILE, SCORES_FILE, SIGNATURES_FILE = "sources.csv", "source_scores.csv", "source_signatures.csv"
# The regression collection has a scale of its own, so it is one table. It adds to the everyday sources.
REGRESSION_TABLE, REGRESSION_SOURCES_FILE = "regression.csv", "regression_sources.csv"
EVERYDAY_ERRORS_FILE = "everyday_errors.csv"


def table_name(collection: str, part: str) -> str:
    return f"{collection}-{part}.csv"
