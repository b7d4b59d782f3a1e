"""The made-up clinic under each way of testing, for the lesson on a score that is too good."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Bools
from ..data.dataset import Dataset
from ..data.examples import clinic
from ..diagnosis.checks.split_cost import reported_cost
from ..diagnosis.study import Study
from ..engine.holding_out import folds_of
from ..engine.scores import value_of
from ..engine.table import make_table
from .once import once


class Errors(NamedTuple):
    """`honest` is on new patients and without the leak. The next two each fall into one trap."""

    honest: float
    shuffled: float
    with_leak: float
    guess: float


def errors_of(study: Study) -> Errors:
    """The figures that the diagnosis of the clinic states."""
    honest, shuffled = study.blend.scores, reported_cost(study.runs, study.basis, "group").shuffled
    with_leak = study.runs.quick(replace(study.basis, leaks=())).scores
    values = (value_of(scores, "error") for scores in (honest, shuffled, with_leak))
    return Errors._make([*values, value_of(honest, "error", "guess")])


@once
def visits() -> pd.DataFrame:
    return clinic()


@once
def tested_rows(by_patient: bool) -> Bools:
    """Those of the first fold that the engine deals."""
    X, patients = visits().drop(columns=["patient", "rehab_days", "label"]), visits()["patient"]
    table = make_table(Dataset.of(X, visits()["label"], patients if by_patient else None))
    return np.isin(np.arange(len(X)), table.places[folds_of(table, 0)[0].test])
