"""The made-up clinic under each way of testing, for the lesson on a score that is too good."""

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict

from ..base.arrays import Bools, Ints
from ..data.examples import clinic
from .once import once

FOLDS = 5


@once
def visits() -> pd.DataFrame:
    return clinic()


def tested_rows(by_patient: bool) -> Bools:
    """Those of the first fold."""
    return np.isin(np.arange(len(visits())), _folds(by_patient)[0][1])


@once
def error(by_patient: bool, with_leak: bool) -> float:
    table = visits()
    X = table.drop(columns=["patient", "label", *["rehab_days"] * (not with_leak)]).fillna(0).astype(float)
    model = ExtraTreesClassifier(20, random_state=0)
    return float(
        np.mean(cross_val_predict(model, X, table["label"], cv=_folds(by_patient)) != table["label"])
    )


def _folds(by_patient: bool) -> list[tuple[Ints, Ints]]:
    if by_patient:
        return list(
            GroupKFold(FOLDS, shuffle=True, random_state=0).split(visits(), groups=visits()["patient"])
        )
    return list(KFold(FOLDS, shuffle=True, random_state=0).split(visits()))
