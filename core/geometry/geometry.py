"""Neighbours, spanning tree, plane and balls of one problem, each computed once and only if asked for."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Bools, Floats, Ints
from ..problem import Problem
from ..progress import Progress, silent
from .features import Features, describe_features
from .interpolation import Interpolated, interpolate
from .plane import Plane, fit_plane

TIE = 1e-9


class Neighbours(NamedTuple):
    friend: Ints  # -1 for a row alone in its class
    friend_distance: Floats  # infinite for such a row
    enemy: Ints
    enemy_distance: Floats
    vote_error: Floats


class Balls(NamedTuple):
    radius: Floats
    retained: Bools


class Geometry:
    def __init__(self, problem: Problem, progress: Progress = silent) -> None:
        self.problem = problem
        self._progress = progress

    def _blocks(self, queries: Floats) -> Iterator[tuple[Ints, Floats, Bools]]:
        in_b = self.problem.in_b
        for rows in np.array_split(np.arange(len(queries)), len(queries) // 256 + 1):
            yield rows, cdist(queries[rows], self.problem.points), in_b[rows, None] != in_b

    @cached_property
    def features(self) -> Features:
        return describe_features(self.problem.points, self.problem.in_b)

    @cached_property
    def neighbours(self) -> Neighbours:
        parts = []
        for rows, distance, hostile in self._blocks(self.problem.points):
            distance[np.arange(len(rows)), rows] = np.inf
            same, other = np.where(hostile, np.inf, distance), np.where(hostile, distance, np.inf)
            friend = np.where(np.isinf(same.min(axis=1)), -1, same.argmin(axis=1))
            parts.append((friend, same.min(1), other.argmin(1), other.min(1), _vote(distance, hostile)))
        return Neighbours(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def tree(self) -> Ints:
        points = self.problem.points
        n = len(points)
        index, outside = np.arange(n), np.ones(n, dtype=bool)
        best, code, edges, last = np.full(n, 2**62), np.zeros(n, dtype=np.intp), [], 0
        for _ in range(n - 1):
            outside[last] = False
            key = (cdist(points[last : last + 1], points, "sqeuclidean")[0].view(np.int64) + 2**22) >> 23
            new = np.minimum(index, last) * n + np.maximum(index, last)
            better = (key < best) | ((key == best) & (new < code))
            best, code = np.where(better, key, best), np.where(better, new, code)
            tied = np.flatnonzero(outside & (best == best[outside].min()))
            last = int(tied[code[tied].argmin()])
            edges.append(divmod(code[last], n))
        return np.array(sorted(edges))

    @cached_property
    def plane(self) -> Plane:
        return fit_plane(self.problem.points, self.problem.in_b)

    @cached_property
    def interpolated(self) -> Interpolated:
        return interpolate(self.problem.points, self.problem.in_b, self.problem.seed)

    @cached_property
    def interpolated_errors(self) -> Floats:
        return np.concatenate([_vote(d, hostile) for _, d, hostile in self._blocks(self.interpolated.points)])

    @cached_property
    def balls(self) -> Balls:
        points = self.problem.points
        step = 0.55 * min(d[h & (d > 0)].min(initial=1e300) for _, d, h in self._blocks(points))
        order = np.maximum(np.floor(self.neighbours.enemy_distance / step * (1 + TIE)) - 1, 0)
        inside = [
            (~hostile & (distance < (order - order[rows, None]) * step * (1 - TIE))).any(axis=1)
            for rows, distance, hostile in self._blocks(points)
        ]
        return Balls(order * step, ~np.concatenate(inside))


def _vote(distance: Floats, hostile: Bools) -> Floats:
    tied = distance <= distance.min(axis=1, keepdims=True) * (1 + TIE)
    return np.asarray((tied & hostile).sum(axis=1) / tied.sum(axis=1))
