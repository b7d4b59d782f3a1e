"""How the reference is laid out in files. Light, so that the command line can name its parts."""

from ..base.options import SCALES

COLLECTIONS = ("paper", "wider")
# The survey's measures do not depend on the scale, so one table serves all three.
SURVEY_PART = "survey"
PARTS = (*SCALES, SURVEY_PART)
RECORD = "measures.json"
NOISE = "noise"


def table_name(collection: str, part: str) -> str:
    return f"{collection}-{part}.csv"
