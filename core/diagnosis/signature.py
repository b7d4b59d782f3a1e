"""A few measures of a whole problem that units, category names and a rare class do not distort.

They come from balanced samples of pairs of classes, standardised and with categories coded one-hot.
No classifier's score has a part in them.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ..base.errors import InputError
from ..base.threads import serial_blas
from ..data.dataset import Dataset
from ..engine.table import Table
from ..geometry.features import describe_features
from ..reference.similar import ERRORS, SIZES
from .reasons import BalancedPair

# The sources' samples were drawn with it, so a table that is one of them gets that source's signature.
SEED = 0
_MOST_CLASSES, _MOST_FOR_ALL_PAIRS = 6, 4
_AMPLE_CLASS_ROWS = 10
# Rows of each class of a pair: fewer with more pairs, or with more features.
_MOST_ROWS, _FEWEST_ROWS, _ROWS_OF_ALL_PAIRS, _MOST_CELLS = 400, 50, 600, 12_000
_TELLING = 5
_STRETCHES = 5


def applies_to(table: Table) -> bool:
    """The sources are tables of numbers and categories, and say nothing of words."""
    return table.has_classes and bool(table.names) and not table.sparse


def signature(data: Dataset, table: Table) -> dict[str, float]:
    """The table's size, and five simple errors between its classes. `table` are drawn with `SEED`."""
    if not applies_to(table):
        raise InputError("The reference data sets hold no text or sparse matrix, so none is like this table.")
    pairs = _pairs(table)
    rows = min(_ROWS_OF_ALL_PAIRS // len(pairs), _MOST_CELLS // len(table.columns))
    with serial_blas:
        errors = [_errors(table, pair, int(np.clip(rows, _FEWEST_ROWS, _MOST_ROWS))) for pair in pairs]
    sizes = len(data.encoded().labels), len(table.columns), len(table.classes)
    return dict(zip((*SIZES, *ERRORS), (*sizes, *np.mean(errors, axis=0).tolist()), strict=True))


def _pairs(table: Table) -> list[tuple[int, int]]:
    """All pairs of a few classes. Of more, the largest stand in a ring, so that each counts twice."""
    ample = np.flatnonzero(table.counts >= _AMPLE_CLASS_ROWS)
    labels = (ample if len(ample) > 1 else table.judged)[:_MOST_CLASSES].tolist()
    if len(labels) <= _MOST_FOR_ALL_PAIRS:
        return list(combinations(labels, 2))
    return list(zip(labels, [*labels[1:], labels[0]], strict=True))


def _errors(table: Table, labels: tuple[int, int], class_rows: int) -> tuple[float, ...]:
    pair = BalancedPair(_in_stretches(table), labels, class_rows)
    points = pair.points
    if not points.any():
        return (0.5,) * len(ERRORS)
    nearest, vote = pair.errors(points)
    fisher = describe_features(points, pair.in_b).fisher
    telling = pair.errors(points[:, np.argsort(-fisher, kind="stable")[:_TELLING]]).vote
    # As in the forecast, a plane is charged for the room that it had to fit the noise.
    subjects = None if table.groups is None else pair.table.groups
    independent = len(points if subjects is None else np.unique(subjects))
    plane = pair.plane(points) + vote * min(points.shape[1] / independent, 1) ** 0.5
    # The error of a cut between two normal classes that have this F1.
    one_feature = float(ndtr(-np.sqrt(fisher.max() / 2)))
    return tuple(min(error, 0.5) for error in (one_feature, plane, nearest, vote, telling))


def _in_stretches(table: Table) -> Table:
    """Where time matters, rows of one stretch of it are no neighbours, as rows of one subject are not."""
    if table.time is None or table.groups is not None:
        return table
    stretch = np.ceil(pd.Series(table.time).rank(pct=True).to_numpy() * _STRETCHES).astype(np.intp)
    return replace(table, groups=stretch, copies=None)
