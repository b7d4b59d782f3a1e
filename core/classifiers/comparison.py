"""Compare classifiers by cross-validated cost and measured response time."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from scipy import stats

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.progress import Progress, silent
from ..data.dataset import Dataset
from .costs import cost_matrix
from .outcomes import CHOSEN
from .panel import Models, named_models
from .sample import make_sample
from .scores import Scores, score
from .selection import Selection, apply_rule, check_rule, select
from .snippet import snippet_of
from .timing import TIMINGS
from .trials import TrialPlan, run_trials


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Selection):
    """A selection, with each model's confusion matrix: true classes by predicted ones."""

    confusion: dict[str, pd.DataFrame]
    notices: list[Notice]
    _scores: Scores

    def snippet(self, model: str | None = None) -> str:
        """Python that fits the chosen pipeline, or the named one, to X and y."""
        return snippet_for(self, model)


def compare(
    data: Dataset,
    models: Models | None = None,
    costs: Any = None,
    max_cost: float | None = None,
    t: float | None = None,
    *,
    folds: int = TrialPlan.folds,
    repeats: int | None = None,
    timing: str = "batch",
    time_budget: float = TrialPlan.time_budget,
    seed: int = 0,
    progress: Progress = silent,
) -> Comparison:
    plan = TrialPlan(folds, repeats, seed, time_budget)
    check_rule(0 if t is None else t, max_cost)
    if timing not in TIMINGS:
        raise InputError(f'timing must be "batch" or "single", not {timing!r}.')
    named, sample = named_models(models, seed), make_sample(data)
    matrix = cost_matrix(costs, dict(zip(sample.classes, sample.counts, strict=True)))
    trials = run_trials(sample, named, plan, [timing], progress)
    return decide(score(trials, matrix, timing), t, max_cost)


def default_t(rows: int) -> float:
    """Student's one-sided 95% value."""
    return float(stats.t.ppf(0.95, rows - 1))


def decide(scores: Scores, t: float | None = None, max_cost: float | None = None) -> Comparison:
    """The quick half of a comparison: the rule, on all repeats together and on each alone."""
    t = default_t(scores.rows) if t is None else t
    check_rule(t, max_cost)
    wins = pd.Series(0.0, index=scores.table["model"])
    for repeat in scores.by_repeat:
        wins[repeat.loc[apply_rule(repeat, t, max_cost)[0] == CHOSEN, "model"]] += 1
    table = scores.table.assign(wins=wins.to_numpy() / max(len(scores.by_repeat), 1))
    selection = select(table, t, max_cost, scores.majority_cost)
    return Comparison(**vars(selection), confusion=scores.confusion, notices=scores.notices, _scores=scores)


def snippet_for(comparison: Comparison, model: str | None = None, loading: str = "") -> str:
    name, scores = comparison.choice if model is None else model, comparison._scores
    if name is None:
        raise InputError("No model was chosen, so there is no pipeline to show.")
    if name not in scores.recipes:
        raise InputError(f"No model called {name!r} finished the comparison.")
    return snippet_of(scores.recipes[name], scores.model_costs, loading)
