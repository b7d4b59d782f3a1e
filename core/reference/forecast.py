"""The best error to expect on each pair of classes, from the measures alone."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError
from ..measures.profile import Profile
from .tables import FOLDER

# The model's own doubt, as a variance beside that of sampling: it grows with the forecast.
_DOUBT = 0.02


@dataclass(frozen=True)
class Formula:
    """`low` and `high` are the 10% and 90% quantiles of `misses` on sources that the fit had not seen."""

    optimism: float
    power: float
    low: float = 0.0
    high: float = 0.0

    def error(self, problems: pd.DataFrame) -> Floats:
        return expected_error(problems, self.optimism, self.power)

    def interval(self, problems: pd.DataFrame) -> tuple[Floats, Floats]:
        error = self.error(problems)
        angles = _angle(error) + np.outer([self.low, self.high], _spread(problems, error))
        low, high = np.sin(angles.clip(0, np.pi / 2)) ** 2
        return np.minimum(low, error), high.clip(error, problems["majority"].to_numpy())


def expected_error(problems: pd.DataFrame, optimism: float | Floats, power: float | Floats) -> Floats:
    """The best of a plane, the nearest neighbour and one feature, as a share of guessing, to a power.

    L2 is a training error, so it is charged for the room that the plane had to overfit: more with many
    features a row, and nothing where the neighbours show no noise to fit. The power says that the best
    classifier beats them, and leaves the ends alone: no error stays none, and guessing stays guessing.
    """
    plane, neighbour, rows, features, majority = (
        problems[name].to_numpy(float) for name in ("L2", "N3", "rows", "features", "majority")
    )
    # Cover and Hart's lower bound on the Bayes error, given the nearest neighbour's.
    noise = np.minimum((1 - np.sqrt(np.maximum(1 - 2 * neighbour, 0))) / 2, majority)
    plane = plane + optimism * noise * np.sqrt(np.minimum(features / rows, 1))
    # One feature settles the share F3 of the rows, and a coin the rest.
    one_feature = (1 - problems["F3"].to_numpy(float)) / 2
    simplest = np.minimum(plane, np.minimum(neighbour, one_feature))
    error: Floats = majority * np.minimum(simplest / majority, 1) ** power
    return error


def misses(problems: pd.DataFrame, error: Floats) -> Floats:
    """How far the `best` column lies from the forecast, on a scale where all problems vary alike."""
    return (_angle(problems["best"].to_numpy()) - _angle(error)) / _spread(problems, error)


def _angle(share: Floats) -> Floats:
    """The sampling variance of this angle depends on the rows alone, and not on the share."""
    return np.arcsin(np.sqrt(share))


def _spread(problems: pd.DataFrame, error: Floats) -> Floats:

    spread: Floats = np.sqrt(1 / problems["rows"].to_numpy(float) + _DOUBT * np.sqrt(error))
    return spread


# What each trait says of a problem that lies below the reference's lowest value.
_BEYOND = {
    "smaller_class": "a class has fewer rows",
    "rows_per_feature": "it has fewer rows a feature",
    "majority": "its classes are more uneven",
    "minus_features": "it has more features",
    "minus_curvature": "its boundary is more curved",
    "minus_confusion": "more rows lie nearest to the other class",
}


def traits(problems: pd.DataFrame) -> pd.DataFrame:
    """Signed so that the unusual end is the low one. More rows only help, so they are no trait."""
    return pd.DataFrame(
        {
            "smaller_class": (problems["rows"] * problems["majority"]).round(),
            "rows_per_feature": problems["rows"] / problems["features"],
            "majority": problems["majority"],
            "minus_features": -problems["features"],
            "minus_curvature": problems["N3"] - problems["L2"],
            "minus_confusion": -problems["N3"],
        }
    ).round(4)


def oddities(problems: pd.DataFrame, lowest: Mapping[str, float]) -> pd.DataFrame:
    """For each problem, whether it lies beyond the reference in each way. The columns name the ways."""
    return traits(problems).lt(pd.Series(lowest)).rename(columns=_BEYOND)


RECORD = "forecast.json"
MEASURES = ("F3", "L2", "N3")


def forecast(profile: Profile) -> pd.DataFrame:
    """With the formula that was fitted on the profile's own scale."""
    problems = _problems(profile)
    formula = Formula(**_record(profile.settings.scale)["formula"])
    low, high = formula.interval(problems)
    return problems[["class_a", "class_b"]].assign(
        error=formula.error(problems),
        low=low,
        high=high,
        majority=problems["majority"],
        unusual=unusual_ways(profile).any(axis=1),
    )


def unusual_ways(profile: Profile) -> pd.DataFrame:
    return oddities(_problems(profile), _record(profile.settings.scale)["lowest"])


def _problems(profile: Profile) -> pd.DataFrame:
    if not set(MEASURES) <= set(profile.pairs):
        raise InputError("The forecast needs the measures F3, L2 and N3.")
    a, b = (profile.pairs[side].map(profile.class_counts) for side in ("class_a", "class_b"))
    return profile.pairs.assign(majority=np.minimum(a, b) / (a + b))


@cache
def _record(scale: str) -> dict[str, Any]:
    record: dict[str, Any] = json.loads((FOLDER / RECORD).read_text("utf-8"))[scale]
    return record
