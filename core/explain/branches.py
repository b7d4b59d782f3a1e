"""Subproblems: the branches of a shallow decision tree, each measured as a problem of its own."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.tree import DecisionTreeClassifier

from ..base.arrays import Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.wording import listed
from ..geometry.geometry import Geometry
from ..measures.catalogue import FINITE_F1, PAPER
from ..measures.compute import pair_row
from .class_pair import ClassPair
from .what_if import problem_of

MAX_DEPTH = 3
_LEAST_ROWS, _LEAST_SHARE = 10, 0.05

# For each column that a branch tests: its rows are above the first number and at most the second.
Bounds = dict[int, tuple[float, float]]


class Branch(NamedTuple):
    bounds: Bounds
    rows: Ints  # in the encoded data


def subproblems(pair: ClassPair, depth: int = 2, progress: Progress = silent) -> pd.DataFrame:
    """One line for each leaf. A leaf that holds one class is solved, and has no measures."""
    if not isinstance(depth, Integral) or not 1 <= depth <= MAX_DEPTH:
        raise InputError(f"depth must be a whole number from 1 to {MAX_DEPTH}, not {depth!r}.")
    progress("Growing the tree", 0.0)
    leaves = list(_leaves(pair, _grown(pair, depth), 0, Branch({}, pair.members)))
    lines = []
    for at, leaf in enumerate(leaves):
        progress(f"Measuring branch {at + 1} of {len(leaves)}", (at + 1) / (len(leaves) + 1))
        lines.append(_line(pair, leaf))
    return pd.DataFrame(
        lines,
        columns=["rule", "rows_a", "rows_b", "rows", "features", "separable", *PAPER, FINITE_F1, "positions"],
    )


def _grown(pair: ClassPair, depth: int) -> Any:
    # The tree works in single precision, which ranks survive and large values do not.
    ranks = rankdata(pair.problem.unscaled, method="dense", axis=0) - 1
    least = max(_LEAST_ROWS, round(_LEAST_SHARE * len(ranks)))
    model = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=least, random_state=0)
    return model.fit(ranks, pair.problem.in_b).tree_


def _leaves(pair: ClassPair, tree: Any, node: int, branch: Branch) -> Iterator[Branch]:
    if tree.children_left[node] < 0:
        yield branch
        return
    column = int(tree.feature[node])
    cut = float(np.unique(pair.values([column]))[int(tree.threshold[node])])
    low, high = branch.bounds.get(column, (-np.inf, np.inf))
    below = pair.encoded.matrix[branch.rows, column] <= cut
    left = Branch(branch.bounds | {column: (low, cut)}, branch.rows[below])
    right = Branch(branch.bounds | {column: (cut, high)}, branch.rows[~below])
    yield from _leaves(pair, tree, tree.children_left[node], left)
    yield from _leaves(pair, tree, tree.children_right[node], right)


def _line(pair: ClassPair, leaf: Branch) -> dict[str, Any]:
    encoded = pair.encoded
    rows_b = int((encoded.labels[leaf.rows] == encoded.classes.index(pair.names[1])).sum())
    tests = []
    for column, bounds in leaf.bounds.items():
        has_gaps = column in encoded.gaps and encoded.gaps[column][leaf.rows].any()
        tests.append(_condition(pair, column, *bounds) + " (or unknown)" * bool(has_gaps))
    line = {
        "rule": " and ".join(tests) or "all rows",
        "rows_a": len(leaf.rows) - rows_b,
        "rows_b": rows_b,
        "positions": encoded.rows[leaf.rows],
    }
    if rows_b in (0, len(leaf.rows)):
        return line | {"rows": len(leaf.rows), "features": len(encoded.features), "separable": True}
    return line | pair_row(Geometry(problem_of(pair, leaf.rows, range(len(encoded.features)), pair.scale)))


def _condition(pair: ClassPair, column: int, low: float, high: float) -> str:
    name = pair.encoded.features[column]
    if levels := pair.levels.get(name):
        inside = [level for code, level in enumerate(levels) if low < code <= high]
        return f"{name} is {listed(inside, joint='or')}"
    if high == np.inf:
        return f"{name} > {low:.12g}"
    return f"{name} ≤ {high:.12g}" if low == -np.inf else f"{low:.12g} < {name} ≤ {high:.12g}"
