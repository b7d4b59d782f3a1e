"""The plane of Smith's linear program, found in well-conditioned coordinates and mapped back."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..progress import Progress, silent
from ..threads import in_threads
from .smith import row_blocks, solve, total_slack

ON_PLANE = 1e-6  # in units of the program's margin, which is 1
_RANK = 1e-10  # a direction with less spread than this share of the widest is rounding noise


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


def fit_plane(points: Floats, in_b: Bools, progress: Progress = silent) -> Plane:
    # The first row's class is the positive one, so that the class names cannot choose among optimal planes.
    sign = np.where(in_b == in_b[0], 1.0, -1.0)
    rows, mean, spread = _standardised(points)
    rows *= sign[:, None]
    solution = _exact_fit(rows) if len(rows) <= rows.shape[1] else None
    if solution is None:
        basis = _whitening(rows)
        solution = basis @ solve(rows @ basis, progress)
    margins = rows @ solution
    slack = total_slack(margins)
    if slack == 0:
        # Any separating plane is optimal once scaled. Take the one midway between the classes.
        ahead, behind = margins[sign > 0].min(), margins[sign < 0].min()
        solution[-1] -= (ahead - behind) / 2
        solution /= (ahead + behind) / 2
    solution *= 1 if in_b[0] else -1
    weights = solution[:-1] / spread
    return Plane(weights, points[0], float(solution[-1] - mean @ weights), slack)


def _standardised(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The standardised points with a column of ones; their mean from the first point; their spread."""
    centred = points - points[0]
    mean = centred.mean(axis=0)
    centred -= mean
    size = np.abs(centred).max(axis=0)
    size[size < 1e-290] = np.inf  # a constant feature becomes 0 and gets no weight
    centred /= size
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(points))
    deviation[deviation == 0] = 1
    return np.column_stack([centred / deviation, np.ones(len(points))]), mean, size * deviation


def _exact_fit(rows: Floats) -> Floats | None:
    """With no more rows than columns, every margin can usually be made 1. Needs no d × d matrix."""
    gram = np.zeros((len(rows), len(rows)))
    for part in in_threads(
        lambda at: rows[:, at : at + 512] @ rows[:, at : at + 512].T, range(0, rows.shape[1], 512)
    ):
        gram += part
    gram.flat[:: len(gram) + 1] *= 1 + 1e-9
    weights = np.linalg.solve(gram, np.ones(len(rows))) @ rows
    return weights if total_slack(rows @ weights) == 0 else None


def _whitening(rows: Floats) -> Floats:
    """A basis in which the rows' columns are orthogonal, of equal length and of full rank."""
    triangles = list(in_threads(lambda block: np.linalg.qr(rows[block], mode="r"), row_blocks(rows)))
    _, spread, directions = np.linalg.svd(np.concatenate(triangles), full_matrices=False)
    kept = spread > _RANK * spread[0]
    return np.asarray(directions[kept].T * (np.sqrt(len(rows)) / spread[kept]))
