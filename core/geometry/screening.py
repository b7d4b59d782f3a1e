"""Cheap proofs that a site is too far from a query: first by boxes, then by a float32 matrix product.

Both only ever understate a distance. Whatever they cannot rule out is measured in float64.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, Singles
from .compiled import kernel, summing_kernel
from .index import Leaves
from .lanes import LANES, lanes_at_most, trailing_zeros

_BOX_ROUNDING = 1 - 1e-9
_UNDERFLOW = 1e-30  # more than float32 can lose by flushing tiny products to zero


class Tile(NamedTuple):
    """One thread's room for screening a block of queries against one leaf after another."""

    gap: Floats  # for each leaf, the squared distance between its box and the block's
    remoteness: Floats  # and between their centres
    waiting: Ints  # the leaves not yet visited
    limit: Floats  # for each query, the squared distance beyond which sites do not matter
    active: Ints  # the queries that the leaf's box does not rule out
    centred: Singles  # those queries, from the leaf's centre, and a 1
    base: Floats  # base[a] + scores[a, j] is at most the squared distance from active[a] to site j
    scores: Singles  # with a spare row, since a run of lanes may reach past a row's end


def new_tile(leaves: Leaves, queries: int) -> Tile:
    count, depth, width = leaves.panels.shape
    return Tile(
        gap=np.empty(count),
        remoteness=np.empty(count),
        waiting=np.empty(count, dtype=np.intp),
        limit=np.empty(queries),
        active=np.empty(queries, dtype=np.intp),
        centred=np.ones((queries, depth), dtype=np.float32),
        base=np.empty(queries),
        scores=np.empty((queries + 1, width), dtype=np.float32),
    )


@summing_kernel
def squared_distance(queries: Floats, query: int, points: Floats, site: int) -> float:
    total = 0.0
    for feature in range(queries.shape[1]):
        total += (queries[query, feature] - points[site, feature]) ** 2
    return total


@kernel
def queue_leaves(leaves: Leaves, first: int, stop: int, queries: Floats, tile: Tile) -> int:
    """Put the leaves from `first` up to `stop` in the queue, and return their number."""
    for leaf in range(first, stop):
        tile.gap[leaf] = tile.remoteness[leaf] = 0.0
        tile.waiting[leaf - first] = leaf
    for feature in range(queries.shape[1]):
        low = high = queries[0, feature]
        for query in range(len(queries)):
            low, high = min(low, queries[query, feature]), max(high, queries[query, feature])
        for leaf in range(first, stop):
            gap = max(max(leaves.low[leaf, feature] - high, low - leaves.high[leaf, feature]), 0.0)
            tile.gap[leaf] += gap * gap * _BOX_ROUNDING
            tile.remoteness[leaf] += ((low + high) / 2 - leaves.centre[leaf, feature]) ** 2
    return stop - first


@kernel
def advance(tile: Tile, waiting: int, farthest: float) -> int:
    """Drop the leaves beyond `farthest`, and return the place of the nearest, now last (−1 if none)."""
    kept = nearest = 0
    for place in range(waiting):
        leaf = tile.waiting[place]
        if tile.gap[leaf] <= farthest:
            tile.waiting[kept] = leaf
            if tile.remoteness[leaf] < tile.remoteness[tile.waiting[nearest]]:
                nearest = kept
            kept += 1
    if kept:
        tile.waiting[nearest], tile.waiting[kept - 1] = tile.waiting[kept - 1], tile.waiting[nearest]
    return kept - 1


@summing_kernel
def screen(leaves: Leaves, leaf: int, queries: Floats, tile: Tile) -> int:
    """Score the leaf's sites for the queries within their limit of its box, and return their number."""
    low, high, centre = leaves.low[leaf], leaves.high[leaf], leaves.centre[leaf]
    centred, count = tile.centred, 0
    for query in range(len(queries)):
        if tile.limit[query] < tile.gap[leaf]:
            continue
        gap = norm = 0.0
        for feature in range(len(centre)):
            value = queries[query, feature]
            below, above = low[feature] - value, value - high[feature]
            outside = below if below > above else above
            gap += outside * outside if outside > 0 else 0.0
            offset = value - centre[feature]
            norm += offset * offset
            centred[count, feature] = offset
        if gap * _BOX_ROUNDING <= tile.limit[query]:
            tile.active[count] = query
            tile.base[count] = norm * (1 - leaves.rounding) - _UNDERFLOW
            count += 1
    if count:
        np.dot(centred[:count], leaves.panels[leaf], tile.scores[:count])
    return count


@kernel
def next_site(scores: Singles, row: int, start: int, first: int, most: float) -> int:
    """In the leaf at `start`, the next site from `first` that scores at most `most`, or one past the leaf."""
    ceiling = np.float32(most + abs(most) * 2.0**-22)  # rounded upwards
    width: int = scores.shape[1]
    for place in range(first - start, width, LANES):
        mask = lanes_at_most(scores, row * width + place, ceiling)
        if mask != 0:
            return start + place + int(trailing_zeros(mask))
    return start + width
