"""The best error to expect on each pair of classes, from the measures alone."""

from typing import Any

import numpy as np
import pandas as pd

from ..profile import Profile, measure


def forecast(X: Any, y: Any) -> pd.DataFrame:
    return forecast_from(measure(X, y, scale="standard"))


def forecast_from(profile: Profile) -> pd.DataFrame:
    pairs = profile.pairs
    a, b = (pairs[side].map(profile.class_counts) for side in ("class_a", "class_b"))
    majority = np.minimum(a, b) / (a + b)
    error = np.minimum(pairs[["L2", "N3"]].min(axis=1), majority)
    return pairs[["class_a", "class_b"]].assign(
        error=error, low=error / 2, high=np.minimum(error + 0.05, majority), majority=majority, unusual=True
    )
