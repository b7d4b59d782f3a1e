"""How hard each row is, and so which labels are likeliest to be wrong."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from ..base.arrays import Floats
from ..base.threads import serial_blas
from ..geometry.geometry import Geometry
from ..geometry.neighbours import neighbours_outside_groups
from ..geometry.plane import fit_plane
from .class_pair import ClassPair
from .evidence import neighbour_columns, on_boundary, tree_between
from .holding_out import folds_of
from .votes import share_of_b, voters_for

# A plane whose decision values all lie this close together points nowhere. Its margin is 1.
_FLAT = 1e-4


def row_table(pair: ClassPair) -> pd.DataFrame:
    """One line for each row of the problem, hardest first, indexed by its position in X."""
    geometry, positions = pair.geometry, pair.positions
    points, in_b, units = geometry.problem.points, geometry.problem.in_b, geometry.problem.roles.units
    with serial_blas:
        neighbours = geometry.neighbours if units is None else neighbours_outside_groups(points, in_b, units)
        hardness, disagreement = doubts(geometry)
        table = {
            "label": np.array(pair.names, dtype=object)[in_b.astype(np.intp)],
            "hardness": hardness,
            "boundary": on_boundary(geometry.tree if units is None else tree_between(points, units), in_b),
            "disagreement": disagreement,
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


def doubts(geometry: Geometry) -> tuple[Floats, Floats]:
    """Each row's hardness, and the share of its neighbours that disagree with it.

    Hardness joins the neighbours' doubt and the plane's, each weighted by how well it does on this problem.
    A plane across a ring or a chequerboard is then not heard, nor are neighbours lost among noisy features.
    """
    points, in_b, units = geometry.problem.points, geometry.problem.in_b, geometry.problem.roles.units
    disagreement = np.abs(
        np.nan_to_num(share_of_b(points, in_b, voters_for(in_b), groups=units), nan=0.5) - in_b
    )
    both = np.array([disagreement, expit(np.where(in_b, -1, 1) * _plane_decisions(geometry))])
    wrong = (both > 0.5) + 0.5 * (both == 0.5)
    # From 0 for guessing to 1 for no error, with both classes counting alike.
    skill = np.maximum(1 - wrong[:, in_b].mean(axis=1) - wrong[:, ~in_b].mean(axis=1), 0)
    hardness = np.average(both, axis=0, weights=skill**2) if skill.any() else disagreement
    return np.asarray(hardness), disagreement


def _plane_decisions(geometry: Geometry) -> Floats:
    """A plane in many features can learn each subject by heart, so a subject is judged by one without it."""
    problem = geometry.problem
    if problem.roles.subjects is None:
        return geometry.plane.decision(problem.points)
    decisions = np.zeros(len(problem.points))
    for fold in folds_of(replace(problem, roles=problem.roles._replace(time=None))):
        seen = problem.take(fold.train)
        if seen.in_b.any() and not seen.in_b.all():
            decisions[fold.test] = fit_plane(seen.points, seen.in_b).decision(problem.points[fold.test])
    return decisions
