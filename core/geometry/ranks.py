"""Spearman's correlation with the target, as rows are taken away. Each column is sorted only once.

A column comes as codes: each row's place among its distinct values. Any of its rows are ranked by counting.
"""

import numpy as np

from ..base.arrays import Floats, Ints
from .compiled import kernel

# Rounding must not decide whether a correlation of exactly 0.9 is above 0.9.
ROUNDING = 1e-12


def value_codes(values: Floats) -> Ints:
    return np.asarray(np.unique(values, return_inverse=True)[1], np.intp)


@kernel
def _ranks(codes: Ints) -> Ints:
    """Twice each rank's distance from the middle one, a whole number even where ties share a rank."""
    of_code = np.zeros(codes.max() + 1, np.intp)
    for code in codes:
        of_code[code] += 1
    below = 0
    for code in range(len(of_code)):
        of_code[code], below = 2 * below + of_code[code] - len(codes), below + of_code[code]
    ranks = np.empty(len(codes), np.intp)
    for row in range(len(codes)):
        ranks[row] = of_code[codes[row]]
    return ranks


@kernel
def _correlation(x: Ints, y: Ints) -> float:
    xx = xy = yy = 0.0
    for row in range(len(x)):
        xx, xy, yy = xx + float(x[row]) * x[row], xy + float(x[row]) * y[row], yy + float(y[row]) * y[row]
    return xy / np.sqrt(xx * yy) if xy else 0.0


@kernel
def correlations(features: Ints, target: Ints) -> Floats:
    """`features` has a line of codes for each feature. With a constant, the correlation is 0."""
    found, ranks = np.empty(len(features)), _ranks(target)
    for at in range(len(features)):
        found[at] = _correlation(_ranks(features[at]), ranks)
    return found


@kernel
def rows_to_remove(feature: Ints, target: Ints, sign: int, goal: float, batch: int, most: int) -> int:
    """How many rows must go before the correlation, times `sign`, is above `goal`; `most` at the most.

    Each step ranks the rows anew and takes the `batch` whose two ranks differ most; of equals, the first.
    """
    x, y, left = feature.copy(), target.copy(), len(target)
    while len(target) - left < most:
        x_ranks, y_ranks = _ranks(x[:left]), _ranks(y[:left])
        if sign * _correlation(x_ranks, y_ranks) > goal + ROUNDING:
            return len(target) - left
        if left <= batch:
            break
        with_gap = np.zeros(2 * left, np.intp)
        for row in range(left):
            with_gap[abs(x_ranks[row] - sign * y_ranks[row])] += 1
        # All rows with a gap beyond `cut` go, and `quota` of those at it.
        cut, quota = len(with_gap) - 1, batch
        while with_gap[cut] < quota:
            cut, quota = cut - 1, quota - with_gap[cut]
        kept = 0
        for row in range(left):
            gap = abs(x_ranks[row] - sign * y_ranks[row])
            if gap == cut and quota:
                quota -= 1
            elif gap <= cut:
                x[kept], y[kept], kept = x[row], y[row], kept + 1
        left = kept
    return most
