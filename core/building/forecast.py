"""Fits the forecast, and tests it on sources that it has not seen.

Two sources give most of the problems, so every mean and quantile here counts each source once.
"""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..classifiers.competence import panel_errors, panel_models
from ..classifiers.names import PROBLEM
from ..reference.forecast import Formula, expected_error, misses, traits
from ..reference.layout import NOISE
from ..reference.tables import reference
from .sources import PAPER_SETS

# With so few candidates the best is found exactly, and the same on every machine.
# An optimism below 1 would credit a plane for separating random labels in many dimensions.
_OPTIMISMS, _POWERS = (axis.ravel() for axis in np.meshgrid(1 + np.arange(31) / 20, 1 + np.arange(31) / 50))


def known_problems(scale: str) -> pd.DataFrame:
    """The reference problems that have the panel's errors, with the lowest of them as `best`."""
    problems = reference("wider", scale).merge(panel_errors(), on=list(PROBLEM), validate="one_to_one")
    return problems.assign(best=problems[panel_models()].min(axis=1))


def source_mean(problems: pd.DataFrame, values: Any) -> float:
    return float(np.average(values, weights=source_weights(problems)))


class Fitter:
    """Each candidate's miss on each source is worked out once, which makes the nested fits cheap."""

    def __init__(self, problems: pd.DataFrame) -> None:
        self.problems = problems
        self.sources = {str(name): rows for name, rows in problems.groupby("source")}
        self._losses = {
            name: np.abs(
                expected_error(rows, _OPTIMISMS[:, None], _POWERS[:, None]) - rows["best"].to_numpy()
            ).mean(axis=1)
            for name, rows in self.sources.items()
        }

    def fit(self, without: str | None = None) -> Formula:
        """The interval comes from leaving out each remaining source in turn."""
        kept = {name: rows for name, rows in self.sources.items() if name != without}
        found = [misses(rows, self._best(without, name).error(rows)) for name, rows in kept.items()]
        weights = np.concatenate([np.full(len(part), 1 / len(part)) for part in found])
        low, high = np.quantile(np.concatenate(found), [0.1, 0.9], weights=weights, method="inverted_cdf")
        return replace(self._best(without), low=round(float(low), 3), high=round(float(high), 3))

    def unseen_forecasts(self) -> pd.DataFrame:
        """The problems, each with the error, low and high of a fit that never saw its source."""
        parts = []
        for name, rows in self.sources.items():
            formula = self.fit(without=name)
            low, high = formula.interval(rows)
            parts.append(rows.assign(error=formula.error(rows), low=low, high=high))
        return pd.concat(parts)

    def _best(self, *without: str | None) -> Formula:
        best = np.argmin(sum(loss for name, loss in self._losses.items() if name not in without))
        return Formula(round(float(_OPTIMISMS[best]), 2), round(float(_POWERS[best]), 2))


def fitted_record(scale: str) -> dict[str, Any]:
    """All that is shipped for one scale."""
    fitter = Fitter(known_problems(scale))
    unseen = fitter.unseen_forecasts()
    groups = {
        "all": unseen,
        "real": unseen[unseen["source"] != NOISE],
        "paper": unseen[unseen["source"].isin(PAPER_SETS)],
    }
    return {
        "formula": asdict(fitter.fit()),
        "lowest": traits(fitter.problems).min().to_dict(),
        "validation": {name: scores_of(rows) for name, rows in groups.items()},
    }


def scores_of(forecasts: pd.DataFrame) -> dict[str, float]:
    """Mean absolute misses and the interval's width in percentage points, and its coverage in percent."""
    best = forecasts["best"]
    shares = {
        "N3": (forecasts["N3"] - best).abs(),
        "min(L2, N3)": (forecasts[["L2", "N3"]].min(axis=1) - best).abs(),
        "forecast": (forecasts["error"] - best).abs(),
        # The shipped errors have five digits, and the majority guess's is often the interval's end.
        "coverage": best.between(forecasts["low"] - 1e-5, forecasts["high"] + 1e-5),
        "width": forecasts["high"] - forecasts["low"],
    }
    counts = {"sources": forecasts["source"].nunique(), "problems": len(forecasts)}
    return counts | {name: round(100 * source_mean(forecasts, share), 2) for name, share in shares.items()}


def source_weights(problems: pd.DataFrame) -> Floats:
    return np.asarray(1 / problems.groupby("source")["source"].transform("size"), dtype=float)
