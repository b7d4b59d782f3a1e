"""Solvers of Smith's linear program.

The program is min Σtᵢ with aᵢ·w + tᵢ ≥ 1 and t ≥ 0, where aᵢ is row i times its class's sign. Its dual is
max Σαᵢ with Σαᵢaᵢ = 0 and 0 ≤ α ≤ 1. The solvers take the aᵢ as the columns of a matrix of full rank, and
`sizes` says how many times longer than usual each is.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf

from ..base.arrays import Floats, Singles
from ..base.progress import Progress
from ..base.threads import in_threads
from .compiled import announce, summing_kernel

STEP = "Fitting the separating plane"
CLEARLY_SEPARATED = 1e-3  # a least margin that rounding cannot have made
_WANTED_GAP, ACCEPTED_GAP = 1e-10, 1e-7
_MAX_STEPS = 400
_DAMPING = 1e-7  # bounds the rows' weights in the normal matrix, whose small directions would else be lost
_DIAGONAL = 1 + 1e-14  # keeps the normal matrix positive definite near the optimum
_FEW_FEATURES, _FEW_CELLS = 32, 50_000  # up to here, calling BLAS and LAPACK costs more than it saves
_MANY_FEATURES = 128
_LIGHT = 1e4  # a row with at most this many times the least weight may be summed in float32


class Solution(NamedTuple):
    """Optimal weights, or any that put every row clearly on its own side; unless not `proven`."""

    weights: Floats
    proven: bool


def total_slack(margins: Floats) -> float:
    return 0.0 if margins.min() > CLEARLY_SEPARATED else float(np.maximum(1 - margins, 0).sum())


def highs(columns: Floats, sizes: Floats) -> Solution:
    from scipy.optimize import linprog  # slow to import, and seldom needed

    bounds = np.column_stack([np.zeros(len(sizes)), sizes])
    found = linprog(-1 / sizes, A_eq=columns / sizes, b_eq=np.zeros(len(columns)), bounds=bounds)
    return Solution(-found.eqlin.marginals if found.success else np.zeros(len(columns)), found.success)


# The lines of an iterate's two arrays. A row's slacks are its surplus over the margin and its shortfall t,
# and their duals are α and 1 − α.
_SURPLUS, _SHORTFALL, _ALPHA, _REST, _DAMPED, _SCALING, _MARGIN, _AIM, _CHANGE, _MORE, _LESS = range(11)
_WEIGHTS, _RESIDUAL, _TOWARDS = range(3)


def interior_point(columns: Floats, sizes: Floats, progress: Progress) -> Solution:
    """Mehrotra's predictor-corrector method, with the duality gap as its proof.

    The columns are whitened: Σ aᵢaᵢᵀ / sizesᵢ² is their number times the identity.
    """
    size, count = columns.shape
    by_row, by_feature, factor = np.zeros((11, count)), np.zeros((3, size)), np.zeros((size, size))
    by_row[_SURPLUS], by_row[_SHORTFALL], by_row[_ALPHA] = sizes, 2, 0.1 / sizes
    by_row[_REST], by_row[_DAMPED] = 1 - by_row[_ALPHA], _DAMPING * sizes**2
    is_small = size <= _FEW_FEATURES and columns.size <= _FEW_CELLS
    singles = columns.astype(np.float32) if size > _MANY_FEATURES and sizes.max() == 1 else None
    weights = best = by_feature[_WEIGHTS]
    least_gap = math.inf
    announce(_move, progress)
    for step in range(_MAX_STEPS):
        slack, gap, product = _assess(columns, by_row, by_feature)
        if slack == 0:
            return Solution(weights, True)
        if gap < least_gap:
            best, least_gap = weights.copy(), gap
        if gap <= _WANTED_GAP or not product > 1e-13 * slack:  # further steps only add rounding
            break
        if is_small:
            failed = _factorise(columns, by_row, factor)
        elif step == 0 and singles is not None:  # whitened rows of one weight
            factor, failed = np.eye(size) * math.sqrt(count * by_row[_SCALING, 0]), False
        else:
            progress(STEP, 1 - 0.93**step)
            upper, failed = dpotrf(normal_matrix(columns, by_row[_SCALING], singles).T, overwrite_a=True)
            factor = upper.T
        if failed:
            break
        _move(columns, by_row, by_feature, factor, product)
    return Solution(best, bool(least_gap <= ACCEPTED_GAP))


def blocks(count: int, size: int, at_least: int = 1024) -> list[slice]:
    """Of rows. They depend on the shape alone, so that sums over them do not depend on the threads."""
    length = max(at_least, 500_000 // size)
    return [slice(at, at + length) for at in range(0, count, length)]


def normal_matrix(columns: Floats, scaling: Floats, singles: Singles | None = None) -> Floats:
    """Σ scalingᵢ aᵢaᵢᵀ. Given whitened columns in float32 too, the light rows are summed in that.

    The least weight bounds the matrix's eigenvalues from below, so rounding those rows barely turns a step.
    Once the others outweigh them in every direction, they are taken to point evenly in all directions.
    The gap that proves the optimum does not depend on this matrix.
    """
    root = np.sqrt(scaling)
    if singles is None:
        matrix = _gram(columns, root)
    else:
        least = root.min()
        heavy = root > least * math.sqrt(_LIGHT)
        matrix = _gram(columns.compress(heavy, axis=1), root[heavy]) if heavy.any() else np.zeros(1)
        even = np.eye(len(columns)) * scaling[~heavy].sum()
        if heavy.sum() > len(columns) and not dpotrf(matrix - even, overwrite_a=True)[1]:
            matrix += even
        else:
            matrix = matrix + _gram(singles, np.where(heavy, 0, root / least).astype(np.float32)) * least**2
    matrix.ravel()[:: len(matrix) + 1] *= _DIAGONAL
    return matrix


def _gram(columns: NDArray[Any], root: NDArray[Any]) -> Floats:
    def part(block: slice) -> Floats:
        weighted = columns[:, block] * root[block]
        return np.asarray(weighted @ weighted.T)

    return summed(part, blocks(len(root), len(columns), 2048))


def summed(part: Callable[[slice], NDArray[Any]], parts: list[slice]) -> Floats:
    summands = in_threads(part, parts) if parts[1:] else map(part, parts)
    total = next(summands).astype(np.float64, copy=False)
    for summand in summands:
        total += summand
    return total


@summing_kernel
def _assess(columns: Floats, by_row: Floats, by_feature: Floats) -> tuple[float, float, float]:
    """The total slack, the relative gap, and Σ slacks × duals. Sets the margins, residual and scaling."""
    size, count = columns.shape
    for row in range(count):
        by_row[_MARGIN, row] = 0.0
    missed, length = 0.0, 1.0
    for feature in range(size):
        weight, residual = by_feature[_WEIGHTS, feature], 0.0
        for row in range(count):
            by_row[_MARGIN, row] += weight * columns[feature, row]
            residual += by_row[_ALPHA, row] * columns[feature, row]
        by_feature[_RESIDUAL, feature] = residual
        missed, length = missed + residual * residual, length + weight * weight
    slack, dual, product, clear = 0.0, 0.0, 0.0, 0
    for row in range(count):
        surplus, shortfall = by_row[_SURPLUS, row], by_row[_SHORTFALL, row]
        alpha, rest, margin = by_row[_ALPHA, row], by_row[_REST, row], by_row[_MARGIN, row]
        by_row[_SCALING, row] = 1 / (surplus / alpha + shortfall / rest + by_row[_DAMPED, row])
        slack += 0.0 if margin >= 1 else 1 - margin
        dual += alpha
        product += surplus * alpha + shortfall * rest
        clear += margin > CLEARLY_SEPARATED
    # The dual value is a lower bound only as far as its constraint holds.
    gap = (abs(slack - dual) + math.sqrt(missed * length)) / slack
    return 0.0 if clear == count else slack, gap, product


@summing_kernel
def _factorise(columns: Floats, by_row: Floats, factor: Floats) -> bool:
    """The normal matrix's lower Cholesky factor; true if there is none."""
    size, count = columns.shape
    for one in range(size):
        for row in range(count):
            by_row[_AIM, row] = by_row[_SCALING, row] * columns[one, row]
        for first in range(0, one + 1, 4):  # four sums share each load
            a, b, c, d = first, min(first + 1, one), min(first + 2, one), min(first + 3, one)
            with_a = with_b = with_c = with_d = 0.0
            for row in range(count):
                weighted = by_row[_AIM, row]
                with_a, with_b = with_a + weighted * columns[a, row], with_b + weighted * columns[b, row]
                with_c, with_d = with_c + weighted * columns[c, row], with_d + weighted * columns[d, row]
            factor[one, a], factor[one, b], factor[one, c], factor[one, d] = with_a, with_b, with_c, with_d
        factor[one, one] *= _DIAGONAL
        for other in range(one + 1):
            entry = factor[one, other]
            for before in range(other):
                entry -= factor[one, before] * factor[other, before]
            if other == one and not entry > 0:
                return True
            factor[one, other] = math.sqrt(entry) if other == one else entry / factor[other, other]
    return False


@summing_kernel
def _move(columns: Floats, by_row: Floats, by_feature: Floats, factor: Floats, product: float) -> None:
    """Two Newton steps: the predictor aims at slacks × duals = 0, and the corrector, which is taken, at what
    the predictor shows to be in reach. _CHANGE is the step of α; _MORE and _LESS are those of the slacks.
    """
    size, count = columns.shape
    for row in range(count):
        by_row[_CHANGE, row] = 0.0
    target = primal = dual = 0.0
    for correcting in range(2):
        for row in range(count):
            surplus, shortfall, change = by_row[_SURPLUS, row], by_row[_SHORTFALL, row], by_row[_CHANGE, row]
            more = (target - by_row[_MORE, row] * change) / by_row[_ALPHA, row]
            less = (target + by_row[_LESS, row] * change) / by_row[_REST, row]
            by_row[_MORE, row], by_row[_LESS, row] = more - surplus, less - shortfall
            by_row[_AIM, row] = 1 - by_row[_MARGIN, row] + more - less
        for row in range(count):
            by_row[_CHANGE, row] = by_row[_AIM, row] * by_row[_SCALING, row]
        for feature in range(size):
            total = by_feature[_RESIDUAL, feature]
            for row in range(count):
                total += by_row[_CHANGE, row] * columns[feature, row]
            for before in range(feature):
                total -= factor[feature, before] * by_feature[_TOWARDS, before]
            by_feature[_TOWARDS, feature] = total / factor[feature, feature]
        for feature in range(size - 1, -1, -1):
            towards = by_feature[_TOWARDS, feature] = by_feature[_TOWARDS, feature] / factor[feature, feature]
            for before in range(feature):
                by_feature[_TOWARDS, before] -= factor[feature, before] * towards
            for row in range(count):
                by_row[_AIM, row] -= towards * columns[feature, row]
        # A step is at most 1 long, and goes `share` of the way to the first zero.
        share = steepest = steepest_dual = 0.99 if correcting else 1.0
        for row in range(count):
            change = by_row[_CHANGE, row] = by_row[_AIM, row] * by_row[_SCALING, row]
            by_row[_MORE, row] -= by_row[_SURPLUS, row] / by_row[_ALPHA, row] * change
            by_row[_LESS, row] += by_row[_SHORTFALL, row] / by_row[_REST, row] * change
        for row in range(count):
            if -by_row[_MORE, row] > steepest * by_row[_SURPLUS, row]:
                steepest = -by_row[_MORE, row] / by_row[_SURPLUS, row]
            if -by_row[_LESS, row] > steepest * by_row[_SHORTFALL, row]:
                steepest = -by_row[_LESS, row] / by_row[_SHORTFALL, row]
            if -by_row[_CHANGE, row] > steepest_dual * by_row[_ALPHA, row]:
                steepest_dual = -by_row[_CHANGE, row] / by_row[_ALPHA, row]
            if by_row[_CHANGE, row] > steepest_dual * by_row[_REST, row]:
                steepest_dual = by_row[_CHANGE, row] / by_row[_REST, row]
        primal, dual, reached = share / steepest, share / steepest_dual, 0.0
        for row in range(0 if correcting else count):
            change = dual * by_row[_CHANGE, row]
            reached += (by_row[_SURPLUS, row] + primal * by_row[_MORE, row]) * (by_row[_ALPHA, row] + change)
            reached += (by_row[_SHORTFALL, row] + primal * by_row[_LESS, row]) * (by_row[_REST, row] - change)
        target = (reached / product) ** 3 * product / (2 * count)
    for feature in range(size):
        by_feature[_WEIGHTS, feature] += primal * by_feature[_TOWARDS, feature]
    for row in range(count):
        by_row[_SURPLUS, row] += primal * by_row[_MORE, row]
        by_row[_SHORTFALL, row] += primal * by_row[_LESS, row]
        by_row[_ALPHA, row] += dual * by_row[_CHANGE, row]
        by_row[_REST, row] -= dual * by_row[_CHANGE, row]
