"""What gives a numeric target away: a column that was cut from it, and a formula of a few columns."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base.arrays import Floats
from ...data.leaks import FEWEST_ROWS
from ...engine.table import Table

# A formula misses by at most this share of the targets' spread, which leaves room for rounding alone.
_EXACT = 0.02
_ARITHMETIC = 1e-6  # of that spread: a smaller miss is the computer's own
_MOST_TERMS, _FEWEST_FORMULA_ROWS = 4, 30
_MOST_GAPS = 0.2  # A column with more would leave too few rows to try the others on.


class Formula(NamedTuple):
    """`error` is its RMSE, and `kind` is "sum" or "product"."""

    columns: list[str]
    error: float
    kind: str


def in_the_targets_order(table: Table, at: int) -> Floats:
    """A column's numbers, or for a category the mean targets of its levels."""
    values = table.values[:, at]
    if not table.is_category[at]:
        return values
    return np.asarray(pd.Series(table.targets).groupby(values).transform("mean"), float)


def is_made_from(targets: Floats, values: Floats) -> bool:
    """Whether they only rise with the target, or only fall, as its logarithm or its bands do."""
    known = ~np.isnan(values)
    order = np.argsort(targets[known])
    values, steps = values[known][order], np.diff(values[known][order])
    if not steps.any() or len(values) - np.unique(values, return_counts=True)[1].max() < FEWEST_ROWS:
        return False
    return not steps[np.diff(targets[known][order]) == 0].any() and bool(steps.min() * steps.max() >= 0)


def formula_of(table: Table) -> Formula | None:
    """Two to four numbers whose weighted sum is the target, or a product of whose powers is."""
    places = np.flatnonzero(~table.is_category & (table.gaps.mean(axis=0) <= _MOST_GAPS))
    rows = ~table.gaps[:, places].any(axis=1)
    values, targets = table.values[rows][:, places], table.task.in_units(table.targets[rows])
    # Where a factor is 0, so is the product, and such rows have no logarithm.
    is_positive = targets > 1e-9 * table.task.unit
    for kind, own in (("sum", np.ones(len(targets), bool)), ("product", is_positive)):
        if own.sum() < max(_FEWEST_FORMULA_ROWS, len(own) / 2):
            continue
        forward, back = (np.log, np.exp) if kind == "product" else (np.asarray, np.asarray)
        usable = np.flatnonzero(
            (np.ptp(values[own], axis=0) > 0) & ((values[own] > 0).all(0) | (kind == "sum"))
        )
        terms, fitted = _terms(forward(values[own][:, usable]), forward(targets[own]))
        if 1 < len(terms) <= _MOST_TERMS:
            error = float(np.square(back(fitted) - targets[own]).mean() ** 0.5)
            error = error if error > _ARITHMETIC * table.task.unit else 0.0
            return Formula([table.names[at] for at in sorted(places[usable[terms]])], error, kind)
    return None


def _terms(values: Floats, targets: Floats) -> tuple[list[int], Floats]:
    """The columns of a plane that is exact, or none, and its values."""
    values, centred = (values - values.mean(axis=0)) / values.std(axis=0), targets - targets.mean()

    def misses(terms: list[int]) -> Floats:
        return np.asarray(
            centred - values[:, terms] @ np.linalg.lstsq(values[:, terms], centred, rcond=None)[0]
        )

    def is_exact(terms: list[int]) -> bool:
        """By absolute misses, since a few giant rows would give any column of sizes an R² near 1."""
        return bool(np.abs(misses(terms)).mean() < _EXACT * np.abs(targets - np.median(targets)).mean())

    terms, rest = list[int](), values
    # The first choices may be bystanders, so more are taken than are needed, and then dropped again.
    while len(terms) < min(2 * _MOST_TERMS, values.shape[1]) and not (terms and is_exact(terms)):
        squares = np.square(rest).sum(axis=0).clip(1e-9)
        terms.append(at := int(((centred @ rest) ** 2 / squares).argmax()))
        rest = rest - np.outer(rest[:, at], rest[:, at] @ rest / squares[at])
    if not (terms and is_exact(terms)):
        return [], targets
    for at in terms[:-1]:
        terms = fewer if is_exact(fewer := [each for each in terms if each != at]) else terms
    return terms, targets - misses(terms)
