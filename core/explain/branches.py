"""Subproblems: the branches of a shallow decision tree, each measured as a problem of its own."""

from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.wording import listed
from ..data.encoding import Column
from ..geometry.geometry import Geometry
from ..measures.catalogue import FINITE_F1, PAPER
from ..measures.compute import pair_row
from .class_pair import ClassPair
from .gain import held_out
from .judging import coded_points, row_weights
from .what_if import problem_of

MAX_DEPTH = 3
_LEAST_ROWS, _LEAST_SHARE = 10, 0.05
# Smaller categories stay together, or a column of codes that hardly repeat would sort any labels perfectly.
_LEAST_CATEGORY_ROWS = 5


class Branch(NamedTuple):
    """`bounds` has each tested column: a number is above the first and at most the second."""

    bounds: dict[int, tuple[float, float]]
    rows: Ints  # in the encoded data


def subproblems(pair: ClassPair, depth: int = 2, progress: Progress = silent) -> pd.DataFrame:
    """One line for each leaf. A leaf that holds one class is solved, and has no measures."""
    if not isinstance(depth, Integral) or not 1 <= depth <= MAX_DEPTH:
        raise InputError(f"depth must be a whole number from 1 to {MAX_DEPTH}, not {depth!r}.")
    progress("Growing the tree", 0.0)
    leaves, lines = [Branch({}, pair.members)], []
    for _ in range(depth):
        leaves = [half for leaf in leaves for half in _halves(pair, leaf)]
    for at, leaf in enumerate(leaves):
        progress(f"Measuring branch {at + 1} of {len(leaves)}", (at + 1) / (len(leaves) + 1))
        lines.append(_line(pair, leaf))
    measures = ["rows", "features", "separable", *PAPER, FINITE_F1]
    columns = ["rule", "rows_a", "rows_b", *measures, "positions", "held_out_score", "guess"]
    return pd.DataFrame(lines, columns=columns).assign(metric=pair.metric)


def _halves(pair: ClassPair, branch: Branch) -> list[Branch]:
    """By the best split of the table's rows, or the branch itself if there is none."""
    table, features = pair.table, range(len(pair.encoded.features))
    is_own = np.isin(table.places, branch.rows)
    seen, in_b = table.places[is_own], table.labels[is_own] == 1
    cells = np.column_stack([_in_order(pair.encoded.column(at), seen, in_b)[seen] for at in features])
    # The tree works in single precision, which ranks survive and large values do not.
    ranks = pd.DataFrame(cells).rank(method="dense").to_numpy()
    least = max(_LEAST_ROWS, round(_LEAST_SHARE * len(table)))
    stump = DecisionTreeClassifier(max_depth=1, min_samples_leaf=least, random_state=0)
    stump.fit(ranks, in_b, row_weights(pair.metric, table.labels == 1)[is_own])
    if (at := int(stump.tree_.feature[0])) < 0:
        return [branch]
    is_left, is_known = stump.apply(ranks) == 1, ~np.isnan(cells[:, at])
    cut = cells[is_left & is_known, at].max(initial=-np.inf) if is_known[~is_left].any() else np.inf
    values = _in_order(pair.encoded.column(at), seen, in_b)[branch.rows]
    below = np.where(np.isnan(values), not is_known[is_left].all(), values <= cut)
    low, high = branch.bounds.get(at, (-np.inf, np.inf))
    return [
        Branch(branch.bounds | {at: (low, min(cut, high))}, branch.rows[below]),
        Branch(branch.bounds | {at: (max(cut, low), high)}, branch.rows[~below]),
    ]


def _in_order(column: Column, seen: Ints, in_b: Bools) -> Floats:
    """Categories have no order of their own, so each stands for its share of a class among the seen rows."""
    if column.levels is None:
        return column.values
    codes = np.nan_to_num(column.values + 1).astype(np.intp)
    rows, rows_of_b = (np.bincount(codes[seen], each, codes.max() + 1) for each in (None, in_b))
    small = rows < _LEAST_CATEGORY_ROWS
    rows[small], rows_of_b[small] = max(rows[small].sum(), 1), rows_of_b[small].sum()
    return np.asarray((rows_of_b / rows)[codes])


def _line(pair: ClassPair, leaf: Branch) -> dict[str, Any]:
    encoded, rows_b = pair.encoded, int(pair.in_b[leaf.rows].sum())
    tests = [_condition(encoded.column(at), leaf.rows, *bounds) for at, bounds in leaf.bounds.items()]
    line = {
        "rule": " and ".join(tests) or "all rows",
        "rows_a": len(leaf.rows) - rows_b,
        "rows_b": rows_b,
        "positions": encoded.rows[leaf.rows],
    }
    if rows_b in (0, len(leaf.rows)):
        return line | {"rows": len(leaf.rows), "features": len(encoded.features), "separable": True}
    measures = pair_row(Geometry(problem_of(pair, leaf.rows, encoded.features, pair.scale)))
    inside = np.isin(pair.table.places, leaf.rows)
    scores = held_out(pair, inside, np.ones_like(inside), partial(coded_points, "standard"))
    return line | measures | {name: scores[name][1] for name in ("held_out_score", "guess")}


def _condition(column: Column, rows: Ints, low: float, high: float) -> str:
    name, values = column.name, column.values[rows]
    known = values[~np.isnan(values)]
    if not len(known):
        return f"{name} is unknown"
    if column.levels:
        said = f"{name} is {listed((column.levels[int(code)] for code in np.unique(known)), joint='or')}"
    elif high == np.inf:
        said = f"{name} is known" if low == -np.inf else f"{name} > {low:.12g}"
    else:
        said = f"{name} ≤ {high:.12g}" if low == -np.inf else f"{low:.12g} < {name} ≤ {high:.12g}"
    return said if len(known) == len(values) else f"{said} (or unknown)"
