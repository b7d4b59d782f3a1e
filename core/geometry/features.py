"""What each feature can do alone."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats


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
    a, b = points[~in_b], points[in_b]
    lows = np.array([a.min(axis=0), b.min(axis=0)])
    highs = np.array([a.max(axis=0), b.max(axis=0)])
    low, high, span = lows.max(axis=0), highs.min(axis=0), highs.max(axis=0) - lows.min(axis=0)
    unit = np.where(span > 0, span, 1)
    share = np.where(span > 0, np.maximum(high - low, 0) / unit, 1)
    efficiency = ((points < low) | (points > high)).mean(axis=0)
    # Measured from each class's own minimum, a constant class has a variance of exactly 0 at any offset.
    a, b = (a - lows[0]) / unit, (b - lows[1]) / unit
    gap = ((lows[0] - lows[1]) / unit + (a.mean(axis=0) - b.mean(axis=0))) ** 2
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        fisher = np.where(gap > 0, gap / (a.var(axis=0) + b.var(axis=0)), 0)
    return FeatureTerms(fisher, low, high, share, efficiency, span)
