"""Neighbours, spanning tree, plane and balls of one problem, each computed once and only if asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ..base.arrays import Floats, Ints
from ..base.lazy import lazy
from ..base.progress import Progress, silent, within
from ..base.threads import alongside, serial_blas, thread_count
from ..data.problem import Problem
from . import balls, interpolation, neighbours, plane, tree
from .balls import Balls
from .effort import step_seconds
from .features import FeatureTerms, describe_features
from .interpolation import Interpolated
from .neighbours import Neighbours
from .plane import Plane, fit_plane
from .search import Index, Nearest, build_index

__all__ = ["Balls", "Geometry", "Neighbours"]

_WORTH_A_THREAD = 0.01  # seconds


class Geometry:
    """Every part is in the order of `problem.points`. Progress reaches 1 when all have been asked for."""

    def __init__(self, problem: Problem, progress: Progress = silent) -> None:
        self.problem = problem
        self._progress = progress
        self._done = 0.0
        self._seconds = step_seconds(*problem.points.shape)

    def prepare(self) -> None:
        """For a caller that will want both: fit the plane while the other threads look for neighbours.

        The solver gains little from threads of its own unless there are many features.
        """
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
        with self._step(plane.STEP, "plane") as progress:
            return fit_plane(self.problem.points, self.problem.in_b, progress)

    @lazy
    def neighbours(self) -> Neighbours:
        index, lists = self._listed
        with self._step(neighbours.STEP, "votes") as progress:
            return neighbours.describe_neighbours(index, lists, progress)

    @lazy
    def tree(self) -> Ints:
        index, lists = self._listed
        with self._step(tree.STEP, "tree") as progress:
            return tree.spanning_tree(index, lists, progress)

    @lazy
    def interpolated(self) -> Interpolated:
        return interpolation.interpolate(self.problem.points, self.problem.in_b, self.problem.seed)

    @lazy
    def interpolated_errors(self) -> Floats:
        index, lists = self._listed
        with self._step(interpolation.STEP, "interpolated") as progress:
            segments = interpolation.draw_segments(self.problem.in_b, self.problem.seed)
            return interpolation.interpolated_errors(index, lists, self.interpolated, segments, progress)

    @lazy
    def balls(self) -> Balls:
        index, lists = self._listed
        with self._step(balls.STEP, "balls") as progress:
            return balls.grow_balls(index, lists, progress)

    @lazy
    def _listed(self) -> tuple[Index, Nearest]:
        with self._step(neighbours.STEP, "lists") as progress:
            return self._list_neighbours(progress)

    def _list_neighbours(self, progress: Progress) -> tuple[Index, Nearest]:
        index = build_index(self.problem.points, self.problem.in_b)
        return index, neighbours.list_neighbours(index, progress)

    @contextmanager
    def _step(self, name: str, *parts: str) -> Iterator[Progress]:
        """Gives the parts their share of the progress, by their expected cost."""
        share = sum(self._seconds[part] for part in parts) / sum(self._seconds.values())
        start, self._done = self._done, min(self._done + share, 1.0)
        self._progress(name, start)
        with serial_blas:
            yield within(self._progress, start, self._done)
