"""Neighbours, spanning tree, plane and balls of one problem, each computed once and only if asked for."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..arrays import Floats, Ints
from ..effort import step_seconds
from ..problem import Problem
from ..progress import Progress, silent, within
from ..threads import serial_blas
from . import balls, interpolation, neighbours, smith, tree
from .balls import Balls
from .features import Features, describe_features
from .index import Index, build_index
from .interpolation import Interpolated
from .lazy import lazy
from .neighbours import Neighbours
from .plane import Plane, fit_plane
from .search import Nearest

__all__ = ["Balls", "Geometry", "Neighbours"]


class Geometry:
    """Every part is in the order of `problem.points`. Progress reaches 1 when all have been asked for."""

    def __init__(self, problem: Problem, progress: Progress = silent) -> None:
        self.problem = problem
        self._progress = progress
        self._done = 0.0

    @lazy
    def features(self) -> Features:
        return describe_features(self.problem.points, self.problem.in_b)

    @lazy
    def plane(self) -> Plane:
        with self._step("plane", smith.STEP) as progress:
            return fit_plane(self.problem.points, self.problem.in_b, progress)

    @lazy
    def neighbours(self) -> Neighbours:
        index, lists = self._listed
        with self._step("votes", neighbours.STEP) as progress:
            return neighbours.describe_neighbours(index, lists, progress)

    @lazy
    def tree(self) -> Ints:
        index, lists = self._listed
        with self._step("tree", tree.STEP) as progress:
            return tree.spanning_tree(index, lists, progress)

    @lazy
    def interpolated(self) -> Interpolated:
        return interpolation.interpolate(self.problem.points, self.problem.in_b, self.problem.seed)

    @lazy
    def interpolated_errors(self) -> Floats:
        index, lists = self._listed
        with self._step("interpolated", interpolation.STEP) as progress:
            segments = interpolation.draw_segments(self.problem.in_b, self.problem.seed)
            return interpolation.interpolated_errors(index, lists, self.interpolated, segments, progress)

    @lazy
    def balls(self) -> Balls:
        index, lists = self._listed
        with self._step("balls", balls.STEP) as progress:
            return balls.grow_balls(index, lists, progress)

    @lazy
    def _listed(self) -> tuple[Index, Nearest]:
        with self._step("lists", neighbours.STEP) as progress:
            index = build_index(self.problem.points, self.problem.in_b)
            return index, neighbours.list_neighbours(index, progress)

    @contextmanager
    def _step(self, part: str, name: str) -> Iterator[Progress]:
        """Gives the part its share of the progress, by its expected cost."""
        seconds = step_seconds(*self.problem.points.shape)
        start, self._done = self._done, min(self._done + seconds[part] / sum(seconds.values()), 1.0)
        self._progress(name, start)
        with serial_blas:
            yield within(self._progress, start, self._done)
