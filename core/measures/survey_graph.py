"""The graph that joins each row to those of its nearest 15% that share its class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress
from ..geometry.compiled import kernel
from ..geometry.ties import TIE
from .catalogue import GRAPH_ROWS
from .survey_gower import Gower

_NEIGHBOUR_PERCENT = 15
_DENSE_ROWS = 64
# Stands in for a length of 0, which a sparse matrix would take for no edge.
_NO_LENGTH = 1e-100


class Graph(NamedTuple):
    lengths: sparse.csr_array  # symmetric

    def density(self) -> float:
        rows = self.lengths.shape[0]
        return float(self.lengths.nnz / (rows * (rows - 1)))

    def transitivity(self) -> float:
        """The share of paths of two edges whose ends are joined too; 0 if there is no such path."""
        starts, targets = self.lengths.indptr.astype(np.intp), self.lengths.indices.astype(np.intp)
        degree = np.diff(starts)
        paths = int((degree * (degree - 1)).sum()) // 2
        return _closed_paths(starts, targets) / paths if paths else 0.0

    def hub_scores(self) -> Floats:
        """The leading eigenvector, at most 1. It lives on one component, or on each of those that tie."""
        _, component = connected_components(self.lengths > _NO_LENGTH, directed=False)
        strength, scores = np.zeros((2, len(component)))
        for label in np.flatnonzero(np.bincount(component) > 1):
            rows = np.flatnonzero(component == label)
            strength[rows], scores[rows] = _leading(self.lengths[rows][:, rows])
        return np.where(strength >= strength.max() * (1 - TIE), scores, 0.0)


def build_graph(space: Gower, progress: Progress) -> Graph:
    """The rows come shuffled by the seed, so the first ones are a random sample."""
    space = Gower.of(space.points[:GRAPH_ROWS], space.in_b[:GRAPH_ROWS])
    neighbours = len(space.points) * _NEIGHBOUR_PERCENT // 100

    def reduce(rows: Ints, distance: Floats) -> sparse.csr_array:
        distance[np.arange(len(rows)), rows] = np.inf
        joined = _nearest(distance, neighbours) & (space.in_b[rows, None] == space.in_b)
        cells = np.flatnonzero(joined)
        starts = np.searchsorted(cells, np.arange(len(rows) + 1) * distance.shape[1])
        lengths = np.maximum(distance.ravel()[cells], _NO_LENGTH)
        return sparse.csr_array((lengths, cells % distance.shape[1], starts), shape=distance.shape)

    directed = sparse.vstack(
        [*space.scan(space.points, reduce, progress, "Building the graph")], format="csr"
    )
    return Graph(directed.maximum(directed.T))


def _nearest(distance: Floats, count: int) -> Bools:
    """Exactly `count` in each row; among those tied for the last places, the earlier rows."""
    if count == 0:
        return np.zeros(distance.shape, dtype=bool)
    last = np.partition(distance, count - 1, axis=1)[:, count - 1, None]
    chosen = distance <= last * (1 + TIE)
    crowded = np.count_nonzero(chosen, axis=1) > count
    sure = distance[crowded] < last[crowded] * (1 - TIE)
    tied = chosen[crowded] & ~sure
    chosen[crowded] = sure | (tied & (tied.cumsum(axis=1) <= count - sure.sum(axis=1, keepdims=True)))
    return np.asarray(chosen)


def _leading(lengths: sparse.csr_array) -> tuple[float, Floats]:
    rows = lengths.shape[0]
    if rows <= _DENSE_ROWS:
        values, vectors = np.linalg.eigh(lengths.toarray())
    else:
        values, vectors = eigsh(lengths, k=1, which="LA", v0=np.linspace(1, 2, rows))
    vector = np.abs(vectors[:, -1])
    return float(values[-1]), vector / vector.max()


@kernel
def _closed_paths(starts: Ints, targets: Ints) -> int:
    """Over all edges, the neighbours that both ends share, counted 64 at a time."""
    rows = len(starts) - 1
    bits = np.zeros((rows, (rows + 63) // 64), dtype=np.uint64)
    for row in range(rows):
        for other in targets[starts[row] : starts[row + 1]]:
            bits[row, other // 64] |= np.uint64(1) << np.uint64(other % 64)
    total = 0
    for row in range(rows):
        for other in targets[starts[row] : starts[row + 1]]:
            if other < row:
                total += _shared_bits(bits[row], bits[other])
    return total


@kernel
def _shared_bits(one: NDArray[np.uint64], other: NDArray[np.uint64]) -> int:
    total = 0
    for at in range(len(one)):
        word = one[at] & other[at]
        # The compiler turns this loop into one instruction.
        while word:
            word &= word - np.uint64(1)
            total += 1
    return total
