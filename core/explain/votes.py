"""Each row's k nearest rows as votes, which do not depend on the labels."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from ..base.arrays import Bools, Floats, Ints

MAX_VOTERS = 10
_TIE = 2e-9  # the measures' tolerance, for squared distances
_BLOCK_CELLS = 500_000
_LEAST_BLOCK_ROWS = 64
_FEW_FEATURES = 8  # up to here, exact distances cost no more than a matrix product
# A matrix product rounds in proportion to the squared norm. Below this share of it, it cannot tell ties.
_RELIABLE = 1e-4


def voters_for(in_b: Bools) -> int:
    """Ten, or as many as leaves a row of the smaller class a chance that all agree with it."""
    return int(np.clip(min(in_b.sum(), (~in_b).sum()) - 1, 1, MAX_VOTERS))


def share_of_b(points: Floats, in_b: Bools, voters: int, queries: Floats | None = None) -> Floats:
    """Class b's share of each query's votes. Without queries, each row is judged by the others."""
    shares = [
        (_count(nearer & in_b) + weight * _count(tied & in_b)) / voters
        for nearer, tied, weight in _ballots(points, voters, queries)
    ]
    return np.concatenate(shares)


def nearest_votes(points: Floats) -> Floats:
    """Row i holds the weight of each other row in the vote of i's nearest neighbours."""
    return np.concatenate([tied * weight[:, None] for _, tied, weight in _ballots(points, 1, None)])


def _ballots(points: Floats, voters: int, queries: Floats | None) -> Iterator[tuple[Bools, Bools, Floats]]:
    """For each block: who has a whole vote, who is tied for the last places, and the weight of those."""
    asked = points if queries is None else queries
    distances_to = _Distances(points)
    step = max(_BLOCK_CELLS // len(points), _LEAST_BLOCK_ROWS)
    for rows in np.split(np.arange(len(asked)), range(step, len(asked), step)):
        distances, last = distances_to(asked[rows], rows if queries is None else None, voters)
        nearer = distances < last[:, None] * (1 - _TIE)
        tied = (distances <= last[:, None] * (1 + _TIE)) & ~nearer
        yield nearer, tied, (voters - _count(nearer)) / _count(tied)


class _Distances:
    """Squared distances from some queries to all points, and each query's distance to its last voter."""

    def __init__(self, points: Floats) -> None:
        self.points, self.centre = points, np.median(points, axis=0)
        self.centred = points - self.centre
        self.norms = np.einsum("ij,ij->i", self.centred, self.centred)

    def __call__(self, queries: Floats, own: Ints | None, voters: int) -> tuple[Floats, Floats]:
        """`own` says which point each query is, if it is one."""
        if queries.shape[1] <= _FEW_FEATURES:
            return _with_last(cdist(queries, self.points, "sqeuclidean"), own, voters)
        moved = queries - self.centre
        norms = np.einsum("ij,ij->i", moved, moved)
        distances, last = _with_last((-2 * moved) @ self.centred.T + self.norms + norms[:, None], own, voters)
        doubtful = last <= _RELIABLE * norms
        exact = cdist(queries[doubtful], self.points, "sqeuclidean")
        distances[doubtful], last[doubtful] = _with_last(
            exact, None if own is None else own[doubtful], voters
        )
        return distances, last


def _with_last(distances: Floats, own: Ints | None, voters: int) -> tuple[Floats, Floats]:
    if own is not None:
        distances[np.arange(len(own)), own] = np.inf
    return distances, np.partition(distances, voters - 1, axis=1)[:, voters - 1].copy()


def _count(marks: Bools) -> Ints:
    """Per row. Counting packed bits is many times faster than summing booleans."""
    return np.asarray(np.bitwise_count(np.packbits(marks, axis=1)).sum(axis=1, dtype=np.intp))
