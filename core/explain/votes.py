"""Each row's k nearest rows as votes, which do not depend on the labels."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Bools, Floats

MAX_VOTERS = 10
_TIE = 2e-9  # the measures' tolerance, for squared distances
_BLOCK_CELLS = 1_000_000
# A matrix product rounds in proportion to the squared norm. Below this share of it, it cannot tell ties.
_RELIABLE = 1e-4


def voters_for(in_b: Bools) -> int:
    """Ten, or as many as leaves a row of the smaller class a chance that all agree with it."""
    return int(np.clip(min(in_b.sum(), (~in_b).sum()) - 1, 1, MAX_VOTERS))


def share_of_b(points: Floats, in_b: Bools, voters: int, queries: Floats | None = None) -> Floats:
    """Class b's share of each query's votes. Without queries, each row is judged by the others."""
    shares = [
        ((nearer & in_b).sum(axis=1) + weight * (tied & in_b).sum(axis=1)) / voters
        for nearer, tied, weight in _ballots(points, voters, queries)
    ]
    return np.concatenate(shares)


def nearest_votes(points: Floats) -> Floats:
    """Row i holds the weight of each other row in the vote of i's nearest neighbours."""
    return np.concatenate([tied * weight[:, None] for _, tied, weight in _ballots(points, 1, None)])


def _ballots(points: Floats, voters: int, queries: Floats | None) -> Iterator[tuple[Bools, Bools, Floats]]:
    """For each block: who has a whole vote, who is tied for the last places, and the weight of those."""
    for distances, last in _distance_blocks(points, voters, queries):
        nearer = distances < last[:, None] * (1 - _TIE)
        tied = (distances <= last[:, None] * (1 + _TIE)) & ~nearer
        yield nearer, tied, (voters - nearer.sum(axis=1)) / tied.sum(axis=1)


def _distance_blocks(points: Floats, voters: int, queries: Floats | None) -> Iterator[tuple[Floats, Floats]]:
    """Squared distances from some queries to all points, and each query's distance to its last voter."""
    centre = np.median(points, axis=0)
    centred = points - centre
    norms = np.einsum("ij,ij->i", centred, centred)
    asked = points if queries is None else queries
    step = max(_BLOCK_CELLS // len(points), 1)
    for start in range(0, len(asked), step):
        block = asked[start : start + step]
        moved = block - centre
        own_norms = np.einsum("ij,ij->i", moved, moved)
        distances = (-2 * moved) @ centred.T
        distances += norms
        distances += own_norms[:, None]
        itself = (np.arange(len(block)), start + np.arange(len(block))) if queries is None else ([], [])
        distances[itself] = np.inf
        last = np.partition(distances, voters - 1, axis=1)[:, voters - 1]
        if (doubtful := last <= _RELIABLE * own_norms).any():
            distances[doubtful] = cdist(block[doubtful], points, "sqeuclidean")
            distances[itself] = np.inf
            last[doubtful] = np.partition(distances[doubtful], voters - 1, axis=1)[:, voters - 1]
        yield distances, last
