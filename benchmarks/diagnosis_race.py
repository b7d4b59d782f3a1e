"""The parts of diagnosis.py on the race of models: its scores, cost and floor, and whether it flatters.

Times are of the processor, on one thread for both sides, so that a busy machine does not sway them.
"""

import time

import known_floors
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from threadpoolctl import threadpool_limits

import separatrix
from separatrix.core.data.dataset import Dataset
from separatrix.core.engine.blend import FittedBlend, blend_of
from separatrix.core.engine.chance import SIGNIFICANT, p_value
from separatrix.core.engine.race import race
from separatrix.core.engine.table import make_table

EFFORTS = ("quick", "standard")
UNTUNED_SEED = 73_019  # Whoever changes the floor's constants must try them on other seeds.
FAR = 0.05  # between a score and the true floor


def timed(work, *arguments, **named):
    with threadpool_limits(1):
        start = time.process_time()
        return work(*arguments, **named), time.process_time() - start


def boosting(X, y):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_predict(HistGradientBoostingClassifier(), X, y, cv=folds, method="predict_proba")


def error_of(data, effort):
    return separatrix.diagnose(data, effort=effort).scores["value"]["error"]


def whole(data, effort):
    return separatrix.diagnose(data, effort=effort).profile


def raced(table, seed):
    return race(blend_of(table, seed), "standard")


def ceiling(folder):
    """By how much the error is above that of a slow panel, on the harder tables that work.csv lists."""
    lines, listed = {}, pd.read_csv(folder / "work.csv")
    for line in listed[listed["kind"].isin(["boundary", "business"])].itertuples():
        data = separatrix.read(folder / "work" / f"{line.name}.csv", line.label, time=False)
        lines[line.name] = {"panel": line.error}
        for effort in EFFORTS:
            error, seconds = timed(error_of, data, effort)
            lines[line.name] |= {f"{effort} miss": error - line.error, f"{effort} seconds": seconds}
    return pd.DataFrame(lines).T, ["mean", "max"]


def wide(_):
    """The error on 20,000 rows × 200 columns, of which x0 + x1 × x2 and some noise decide."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 200))
    y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(0, 0.5, len(X)) > 0
    lines = {effort: timed(error_of, Dataset.of(X, y), effort) for effort in EFFORTS}
    lines["default boosting"] = timed(lambda: (boosting(X, y).argmax(axis=1) != y).mean())
    return pd.DataFrame(lines, ["error", "seconds"]).T, None


def cost(folder):
    """A diagnosis of what `read` gave, with its measures, in cross-validations of default boosting."""
    lines = {}
    for line in pd.read_csv(folder / "field.csv").itertuples():
        data = separatrix.read(folder / "field" / f"{line.name}.csv", line.label)
        if not lines:  # so that neither side pays for loading its code
            whole(data, "standard"), boosting(data.X, data.y)
        theirs = timed(boosting, data.X, data.y)[1]
        lines[line.name] = {effort: timed(whole, data, effort)[1] / theirs for effort in EFFORTS}
    return pd.DataFrame(lines).T, ["median", "max"]


def flattery(_):
    """On small tables, by how much the error is below that of the same blend on 5,000 fresh rows."""
    lines = []
    for seed in range(48):
        rng, rows = np.random.default_rng(seed), (60, 150, 400)[seed % 3]
        X = rng.normal(size=(rows + 5_000, 6))
        signal = X[:, 0] + X[:, 1] if seed % 2 else X[:, 0] + 2 * X[:, 1] * X[:, 2]
        table = make_table(Dataset.of(X, signal + rng.normal(size=len(X)) > 0), seed)
        small, fresh = table.take(np.arange(rows)), table.take(np.arange(rows, len(X)))
        blend = raced(small, seed)
        error = (FittedBlend(blend.weights, small, seed).predict(fresh).argmax(axis=1) != fresh.labels).mean()
        lines.append({"rows": rows, "too good by": error - blend.scores["value"]["error"]})
    return pd.DataFrame(lines).groupby("rows")["too good by"].agg(["mean", "sem"]), "mean"


def noise(_):
    """With shuffled labels: the AUC, not raised to 0.5 where it is below, and how often p < 0.05."""
    lines = []
    for seed in range(200):
        rng, rows = np.random.default_rng(seed), (60, 200, 320, 500, 1_000)[seed % 5]
        y = rng.permutation(rows) < rows * (0.5 if seed % 2 else 0.2)
        held = raced(make_table(Dataset.of(rng.normal(size=(rows, rng.integers(2, 15))), y), seed), seed).held
        scores = [
            held.table.task.scores(held.table, each, held.table.weights, None) for each in held.predictions
        ]
        auc = np.mean([each["auc"] for each in scores])
        lines.append({"rows": rows, "auc": auc, "significant": p_value(held) < SIGNIFICANT})
    return pd.DataFrame(lines).groupby("rows").mean(), "mean"


def floors(_):
    """On problems whose floor is known: whether the range holds it, and when `overlap` is given."""
    lines = {}
    for problem in known_floors.problems(UNTUNED_SEED):
        found = separatrix.diagnose(problem.X, problem.y)
        low, high = found.ladder().loc["floor", ["low", "high"]]
        # The reasons count both classes alike.
        is_far = found.scores["value"]["balanced_error"] - problem.balanced_floor > FAR
        is_overlap = any(each.code == "overlap" for each in found.findings)
        lines[" ".join(map(str, problem.name))] = {
            "floor": problem.floor,
            "error": found.scores["value"]["error"],
            "low": low,
            "width": high - low,
            "held": low <= problem.floor <= high,
            "overlap": is_overlap,
            "overlap where far": is_overlap if is_far else None,
        }
    return pd.DataFrame(lines).T.astype(float), ["mean", "median", "sum", "count"]


PARTS = (ceiling, wide, cost, flattery, noise, floors)
