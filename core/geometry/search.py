"""The exact Euclidean neighbour search: an index of the points, and the questions that it answers.

The index cuts each class's distinct points into compact leaves. Screening proves cheaply that a site is too
far from a query, first by boxes and then by a float32 matrix product. Both only ever understate a distance,
and the scans measure in float64 whatever is left.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Bools, Floats, Ints, Singles
from ..base.progress import Progress
from ..base.threads import in_threads
from ..data.problem import sorted_rows
from .compiled import announce, kernel, summing_kernel
from .lanes import LANES, next_site

TIE = 1e-9
SQUARED_TIE = (1 + TIE) ** 2


@kernel
def length_rank(squared: float) -> int:
    """A squared distance rounded to 30 bits, as an integer that sorts as it does.

    Being within TIE is not transitive, so it cannot order edges. This can, and lengths of one rank are
    always within TIE of each other.
    """
    return int((np.float64(squared).view(np.int64) + (1 << 22)) >> 23)


class Leaves(NamedTuple):
    """What the kernels need. A site is one distinct point of one class, and of one group if there are any."""

    points: Floats  # the sites, leaf by leaf
    first_row: Ints  # each site's first row in the problem; ties go to the lowest
    start: Ints  # leaf l holds the sites from start[l] up to start[l + 1]
    low: Floats
    high: Floats
    centre: Floats
    panels: Singles  # for each leaf, a column (−2x, ‖x‖² less its rounding allowance) for each centred site x
    rounding: float


class Index(NamedTuple):
    leaves: Leaves
    class_leaves: tuple[range, range]  # of class a, of class b
    side: Ints  # each site's class: 0 or 1
    copies: Ints  # how many rows each site stands for
    site_of_row: Ints
    zoom: float  # sites are the problem's points times this power of two, which changes no digit
    group: Ints | None  # each site's group, numbered from 0


def build_index(points: Floats, in_b: Bools, groups: Ints | None = None) -> Index:
    """`groups` has an integer for each row. Identical rows of different groups are different sites."""
    group = None if groups is None else np.unique(groups, return_inverse=True)[1]
    keys = points if group is None else np.column_stack([points, group])
    zoom = zoom_for(np.ptp(points, axis=0))
    distinct = [_distinct_rows(keys, chosen) for chosen in (~in_b, in_b)]
    width = _leaf_width(max(len(firsts) for firsts, _, _ in distinct), points.shape[1])
    first_rows, starts, site_of_row, done = [], [], np.empty(len(points), dtype=np.intp), 0
    for firsts, rows, position in distinct:
        order = compact_order(points[firsts], width)
        site_of_row[rows] = done + np.argsort(order)[position]
        first_rows.append(firsts[order])
        starts.append(np.arange(done, done + len(firsts), width))
        done += len(firsts)
    first_row, start = np.concatenate(first_rows), np.concatenate([*starts, [done]])
    leaves = _lay_out(points[first_row] * zoom, first_row, start, width)
    class_leaves = range(len(starts[0])), range(len(starts[0]), len(start) - 1)
    side = in_b[first_row].astype(np.intp)
    site_group = None if group is None else group[first_row]
    return Index(leaves, class_leaves, side, np.bincount(site_of_row), site_of_row, zoom, site_group)


def zoom_for(span: Floats) -> float:
    """A power of two that brings the widest span just below 1, where squares neither overflow nor vanish."""
    return float(2.0 ** -max(math.frexp(span.max())[1], -600))


def compact_order(points: Floats, width: int) -> Ints:
    """The order of a k-d tree: each run of `width` points fills a small box."""
    order = np.arange(len(points))
    pending = [order]
    while pending:
        part = pending.pop()
        if len(part) > width:
            feature = points[part[:: len(part) // 64 + 1]].var(axis=0).argmax()
            cut = math.ceil(len(part) / width) // 2 * width
            part[:] = part[np.argpartition(points[part, feature], cut)]
            pending += [part[:cut], part[cut:]]
    return order


def _distinct_rows(points: Floats, chosen: Bools) -> tuple[Ints, Ints, Ints]:
    """The first row of each distinct point; the chosen rows; and which of those points each row is."""
    rows = sorted_rows(points, chosen)
    is_new = np.ones(len(rows), dtype=bool)
    alike = np.flatnonzero(np.diff(points[rows, 0]) == 0)
    is_new[alike + 1] = (points[rows[alike]] != points[rows[alike + 1]]).any(axis=1)
    return rows[is_new], rows, np.cumsum(is_new) - 1


def _leaf_width(sites: int, features: int) -> int:
    """Small leaves where boxes rule much out, large ones where the matrix product does the work."""
    most = 128 if features <= 8 else 512
    return math.ceil(sites / math.ceil(sites / most) / LANES) * LANES


def _lay_out(points: Floats, first_row: Ints, start: Ints, width: int) -> Leaves:
    """Centre each leaf on itself, so that float32 errs in proportion to the leaf and not to the data set.

    Rounding q and x to float32 and summing d + 1 products moves ‖x‖² − 2q·x by at most
    rounding × (‖x‖² + 2‖q‖‖x‖) ≤ rounding × (2‖x‖² + ‖q‖²). Each side subtracts its own part beforehand,
    so a score never overstates a distance.
    """
    count, features = len(start) - 1, points.shape[1]
    rounding = math.expm1((features + 8) * 2.0**-24)
    low, high, centre = np.empty((3, count, features))
    panels = np.zeros((count, features + 1, width), dtype=np.float32)

    def fill(some_leaves: range) -> None:
        for leaf in some_leaves:
            sites = points[start[leaf] : start[leaf + 1]].T.copy()
            low[leaf], high[leaf] = sites.min(axis=1), sites.max(axis=1)
            # A median of a few sites: one outlier would pull a mean far from all the others.
            few = np.sort(sites[:, :: sites.shape[1] // 16 + 1])
            centre[leaf] = few[:, few.shape[1] // 2]
            sites -= centre[leaf, :, None]
            panels[leaf, :-1, : sites.shape[1]] = -2 * sites
            panels[leaf, -1, : sites.shape[1]] = (1 - 2 * rounding) * np.einsum("ij,ij->j", sites, sites)

    list(in_threads(fill, [range(count)[at : at + 16] for at in range(0, count, 16)]))
    return Leaves(points, first_row, start, low, high, centre, panels, rounding)


_BOX_ROUNDING = 1 - 1e-9
UNDERFLOW = 1e-30  # more than float32 can lose by flushing tiny products to zero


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
            tile.base[count] = norm * (1 - leaves.rounding) - UNDERFLOW
            count += 1
    if count:
        np.dot(centred[:count], leaves.panels[leaf], tile.scores[:count])
    return count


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
            site = next_site(scores, row, start, start, stop, limit[query] - base)
            while site < stop:
                if site_group[site] != group[query]:
                    squared = squared_distance(queries, query, points, site)
                    if squared <= limit[query]:
                        least[query] = min(least[query], squared)
                        insert(found, lengths, query, site, squared, first_row)
                        limit[query] = min(limit[query], lengths[query, -1] * SQUARED_TIE)
                site = next_site(scores, row, start, site + 1, stop, limit[query] - base)
        waiting = advance(tile, waiting, _largest(limit))


@kernel
def scan_count(
    leaves: Leaves,
    span: tuple[int, int],
    tile: Tile,
    of_leaves: tuple[Ints, Ints, Ints],
    of_queries: tuple[Floats, Ints, Floats, Ints],
) -> None:
    """Add to each query's tally, in their sites' bins, the rows outside its group and within its limit."""
    site_group, copies, site_bin = of_leaves
    queries, group, limit, tally = of_queries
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
            site = next_site(tile.scores, row, start, start, stop, limit[query] - base)
            while site < stop:
                stranger = site_group[site] != group[query]
                if stranger and squared_distance(queries, query, leaves.points, site) <= limit[query]:
                    tally[query, site_bin[site]] += copies[site]
                site = next_site(tile.scores, row, start, site + 1, stop, limit[query] - base)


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
            site = next_site(tile.scores, row, start, start, stop, tile.limit[query] - base)
            while site < stop and not inside[query]:
                room = (site_radius[site] - radius[query]) * (1 - TIE)
                if room > 0 and base + tile.scores[row, site - start] <= room * room:
                    inside[query] = squared_distance(queries, query, leaves.points, site) < room * room
                site = next_site(tile.scores, row, start, site + 1, stop, tile.limit[query] - base)
        waiting = advance(tile, waiting, 1e300)


@kernel
def insert(found: Ints, lengths: Floats, query: int, site: int, squared: float, first_row: Ints) -> None:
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


_BLOCK_PRODUCTS = 2e9  # at most, so that an interrupt never waits long
_TASK_PRODUCTS = 1e8  # about; less is not worth handing to a thread
_TASK_BLOCKS = 16


class Nearest(NamedTuple):
    """For each query, sites by (rank of length, first row); −1 and ∞ where there are too few."""

    sites: Ints
    lengths: Floats  # squared
    least: Floats  # the smallest squared length of all


class Search(NamedTuple):
    """Queries are in the index's units, and go fastest when neighbours among them are adjacent."""

    among: Index
    side: int
    progress: Progress
    step: str

    def nearest(
        self,
        queries: Floats,
        count: int,
        limit: Floats | None = None,
        groups: tuple[Ints, Ints] | None = None,
    ) -> Nearest:
        """`limit` bounds the squared lengths. `groups` labels queries and sites; equal labels never pair."""
        leaves, size = self.among.leaves, len(queries)
        group, site_group = groups or self._ungrouped(size)
        lowest = np.minimum.reduceat(site_group, leaves.start[:-1])
        leaf_group = np.where(lowest == np.maximum.reduceat(site_group, leaves.start[:-1]), lowest, -1)
        found = Nearest(np.full((size, count), -1), np.full((size, count), np.inf), np.full(size, np.inf))
        limit = np.full(size, np.inf) if limit is None else limit.copy()
        self._run(scan_nearest, (site_group, leaf_group), (queries, group, limit, *found))
        return found

    def tally(
        self,
        queries: Floats,
        limit: Floats,
        groups: tuple[Ints, Ints] | None = None,
        bins: Ints | None = None,
        weights: Floats | None = None,
    ) -> NDArray[Any]:
        """How many rows lie within each query's squared `limit`: in column 0, or by their sites' `bins`.

        With a weight for each site, it sums those instead.
        """
        group, site_group = groups or self._ungrouped(len(queries))
        bins = np.zeros_like(site_group) if bins is None else bins
        amounts = self.among.copies if weights is None else weights
        tally = np.zeros((len(queries), bins.max() + 1), dtype=amounts.dtype)
        self._run(scan_count, (site_group, amounts, bins), (queries, group, limit, tally))
        return tally

    def inside(self, sites: Ints, radius: Floats, clearance: Floats) -> Bools:
        """Whether these sites' balls lie strictly inside another's, given every site's radius."""
        leaves, inside = self.among.leaves, np.zeros(len(sites), dtype=bool)
        of_leaves = radius, np.maximum.reduceat(radius, leaves.start[:-1])
        self._run(scan_inside, of_leaves, (leaves.points[sites], radius[sites], clearance[sites], inside))
        return inside

    def _ungrouped(self, queries: int) -> tuple[Ints, Ints]:
        return np.full(queries, -2), np.zeros_like(self.among.copies)

    def _run(
        self, scan: Callable[..., None], of_leaves: object, of_queries: tuple[NDArray[Any], ...]
    ) -> None:
        leaves, span = self.among.leaves, self.among.class_leaves[self.side]
        if not span:  # a regression's rows are all on one side
            return
        _, depth, width = leaves.panels.shape
        products = len(span) * depth * width
        block = max(min(width, 256, int(_BLOCK_PRODUCTS / products)), 1)
        task = block * min(int(_TASK_PRODUCTS / (block * products)) + 1, _TASK_BLOCKS)
        queries = len(of_queries[0])

        def work(first: int) -> int:
            tile, stop = new_tile(leaves, block), min(first + task, queries)
            for at in range(first, stop, block):
                some = tuple(values[at : at + block] for values in of_queries)
                scan(leaves, (span.start, span.stop), tile, of_leaves, some)
            return stop

        if queries and announce(scan, self.progress):
            # Compile here, over no leaves: in a worker thread it would hold up an interrupt.
            scan(leaves, (0, 0), new_tile(leaves, 1), of_leaves, tuple(values[:1] for values in of_queries))
        for done in in_threads(work, range(0, queries, task)):
            self.progress(self.step, done / queries)
