"""Domains of competence: how each classifier of the panel does on the reference problems."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..reference.layout import EVERYDAY_ERRORS_FILE
from ..reference.tables import FOLDER, read_table
from .names import ERRORS_FILE, PROBLEM, se_column

Kind = Literal["error", "competence", "difference"]


@dataclass(frozen=True, eq=False)
class Colouring:
    """`values` has the index of the problems asked about, and NaN where one has no errors."""

    title: str
    values: "pd.Series[float]"
    palette: Literal["sequential", "binary", "diverging"]
    low_label: str
    high_label: str


@cache
def panel_errors() -> pd.DataFrame:
    """source, class_a, class_b, the majority guess's exact error, then each model's error and se."""
    tables = [read_table(FOLDER / name) for name in (ERRORS_FILE, EVERYDAY_ERRORS_FILE)]
    return pd.concat(tables, ignore_index=True)


def panel_models() -> list[str]:
    return [name for name in panel_errors().columns if se_column(name) in panel_errors()]


def colourings() -> dict[Kind, str]:
    """The ways to colour a map. A difference takes two models, and the others one."""
    return {
        "error": "A classifier's error",
        "competence": "Where a classifier is as good as the best",
        "difference": "One classifier against another",
    }


def colouring(problems: pd.DataFrame, kind: str, model: str, other: str | None = None) -> Colouring:
    """A value for each row of `problems`, which has the columns source, class_a and class_b."""
    needed = [model, other] if kind == "difference" else [model]
    if kind not in colourings() or not all(name in panel_models() for name in needed):
        raise InputError("There is no such colouring.")
    errors = _errors_of(problems)
    if kind == "error":
        return Colouring(f"{model}: cross-validated error", errors[model], "sequential", "low", "high")
    if kind == "competence":
        title = f"{model}: within one standard error of the best"
        return Colouring(title, _competent(errors)[model], "binary", "worse", "as good as the best")
    title, difference = f"Error of {model} minus that of {other}", errors[model] - errors[other]
    return Colouring(title, difference, "diverging", f"{model} better", f"{other} better")


def region_report(rows: pd.DataFrame) -> pd.DataFrame:
    """How each model does on these problems, best first; empty if none of them has errors.

    `error` and `regret` (the error above the best model's) are means, and `competent` is the share of
    problems where the model is within one standard error of the best. Sources count equally.
    """
    errors = _errors_of(rows).dropna(subset=panel_models(), how="all")
    each = errors[panel_models()]

    def by_source(values: pd.DataFrame) -> "pd.Series[float]":
        return values.groupby(errors["source"]).mean().mean()

    report = pd.DataFrame(
        {
            "error": by_source(each),
            "regret": by_source(each.sub(each.min(axis=1), axis=0)),
            "competent": by_source(_competent(errors)),
            "problems": each.count(),
            "sources": each.groupby(errors["source"]).count().gt(0).sum(),
        }
    )
    return report[report["problems"] > 0].sort_values("regret", kind="stable").reset_index(names="model")


def _errors_of(problems: pd.DataFrame) -> pd.DataFrame:
    keys = problems[list(PROBLEM)].astype(str)
    return keys.merge(panel_errors(), how="left", on=list(PROBLEM)).set_axis(problems.index)


def _competent(errors: pd.DataFrame) -> pd.DataFrame:
    """1 within one standard error of the problem's best model, 0 outside it."""
    each = errors[panel_models()]
    best = each.fillna(np.inf).to_numpy().argmin(axis=1)
    se = errors[[se_column(name) for name in panel_models()]].to_numpy()[np.arange(len(best)), best]
    return each.le(each.min(axis=1) + se, axis=0).astype(float).where(each.notna())
