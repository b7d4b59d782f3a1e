"""The best error to expect on each pair of classes, from the measures alone."""

import json
import warnings
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..profile import Profile, measure
from ..reference.tables import FOLDER
from .familiarity import oddities
from .model import Formula

RECORD = "forecast.json"
MEASURES = ("F3", "L2", "N3")


def forecast(X: Any, y: Any) -> pd.DataFrame:
    """For each pair of classes, the `error` that the best of compare()'s panel is expected to reach.

    `low` and `high` bound an 80% interval, and `majority` is the error of always guessing the larger class.
    `unusual` marks pairs unlike those the forecast was fitted on, and comes with a warning that says how.
    """
    # The panel standardises its features, so their units must not sway the forecast either.
    profile = measure(X, y, MEASURES, scale="standard")
    odd = oddities(_problems(profile), _record("standard")["lowest"])
    if count := odd.any(axis=1).sum():
        warnings.warn(
            f"The forecast is less sure for {count:,} of {len(odd):,} class pairs. Compared with every "
            f"reference problem, {', or '.join(odd.columns[odd.any()])}.",
            stacklevel=2,
        )
    return forecast_from(profile)


def forecast_from(profile: Profile) -> pd.DataFrame:
    """With the formula that was fitted on the profile's own scale."""
    problems, record = _problems(profile), _record(profile.settings.scale)
    formula = Formula(**record["formula"])
    low, high = formula.interval(problems)
    return problems[["class_a", "class_b"]].assign(
        error=formula.error(problems),
        low=low,
        high=high,
        majority=problems["majority"],
        unusual=oddities(problems, record["lowest"]).any(axis=1),
    )


def _problems(profile: Profile) -> pd.DataFrame:
    if not set(MEASURES) <= set(profile.pairs):
        raise InputError("The forecast needs the measures F3, L2 and N3.")
    a, b = (profile.pairs[side].map(profile.class_counts) for side in ("class_a", "class_b"))
    return profile.pairs.assign(majority=np.minimum(a, b) / (a + b))


@cache
def _record(scale: str) -> dict[str, Any]:
    record: dict[str, Any] = json.loads((FOLDER / RECORD).read_text("utf-8"))[scale]
    return record
