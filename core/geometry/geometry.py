"""Neighbours, spanning tree, plane and balls of one problem, each computed once and only if asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ..base.arrays import Floats, Ints
from ..base.lazy import lazy
from ..base.progress import Progress, silent, within
from ..base.threads import alongside, serial_blas, thread_count
from ..data.problem import Problem
from . import balls, interpolation, neighbours, program, tree
from .balls import Balls
from .effort import step_seconds
from .features import FeatureTerms, describe_features
from .interpolation import Interpolated, Segments
from .neighbours import Neighbours
from .plane import Plane, fit_plane
from .search import Index, Nearest, build_index
from .table import DistanceTable, suits_table

__all__ = ["Balls", "Geometry", "Neighbours"]

_WORTH_A_THREAD = 0.01  # seconds


class Geometry:
    """Every part is in the order of `problem.points`. Progress reaches 1 when all have been asked for."""

    def __init__(self, problem: Problem, progress: Progress = silent) -> None:
        self.problem = problem
        self._progress = progress
        self._done = 0.0
        self._seconds = step_seconds(*problem.points.shape)
        self._total = sum(self._seconds.values())
        self._is_small = suits_table(problem.points)

    def prepare(self) -> None:
        """For a caller that will want both: fit the plane while the other threads look for neighbours.

        The solver gains little from threads of its own unless there are many features.
        """
        if self._is_small:
            return
        threads, solving, lists = thread_count(), self._seconds["plane"], self._seconds["lists"]
        if threads > 1 and _WORTH_A_THREAD < solving < lists / (threads - 1):
            fit = partial(fit_plane, self.problem.points, self.problem.in_b)
            with self._step(neighbours.STEP, "plane", "lists") as progress, alongside(fit) as fitted:
                vars(self)["_listed"] = self._list_neighbours(progress)
            vars(self)["plane"] = fitted.result()

    @lazy
    def features(self) -> FeatureTerms:
        return describe_features(self.problem.points, self.problem.in_b)

    @lazy
    def plane(self) -> Plane:
        with self._step(program.STEP, "plane") as progress:
            return fit_plane(self.problem.points, self.problem.in_b, progress)

    @lazy
    def neighbours(self) -> Neighbours:
        if self._is_small:
            return self._tabled(neighbours.STEP, "votes").neighbours()
        index, lists = self._listed
        with self._step(neighbours.STEP, "votes") as progress:
            return neighbours.describe_neighbours(index, lists, progress)

    @lazy
    def tree(self) -> Ints:
        if self._is_small:
            return self._tabled(tree.STEP, "tree").tree()
        index, lists = self._listed
        with self._step(tree.STEP, "tree") as progress:
            return tree.spanning_tree(index, lists, progress)

    @lazy
    def interpolated(self) -> Interpolated:
        return interpolation.points_on(self._segments, self.problem.points, self.problem.in_b)

    @lazy
    def interpolated_errors(self) -> Floats:
        if self._is_small:
            return self._tabled(interpolation.STEP, "interpolated").interpolated_errors(self._segments)
        index, lists = self._listed
        with self._step(interpolation.STEP, "interpolated") as progress:
            return interpolation.interpolated_errors(
                index, lists, self.interpolated, self._segments, progress
            )

    @lazy
    def balls(self) -> Balls:
        if self._is_small:
            return self._tabled(balls.STEP, "balls").balls()
        index, lists = self._listed
        with self._step(balls.STEP, "balls") as progress:
            return balls.grow_balls(index, lists, progress)

    @lazy
    def _segments(self) -> Segments:
        return interpolation.draw_segments(self.problem.in_b, self.problem.seed)

    @lazy
    def _table(self) -> DistanceTable:
        self._begin(neighbours.STEP, self._seconds["lists"])
        return DistanceTable(self.problem.points, self.problem.in_b, self.features.span)

    def _tabled(self, name: str, part: str) -> DistanceTable:
        table = self._table
        self._begin(name, self._seconds[part])
        return table

    @lazy
    def _listed(self) -> tuple[Index, Nearest]:
        with self._step(neighbours.STEP, "lists") as progress:
            return self._list_neighbours(progress)

    def _list_neighbours(self, progress: Progress) -> tuple[Index, Nearest]:
        index = build_index(self.problem.points, self.problem.in_b)
        return index, neighbours.list_neighbours(index, progress)

    @contextmanager
    def _step(self, name: str, *parts: str) -> Iterator[Progress]:
        start = self._begin(name, sum(self._seconds[part] for part in parts))
        with serial_blas:
            yield within(self._progress, start, self._done)

    def _begin(self, name: str, seconds: float) -> float:
        """Gives a step its share of the progress, by its expected cost, and returns where that starts."""
        start, self._done = self._done, min(self._done + seconds / self._total, 1.0)
        self._progress(name, start)
        return start
