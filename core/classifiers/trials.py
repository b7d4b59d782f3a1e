"""The slow half of a comparison: fitting and timing. Costs, t and the limit can all change afterwards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, cast

import cloudpickle
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from ..base.arrays import Ints, Singles
from ..base.errors import InputError
from ..base.notices import Notice, merged
from ..base.progress import Progress, silent, within
from ..base.wording import listed, quoted
from ..data.checks import repeats
from ..data.dataset import Dataset
from ..data.folds import Fold
from ..engine.coding import gaps_notices
from ..engine.holding_out import answer, assembled, folds_of, tested_rows
from ..engine.learner import Fitted, Learner, quietly_on_one_thread
from ..engine.table import Table, make_table
from ..engine.whole_coding import TEXT_COMPONENTS
from .isolation import ModelFailed, isolated, model_workers
from .named_classes import NamedClasses, with_named_classes
from .panel import Models, learners_of, texts_of
from .snippet import Recipe, recipe_of
from .split import Split
from .timing import TIMINGS, question, response_times

MAX_REPEATS = 100
# The luck of the split matters less as rows grow, and each repeat takes longer, above all on text.
_FEW_ROWS, _MANY_ROWS = 2_000, 10_000
_FITTING_SHARE = 0.9


@dataclass(frozen=True)
class TrialPlan:
    """`repeats` of None means as many as the number of rows warrants; `time_budget` is for each model."""

    folds: int = 5
    repeats: int | None = None
    seed: int = 0
    time_budget: float = 120.0
    timing_rounds: int | None = None

    def __post_init__(self) -> None:
        _require_whole(self.folds, "The number of folds", 2, 1_000_000)
        _require_whole(1 if self.repeats is None else self.repeats, "The number of repeats", 1, MAX_REPEATS)
        _require_whole(self.seed, "The seed", 0, 2**32 - 1)
        if not (isinstance(self.time_budget, Real) and self.time_budget > 0):
            raise InputError("The time budget must be a number of seconds above zero.")


@dataclass(frozen=True, eq=False)
class Trial:
    probabilities: Singles  # repeats × tested rows × classes
    metrics: dict[str, float]
    fit_time: float
    size: int
    recipe: Recipe


@dataclass(frozen=True, eq=False)
class Trials:
    """`models` holds each model's trial, or why it has none; `times` its rounds, by timing and model.

    `labels`, `units` and `guess` are those of the tested rows. `targets` has each class as the models saw it.
    """

    labels: Ints
    units: Ints
    guess: dict[str, float]
    targets: NDArray[Any]
    class_counts: dict[str, int]
    split: Split
    models: dict[str, Trial | str]
    times: dict[str, dict[str, list[float]]]
    notices: list[Notice]


def run_trials(
    data: Dataset,
    plan: TrialPlan,
    models: Models | None = None,
    timings: Sequence[str] = TIMINGS,
    progress: Progress = silent,
) -> Trials:
    table, folds = table_and_folds(data, plan)
    learners, texts, tested = learners_of(models, data, table), texts_of(data), table.take(tested_rows(folds))
    results: dict[str, Trial | str] = {}
    fitted: dict[str, Fitted] = {}
    with quietly_on_one_thread(), model_workers() as workers:
        for place, learner in enumerate(learners):
            part = within(progress, *(_FITTING_SHARE * at / len(learners) for at in (place, place + 1)))
            work = partial(_cross_validate, learner, table, folds, plan.seed, texts)
            running = isolated(work, plan.time_budget, workers)
            try:
                *answers, one = _told(running, learner.name, len(folds), part)
            except ModelFailed as failure:
                results[learner.name] = str(failure).removeprefix(f"{InputError.__name__}: ")
                continue
            recipe = recipe_of(learner, one, table, texts)
            results[learner.name], fitted[learner.name] = _trial(tested, folds, answers, one, recipe), one
        times, share = {}, (1 - _FITTING_SHARE) / len(timings)
        for place, timing in enumerate(timings):
            questions = {name: question(one, table, texts, timing) for name, one in fitted.items()}
            part = within(progress, *(_FITTING_SHARE + share * at for at in (place, place + 1)))
            times[timing] = response_times(questions, part, plan.timing_rounds)
    progress("Done", 1.0)
    encoded, units = data.encoded(), tested.units
    split = Split.of(data, folds, tested)
    notices = merged(encoded.notices, repeats(encoded), gaps_notices(table))
    notices = [notice for notice in notices if not notice.of_measures]
    notices += (
        split.notices() + _small_classes(encoded.class_counts, plan.folds) + _about_text(table, learners)
    )
    guess = {str(metric): value for metric, value in table.task.guesses(tested).items()}
    targets = cast(NamedClasses, table.task).targets
    return Trials(tested.labels, units, guess, targets, encoded.class_counts, split, results, times, notices)


def table_and_folds(data: Dataset, plan: TrialPlan) -> tuple[Table, list[Fold]]:
    """Of all the rows. The folds are made while the classes are still nameless, so that names have no say."""
    if any(map(issparse, data.vectors.values())):
        raise InputError(
            "Compare takes no sparse matrix of this size; give it the texts, or reduce it first."
        )
    table = make_table(data, None, sample=False).without(data.dates)  # No model of the panel reads dates.
    count = plan.repeats or default_repeats(len(table), bool(table.wide))
    return with_named_classes(table, data), folds_of(table, plan.seed, count, min(plan.folds, len(table)))


def default_repeats(rows: int, is_wide: bool = False) -> int:
    if is_wide:
        return 2 if rows <= _FEW_ROWS else 1
    return 5 if rows <= _FEW_ROWS else 3 if rows <= _MANY_ROWS else 2


def _cross_validate(
    learner: Learner, table: Table, folds: Sequence[Fold], seed: int, texts: pd.DataFrame
) -> Iterator[Any]:
    """In the model's own process: each fold's answer and ranking, then a fitted model to be timed."""
    kept = None
    with quietly_on_one_thread():
        for fold in folds:
            train, test = table.take(fold.train), table.take(fold.test)
            try:
                said, fitted = answer(learner, train, test, table, seed)
            except (IndexError, ValueError, ArithmeticError):
                _require_spread(train)
                raise
            margins = None
            if fitted.model is not None:
                margins = cast(NamedClasses, table.task).margins(fitted.model, fitted.inputs(test))
            yield said, said if margins is None else said._replace(predictions=margins)
            if kept is None or fitted.model is not None:
                kept = fitted
        assert kept
        # Tried here, under the budget, because nothing can stop the timing itself.
        for predict, rows in (question(kept, table, texts, timing) for timing in TIMINGS):
            predict(rows)
    yield kept


def _require_spread(train: Table) -> None:
    """Models that divide by the classes' spread fail obscurely where there is none."""
    cells = pd.DataFrame(train.values)
    if not (train.sparse or (cells.groupby(train.labels).nunique() > 1).any(axis=None)):
        rows = "rows of each class" if (cells.nunique() > 1).any() else "rows"
        raise InputError(f"Its training {rows} are all equal, and it needs some that differ.")


def _told(answers: Iterator[Any], name: str, folds: int, progress: Progress) -> Iterator[Any]:
    progress(f"{name}: fold 1 of {folds}", 0.0)
    for done, each in enumerate(answers, 1):
        if done < folds:
            progress(f"{name}: fold {done + 1} of {folds}", done / folds)
        yield each


def _trial(tested: Table, folds: Sequence[Fold], answers: list[Any], fitted: Fitted, recipe: Recipe) -> Trial:
    """Margins rank the rows, but only probabilities say which class a row is given."""
    probabilities, ranking = (assembled(tested, folds, own).predictions for own in zip(*answers, strict=True))
    decided, ranked = (
        pd.DataFrame([tested.task.scores(tested, repeat, tested.weights, None) for repeat in said]).mean()
        for said in (probabilities, ranking)
    )
    metrics = dict(decided) | dict(ranked[["auc", "average_precision"]])
    size = len(cloudpickle.dumps([] if fitted.model is None else [fitted.model, vars(fitted.coding)]))
    fit_time = float(np.median([said.seconds for said, _ in answers]))
    return Trial(probabilities, metrics, fit_time, size, recipe)


def _about_text(table: Table, learners: Sequence[Learner]) -> list[Notice]:
    def those(trait: str) -> str:
        return listed(learner.name for learner in learners if getattr(learner.inputs, trait, False))

    said = []
    if table.texts and (reduced := those("is_dense")):
        said.append(
            f"The words are reduced to at most {TEXT_COMPONENTS} components for models that take no sparse "
            f"matrix: {reduced}."
        )
    if len(table.columns) > 1 and (readers := those("reads_one_text")):
        said.append(f"Only the text in {quoted(table.texts[0])} is given to {readers}.")
    advice = "That may cost them accuracy, so judge these pipelines and not their families."
    return [Notice("text-reduced", "info", " ".join(said), advice, "text")] if said else []


def _small_classes(counts: Mapping[str, int], folds: int) -> list[Notice]:
    small = [f"{name} ({count})" for name, count in counts.items() if count < folds]
    if not small:
        return []
    message = f"Fewer rows than the {folds} folds: {listed(small)}. Each row is still tested once a repeat."
    if 1 in counts.values():
        message += " The only row of a class is always misclassified, since no model has seen its like."
    advice = "Collect more rows of these classes, or merge them with others."
    return [Notice("classes-below-folds", "warning", message, advice, "compare")]


def _require_whole(value: object, what: str, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise InputError(f"{what} must be a whole number from {low} to {high:,}.")
