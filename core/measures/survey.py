"""The 22 measures of Lorena et al. (2019), as ECoL 0.2.0 defines them."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.lazy import lazy
from ..base.progress import Progress, silent, within
from ..data.problem import Problem, scaled
from ..geometry.features import FeatureTerms, describe_features
from ..geometry.interpolation import draw_segments, interpolate
from . import survey_gower
from .survey_gower import Gower, Graph, Nearby, build_graph, gower_space
from .survey_svm import Machine, fit_machine

_EXPLAINED = 0.95


class SurveyGeometry:
    def __init__(self, problem: Problem) -> None:
        self.points, self.in_b = problem.unscaled, problem.in_b
        self.progress: Progress = silent
        self._problem = problem

    @lazy
    def features(self) -> FeatureTerms:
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
        return survey_gower.find_nearby(self.space, self.progress)

    @lazy
    def tree(self) -> Ints:
        return survey_gower.spanning_tree(self.space, self.progress)

    @lazy
    def interpolated_errors(self) -> Floats:
        """There is nothing between two categories, so a point takes those of the nearer end."""
        partner, coefficient = draw_segments(self.in_b, self._problem.seed)
        share = np.where(self._problem.is_category, coefficient.round()[:, None], coefficient[:, None])
        points = self.space.points
        return survey_gower.query_errors(
            self.space, points + share * (points[partner] - points), self.progress
        )

    @lazy
    def ball_count(self) -> int:
        radius = survey_gower.ball_radii(self.nearby)
        return survey_gower.count_covering_balls(self.space, radius, self.progress)

    @lazy
    def graph(self) -> Graph:
        return build_graph(self.space, self.progress)


# The pseudo-inverse drops directions with less than this share of the largest variance, as R's ginv does.
_LEAST_VARIANCE = math.sqrt(np.finfo(np.float64).eps)
_ON_PLANE = 1e-6


def fisher_ratio(survey: SurveyGeometry) -> float:
    """F1: 1 / (1 + r), r = max over features of between-class / within-class sum of squares."""
    a, b = survey.points[~survey.in_b], survey.points[survey.in_b]
    unit = np.where(survey.features.span > 0, survey.features.span, 1)
    # Measured from its own first row, a constant class has a variance of exactly 0 at any offset.
    start, a, b = (a[0] - b[0]) / unit, (a - a[0]) / unit, (b - b[0]) / unit
    between = len(a) * len(b) / (len(a) + len(b)) * (start + a.mean(axis=0) - b.mean(axis=0)) ** 2
    inside = len(a) * a.var(axis=0) + len(b) * b.var(axis=0)
    return float(np.divide(inside, inside + between, out=np.ones(len(unit)), where=between > 0).min())


def directional_fisher_ratio(survey: SurveyGeometry) -> float:
    """F1v: 1 / (1 + ΔμᵀW⁺Δμ), W = p₁Σ₁ + p₂Σ₂."""
    classes = survey.shifted[~survey.in_b], survey.shifted[survey.in_b]
    root = np.vstack([_covariance_root(rows) * math.sqrt(len(rows) / len(survey.in_b)) for rows in classes])
    _, spread, directions = np.linalg.svd(root, full_matrices=False)
    kept = spread**2 > _LEAST_VARIANCE * spread[0] ** 2
    gap = directions[kept] @ (classes[0].mean(axis=0) - classes[1].mean(axis=0)) / spread[kept]
    return float(1 / (1 + gap @ gap))


def _covariance_root(rows: Floats) -> Floats:
    """R with RᵀR the sample covariance, which is 0 for a single row."""
    rows = rows - rows[0]
    return np.asarray((rows - rows.mean(axis=0)) / math.sqrt(max(len(rows) - 1, 1)))


def collective_efficiency(survey: SurveyGeometry) -> float:
    """F4: the share of rows left once each feature in turn, best first, has taken those it separates."""
    points, in_b = survey.points, survey.in_b
    while points.shape[1] and in_b.any() and not in_b.all():
        features = describe_features(points, in_b)
        best = features.efficiency.argmax()
        left = (points[:, best] >= features.overlap_low[best]) & (
            points[:, best] <= features.overlap_high[best]
        )
        if left.all():
            break
        points, in_b = np.delete(points[left], best, axis=1), in_b[left]
    return len(in_b) / len(survey.in_b)


def error_distance(survey: SurveyGeometry) -> float:
    """L1: s / (1 + s), s = Σ|decision value| over the machine's errors / n."""
    mean = float(np.abs(survey.margins[survey.margins < -_ON_PLANE]).sum()) / len(survey.margins)
    return mean / (1 + mean)


def _error_rate(margins: Floats) -> float:
    return float(np.where(np.abs(margins) <= _ON_PLANE, 0.5, margins < 0).mean())


def boundary_share(survey: SurveyGeometry) -> float:
    """N1: the share of rows on a spanning-tree edge between the classes."""
    ends = survey.in_b[survey.tree]
    return len(np.unique(survey.tree[ends[:, 0] != ends[:, 1]])) / len(survey.in_b)


def distance_ratio(survey: SurveyGeometry) -> float:
    """N2: r / (1 + r), r = mean distance to the nearest friend / mean distance to the nearest enemy."""
    to_friends = survey.nearby.friend_distance[np.isfinite(survey.nearby.friend_distance)]
    friend = float(to_friends.mean()) if to_friends.size else 0.0
    total = friend + float(survey.nearby.enemy_distance.mean())
    return friend / total if total > 0 else math.nan


def class_entropy(survey: SurveyGeometry) -> float:
    """C1: −Σ p log₂ p."""
    counts = sorted(np.bincount(survey.in_b).tolist())
    return float(sum(count * math.log2(sum(counts) / count) for count in counts) / sum(counts))


def imbalance(survey: SurveyGeometry) -> float:
    """C2: 1 − 1 / IR, IR = ½ (n₁/n₂ + n₂/n₁)."""
    a, b = np.bincount(survey.in_b).tolist()
    return float((a - b) ** 2 / (a**2 + b**2))


_FORMULAS: dict[str, Callable[[SurveyGeometry], float]] = {
    "survey_F1": fisher_ratio,
    "survey_F1v": directional_fisher_ratio,
    "survey_F2": lambda survey: survey.features.overlap_share.prod(),
    "survey_F3": lambda survey: 1 - survey.features.efficiency.max(),
    "survey_F4": collective_efficiency,
    "survey_L1": error_distance,
    "survey_L2": lambda survey: _error_rate(survey.margins),
    "survey_L3": lambda survey: _error_rate(survey.interpolated_margins),
    "survey_N1": boundary_share,
    "survey_N2": distance_ratio,
    "survey_N3": lambda survey: survey.nearby.vote_error.mean(),
    "survey_N4": lambda survey: survey.interpolated_errors.mean(),
    "survey_T1": lambda survey: survey.ball_count / len(survey.points),
    "survey_LSC": lambda survey: 1 - survey.nearby.local_set.mean() / len(survey.points),
    "survey_Density": lambda survey: 1 - survey.graph.density(),
    "survey_ClsCoef": lambda survey: 1 - survey.graph.transitivity(),
    "survey_Hubs": lambda survey: 1 - survey.graph.hub_scores().mean(),
    "survey_T2": lambda survey: survey.points.shape[1] / len(survey.points),
    "survey_T3": lambda survey: survey.components / len(survey.points),
    "survey_T4": lambda survey: survey.components / survey.points.shape[1],
    "survey_C1": class_entropy,
    "survey_C2": imbalance,
}


def compute_survey(problem: Problem, names: Sequence[str], progress: Progress = silent) -> dict[str, float]:
    survey, values = SurveyGeometry(problem), {}
    for at, name in enumerate(names):
        survey.progress = within(progress, at / len(names), (at + 1) / len(names))
        values[name] = float(_FORMULAS[name](survey))
    return values
