"""What the survey's measures share, each part made once and only if asked for. It ignores the scale."""

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.lazy import lazy
from ..base.progress import Progress, silent
from ..data.problem import Problem, scaled
from ..geometry.features import Features, describe_features
from ..geometry.interpolation import draw_segments, interpolate
from . import survey_neighbours
from .survey_gower import Gower, gower_space
from .survey_graph import Graph, build_graph
from .survey_neighbours import Nearby
from .survey_svm import Machine, fit_machine

_EXPLAINED = 0.95


class SurveyGeometry:
    def __init__(self, problem: Problem) -> None:
        self.points, self.in_b = problem.unscaled, problem.in_b
        self.progress: Progress = silent
        self._problem = problem

    @lazy
    def features(self) -> Features:
        return describe_features(self.points, self.in_b)

    @lazy
    def shifted(self) -> Floats:
        """The points without their offset, in one unit for all features that keeps squares finite."""
        return np.asarray((self.points - self.points.min(axis=0)) / (self.features.span.max() or 1))

    @lazy
    def components(self) -> int:
        """How many principal components explain 95% of the variance."""
        variances = np.linalg.svd(self.shifted - self.shifted.mean(axis=0), compute_uv=False) ** 2
        explained = np.append(0, variances.cumsum())
        return int(np.searchsorted(explained, (_EXPLAINED - 1e-12) * explained[-1]))

    @lazy
    def standardised(self) -> Floats:
        """By the sample standard deviation, as R does it."""
        return np.asarray(scaled(self.points, "standard") * np.sqrt(1 - 1 / len(self.points)))

    @lazy
    def machine(self) -> Machine:
        self.progress("Fitting the support vector machine", 0.0)
        return fit_machine(self.standardised, self.in_b)

    @lazy
    def margins(self) -> Floats:
        return self.machine.margins(self.standardised, self.in_b)

    @lazy
    def interpolated_margins(self) -> Floats:
        return self.machine.margins(*interpolate(self.standardised, self.in_b, self._problem.seed))

    @lazy
    def space(self) -> Gower:
        return gower_space(self.points, self._problem.is_category, self.in_b)

    @lazy
    def nearby(self) -> Nearby:
        return survey_neighbours.find_nearby(self.space, self.progress)

    @lazy
    def tree(self) -> Ints:
        return survey_neighbours.spanning_tree(self.space, self.progress)

    @lazy
    def interpolated_errors(self) -> Floats:
        """There is nothing between two categories, so a point takes those of the nearer end."""
        partner, coefficient = draw_segments(self.in_b, self._problem.seed)
        share = np.where(self._problem.is_category, coefficient.round()[:, None], coefficient[:, None])
        points = self.space.points
        return survey_neighbours.query_errors(
            self.space, points + share * (points[partner] - points), self.progress
        )

    @lazy
    def ball_count(self) -> int:
        radius = survey_neighbours.ball_radii(self.nearby)
        return survey_neighbours.count_covering_balls(self.space, radius, self.progress)

    @lazy
    def graph(self) -> Graph:
        return build_graph(self.space, self.progress)
