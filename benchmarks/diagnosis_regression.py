"""The parts of diagnosis.py on numeric targets. Times are of the processor, on one thread for both sides."""

import numpy as np
import pandas as pd
from diagnosis_race import timed
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import KFold, cross_val_predict

import separatrix


def boosting(X, y):
    return cross_val_predict(HistGradientBoostingRegressor(), X, y, cv=KFold(5, shuffle=True, random_state=0))


def r2_of(data):
    return separatrix.diagnose(data).scores["value"]["r2"]


def regression(folder):
    """The miss from the R² in work.csv, and the cost in cross-validations of default boosting."""
    lines = {}
    for line in pd.read_csv(folder / "work.csv").fillna("").query("kind == 'regression'").itertuples():
        leaks = line.leaks.split(",") if line.leaks else []
        path = folder / "work" / f"{line.name}.csv"
        data = separatrix.read(path, line.label, leaks, group=line.group or False, time=False)
        if not lines:  # so that neither side pays for loading its code
            r2_of(data.take(np.arange(100))), boosting(data.X[:100], data.y[:100])
        found, seconds = timed(r2_of, data)
        lines[line.name] = {
            "R²": found,
            "listed": line.r2,
            "shortfall": max(line.r2 - found, 0),
            "miss": abs(found - max(line.r2, 0)),  # No score of ours is below the guess's, which is 0.
            "ratio": seconds / timed(boosting, data.X, data.y)[1],
        }
    return pd.DataFrame(lines).T, ["mean", "median"]


PARTS = (regression,)
