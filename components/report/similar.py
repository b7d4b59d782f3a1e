"""Problems like yours as lines of text, so that the page and the report show the same."""

from typing import NamedTuple

import pandas as pd

from ...core.reference.similar import reached_on, size_of

TITLE = "Problems like yours"
HEADERS = ("Data set", "Balanced error", "AUC", "Classifier that was enough")
HELP = (
    "Public data sets that are like yours in size and in how their classes lie, whatever their subject. "
    "They are compared on balanced samples of standardised features, and your scores have no part in that. "
    "Their scores were found as yours were. The classifier is the fastest that was about as good as the "
    "best, with all classes counting alike, on the machine that timed it."
)


class Line(NamedTuple):
    """`cells` stand under the headers after the first."""

    name: str
    description: str
    facts: str
    cells: tuple[str, ...]


def similar_lines(scores: pd.DataFrame, similar: pd.DataFrame) -> list[Line]:
    """The user's own scores, then the sources, nearest first."""
    own = {**dict(scores["value"]), "balanced_error_guess": scores["guess"]["balanced_error"]}
    return [Line("Yours", "", "", (*reached_on(own), ""))] + [
        Line(
            each["source"],
            f"{each['description']}.{' This seems to be your own table.' if each['same'] else ''}",
            f"{each['domain'].capitalize()} · {size_of(each)} · {each['credit']}",
            (*reached_on(each), each["enough_balanced"]),
        )
        for each in similar.to_dict("records")
    ]
