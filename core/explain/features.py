"""What each feature does alone, with the two classes' histograms."""

import numpy as np
import pandas as pd

from ..arrays import Ints
from .subject import Subject

BINS = 20


def feature_table(subject: Subject) -> pd.DataFrame:
    """Best first. The histograms count rows in equal bins from `low` to `high`, in the feature's units."""
    described, in_b = subject.geometry.features, subject.problem.in_b
    values = subject.problem.unscaled
    low, high = values.min(axis=0), values.max(axis=0)
    bins = np.minimum((values - low) / np.where(high > low, high - low, 1) * BINS, BINS - 1).astype(np.intp)
    table = {
        "fisher": described.fisher,
        "overlap": described.overlap_share,
        "efficiency": described.efficiency,
        "low": low,
        "high": high,
        "histogram_a": _counts(bins[~in_b]),
        "histogram_b": _counts(bins[in_b]),
    }
    features = pd.DataFrame(table, index=pd.Index(subject.encoded.features, name="feature"))
    return features.sort_values("fisher", ascending=False, kind="stable")


def _counts(bins: Ints) -> list[list[int]]:
    return [np.bincount(column, minlength=BINS).tolist() for column in bins.T]
