"""Every site's nearest sites in each class, with each pair of leaves screened once for both of them.

On many features the matrix product is nearly all of a search, and this halves it.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import pdist

from ..base.arrays import Floats, Ints, Singles
from ..base.progress import Progress
from ..base.threads import in_threads
from .compiled import announce, kernel
from .lanes import LANES, next_site, next_under
from .search import SQUARED_TIE, Index, Leaves, Nearest, Tile, insert, new_tile, screen, squared_distance

MANY_FEATURES = 48  # with fewer, a search that boxes guide to the nearest leaves does as well
_SLACK = 2.0**-21  # more than a float32 sum can lose


def mutual_nearest(index: Index, count: int, group: Ints, progress: Progress, step: str) -> Nearest:
    """The arrays are indexed by class, then site. Sites of one `group` never pair."""
    leaves, sites, width = index.leaves, len(index.side), index.leaves.panels.shape[2]
    shape = 2 * sites, count
    found = Nearest(np.full(shape, -1), np.full(shape, np.inf), np.full(2 * sites, np.inf))

    spare: list[Tile] = []  # Fresh memory for every meeting would cost a noticeable part of its time.

    def meet(pair: Ints) -> None:
        try:
            tile = spare.pop()
        except IndexError:
            tile = new_tile(leaves, width)
        _scan(leaves, pair[0], pair[1], index.side, group, tile, np.zeros(width + LANES, np.float32), found)
        spare.append(tile)

    announce(_scan, progress)
    meet(np.zeros(2, dtype=np.intp))  # not in a worker thread, where compiling would hold up an interrupt
    total, done = len(leaves.centre) * (len(leaves.centre) + 1) / 2, 1
    for pairs in _rounds(leaves.centre):
        for _ in in_threads(meet, list(pairs)):
            done += 1
            progress(step, done / total)
    listed, lengths, least = found
    return Nearest(listed.reshape(2, sites, -1), lengths.reshape(2, sites, -1), least.reshape(2, sites))


def _rounds(centres: Floats) -> Iterator[Ints]:
    """All pairs of leaves but the first with itself. No leaf is twice in a round, so threads share no list.

    Near leaves meet first, so that the lists soon rule out the far ones.
    """
    yield np.arange(1, len(centres)).repeat(2).reshape(-1, 2)
    pairs = np.column_stack(np.triu_indices(len(centres), 1))[np.argsort(pdist(centres))]
    busy, rounds = [0] * len(centres), np.empty(len(pairs), dtype=np.intp)  # a bit for each round
    for at, (one, other) in enumerate(pairs):
        taken = busy[one] | busy[other]
        free = ~taken & (taken + 1)
        busy[one], busy[other], rounds[at] = busy[one] | free, busy[other] | free, free.bit_length()
    for each in np.unique(rounds):
        yield pairs[rounds == each]


@kernel
def _scan(
    leaves: Leaves,
    one: int,
    other: int,
    side: Ints,
    group: Ints,
    tile: Tile,
    ceiling: Singles,
    found: Nearest,
) -> None:
    """The sites of leaf `one` are the queries. Each score serves the query's list and the other site's."""
    (sites, lengths, least), points, first_row = found, leaves.points, leaves.first_row
    first, last = leaves.start[one], leaves.start[one + 1]
    start, stop = leaves.start[other], leaves.start[other + 1]
    # Where the lists begin that hold the other leaf's class.
    forth, back = side[start] * len(side), side[first] * len(side)
    farthest, columns = 0.0, 0 if one == other else stop - start
    for column in range(columns):
        limit = lengths[back + start + column, -1] * SQUARED_TIE
        ceiling[column], farthest = limit * (1 + _SLACK), max(farthest, limit)
    tile.gap[other] = 0.0
    for query in range(first, last):
        tile.limit[query - first] = max(lengths[forth + query, -1] * SQUARED_TIE, farthest)
    for row in range(screen(leaves, other, points[first:last], tile)):
        query, base = first + tile.active[row], tile.base[row]
        for is_back in range(2):
            site = start - 1
            while True:
                if is_back:
                    lift = abs(base) * _SLACK - base
                    site = start + next_under(tile.scores, row, site + 1 - start, columns, ceiling, lift)
                else:
                    most = lengths[forth + query, -1] * SQUARED_TIE - base
                    site = next_site(tile.scores, row, start, site + 1, stop, most)
                if site >= (start + columns if is_back else stop):
                    break
                if group[site] == group[query]:
                    continue
                squared = squared_distance(points, query, points, site)
                for line, listed in ((forth + query, site), (back + site, query)):
                    if squared <= lengths[line, -1] * SQUARED_TIE and (columns or listed == site):
                        least[line] = min(least[line], squared)
                        insert(sites, lengths, line, listed, squared, first_row)
                ceiling[site - start] = lengths[back + site, -1] * SQUARED_TIE * (1 + _SLACK)
                tile.scores[row, site - start] = np.nan  # both lists have had it
