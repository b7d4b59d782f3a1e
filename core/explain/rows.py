"""How hard each row is, and so which labels are likeliest to be wrong."""

import math

import numpy as np
import pandas as pd
from scipy.special import expit

from ..base.arrays import Floats
from ..base.threads import serial_blas
from ..data.folds import make_folds
from ..data.samples import strata
from ..geometry.geometry import Geometry
from ..geometry.neighbours import neighbours_outside_groups
from ..geometry.plane import fit_plane
from .class_pair import ClassPair
from .evidence import neighbour_columns, on_boundary, tree_between
from .judging import FOLDS, by_neighbours, by_plane, vote_errors

# A plane whose decision values all lie this close together points nowhere. Its margin is 1.
_FLAT = 1e-4


def row_table(pair: ClassPair) -> pd.DataFrame:
    """One line for each row of the problem, hardest first, indexed by its position in X."""
    geometry, positions = pair.geometry, pair.positions
    points, in_b, units = geometry.problem.points, geometry.problem.in_b, geometry.problem.roles.units
    with serial_blas:
        neighbours = geometry.neighbours if units is None else neighbours_outside_groups(points, in_b, units)
        table = {
            "label": np.array(pair.names, dtype=object)[in_b.astype(np.intp)],
            "hardness": doubts(geometry, pair.metric),
            "boundary": on_boundary(geometry.tree if units is None else tree_between(points, units), in_b),
            "disagreement": np.abs(by_neighbours("error", points, in_b, groups=units) - in_b),
            "wrong_side": np.maximum(np.where(in_b, -1, 1) * plane_distance(geometry), 0),
            **neighbour_columns(positions, *neighbours[:4]),
        }
    rows = pd.DataFrame(table, index=pd.Index(positions, name="position"))
    return rows.sort_values("hardness", ascending=False, kind="stable")


def plane_distance(geometry: Geometry) -> Floats:
    """Positive on class b's side. NaN where the best plane has no direction: it puts all in one class."""
    decision = geometry.plane.decision(geometry.problem.points)
    if np.ptp(decision) < _FLAT:
        return np.full(len(decision), np.nan)
    return decision / math.hypot(*geometry.plane.weights)


def doubts(geometry: Geometry, metric: str) -> Floats:
    """Each row's hardness: the neighbours' doubt and the plane's, each weighted by how well it does here.

    A plane across a ring or a chequerboard is then not heard, nor are neighbours lost among noisy features.
    """
    points, in_b, units = geometry.problem.points, geometry.problem.in_b, geometry.problem.roles.units
    said = np.array([by_neighbours(metric, points, in_b, groups=units), _plane(geometry, metric)])
    both, wrong = np.abs(said - in_b), vote_errors(said, in_b)
    # From 0 for guessing to 1 for no error, with both classes counting alike.
    skill = np.maximum(1 - wrong[:, in_b].mean(axis=1) - wrong[:, ~in_b].mean(axis=1), 0)
    return np.asarray(np.average(both, axis=0, weights=skill**2) if skill.any() else both[0])


def _plane(geometry: Geometry, metric: str) -> Floats:
    """The probabilities of class b. The plane of L1 may pass over a rare class, so only the error asks it.

    A plane in many features can learn each subject by heart, so a subject is judged by one without it.
    """
    points, in_b, roles = geometry.problem.points, geometry.problem.in_b, geometry.problem.roles
    if roles.subjects is None:
        if metric == "error":
            return np.asarray(expit(geometry.plane.decision(points)))
        return by_plane(metric, points, in_b, points)
    probabilities = np.full(len(points), 0.5)
    for fold in make_folds(strata(in_b), FOLDS, 1, geometry.problem.seed, roles.units):
        seen, labels, asked = points[fold.train], in_b[fold.train], points[fold.test]
        if metric != "error":
            probabilities[fold.test] = by_plane(metric, seen, labels, asked)
        elif labels.any() and not labels.all():
            probabilities[fold.test] = expit(fit_plane(seen, labels).decision(asked))
    return probabilities
