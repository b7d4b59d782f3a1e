"""What each feature does alone, with the two classes' histograms."""

from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Floats
from .subject import Subject

BINS = 20


def feature_table(subject: Subject) -> pd.DataFrame:
    """Best first. The histograms count each class's rows between the `edges`, in the feature's own units."""
    described, problem = subject.geometry.features, subject.problem
    values = {
        "fisher": described.fisher,
        "overlap": described.overlap_share,
        "efficiency": described.efficiency,
    }
    histograms = pd.DataFrame(_histograms(column, problem.in_b) for column in problem.unscaled.T)
    features = (
        pd.DataFrame(values).join(histograms).set_axis(pd.Index(subject.encoded.features, name="feature"))
    )
    return features.sort_values("fisher", ascending=False, kind="stable")


def _histograms(values: Floats, in_b: Bools) -> dict[str, Any]:
    """Categories and other small whole numbers get one bin each."""
    low, high = float(values.min()), float(values.max())
    above, span = values - low, high - low
    if span < BINS and (above == above.round()).all():
        start, width, count = -0.5, 1.0, int(span) + 1
    else:
        start, width, count = 0.0, span / BINS, BINS
    bins = np.minimum((above - start) / width, count - 1).astype(np.intp)
    return {
        "low": low,
        "high": high,
        "edges": (low + start + width * np.arange(count + 1)).tolist(),
        "histogram_a": np.bincount(bins[~in_b], minlength=count).tolist(),
        "histogram_b": np.bincount(bins[in_b], minlength=count).tolist(),
    }
