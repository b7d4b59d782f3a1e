"""Compare classifiers by cross-validated cost and measured response time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
from scipy import stats

from ..base.errors import InputError
from ..base.notices import Notice, merged
from ..base.progress import Progress, silent
from ..data.dataset import Dataset
from ..reading.choices import Choices
from .costs import cost_matrix, default_costs
from .outcomes import CHOSEN
from .panel import Models
from .scores import Scores, score
from .selection import Selection, apply_rule, check_rule, select
from .snippet import Given, loading_code, snippet_of
from .timing import TIMINGS
from .trials import TrialPlan, run_trials
from .wording import leading_score


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Selection):
    """A selection, with each model's confusion matrix: true classes by predicted ones.

    `guess` has the error, balanced error, AUC and average precision of knowing no feature.
    `metric` is the one of them that leads.
    """

    confusion: dict[str, pd.DataFrame]
    notices: list[Notice]
    guess: dict[str, float]
    metric: str
    _scores: Scores
    _given: Given = field(default_factory=Given)

    @property
    def split(self) -> str:
        """How the rows were split, in words."""
        return str(self._scores.split)

    def snippet(self, model: str | None = None) -> str:
        """Python that fits the chosen pipeline, or the named one, to X and y."""
        return snippet_for(self, model)


def compare(
    data: Dataset,
    plan: TrialPlan,
    models: Models | None = None,
    costs: Any = None,
    max_cost: float | None = None,
    t: float | None = None,
    *,
    timing: str = "batch",
    metric: str = "error",
    findings: Sequence[Notice] = (),
    progress: Progress = silent,
) -> Comparison:
    """`metric` and `findings` are the diagnosis's. The metric sets the costs, unless they are given."""
    check_rule(0 if t is None else t, max_cost)
    if timing not in TIMINGS:
        raise InputError(f'timing must be "batch" or "single", not {timing!r}.')
    costs = default_costs(metric) if costs is None else costs
    matrix = cost_matrix(costs, data.encoded().class_counts)
    trials = run_trials(data, plan, models, [timing], progress)
    return decide(score(trials, matrix, timing), t, max_cost, metric, findings)


def default_t(units: int) -> float:
    """Student's one-sided 95% value for so many independent rows or subjects."""
    return float(stats.t.ppf(0.95, max(units - 1, 1)))


def decide(
    scores: Scores,
    t: float | None = None,
    max_cost: float | None = None,
    metric: str = "error",
    findings: Sequence[Notice] = (),
) -> Comparison:
    """The quick half of a comparison: the rule, on all repeats together and on each alone."""
    t = default_t(scores.split.units) if t is None else t
    check_rule(t, max_cost)
    wins = pd.Series(0.0, index=scores.table["model"])
    for repeat in scores.by_repeat:
        wins[repeat.loc[apply_rule(repeat, t, max_cost)[0] == CHOSEN, "model"]] += 1
    table = scores.table.assign(wins=wins.to_numpy() / max(len(scores.by_repeat), 1))
    selection = select(table, t, max_cost, scores.majority_cost)
    table = selection.table.join(scores.metrics)
    summary = f"{selection.summary} {leading_score(table, scores.guess, metric)}".strip()
    return Comparison(
        **vars(replace(selection, table=table, summary=summary)),
        confusion=scores.confusion,
        notices=merged(scores.notices, findings),
        guess=scores.guess,
        metric=metric,
        _scores=scores,
    )


def snippet_for(
    comparison: Comparison, model: str | None = None, read: tuple[str, Choices] | None = None
) -> str:
    """With `read`, the code begins by reading that file with those choices."""
    name, scores = comparison.choice if model is None else model, comparison._scores
    if name is None:
        raise InputError("No model was chosen, so there is no pipeline to show.")
    if name not in scores.recipes:
        raise InputError(f"No model called {name!r} finished the comparison.")
    given, split = comparison._given, scores.split
    if read:
        given = Given(beside=tuple(split.columns), loading=loading_code(repr(read[0]), read[1], split))
    leaks = [column for each in comparison.notices if each.code == "possible-leak" for column in each.columns]
    return snippet_of(scores.recipes[name], scores.model_costs, split, leaks, given)
