"""The plane of Smith's linear program, found in well-conditioned coordinates and mapped back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.progress import Progress, silent, within
from ..base.threads import in_threads
from .frames import Frame, frames, whitening
from .smith import ACCEPTED_GAP, Solution, highs, interior_point, total_slack

ON_PLANE = 1e-6  # in units of the program's margin, which is 1


@dataclass(frozen=True, eq=False)
class Plane:
    weights: Floats
    origin: Floats  # a point near the data, so that a large offset costs no digits
    height: float  # the decision value there
    slack: float
    proven: bool = True  # that no plane has less slack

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
    tried, planes = frames(points), []
    for at, frame in enumerate(tried):
        part = within(progress, at / len(tried), (at + 1) / len(tried))
        planes.append(_fit_in(frame, points, in_b, partial(interior_point, progress=part)))
    if not _best(planes).proven:
        planes.append(_fit_in(tried[-1], points, in_b, highs))
    return _best(planes)


def _best(planes: list[Plane]) -> Plane:
    """Of the planes with the least slack, a proven one if there is one."""
    least = min(plane.slack for plane in planes)
    return max(planes, key=lambda plane: (plane.slack <= least * (1 + 10 * ACCEPTED_GAP), plane.proven))


def _fit_in(frame: Frame, points: Floats, in_b: Bools, solve: Callable[[Floats, Floats], Solution]) -> Plane:
    # The first row's class is the positive one, so that the class names cannot choose among optimal planes.
    sign = np.where(in_b == in_b[0], 1.0, -1.0)
    rows, sizes = frame.signed_rows(points, sign)
    solution, proven = _exact_fit(rows) if len(rows) <= rows.shape[1] else None, True
    if solution is None:
        basis = whitening(rows, sizes)
        whitened, proven = solve(rows @ basis, sizes)
        solution = basis @ whitened
    margins = rows @ solution
    slack = total_slack(margins)
    if slack == 0:
        # Any separating plane is optimal once scaled. Take the one midway between the classes.
        ahead, behind = margins[sign > 0].min(), margins[sign < 0].min()
        solution[-1] -= (ahead - behind) / 2
        solution /= (ahead + behind) / 2
    solution *= 1 if in_b[0] else -1
    return Plane(solution[:-1] / frame.unit, frame.origin, float(solution[-1]), slack, proven)


def _exact_fit(rows: Floats) -> Floats | None:
    """With no more rows than columns, every margin can usually be made 1. Needs no d × d matrix."""
    strips = [rows[:, at : at + 512] for at in range(0, rows.shape[1], 512)]
    gram = np.asarray(sum(in_threads(lambda strip: strip @ strip.T, strips)))
    gram.flat[:: len(gram) + 1] *= 1 + 1e-9
    weights = np.linalg.solve(gram, np.ones(len(rows))) @ rows
    return weights if total_slack(rows @ weights) == 0 else None
