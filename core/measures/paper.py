"""The twelve measures of Ho and Basu (2002), each a few lines over the shared geometry."""

import math
from collections.abc import Callable

import numpy as np

from ..base.arrays import Bools, Floats
from ..geometry.geometry import Geometry


def fisher_ratio(geometry: Geometry) -> float:
    """F1: max over features of (μ₁ − μ₂)² / (σ₁² + σ₂²)."""
    return float(geometry.features.fisher.max())


def overlap_volume(geometry: Geometry) -> float:
    """F2: product over features of overlap length / joint range."""
    return float(geometry.features.overlap_share.prod())


def feature_efficiency(geometry: Geometry) -> float:
    """F3: max over features of the share of rows outside the overlap interval."""
    return float(geometry.features.efficiency.max())


def error_distance(geometry: Geometry) -> float:
    """L1: the least sum of slacks / (n × the bounding box's diagonal)."""
    return _ratio(
        geometry.plane.slack / len(geometry.problem.points), math.hypot(*geometry.features.span.tolist())
    )


def linear_error(geometry: Geometry) -> float:
    """L2: the plane's error on the rows."""
    if geometry.plane.separable:
        return 0.0
    return _mean(geometry.plane.errors(geometry.problem.points, geometry.problem.in_b))


def linear_nonlinearity(geometry: Geometry) -> float:
    """L3: the plane's error on the interpolated points."""
    if geometry.plane.separable:  # a segment lies on the side that both its ends are on
        return 0.0
    return _mean(geometry.plane.errors(*geometry.interpolated))


def boundary_share(geometry: Geometry) -> float:
    """N1: the share of rows on a spanning-tree edge between the classes."""
    ends = geometry.problem.in_b[geometry.tree]
    touched = int(np.count_nonzero(np.bincount(geometry.tree[ends[:, 0] != ends[:, 1]].ravel())))
    return touched / len(geometry.problem.points)


def distance_ratio(geometry: Geometry) -> float:
    """N2: mean distance to the nearest friend / mean distance to the nearest enemy."""
    neighbours = geometry.neighbours
    to_friends = neighbours.friend_distance[neighbours.friend >= 0]
    return _ratio(_mean(to_friends) if to_friends.size else 0, _mean(neighbours.enemy_distance))


def neighbour_error(geometry: Geometry) -> float:
    """N3: leave-one-out error of the nearest-neighbour rule."""
    return _mean(geometry.neighbours.vote_error)


def neighbour_nonlinearity(geometry: Geometry) -> float:
    """N4: the nearest-neighbour rule's error on the interpolated points."""
    return _mean(geometry.interpolated_errors)


def covering_balls(geometry: Geometry) -> float:
    """T1: the share of rows whose ball is not strictly inside another of their class."""
    return _mean(geometry.balls.retained)


def rows_per_feature(geometry: Geometry) -> float:
    """T2: n / d."""
    rows, features = geometry.problem.points.shape
    return float(rows / features)


def _mean(values: Floats | Bools) -> float:
    """NumPy's own takes three times as long on a small pair."""
    return float(values.sum()) / len(values)


def _ratio(above: float, below: float) -> float:
    if below > 0:
        return above / below
    return math.inf if above > 0 else math.nan


NEED_NEIGHBOURS = frozenset({"N1", "N2", "N3", "N4", "T1"})

PAPER_FORMULAS: dict[str, Callable[[Geometry], float]] = {
    "F1": fisher_ratio,
    "F2": overlap_volume,
    "F3": feature_efficiency,
    "L1": error_distance,
    "L2": linear_error,
    "L3": linear_nonlinearity,
    "N1": boundary_share,
    "N2": distance_ratio,
    "N3": neighbour_error,
    "N4": neighbour_nonlinearity,
    "T1": covering_balls,
    "T2": rows_per_feature,
}
