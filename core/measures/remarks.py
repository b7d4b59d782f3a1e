"""Notices about the values themselves: why one is infinite or undefined, and when they are of a sample."""

import numpy as np
import pandas as pd

from ..notices import Notice
from ..wording import listed
from .survey_entries import GRAPH_MEASURES, GRAPH_ROWS

# measure, which values, code, what is said of the pairs that have them, advice
_ODD_VALUES = (
    (
        "F1",
        np.isinf,
        "infinite-f1",
        "F1 is infinite for {}: a feature is constant within each class and differs between them.",
        "Check that no feature gives the label away, and that the classes have enough rows.",
    ),
    (
        "L1",
        np.isinf,
        "infinite-l1",
        "L1 is infinite for {}: all rows are the same point, so the bounding box has no diagonal.",
        "Add a feature that varies.",
    ),
    (
        "N2",
        np.isinf,
        "infinite-n2",
        "N2 is infinite for {}: every row has an identical row in the other class.",
        "These features cannot tell those rows apart; add others.",
    ),
    (
        "N2",
        np.isnan,
        "undefined-n2",
        "N2 is undefined for {}: every nearest row, in either class, is at distance 0, which gives 0/0.",
        "Read N3 instead, or add features that tell the rows apart.",
    ),
    (
        "survey_N2",
        np.isnan,
        "undefined-n2",
        "survey_N2 is undefined for {}: every nearest row, in either class, is at distance 0.",
        "Read survey_N3 instead, or add features that tell the rows apart.",
    ),
)


def odd_values(pairs: pd.DataFrame) -> list[Notice]:
    notices = []
    for name, is_odd, code, message, advice in _ODD_VALUES:
        if name in pairs and (odd := is_odd(pairs[name].to_numpy())).any():
            notices.append(Notice(code, "warning", message.format(_named(pairs[odd])), advice, "measures"))
    return notices


def sampling(pairs: pd.DataFrame, class_counts: dict[str, int], max_rows: int | None) -> list[Notice]:
    if max_rows is None:
        return []
    sampled = pairs[pairs["class_a"].map(class_counts) + pairs["class_b"].map(class_counts) > max_rows]
    if sampled.empty:
        return []
    message = f"The values for {_named(sampled)} are of a seeded stratified sample of {max_rows:,} rows."
    advice = "Several measures depend on the number of rows; measure every row for the exact values."
    return [Notice("sampled", "warning", message, advice, "measures")]


def graph_sampling(pairs: pd.DataFrame) -> list[Notice]:
    names, sampled = [name for name in GRAPH_MEASURES if name in pairs], pairs[pairs["rows"] > GRAPH_ROWS]
    if not names or sampled.empty:
        return []
    message = (
        f"For {_named(sampled)}, the graph behind {', '.join(names)} "
        f"is of a seeded sample of {GRAPH_ROWS:,} rows."
    )
    advice = "Try another seed to see how much that matters."
    return [Notice("graph-sampled", "warning", message, advice, "survey")]


def unproven(pairs: pd.DataFrame) -> list[Notice]:
    if pairs.empty:
        return []
    message = f"No solver could prove the plane optimal for {_named(pairs)}, so L1 may be too high."
    advice = "Take logarithms of features that span many orders of magnitude."
    return [Notice("unproven-plane", "warning", message, advice, "measures")]


def _named(pairs: pd.DataFrame) -> str:
    return listed([f"{a} vs {b}" for a, b in zip(pairs["class_a"], pairs["class_b"], strict=True)])
