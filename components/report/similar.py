"""Problems like yours as lines of text, so that the page and the report show the same."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from ...core.base.wording import number, pair_name, percent
from ...core.reference.placing import nearest
from ...core.reference.similar import reached_on, size_of
from ..figures.theme import kinds_of

TITLE = "Problems like yours"
HEADERS = ("Data set", "Balanced error", "AUC", "Classifier that was enough")
HELP = (
    "Public data sets that are like yours in size and in how their classes lie, whatever their subject. "
    "They are compared on balanced samples of standardised features, and your scores have no part in that. "
    "Their scores were found as yours were. The classifier is the fastest that was about as good as the "
    "best, with all classes counting alike, on the machine that timed it."
)
PAIRS_TITLE = "Most similar reference problems"
PAIRS_HEADERS = ("Problem", "Kind", "Errors of a plane (L2)", "Of the nearest neighbour (N3)", "Distance")
TARGETS_HEADERS = ("Problem", "Kind", "Best correlation (C1)", "Squared error of a plane (L2)", "Distance")
PAIRS_HELP = "By Euclidean distance over the twelve measures, each in standard deviations of the reference."
OF_COMPONENTS = (
    "No reference data set holds text or long vectors, so none can be called like yours. These problems are "
    "only the nearest by the twelve measures, which see such columns as a few principal components. They "
    "show how the two classes lie there, not what score can be reached."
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


def nearest_lines(pair: Mapping[Any, Any], scale: str) -> list[tuple[str, ...]]:
    """The user's pair, then the reference problems, nearest first."""
    names, written = (
        (("regression_C1", "regression_L2"), number) if "target" in pair else (("L2", "N3"), percent)
    )
    return [(pair_name(pair), "Yours", *(written(pair[name]) for name in names), "")] + [
        (
            each["name"],
            kinds_of(pair)[each["kind"]].title,
            *(written(each[name]) for name in names),
            f"{each['distance']:.2f}",
        )
        for each in nearest(pair, scale).to_dict("records")
    ]
