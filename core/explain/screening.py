"""A first, coarse look at every feature and every pair of features."""

import numpy as np
from scipy.stats import rankdata

from ..arrays import Bools, Floats, Ints

MAX_PAIRED = 500
_BINS = 3


def promising(points: Floats, in_b: Bools, count: int) -> tuple[list[int], list[tuple[int, int]]]:
    """The `count` best features and pairs, by how well cells of their thirds sort the classes.

    Two features can decide the class together while neither says anything alone, so all pairs are tried;
    of more than 500 features, all pairs of the 500 that do best alone.
    """
    cells = _thirds(points)[:, :, None] == np.arange(_BINS)
    alone = _gain(cells.sum(axis=0), cells[in_b].sum(axis=0), float(in_b.mean())).sum(axis=1)
    ranked = np.argsort(-alone, kind="stable")[:MAX_PAIRED]
    marks = cells[:, ranked].reshape(len(points), -1).astype(np.float32)
    gains = _gain(marks.T @ marks, marks[in_b].T @ marks[in_b], float(in_b.mean()))
    together = gains.reshape(len(ranked), _BINS, len(ranked), _BINS).sum(axis=(1, 3))
    first, second = np.triu_indices(len(ranked), 1)
    best = np.argsort(-together[first, second], kind="stable")[:count]
    return ranked[:count].tolist(), list(
        zip(ranked[first[best]].tolist(), ranked[second[best]].tolist(), strict=True)
    )


def _thirds(points: Floats) -> Ints:
    """Each value's third by rank. A feature with at most three values keeps them apart, however rare."""
    distinct = rankdata(points, method="dense", axis=0) - 1
    by_rank = (rankdata(points, axis=0) - 0.5) * _BINS // len(points)
    return np.asarray(np.where(distinct.max(axis=0) < _BINS, distinct, by_rank), dtype=np.intp)


def _gain(rows: np.ndarray, rows_of_b: np.ndarray, share_of_b: float) -> Floats:
    """Each cell's part of the chi-squared statistic, less what it would have by luck."""
    excess = (rows_of_b - share_of_b * rows) ** 2 / np.maximum(rows, 1)
    return np.asarray(excess / (share_of_b * (1 - share_of_b)) - (rows > 0))
