"""Smith's linear program: min Σtᵢ with aᵢ·w + tᵢ ≥ 1 and t ≥ 0, where aᵢ is row i times its class's sign.

Its dual is max Σαᵢ with Σαᵢaᵢ = 0 and 0 ≤ α ≤ 1. The rows must have full column rank.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from ..arrays import Floats
from ..progress import Progress
from ..threads import in_threads

STEP = "Fitting the separating plane"
CLEARLY_SEPARATED = 1e-3  # a least margin that rounding cannot have made
_WANTED_GAP, _ACCEPTED_GAP = 1e-11, 1e-8
_MAX_STEPS = 200


class Iterate(NamedTuple):
    weights: Floats
    slacks: Floats  # two rows: the surplus over the margin, and the shortfall t
    duals: Floats  # two rows: α and 1 − α


def solve(rows: Floats, progress: Progress) -> Floats:
    """Optimal weights, or any that put every row clearly on its own side."""
    weights = interior_point(rows, progress)
    return highs(rows) if weights is None else weights


def total_slack(margins: Floats) -> float:
    return 0.0 if margins.min() > CLEARLY_SEPARATED else float(np.maximum(1 - margins, 0).sum())


def highs(rows: Floats) -> Floats:
    from scipy.optimize import linprog  # slow to import, and seldom needed

    found = linprog(-np.ones(len(rows)), A_eq=rows.T, b_eq=np.zeros(rows.shape[1]), bounds=(0, 1))
    if not found.success:
        raise ArithmeticError(f"The linear program could not be solved: {found.message}")
    return np.asarray(-found.eqlin.marginals)


def interior_point(rows: Floats, progress: Progress) -> Floats | None:
    """Mehrotra's predictor-corrector method. None unless the duality gap proves the optimum."""
    count, size = rows.shape
    now = Iterate(np.zeros(size), np.ones((2, count)) * [[1.0], [2.0]], np.full((2, count), 0.5))
    best, least_gap = now.weights, 1.0
    for step in range(_MAX_STEPS):
        margins, residual = rows @ now.weights, now.duals[0] @ rows
        slack = total_slack(margins)
        if slack == 0:
            return now.weights
        # The dual value is a lower bound only as far as its constraint holds.
        doubt = math.sqrt((residual @ residual) * (1 + now.weights @ now.weights))
        gap = (abs(slack - now.duals[0].sum()) + doubt) / slack
        if gap < least_gap:
            best, least_gap = now.weights, gap
        if gap <= _WANTED_GAP or least_gap <= min(_ACCEPTED_GAP, gap / 10) or not math.isfinite(gap):
            break
        progress(STEP, 1 - 0.93**step)
        with np.errstate(all="ignore"):
            following = _step(rows, now, margins, residual)
        if following is None:
            break
        now = following
    return best if least_gap <= _ACCEPTED_GAP else None


def _step(rows: Floats, now: Iterate, margins: Floats, residual: Floats) -> Iterate | None:
    weights, slacks, duals = now
    ratios = slacks / duals
    scaling = 1 / (ratios[0] + ratios[1])
    factor, failed = dpotrf(_normal_matrix(rows, scaling))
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
    primal, dual = _longest(slacks, move.slacks, 0.995), _longest(duals, move.duals, 0.995)
    return Iterate(weights + primal * move.weights, slacks + primal * move.slacks, duals + dual * move.duals)


def _longest(values: Floats, change: Floats, share: float) -> float:
    """A step of at most 1 that goes `share` of the way to the first zero."""
    return share / max(-float((change / values).min()), share)


def row_blocks(rows: Floats) -> list[slice]:
    """Blocks that depend on the shape alone, so that sums over them do not depend on the threads."""
    size = max(4 * rows.shape[1], 500_000 // rows.shape[1])
    return [slice(at, at + size) for at in range(0, len(rows), size)]


def _normal_matrix(rows: Floats, scaling: Floats) -> Floats:
    def part(block: slice) -> Floats:
        weighted = rows[block] * np.sqrt(scaling[block, None])
        return weighted.T @ weighted

    matrix = np.asarray(sum(in_threads(part, row_blocks(rows))))
    matrix.flat[:: len(matrix) + 1] *= 1 + 1e-14  # keeps it positive definite near the optimum
    return matrix
