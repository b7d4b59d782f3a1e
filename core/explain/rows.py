"""How hard each row is, and so which labels are likeliest to be wrong."""

import math

import numpy as np
import pandas as pd
from scipy.special import expit

from ..base.arrays import Floats, Ints
from ..base.threads import serial_blas
from ..geometry.geometry import Geometry
from .subject import Subject
from .votes import share_of_b, voters_for

# A plane whose decision values all lie this close together points nowhere. Its margin is 1.
_FLAT = 1e-4


def row_table(subject: Subject) -> pd.DataFrame:
    """One line for each row of the problem, hardest first, indexed by its position in X."""
    geometry, positions = subject.geometry, subject.positions
    points, in_b = geometry.problem.points, geometry.problem.in_b
    with serial_blas:
        neighbours = geometry.neighbours
        disagreement = np.abs(share_of_b(points, in_b, voters_for(in_b)) - in_b)
        table = {
            "label": np.array(subject.pair, dtype=object)[in_b.astype(np.intp)],
            "hardness": _hardness(geometry, disagreement),
            "boundary": np.isin(np.arange(len(points)), _crossing_edges(geometry)),
            "disagreement": disagreement,
            "wrong_side": np.maximum(np.where(in_b, -1, 1) * plane_distance(geometry), 0),
            "friend": pd.arrays.IntegerArray(positions[neighbours.friend], neighbours.friend < 0),
            "friend_distance": neighbours.friend_distance,
            "enemy": positions[neighbours.enemy],
            "enemy_distance": neighbours.enemy_distance,
        }
    rows = pd.DataFrame(table, index=pd.Index(positions, name="position"))
    return rows.sort_values("hardness", ascending=False, kind="stable")


def plane_distance(geometry: Geometry) -> Floats:
    """Positive on class b's side. NaN where the best plane has no direction: it puts all in one class."""
    decision = geometry.plane.decision(geometry.problem.points)
    if np.ptp(decision) < _FLAT:
        return np.full(len(decision), np.nan)
    return decision / math.hypot(*geometry.plane.weights)


def _crossing_edges(geometry: Geometry) -> Ints:
    ends = geometry.problem.in_b[geometry.tree]
    return np.asarray(geometry.tree[ends[:, 0] != ends[:, 1]])


def _hardness(geometry: Geometry, disagreement: Floats) -> Floats:
    """The neighbours' doubt and the plane's, each weighted by how well it does on this problem.

    A plane across a ring or a chequerboard is then not heard, nor are neighbours lost among noisy features.
    """
    points, in_b = geometry.problem.points, geometry.problem.in_b
    plane_doubt = expit(np.where(in_b, -1, 1) * geometry.plane.decision(points))
    doubts = np.array([disagreement, plane_doubt])
    wrong = (doubts > 0.5) + 0.5 * (doubts == 0.5)
    # From 0 for guessing to 1 for no error, with both classes counting alike.
    skill = np.maximum(1 - wrong[:, in_b].mean(axis=1) - wrong[:, ~in_b].mean(axis=1), 0)
    return np.asarray(np.average(doubts, axis=0, weights=skill**2)) if skill.any() else disagreement
