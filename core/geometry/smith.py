"""Smith's linear program: min Σtᵢ with aᵢ·w + tᵢ ≥ 1 and t ≥ 0, where aᵢ is row i times its class's sign.

Its dual is max Σαᵢ with Σαᵢaᵢ = 0 and 0 ≤ α ≤ 1. The rows must have full column rank, and `sizes`
says how many times longer than usual each is.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from ..base.arrays import Floats
from ..base.progress import Progress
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
