"""What the trials come to under one cost matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..base.notices import Notice
from ..base.wording import listed
from ..engine.metrics import METRICS
from .costs import CostMatrix, cost_and_se, cost_matrix, is_uniform, least_cost_decisions
from .snippet import Recipe
from .split import Split
from .trials import Trial, Trials

COLUMNS = (
    "model", "cost", "se", "time", "time_low", "time_high", "accuracy", "balanced_accuracy", "fit_time",
    "size", "failure",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Scores:
    """Small enough to keep at hand while t and the limit move. `by_repeat` holds one table a repeat."""

    table: pd.DataFrame
    by_repeat: list[pd.DataFrame]
    confusion: dict[str, pd.DataFrame]
    recipes: dict[str, Recipe]
    model_costs: CostMatrix  # in the order of a fitted model's classes_
    majority_cost: float
    metrics: pd.DataFrame  # in the order of `table`
    guess: dict[str, float]
    split: Split
    notices: list[Notice]


def score(trials: Trials, costs: Any, timing: str) -> Scores:
    matrix = cost_matrix(costs, trials.class_counts)
    finished = {name: trial for name, trial in trials.models.items() if isinstance(trial, Trial)}
    rows = {name: {"model": name, "failure": reason} for name, reason in trials.models.items()}
    confusion, by_repeat = {}, [list[Any]() for _ in range(trials.split.repeats)]
    for name, trial in finished.items():
        decisions = least_cost_decisions(trial.probabilities, matrix)
        row_costs, times = matrix[trials.labels, decisions], trials.times[timing][name]
        confusion[name] = _confusion(trials, decisions)
        rows[name] = _entry(name, trial, row_costs, trials.units, times) | _accuracies(confusion[name])
        # Each repeat has timing rounds of its own, so that the wins show the noise in both.
        for at, entries in enumerate(by_repeat):
            entries.append(
                _entry(name, trial, row_costs[at], trials.units, times[at :: len(by_repeat)] or times)
            )
    order = np.argsort(trials.targets)
    metrics = [finished[name].metrics if name in finished else {} for name in rows]
    return Scores(
        table=pd.DataFrame(rows.values(), columns=list(COLUMNS)),
        by_repeat=[pd.DataFrame(entries) for entries in by_repeat if entries],
        confusion=confusion,
        recipes={name: trial.recipe for name, trial in finished.items()},
        model_costs=matrix[np.ix_(order, order)],
        majority_cost=float(matrix[trials.labels].mean(axis=0).min()),
        metrics=pd.DataFrame(metrics, columns=list(METRICS), dtype=float),
        guess=trials.guess,
        split=trials.split,
        notices=[*trials.notices, *_blind_to_costs(finished, matrix)],
    )


def _entry(name: str, trial: Trial, row_costs: Any, units: Any, times: list[float]) -> dict[str, Any]:
    cost, se = cost_and_se(row_costs, units)
    low, median, high = np.quantile(times, [0.25, 0.5, 0.75])
    timed = {"time": median, "time_low": low, "time_high": high, "fit_time": trial.fit_time}
    return {"model": name, "cost": cost, "se": se, **timed, "size": trial.size, "failure": ""}


def _confusion(trials: Trials, decisions: Any) -> pd.DataFrame:
    """Rows of each true class by predicted class, as a mean over the repeats."""
    classes = list(trials.class_counts)
    cells = np.bincount((trials.labels * len(classes) + decisions).ravel(), minlength=len(classes) ** 2)
    return pd.DataFrame(
        cells.reshape(len(classes), -1) / trials.split.repeats,
        index=pd.Index(classes, name="true"),
        columns=pd.Index(classes, name="predicted"),
    )


def _accuracies(confusion: pd.DataFrame) -> dict[str, Any]:
    cells = confusion.to_numpy()
    tested = cells.any(axis=1)
    return {
        "accuracy": cells.trace() / cells.sum(),
        "balanced_accuracy": (cells.diagonal()[tested] / cells.sum(axis=1)[tested]).mean(),
    }


def _blind_to_costs(finished: dict[str, Trial], matrix: CostMatrix) -> list[Notice]:
    blind = [name for name, trial in finished.items() if not trial.recipe.gives_probabilities]
    if not blind or is_uniform(matrix):
        return []
    message = f"Without probabilities, {listed(blind)} cannot lean towards the cheaper mistakes."
    advice = "It is charged the same costs as the others; calibrate it to let it adapt."
    return [Notice("no-probabilities", "info", message, advice, "compare")]
