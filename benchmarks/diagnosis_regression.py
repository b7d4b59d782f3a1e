"""The parts of diagnosis.py on numeric targets. Times are of the processor, on one thread for both sides."""

import numpy as np
import pandas as pd
from diagnosis_race import timed
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import KFold, cross_val_predict

import separatrix
from separatrix.core.building.regression import problems_of, read_columns


def boosting(X, y):
    """It takes at most 255 categories, so a column with more gets their codes."""
    X = X.assign(
        **{name: X[name].cat.codes for name in X.select_dtypes("category") if X[name].nunique() > 255}
    )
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


def regression_alarms(folder):
    """The warnings on one numeric target of each small everyday table, without its subjects and leaks."""
    lines = {}
    for source in pd.read_csv(folder / "field.csv")["name"]:
        columns = read_columns(folder / "field" / f"{source}.csv")
        for target, _ in problems_of(source, columns)[:1] if len(columns) <= 3_000 else ():
            found = separatrix.diagnose(columns, label=target, task="regression", effort="quick")
            warnings = [each for each in found.assessment.doubts if each.severity == "warning"]
            lines[f"{source}: {target}"] = " ".join(f"{each.code}{each.columns}" for each in warnings)
    return pd.Series(lines, name="warnings").to_frame(), None


def regression_floors(_):
    """How often the floor's range holds the true noise, and its width as a share of guessing's RMSE."""
    lines = []
    for seed in range(36):
        rng, rows = np.random.default_rng(seed), (150, 500, 1_500)[seed % 3]
        a, b, c, d, *_ = (X := rng.random((rows, 8))).T
        shapes = (
            3 * a + 2 * b - c,
            np.sin(6 * a) + 2 * b * c,
            (a > 0.5) * 2 * b + (c > d),
            np.sin(9 * a * b),
        )
        signal = shapes[seed // 3 % 4]
        noise = signal.std() * (0.2, 0.5, 1.5)[seed // 12]
        ladder = separatrix.diagnose(X, signal + rng.normal(0, noise, rows)).ladder()
        low, high = ladder.loc["floor", ["low", "high"]]
        lines.append(
            {"rows": rows, "holds": low <= noise <= high, "width": (high - low) / ladder["value"]["guess"]}
        )
    return pd.DataFrame(lines).groupby("rows").mean(), "mean"


PARTS = (regression, regression_alarms, regression_floors)
