"""Text and long vectors as a few principal components, for what needs distances in few dimensions."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ..base.arrays import Floats, Ints
from ..base.threads import serial_blas
from .words import TermWeights, Texts, used_columns, word_counts

COMPONENTS = 30
_FITTED_ROWS, _MOST_COLUMNS = 10_000, 50_000


class Reduced(NamedTuple):
    points: Floats
    names: tuple[str, ...]


def reduced(texts: Mapping[str, Texts], vectors: Mapping[str, Any], order: Ints) -> Reduced:
    """The columns share the components, and count alike. Those are fitted to the first rows of `order`."""
    count, fitted = max(COMPONENTS // (len(texts) + len(vectors)), 2), order[:_FITTED_ROWS]
    with serial_blas:
        parts = [_of_text(name, cells, fitted, count) for name, cells in texts.items()]
        for name, matrix in vectors.items():
            points = components(matrix, fitted, count)[0]
            parts.append(Reduced(points, tuple(f"{name} {at + 1}" for at in range(points.shape[1]))))
    if len(parts) == 1:
        return parts[0]
    points = np.hstack([part.points / spread(part.points[fitted]) for part in parts])
    return Reduced(points, tuple(name for part in parts for name in part.names))


def components(matrix: Any, fitted: Ints, count: int = COMPONENTS) -> tuple[Floats, Floats]:
    """The rows' coordinates, and the directions. A matrix that is narrow enough stays as it is."""
    if sparse.issparse(matrix) and matrix.shape[1] > _MOST_COLUMNS:
        matrix = matrix[:, used_columns(matrix[fitted], _MOST_COLUMNS, 1)[0]]
    if not matrix.shape[1]:
        return np.zeros((matrix.shape[0], 1)), np.zeros((1, 0))
    if matrix.shape[1] <= count:
        return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, float), np.eye(count)
    rows = matrix[fitted].astype(float)
    if sparse.issparse(matrix):  # Centring would fill it.
        directions = randomized_svd(rows, min(count, len(fitted)), n_iter=4, random_state=0)[2]
        return np.asarray(matrix @ directions.T), directions
    directions = randomized_svd(rows - rows.mean(axis=0), min(count, len(fitted)), random_state=0)[2]
    # Unlike a matrix product, this sums every row in the same order, so that copies stay exact copies.
    return np.einsum("rf,cf->rc", matrix, directions), directions


def spread(points: Floats) -> float:
    """The root mean square distance of the rows from their centre, or 1 where they are all the same."""
    return float(np.sqrt(points.var(axis=0, dtype=float).sum())) or 1.0


def _of_text(name: str, texts: Texts, fitted: Ints, count: int) -> Reduced:
    """Each component is named after the two words that weigh most in it."""
    counts, words = word_counts(texts)
    counts.sort_indices()
    weights = TermWeights(counts[fitted], _MOST_COLUMNS)
    points, directions = components(weights(counts), fitted, count)
    size = len(weights.columns)
    heaviest = np.argsort(-np.abs(directions[: points.shape[1], :size]), axis=1, kind="stable")
    leading = words[weights.columns[heaviest[:, : 1 + (size > count)]]]
    return Reduced(points, tuple(f"{name} {at + 1} ({', '.join(two)})" for at, two in enumerate(leading)))
