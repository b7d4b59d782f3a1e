"""Where one problem stands among the reference problems."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..measures.catalogue import CATALOGUE, PAPER
from .layout import NOISE
from .projection import projection
from .tables import FINITE_F1, reference, stored

_TIE = 1e-9


def percentiles(values: Mapping[Any, Any], scale: str = "none") -> dict[str, float]:
    """For each measure in `values`, the share of the paper's 944 problems that are easier, from 0 to 1.

    A tie is not easier, and an undefined value has an undefined share.
    """
    return {name: _share_easier(name, float(values[name]), scale) for name in CATALOGUE if name in values}


def _share_easier(name: str, value: float, scale: str) -> float:
    if math.isnan(value):
        return math.nan
    others = _column(name, scale)
    easier = (
        others < value * (1 - _TIE) if CATALOGUE[name].harder == "higher" else others > value * (1 + _TIE)
    )
    return np.count_nonzero(easier) / len(others)


@cache
def _column(name: str, scale: str) -> Floats:
    return reference("paper", scale, measures=[name])[name].to_numpy(dtype=float)


def nearest(
    values: Mapping[Any, Any], scale: str = "none", count: int = 5, *, collection: str = "paper"
) -> pd.DataFrame:
    """The reference problems most like `values`, nearest first, with their `name` and `distance`.

    The distance is the map's: Euclidean over the standardised twelve, or those of them that are given.
    """
    space, table = projection(scale), stored(collection, scale)
    given = {name: values[name] for name in (*PAPER, FINITE_F1) if name in values}
    gaps = pd.DataFrame(space.standardised(table) - space.standardised(pd.DataFrame([given])))
    distance = (gaps**2).sum(axis="columns", min_count=1) ** 0.5
    closest = table.drop(columns=FINITE_F1).assign(distance=distance).dropna(subset="distance")
    closest = closest.nsmallest(count, "distance")
    return closest.assign(name=problem_names(closest))


def problem_names(table: pd.DataFrame) -> list[str]:
    """Such as "vehicle: opel vs saab" and "noise in 7 dimensions"."""
    return [
        f"noise in {features} dimension{'s' * (features > 1)}" if source == NOISE else f"{source}: {a} vs {b}"
        for source, a, b, features in table[["source", "class_a", "class_b", "features"]].to_numpy()
    ]
