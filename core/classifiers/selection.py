"""Martin's t-SE rule: of the models that are about as good as the best, take the fastest."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..engine.names import MAJORITY
from .elsewhere import checked_table
from .outcomes import CHOSEN, FAILED, OUTSIDE_BAND, OVER_LIMIT, SLOWER, TIED, models_with
from .wording import summary_of

DEFAULT_T = 1.65
# Timings this close swap places from one run to the next.
NEAR_TIE = 1.15
# A cost typed as the band's edge lies on it, whatever the last bit of the sum says.
_ROUNDING = 1 + 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """`table` gains an `outcome` column. `band` runs from the lowest cost to t standard errors above it.

    `ties` names the models in the band that are about as fast as `choice`.
    """

    table: pd.DataFrame
    choice: str | None
    ties: tuple[str, ...]
    t: float
    max_cost: float | None
    band: tuple[float, float] | None
    summary: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary}>"


def choose(table: Any, t: float = DEFAULT_T, max_cost: float | None = None) -> Selection:
    """Apply the t-SE rule to a table with the columns model, cost, se and time.

    >>> choose({"model": ["tree", "forest"], "cost": [0.11, 0.1], "se": [0.01, 0.01], "time": [1, 9]}).choice
    'tree'
    """
    checked = checked_table(table)
    majority = checked.loc[checked["model"] == MAJORITY, "cost"].min()
    return select(checked, t, max_cost, majority)


def select(
    table: pd.DataFrame, t: float, max_cost: float | None, majority_cost: float = math.nan
) -> Selection:
    check_rule(t, max_cost)
    outcome, band = apply_rule(table, t, max_cost)
    table = table.assign(outcome=outcome)
    choice, ties = next(iter(models_with(table, CHOSEN)), None), tuple(models_with(table, TIED))
    beaten = not majority_cost <= _band(table.dropna(subset="cost"), t)[1] * _ROUNDING
    return Selection(table, choice, ties, t, max_cost, band, summary_of(table, t, max_cost, beaten))


def check_rule(t: object, max_cost: object) -> None:
    if not (isinstance(t, Real) and 0 <= float(t) < math.inf):
        raise InputError("t must be a number, zero or more.")
    if not (max_cost is None or (isinstance(max_cost, Real) and float(max_cost) >= 0)):
        raise InputError("The cost limit must be a number, zero or more.")


def apply_rule(
    table: pd.DataFrame, t: float, max_cost: float | None
) -> tuple["pd.Series[str]", tuple[float, float] | None]:
    """Each model's outcome, and the band if any model meets the limit."""
    outcome = pd.Series(np.where(table["cost"].isna(), FAILED, OVER_LIMIT), index=table.index, dtype=str)
    allowed = table[table["cost"] <= (math.inf if max_cost is None else max_cost * _ROUNDING)]
    if allowed.empty:
        return outcome, None
    band = _band(allowed, t)
    outcome[allowed.index] = OUTSIDE_BAND
    order = [column for column in ("time", "size", "cost", "model") if column in table]
    finalists = allowed[allowed["cost"] <= band[1] * _ROUNDING].sort_values(order)
    outcome[finalists.index] = np.where(_about_as_fast(finalists), TIED, SLOWER)
    outcome[finalists.index[0]] = CHOSEN
    return outcome, band


def _band(table: pd.DataFrame, t: float) -> tuple[float, float]:
    if table.empty:
        return math.nan, math.nan
    best = table.sort_values(["cost", "se"]).iloc[0]
    return float(best["cost"]), float(best["cost"] + t * best["se"])


def _about_as_fast(finalists: pd.DataFrame) -> "pd.Series[bool]":
    fastest = finalists.iloc[0]
    close: pd.Series[bool] = finalists["time"] <= fastest["time"] * NEAR_TIE
    if {"time_low", "time_high"} <= set(finalists):
        close |= finalists["time_low"] <= fastest["time_high"]
    return close
