"""The plane of Smith's linear program."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog

from ..arrays import Bools, Floats
from ..problem import scaled

ON_PLANE = 1e-6  # in units of the program's margin, which is 1


@dataclass(frozen=True, eq=False)
class Plane:
    weights: Floats
    origin: Floats  # a point near the data, so that a large offset costs no digits
    height: float  # the decision value there
    slack: float

    @property
    def offset(self) -> float:
        return self.height - float(self.origin @ self.weights)

    @property
    def separable(self) -> bool:
        return self.slack == 0

    def decision(self, points: Floats) -> Floats:
        """w·x + b, positive for class b."""
        return np.asarray(np.einsum("ij,j->i", points - self.origin, self.weights) + self.height)

    def errors(self, points: Floats, in_b: Bools) -> Floats:
        """1 for each point on the wrong side, and a half for each on the plane."""
        margin = np.where(in_b, 1, -1) * self.decision(points)
        return np.where(np.abs(margin) <= ON_PLANE, 0.5, margin < 0)


def fit_plane(points: Floats, in_b: Bools) -> Plane:
    sign = np.where(in_b == in_b[0], 1.0, -1.0)
    rows = np.column_stack([scaled(points, "standard"), np.ones(len(points))]) * sign[:, None]
    found = linprog(-np.ones(len(rows)), A_eq=rows.T, b_eq=np.zeros(rows.shape[1]), bounds=(0, 1))
    solution = -found.eqlin.marginals * (1 if in_b[0] else -1)
    spread = (points - points[0]).std(axis=0)
    weights = np.where(spread > 0, solution[:-1], 0) / np.where(spread > 0, spread, 1)
    height = solution[-1] - (points - points[0]).mean(axis=0) @ weights
    return Plane(weights, points[0], float(height), -found.fun if -found.fun > 1 else 0.0)
