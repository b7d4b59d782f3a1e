"""Where problems stand among the reference problems: percentiles, neighbours, and the maps' table.

The scale "regression" places a regression among the regression problems, whatever collection is named.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.options import REGRESSION
from ..base.wording import pair_name
from ..measures.catalogue import CATALOGUE, FINITE_F1
from .layout import COLLECTIONS, NOISE
from .projection import located, projection
from .tables import catalogue, reference, regression_catalogue, stored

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
    given = {name: values[name] for name in (*space.measures, FINITE_F1) if name in values}
    gaps = pd.DataFrame(space.standardised(table) - space.standardised(pd.DataFrame([given])))
    distance = (gaps**2).sum(axis="columns", min_count=1) ** 0.5
    closest = (
        table.drop(columns=FINITE_F1, errors="ignore").assign(distance=distance).dropna(subset="distance")
    )
    closest = closest.nsmallest(count, "distance")
    return closest.assign(name=problem_names(closest))


def problem_names(table: pd.DataFrame) -> list[str]:
    """Such as "vehicle: opel vs saab", "noise in 7 dimensions" and "diamond: Price, shuffled"."""
    if "target" in table:
        names = table["source"] + ": " + table["target"]
        return names.mask(table["kind"] == NOISE, names + ", shuffled").tolist()
    return [
        f"noise in {features} dimension{'s' * (features > 1)}" if source == NOISE else f"{source}: {a} vs {b}"
        for source, a, b, features in table[["source", "class_a", "class_b", "features"]].to_numpy()
    ]


OWN = "yours"
REFERENCE_OWNER = -1


class Own(NamedTuple):
    """One of the user's data sets. `key` tells it from every other, and `place` is its turn in their list."""

    name: str
    pairs: pd.DataFrame
    key: str = OWN
    place: int = 0


def atlas(
    scale: str = "none",
    own: Sequence[Own] = (),
    focus: tuple[int, int] | None = None,
    collection: str = "paper",
    measures: str = "paper",
) -> pd.DataFrame:
    """The index holds ids, which mean the same problem in every atlas. `focus` is an `owner` and a `pair`.

    Beside the reference's columns there are the components, `beyond`, `name`, `focused`, the source's
    `domain`, `description` and `credit`, and for the user's problems `owner` (the data set's place),
    `owner_name` and `pair` (the position in its table).
    """
    tables = [_reference(scale, collection, measures)]
    for name, pairs, key, place in own:
        pairs = pairs.set_axis([f"{key}-{at}" for at in range(len(pairs))])
        table = pairs.assign(source=pairs.get("file", name), kind=OWN, owner=place, owner_name=name)
        names = table["source"] + ": " + [pair_name(pair) for pair in pairs.to_dict("records")]
        tables.append(table.assign(name=names, pair=range(len(pairs))).join(projection(scale).project(pairs)))
    table = pd.concat(tables)
    focused = focus is not None and (table["owner"] == focus[0]) & (table["pair"] == focus[1])
    return table.assign(focused=focused)


@cache
def _reference(scale: str, collection: str, measures: str) -> pd.DataFrame:
    table = located(collection, scale, measures=measures)
    if scale == REGRESSION:
        table = table.join(regression_catalogue()[["domain", "credit"]], on="source")
        table["description"] = "The column " + table["target"] + ", from the table's other columns"
    else:
        table = table.join(catalogue()[["domain", "description", "credit"]], on="source")
    table.loc[table["kind"] == NOISE, "domain"] = "synthetic"
    # A collection that extends another starts with that one's problems.
    first = REGRESSION if scale == REGRESSION else COLLECTIONS[collection][0]
    ids = [f"{first[0]}{at}" for at in range(len(table))]
    return table.assign(name=problem_names(table), owner=REFERENCE_OWNER, owner_name="", pair=-1).set_axis(
        ids
    )
