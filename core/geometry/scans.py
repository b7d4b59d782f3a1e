"""The three questions that a block of queries can ask of a range of leaves. Every answer is exact."""

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from .compiled import kernel
from .index import Leaves
from .screening import Tile, advance, next_site, queue_leaves, screen, squared_distance
from .ties import SQUARED_TIE, TIE, length_rank


@kernel
def scan_nearest(
    leaves: Leaves,
    span: tuple[int, int],
    tile: Tile,
    of_leaves: tuple[Ints, Ints],
    of_queries: tuple[Floats, Ints, Floats, Ints, Floats, Floats],
) -> None:
    """Fill each query's list with its nearest sites outside its own group and within its limit."""
    site_group, leaf_group = of_leaves
    queries, group, limit, found, lengths, least = of_queries
    points, first_row, scores = leaves.points, leaves.first_row, tile.scores
    waiting = advance(tile, queue_leaves(leaves, span[0], span[1], queries, tile), _largest(limit))
    while waiting >= 0:
        leaf = tile.waiting[waiting]
        start, stop = leaves.start[leaf], leaves.start[leaf + 1]
        for query in range(len(queries)):
            tile.limit[query] = -1.0 if group[query] == leaf_group[leaf] else limit[query]
        for row in range(screen(leaves, leaf, queries, tile)):
            query, base = tile.active[row], tile.base[row]
            site = next_site(scores, row, start, start, limit[query] - base)
            while site < stop:
                if site_group[site] != group[query]:
                    squared = squared_distance(queries, query, points, site)
                    if squared <= limit[query]:
                        least[query] = min(least[query], squared)
                        _insert(found, lengths, query, site, squared, first_row)
                        limit[query] = min(limit[query], lengths[query, -1] * SQUARED_TIE)
                site = next_site(scores, row, start, site + 1, limit[query] - base)
        waiting = advance(tile, waiting, _largest(limit))


@kernel
def scan_count(
    leaves: Leaves,
    span: tuple[int, int],
    tile: Tile,
    of_leaves: tuple[Ints],
    of_queries: tuple[Floats, Floats, Ints],
) -> None:
    """Add to each query's tally the rows within its limit."""
    (copies,) = of_leaves
    queries, limit, tally = of_queries
    for query in range(len(queries)):
        tile.limit[query] = limit[query]
    queue_leaves(leaves, span[0], span[1], queries, tile)
    farthest = _largest(limit)
    for leaf in range(span[0], span[1]):
        if tile.gap[leaf] > farthest:
            continue
        start, stop = leaves.start[leaf], leaves.start[leaf + 1]
        for row in range(screen(leaves, leaf, queries, tile)):
            query, base = tile.active[row], tile.base[row]
            site = next_site(tile.scores, row, start, start, limit[query] - base)
            while site < stop:
                if squared_distance(queries, query, leaves.points, site) <= limit[query]:
                    tally[query] += copies[site]
                site = next_site(tile.scores, row, start, site + 1, limit[query] - base)


@kernel
def scan_inside(
    leaves: Leaves,
    span: tuple[int, int],
    tile: Tile,
    of_leaves: tuple[Floats, Floats],
    of_queries: tuple[Floats, Floats, Floats, Bools],
) -> None:
    """Mark each query whose ball is strictly inside a site's. No other site is nearer than `clearance`."""
    site_radius, leaf_radius = of_leaves
    queries, radius, clearance, inside = of_queries
    waiting = queue_leaves(leaves, span[0], span[1], queries, tile)
    smallest = radius[0]
    for one in radius:
        smallest = min(smallest, one)
    for leaf in range(span[0], span[1]):
        if tile.gap[leaf] >= max(leaf_radius[leaf] - smallest, 0.0) ** 2:
            tile.gap[leaf] = np.inf
    waiting = advance(tile, waiting, 1e300)
    while waiting >= 0:
        leaf = tile.waiting[waiting]
        start, stop = leaves.start[leaf], leaves.start[leaf + 1]
        for query in range(len(queries)):
            room = leaf_radius[leaf] - radius[query]
            tile.limit[query] = -1.0 if inside[query] or room <= clearance[query] else room * room
        for row in range(screen(leaves, leaf, queries, tile)):
            query, base = tile.active[row], tile.base[row]
            site = next_site(tile.scores, row, start, start, tile.limit[query] - base)
            while site < stop and not inside[query]:
                room = (site_radius[site] - radius[query]) * (1 - TIE)
                if room > 0 and base + tile.scores[row, site - start] <= room * room:
                    inside[query] = squared_distance(queries, query, leaves.points, site) < room * room
                site = next_site(tile.scores, row, start, site + 1, tile.limit[query] - base)
        waiting = advance(tile, waiting, 1e300)


@kernel
def _insert(found: Ints, lengths: Floats, query: int, site: int, squared: float, first_row: Ints) -> None:
    """Keep the query's list in the order of the spanning tree's edges: by rank, then by first row."""
    rank, size = length_rank(squared), found.shape[1]
    place = size
    while place > 0:
        other = length_rank(lengths[query, place - 1])
        if other < rank or (other == rank and first_row[found[query, place - 1]] < first_row[site]):
            break
        if place < size:
            found[query, place], lengths[query, place] = found[query, place - 1], lengths[query, place - 1]
        place -= 1
    if place < size:
        found[query, place], lengths[query, place] = site, squared


@kernel
def _largest(values: Floats) -> float:
    largest = 0.0
    for value in values:
        largest = max(largest, value)
    return largest
