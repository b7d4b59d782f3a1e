"""The surest sign of a leak, which needs no model. The measures and the diagnosis both raise it."""

import numpy as np

from ..base.arrays import Floats, Ints
from .encoding import Encoded

# Fewer rows of a class than this are too easily split by luck.
FEWEST_ROWS = 10
# With fewer rows of a class, several honest measurements may each split the classes.
_ROWS_FOR_SEVERAL = 20
_ROWS_OF_A_CATEGORY = 5
_SCREENED_ROWS = 512


def separating_columns(encoded: Encoded) -> list[str]:
    """Those that give every row's label alone. Where all of several do, the problem is simply easy."""
    matrix, labels = encoded.matrix, encoded.labels
    if (rows := np.sort(np.bincount(labels))[-2]) < FEWEST_ROWS:
        return []
    # A feature that overlaps in a few rows overlaps in all of them, so a sample clears most features.
    step = len(labels) // _SCREENED_ROWS + 1
    suspects = np.flatnonzero(_splits(matrix[::step], labels[::step]) & ~encoded.is_category)
    found = set(suspects[_splits(matrix[:, suspects], labels)]) | {
        at
        for at in np.flatnonzero(encoded.is_category)
        if _determines(matrix[::step, at], labels[::step], 1)
        and _determines(matrix[:, at], labels, _ROWS_OF_A_CATEGORY)
    }
    if len(found) > 1 and (len(found) == matrix.shape[1] or rows < _ROWS_FOR_SEVERAL):
        return []
    return [encoded.features[at] for at in sorted(found)]


def _splits(matrix: Floats, labels: Ints) -> np.ndarray:
    """For each feature, whether no two classes' ranges meet."""
    groups = [matrix[labels == label] for label in np.unique(labels)]
    lows = np.sort([group.min(axis=0) for group in groups], axis=0)
    highs = np.sort([group.max(axis=0) for group in groups], axis=0)
    return np.asarray(np.all(highs[:-1] < lows[1:], axis=0))


def _determines(codes: Floats, labels: Ints, rows_each: int) -> bool:
    """Whether each category has one class, with enough rows a category for that to mean something."""
    categories = codes.astype(np.intp)
    label_of = np.zeros(categories.max() + 1, labels.dtype)
    label_of[categories] = labels
    is_pure = np.array_equal(label_of[categories], labels)
    return is_pure and len(np.unique(categories)) * rows_each <= len(labels)
