"""The plane of Smith's linear program, found in well-conditioned coordinates and mapped back.

The program is min Σtᵢ with aᵢ·w + tᵢ ≥ 1 and t ≥ 0, where aᵢ is row i times its class's sign. Its dual is
max Σαᵢ with Σαᵢaᵢ = 0 and 0 ≤ α ≤ 1, and its optimum is the same in all coordinates. The solvers need rows
of full column rank, and `sizes` says how many times longer than usual each is.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs, dtrcon, dtrtri

from ..base.arrays import Bools, Floats
from ..base.progress import Progress, silent, within
from ..base.threads import in_threads

STEP = "Fitting the separating plane"
CLEARLY_SEPARATED = 1e-3  # a least margin that rounding cannot have made
_WANTED_GAP, ACCEPTED_GAP = 1e-10, 1e-7
_MAX_STEPS = 400
_DAMPING = 1e-7  # bounds the rows' weights in the normal matrix, whose small directions would else be lost


class Iterate(NamedTuple):
    weights: Floats
    slacks: Floats  # two rows: the surplus over the margin, and the shortfall t
    duals: Floats  # two rows: α and 1 − α


class Solution(NamedTuple):
    """Optimal weights, or any that put every row clearly on its own side; unless not `proven`."""

    weights: Floats
    proven: bool


def total_slack(margins: Floats) -> float:
    return 0.0 if margins.min() > CLEARLY_SEPARATED else float(np.maximum(1 - margins, 0).sum())


def highs(rows: Floats, sizes: Floats) -> Solution:
    from scipy.optimize import linprog  # slow to import, and seldom needed

    bounds = np.column_stack([np.zeros(len(rows)), sizes])
    found = linprog(-1 / sizes, A_eq=rows.T / sizes, b_eq=np.zeros(rows.shape[1]), bounds=bounds)
    return Solution(-found.eqlin.marginals if found.success else np.zeros(rows.shape[1]), found.success)


def interior_point(rows: Floats, sizes: Floats, progress: Progress) -> Solution:
    """Mehrotra's predictor-corrector method, with the duality gap as its proof."""
    slacks, duals = np.array([sizes, np.full(len(rows), 2.0)]), np.array([0.1 / sizes, 1 - 0.1 / sizes])
    now, damping = Iterate(np.zeros(rows.shape[1]), slacks, duals), _DAMPING * sizes**2
    best, least_gap = now.weights, math.inf
    for step in range(_MAX_STEPS):
        margins, residual = rows @ now.weights, now.duals[0] @ rows
        slack = total_slack(margins)
        if slack == 0:
            return Solution(now.weights, True)
        # The dual value is a lower bound only as far as its constraint holds.
        doubt = math.sqrt((residual @ residual) * (1 + now.weights @ now.weights))
        gap = (abs(slack - now.duals[0].sum()) + doubt) / slack
        if gap < least_gap:
            best, least_gap = now.weights, gap
        exhausted = not np.vdot(now.slacks, now.duals) > 1e-13 * slack  # further steps only add rounding
        if gap <= _WANTED_GAP or exhausted:
            break
        progress(STEP, 1 - 0.93**step)
        with np.errstate(all="ignore"):
            following = _step(rows, now, margins, residual, damping)
        if following is None:
            break
        now = following
    return Solution(best, bool(least_gap <= ACCEPTED_GAP))


def _step(rows: Floats, now: Iterate, margins: Floats, residual: Floats, damping: Floats) -> Iterate | None:
    weights, slacks, duals = now
    ratios = slacks / duals
    scaling = 1 / (ratios[0] + ratios[1] + damping)
    factor, failed = dpotrf(normal_matrix(rows, scaling))
    if failed:
        return None
    unmet = 1 - margins + slacks[0] - slacks[1]

    def direction(pull: Floats) -> Iterate:
        """Newton's step towards slacks × duals changing by pull × duals."""
        aim = scaling * (unmet + pull[0] - pull[1])
        towards = dpotrs(factor, aim @ rows + residual)[0]
        change = aim - scaling * (rows @ towards)
        changes = np.array([change, -change])
        return Iterate(towards, pull - ratios * changes, changes)

    guess = direction(-slacks)
    primal, dual = _longest(slacks, guess.slacks, 1), _longest(duals, guess.duals, 1)
    product = np.vdot(slacks, duals)
    reached = np.vdot(slacks + primal * guess.slacks, duals + dual * guess.duals)
    target = (reached / product) ** 3 * product / slacks.size
    move = direction((target - guess.slacks * guess.duals) / duals - slacks)
    primal, dual = _longest(slacks, move.slacks, 0.99), _longest(duals, move.duals, 0.99)
    return Iterate(weights + primal * move.weights, slacks + primal * move.slacks, duals + dual * move.duals)


def _longest(values: Floats, change: Floats, share: float) -> float:
    """A step of at most 1 that goes `share` of the way to the first zero."""
    return share / max(-float((change / values).min()), share)


def row_blocks(rows: Floats, at_least: int = 256) -> list[slice]:
    """Blocks that depend on the shape alone, so that sums over them do not depend on the threads."""
    size = max(at_least, 500_000 // rows.shape[1])
    return [slice(at, at + size) for at in range(0, len(rows), size)]


def normal_matrix(rows: Floats, scaling: Floats) -> Floats:
    def part(block: slice) -> Floats:
        weighted = rows[block] * np.sqrt(scaling[block, None])
        return weighted.T @ weighted

    matrix = np.asarray(sum(in_threads(part, row_blocks(rows))))
    matrix.flat[:: len(matrix) + 1] *= 1 + 1e-14  # keeps it positive definite near the optimum
    return matrix


_RANK = 1e-10  # a direction with less spread than this share of the widest is rounding noise
_CLEAR_RANK = 1e-5
_HEAVY_TAIL = 1e5  # a feature's largest deviation over its typical one
_SAMPLE = 64  # the rows are shuffled, so the first few show what is typical


class Coordinates(NamedTuple):
    origin: Floats
    unit: Floats  # infinite for a constant feature, which so becomes 0 and gets no weight
    has_far_rows: bool

    def signed_rows(self, points: Floats, sign: Floats) -> tuple[Floats, Floats]:
        """The program's rows, sign × (x, 1), and how many times longer than usual each is."""
        rows = np.ones((len(points), len(self.unit) + 1))
        np.divide(points - self.origin, self.unit, out=rows[:, :-1])
        rows *= sign[:, None]
        return rows, np.abs(rows).max(axis=1) if self.has_far_rows else np.ones(len(rows))


def frames(points: Floats) -> list[Coordinates]:
    """Standardised features; and, where far outliers would squash all other rows together, robust ones."""
    centred = points - points[0]
    mean = centred.mean(axis=0)
    centred -= mean
    extent = np.maximum(centred.max(axis=0), -centred.min(axis=0))
    extent[extent < 1e-290] = np.inf
    centred /= extent
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(points))
    standard = Coordinates(points[0] + mean, extent * np.where(deviation > 0, deviation, 1), False)
    middle, typical = _typical(points[:_SAMPLE])
    typical = np.where(typical > 0, np.maximum(typical, extent * 1e-30), extent)
    if (extent <= _HEAVY_TAIL * typical).all():
        return [standard]
    return [standard, Coordinates(middle, typical, True)]


def _typical(sample: Floats) -> tuple[Floats, Floats]:
    """Each feature's lower median, and the lower median of its nonzero distances from that (0 if none)."""
    middle = np.sort(sample, axis=0)[(len(sample) - 1) // 2]
    distances = np.sort(np.abs(sample - middle), axis=0)
    place = ((distances == 0).sum(axis=0) + len(sample) - 1) // 2
    return middle, distances[place, np.arange(len(middle))]


def whitening(rows: Floats, sizes: Floats) -> Floats:
    """A basis in which the columns of rows / sizes are orthogonal, of equal length and of full rank."""
    count, size = rows.shape
    if count > size:
        # The quick way squares the condition number, so it can tell only a clearly full rank.
        factor, failed = dpotrf(normal_matrix(rows, sizes**-2.0))
        if not failed and dtrcon(factor)[0] > _CLEAR_RANK:
            return np.asarray(dtrtri(factor)[0] * np.sqrt(count))
    blocks = row_blocks(rows, at_least=4 * size)
    triangles = list(in_threads(lambda some: np.linalg.qr(rows[some] / sizes[some, None], "r"), blocks))
    _, spread, directions = np.linalg.svd(np.concatenate(triangles), full_matrices=False)
    kept = spread > _RANK * spread[0]
    return np.asarray(directions[kept].T * (np.sqrt(count) / spread[kept]))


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


def _fit_in(
    frame: Coordinates, points: Floats, in_b: Bools, solve: Callable[[Floats, Floats], Solution]
) -> Plane:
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
