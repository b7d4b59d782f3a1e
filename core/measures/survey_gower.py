"""Gower's distance, and the neighbours, spanning tree, balls and graph that the survey builds on it.

With numbers scaled to [0, 1] and categories left as whole codes, each feature adds min(|difference|, 1). The
division by the number of features is left out, since no measure depends on the unit of distance.
"""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress
from ..base.threads import in_threads
from ..data.problem import scaled
from ..geometry.compiled import kernel
from ..geometry.search import TIE, length_rank
from .catalogue import GRAPH_ROWS

Part = TypeVar("Part")

_BLOCK_CELLS = 2**18
_LEAST_BLOCK_ROWS = 16
_TILE_ROWS = 512  # a tile's running sums stay in the processor's first cache


@dataclass(frozen=True, eq=False)
class Gower:
    points: Floats
    columns: Floats  # the transpose, contiguous
    in_b: Bools

    @classmethod
    def of(cls, points: Floats, in_b: Bools) -> "Gower":
        return cls(np.ascontiguousarray(points), np.ascontiguousarray(points.T), in_b)

    def distances(self, queries: Floats) -> Floats:
        found = np.empty((len(queries), len(self.points)))
        fill_distances(np.ascontiguousarray(queries), self.columns, found, len(self.points))
        return found

    def scan(
        self, queries: Floats, reduce: Callable[[Ints, Floats], Part], progress: Progress, step: str
    ) -> Iterator[Part]:
        """`reduce(rows, distances)` for each block of the queries, in order."""
        size = max(_BLOCK_CELLS // len(self.points), _LEAST_BLOCK_ROWS)
        blocks = np.split(np.arange(len(queries)), range(size, len(queries), size))
        for at, part in enumerate(
            in_threads(lambda rows: reduce(rows, self.distances(queries[rows])), blocks)
        ):
            progress(step, at / len(blocks))
            yield part


def gower_space(points: Floats, is_category: Bools, in_b: Bools) -> Gower:
    return Gower.of(np.where(is_category, points, scaled(points, "range")), in_b)


@kernel
def fill_distances(queries: Floats, columns: Floats, found: Floats, count: int) -> None:
    """From each query to the first `count` points."""
    for start in range(0, count, _TILE_ROWS):
        stop = min(start + _TILE_ROWS, count)
        for query in range(len(queries)):
            _sum_gaps(queries[query], columns, start, found[query, start:stop])


@kernel
def _sum_gaps(query: Floats, columns: Floats, start: int, sums: Floats) -> None:
    """Four features a pass, since storing the sums costs more than computing them."""
    stop, fours = start + len(sums), len(query) - len(query) % 4
    for at in range(len(sums)):
        sums[at] = 0.0
    for f in range(0, fours, 4):
        a, b, c, d = query[f], query[f + 1], query[f + 2], query[f + 3]
        of_a, of_b = columns[f, start:stop], columns[f + 1, start:stop]
        of_c, of_d = columns[f + 2, start:stop], columns[f + 3, start:stop]
        for at in range(len(sums)):
            sums[at] += (_gap(a, of_a[at]) + _gap(b, of_b[at])) + (_gap(c, of_c[at]) + _gap(d, of_d[at]))
    for f in range(fours, len(query)):
        a, of_a = query[f], columns[f, start:stop]
        for at in range(len(sums)):
            sums[at] += _gap(a, of_a[at])


@kernel
def _gap(one: float, other: float) -> float:
    gap = abs(one - other)
    return gap if gap < 1.0 else 1.0


_TREE_STEPS_PER_CALL = 256
_UNREACHED = np.iinfo(np.intp).max


class Nearby(NamedTuple):
    friend_distance: Floats  # infinite for a row alone in its class
    enemy: Ints
    enemy_distance: Floats
    vote_error: Floats
    local_set: Ints  # rows nearer than the nearest enemy, the row itself included


def find_nearby(space: Gower, progress: Progress) -> Nearby:
    def reduce(rows: Ints, distance: Floats) -> Nearby:
        distance[np.arange(len(rows)), rows] = np.inf
        found = _nearby(distance, space.in_b[rows], space.in_b)
        return found._replace(local_set=found.local_set + (found.enemy_distance > 0))

    parts = space.scan(space.points, reduce, progress, "Finding neighbours by Gower's distance")
    return Nearby(*map(np.concatenate, zip(*parts, strict=True)))


def query_errors(space: Gower, queries: Floats, progress: Progress) -> Floats:
    """The nearest-neighbour rule's error on points of which the i-th has row i's class."""

    def reduce(rows: Ints, distance: Floats) -> Floats:
        return _nearby(distance, space.in_b[rows], space.in_b).vote_error

    return np.concatenate([*space.scan(queries, reduce, progress, "Classifying by Gower's distance")])


@kernel
def _nearby(distance: Floats, query_in_b: Bools, in_b: Bools) -> Nearby:
    count = len(distance)
    to_friend, to_enemy, vote_error = np.empty(count), np.empty(count), np.empty(count)
    enemy, local_set = np.empty(count, dtype=np.intp), np.empty(count, dtype=np.intp)
    for query in range(count):
        row, side = distance[query], query_in_b[query]
        friend_least, enemy_least = np.inf, np.inf
        for at in range(len(row)):
            friend_least = min(friend_least, row[at] if in_b[at] == side else np.inf)
            enemy_least = min(enemy_least, np.inf if in_b[at] == side else row[at])
        tie = min(friend_least, enemy_least) * (1 + TIE)
        votes, wrong, nearer, first = 0, 0, 0, len(row)
        for at in range(len(row)):
            hostile = in_b[at] != side
            votes += row[at] <= tie
            wrong += (row[at] <= tie) & hostile
            nearer += row[at] < enemy_least * (1 - TIE)
            first = min(first, at if hostile & (row[at] <= enemy_least * (1 + TIE)) else len(row))
        to_friend[query], to_enemy[query], vote_error[query] = friend_least, enemy_least, wrong / votes
        enemy[query], local_set[query] = first, nearer
    return Nearby(to_friend, enemy, to_enemy, vote_error, local_set)


def _inside(distance: Floats, radius: Floats) -> Bools:
    return np.asarray(distance < radius[:, None] * (1 - TIE))


def ball_radii(nearby: Nearby) -> Floats:
    """Half the way to a mutual enemy; else up to the enemy's ball, whose radius is settled earlier."""
    distance, enemy = nearby.enemy_distance, nearby.enemy
    radius = distance / 2
    one_sided = np.flatnonzero(distance[enemy] * (1 + TIE) < distance)
    for row in one_sided[np.argsort(distance[one_sided])]:
        radius[row] = distance[row] - radius[enemy[row]]
    return radius


def count_covering_balls(space: Gower, radius: Floats, progress: Progress) -> int:
    """A ball covers only its own class, so each class is covered alone."""
    sides = (space.in_b, ~space.in_b)
    return sum(_greedy_cover(Gower.of(space.points[s], space.in_b[s]), radius[s], progress) for s in sides)


def _greedy_cover(space: Gower, radius: Floats, progress: Progress) -> int:
    """A ball's gain can only fall, so only the ball at the top of the heap needs counting again."""

    def reduce(rows: Ints, distance: Floats) -> Ints:
        return np.asarray(_inside(distance, radius[rows]).sum(axis=1))

    gains = np.concatenate([*space.scan(space.points, reduce, progress, "Covering the classes with balls")])
    heap = sorted((-gain, row) for row, gain in enumerate(gains.tolist()))
    uncovered, kept = np.ones(len(radius), dtype=bool), 0
    while heap and -heap[0][0] > 1:
        bound, row = heapq.heappop(heap)
        if not uncovered[row]:
            continue
        covered = uncovered & _inside(space.distances(space.points[row, None]), radius[row, None])[0]
        if (gain := int(np.count_nonzero(covered))) < -bound:
            heapq.heappush(heap, (-gain, row))
        else:
            uncovered &= ~covered
            kept += 1
    # Each row that is left covers itself alone.
    return kept + int(uncovered.sum())


def spanning_tree(space: Gower, progress: Progress) -> Ints:
    """Prim's method, with edges in the order of the Euclidean tree: rank of length, lower row, higher row."""
    count = len(space.points)
    columns = space.columns.copy()
    # For the rows outside the tree, which are kept in front: the row, its shortest edge's rank, and its ends.
    frontier = np.full((3, count), _UNREACHED)
    frontier[0] = np.arange(count)
    for outside in range(count - 1, 0, -_TREE_STEPS_PER_CALL):
        progress("Growing the spanning tree by Gower's distance", 1 - (outside / count) ** 2)
        _grow(space.points, columns, frontier, outside, max(outside - _TREE_STEPS_PER_CALL, 0))
    return np.column_stack(np.divmod(frontier[2, :-1], count))


@kernel
def _grow(points: Floats, columns: Floats, frontier: Ints, start: int, stop: int) -> None:
    count, distance = len(points), np.empty((1, len(points)))
    row, rank, ends = frontier[0], frontier[1], frontier[2]
    for outside in range(start, stop, -1):
        newest, best = row[outside], 0
        fill_distances(points[newest : newest + 1], columns, distance, outside)
        for at in range(outside):
            offer = length_rank(distance[0, at]), min(row[at], newest) * count + max(row[at], newest)
            if offer < (rank[at], ends[at]):
                rank[at], ends[at] = offer
            if (rank[at], ends[at]) < (rank[best], ends[best]):
                best = at
        for feature in range(len(columns)):
            columns[feature, best] = columns[feature, outside - 1]
        for line in range(3):
            frontier[line, best], frontier[line, outside - 1] = (
                frontier[line, outside - 1],
                frontier[line, best],
            )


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
