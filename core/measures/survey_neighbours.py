"""Neighbours, spanning tree and covering balls under Gower's distance."""

import heapq
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress
from ..geometry.compiled import kernel
from ..geometry.ties import TIE, length_rank
from .survey_gower import Gower, fill_distances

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
