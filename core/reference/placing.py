"""Where one problem stands among the reference problems."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..measures.catalogue import CATALOGUE, PAPER
from .layout import NOISE
from .projection import projection
from .tables import FINITE_F1, reference, stored


def percentiles(values: Mapping[str, Any], scale: str = "none") -> dict[str, float]:
    """For each measure in `values`, the share of the paper's 944 problems that are easier, from 0 to 1.

    A tie is not easier, and an undefined value has an undefined share.
    """
    names = [name for name in CATALOGUE if name in values]
    table = reference("paper", scale, measures=names) if names else pd.DataFrame()
    return {name: _share_easier(table[name], float(values[name]), CATALOGUE[name].harder) for name in names}


def _share_easier(others: "pd.Series[float]", value: float, harder: str) -> float:
    if math.isnan(value):
        return math.nan
    easier = others < value if harder == "higher" else others > value
    return float((easier & ~np.isclose(others, value, rtol=1e-9, atol=0)).mean())


def nearest(
    values: Mapping[str, Any], scale: str = "none", count: int = 5, *, collection: str = "paper"
) -> pd.DataFrame:
    """The reference problems most like `values`, nearest first, with their `name` and `distance`.

    The distance is the map's: Euclidean over the standardised twelve, or those of them that are given.
    """
    space, table = projection(scale), stored(collection, scale)
    given = {name: values[name] for name in (*PAPER, FINITE_F1) if name in values}
    point = space.standardised(pd.DataFrame([given])).iloc[0]
    distance = ((space.standardised(table) - point) ** 2).sum(axis="columns", min_count=1) ** 0.5
    closest = table.drop(columns=FINITE_F1).assign(distance=distance).dropna(subset="distance")
    closest = closest.nsmallest(count, "distance")
    return closest.assign(name=problem_names(closest))


def problem_names(table: pd.DataFrame) -> list[str]:
    """Such as "vehicle: opel vs saab" and "noise in 7 dimensions"."""
    return [
        f"noise in {features} dimension{'s' * (features > 1)}" if source == NOISE else f"{source}: {a} vs {b}"
        for source, a, b, features in table[["source", "class_a", "class_b", "features"]].to_numpy()
    ]
