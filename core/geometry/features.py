"""What each feature can do alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Bools, Floats
from .compiled import kernel, plain


@dataclass(frozen=True, eq=False)
class FeatureTerms:
    """One value for each feature. A constant feature has ratio 0, share 1 and efficiency 0."""

    fisher: Floats
    overlap_low: Floats  # above overlap_high where the classes' ranges are disjoint
    overlap_high: Floats
    overlap_share: Floats
    efficiency: Floats
    span: Floats

    @property
    def finite_fisher(self) -> float:
        """The largest finite ratio, or 0: what stands in for an infinite F1 on the map."""
        return float(self.fisher.max(where=np.isfinite(self.fisher), initial=0))


def describe_features(points: Floats, in_b: Bools) -> FeatureTerms:
    terms, by_class = np.zeros((6, points.shape[1])), np.zeros((4, 2, points.shape[1]))
    by_class[0], by_class[1] = np.inf, -np.inf
    _describe(plain(points), in_b.astype(np.uint8), by_class[0], by_class[1], by_class[2], by_class[3], terms)
    return FeatureTerms(*terms)


_FISHER, _LOW, _HIGH, _SHARE, _EFFICIENCY, _SPAN = range(6)


@kernel
def _describe(
    points: Floats,
    side: NDArray[np.uint8],
    lows: Floats,
    highs: Floats,
    means: Floats,
    squares: Floats,
    terms: Floats,
) -> None:
    """Measured from each class's own minimum, a constant class has a variance of exactly 0 at any offset."""
    count, size = points.shape
    of_b = 0
    for row in range(count):
        own = side[row]
        of_b += own
        for at in range(size):
            lows[own, at] = min(lows[own, at], points[row, at])
            highs[own, at] = max(highs[own, at], points[row, at])
    for at in range(size):
        terms[_LOW, at], terms[_HIGH, at] = max(lows[0, at], lows[1, at]), min(highs[0, at], highs[1, at])
        terms[_SPAN, at] = max(highs[0, at], highs[1, at]) - min(lows[0, at], lows[1, at])
    for row in range(count):
        own = side[row]
        for at in range(size):
            means[own, at] += (points[row, at] - lows[own, at]) / terms[_SPAN, at]
        for at in range(size):
            value = points[row, at]
            terms[_EFFICIENCY, at] += (value < terms[_LOW, at]) | (value > terms[_HIGH, at])
    for at in range(size):
        means[0, at], means[1, at] = means[0, at] / (count - of_b), means[1, at] / of_b
    for row in range(count):
        own = side[row]
        for at in range(size):
            squares[own, at] += ((points[row, at] - lows[own, at]) / terms[_SPAN, at] - means[own, at]) ** 2
    for at in range(size):
        span = terms[_SPAN, at]
        gap = ((lows[0, at] - lows[1, at]) / span + (means[0, at] - means[1, at])) ** 2  # NaN if constant
        spread = squares[0, at] / (count - of_b) + squares[1, at] / of_b
        terms[_FISHER, at] = gap / spread if gap > 0 else 0.0
        terms[_SHARE, at] = max(terms[_HIGH, at] - terms[_LOW, at], 0.0) / span if span > 0 else 1.0
        terms[_EFFICIENCY, at] /= count
