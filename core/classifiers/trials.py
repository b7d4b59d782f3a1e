"""The slow half of a comparison: fitting and timing. Costs, t and the limit can all change afterwards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.pipeline import make_pipeline

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.processes import Workers
from ..base.progress import Progress, silent, within
from ..base.wording import listed, quoted
from ..data.folds import make_folds
from ..engine.metrics import METRICS, scores
from .isolation import ModelFailed, isolated, model_workers
from .panel import Estimator
from .pipelines import TEXT_COMPONENTS, pipeline_for
from .sample import Rows, Sample
from .snippet import Recipe, recipe_of
from .split import Split
from .timing import TIMINGS, response_times, timing_rows
from .validation import Beliefs, CrossValidation, quietly_on_one_thread

MAX_REPEATS = 100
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
    beliefs: Beliefs  # repeats × tested rows × classes
    metrics: dict[str, float]
    fit_time: float
    size: int
    recipe: Recipe


@dataclass(frozen=True, eq=False)
class Trials:
    """`models` holds each model's trial, or why it has none; `times` its rounds, by timing and model.

    `labels` and `units` are those of the tested rows.
    """

    labels: Rows
    units: Rows | None
    targets: NDArray[Any]
    class_counts: dict[str, int]
    split: Split
    models: dict[str, Trial | str]
    times: dict[str, dict[str, list[float]]]
    notices: list[Notice]


def run_trials(
    sample: Sample,
    models: Mapping[str, Estimator],
    plan: TrialPlan,
    timings: Sequence[str] = TIMINGS,
    progress: Progress = silent,
) -> Trials:
    rows = len(sample.labels)
    usual = default_repeats(rows, bool(sample.texts or sample.vectors))
    # Time alone leaves one way to split the rows.
    repeats = 1 if sample.time_column and not sample.group_column else plan.repeats or usual
    folds = make_folds(sample.strata, min(plan.folds, rows), repeats, plan.seed, sample.units, sample.time)
    results: dict[str, Trial | str] = {}
    fitted: dict[str, Estimator] = {}
    progress("Preparing the folds", 0.0)
    with quietly_on_one_thread(), model_workers() as workers:
        validation = CrossValidation(sample, folds, models.values())
        for place, (name, model) in enumerate(models.items()):
            part = within(progress, *(_FITTING_SHARE * at / len(models) for at in (place, place + 1)))
            try:
                results[name], fitted[name] = _trial(name, model, validation, plan.time_budget, workers, part)
            except ModelFailed as failure:
                results[name] = str(failure).removeprefix(f"{InputError.__name__}: ")
        times = _time_all(
            fitted, models, sample, timings, plan.timing_rounds, within(progress, _FITTING_SHARE, 1)
        )
    progress("Done", 1.0)
    counts = dict(zip(sample.classes, sample.counts.tolist(), strict=True))
    tested = validation.tested
    units = None if sample.units is None else sample.units[tested]
    split = Split(
        sum(fold.repeat == 0 for fold in folds),
        repeats,
        rows,
        len(tested),
        len(tested if units is None else np.unique(units)),
        sample.group_column,
        sample.time_column,
    )
    notices = [*sample.notices, *split.notices(), *_small_classes(counts, plan.folds)]
    notices += _about_text(sample, models)
    return Trials(sample.labels[tested], units, sample.targets, counts, split, results, times, notices)


def default_repeats(rows: int, is_wide: bool = False) -> int:
    """The luck of the split matters less as rows grow, and each repeat takes longer, above all on text."""
    if is_wide:
        return 2 if rows <= 2_000 else 1
    return 5 if rows <= 2_000 else 3 if rows <= 10_000 else 2


def _trial(
    name: str,
    model: Estimator,
    validation: CrossValidation,
    budget: float,
    workers: Workers,
    progress: Progress,
) -> tuple[Trial, Estimator]:
    count, answers = len(validation.folds), []
    progress(f"{name}: fold 1 of {count}", 0.0)
    for answer in isolated(partial(_cross_validate, model, validation), budget, workers):
        answers.append(answer)
        if len(answers) < count:
            progress(f"{name}: fold {len(answers) + 1} of {count}", len(answers) / count)
    fitted = answers.pop()
    *by_fold, fit_times = zip(*answers, strict=True)
    beliefs, ranking = map(validation.assemble, by_fold)
    metrics = _metrics(validation.sample.labels[validation.tested], beliefs, ranking)
    sample, is_probable = validation.sample, hasattr(fitted, "predict_proba")
    recipe = recipe_of(pipeline_for(model, sample.table), is_probable, sample.texts, sample.vectors)
    size = len(cloudpickle.dumps(fitted))
    return Trial(beliefs, metrics, float(np.median(fit_times)), size, recipe), fitted


def _metrics(labels: Rows, beliefs: Beliefs, ranking: Beliefs) -> dict[str, float]:
    """Means over the repeats. Margins rank the rows, but only beliefs say which class a row is given."""
    decided, ranked = (pd.DataFrame(scores(labels, each) for each in said) for said in (beliefs, ranking))
    both = decided.assign(auc=ranked["auc"], average_precision=ranked["average_precision"])
    return {metric: float(both[metric].mean()) for metric in METRICS}


def _cross_validate(model: Estimator, validation: CrossValidation) -> Iterator[Any]:
    """In the model's own process: each fold's beliefs and fit time, then a fitted pipeline to be timed."""
    steps: list[Estimator] = []
    with quietly_on_one_thread():
        for result in validation.run(model):
            yield result.beliefs, result.ranking, result.fit_seconds
            if not steps or type(result.steps[-1]) is type(model):
                steps = result.steps
        fitted = make_pipeline(*steps) if len(steps) > 1 else steps[0]
        # Tried here, under the budget, because nothing can stop the timing itself.
        for timing in TIMINGS:
            fitted.predict(timing_rows(model, validation.sample, timing))
    yield fitted


def _time_all(
    fitted: Mapping[str, Estimator],
    models: Mapping[str, Estimator],
    sample: Sample,
    timings: Sequence[str],
    rounds: int | None,
    progress: Progress,
) -> dict[str, dict[str, list[float]]]:
    return {
        timing: response_times(
            {name: (one.predict, timing_rows(models[name], sample, timing)) for name, one in fitted.items()},
            within(progress, place / len(timings), (place + 1) / len(timings)),
            rounds,
        )
        for place, timing in enumerate(timings)
    }


def _about_text(sample: Sample, models: Mapping[str, Estimator]) -> list[Notice]:
    by_need = {name: sample.preparation(model) for name, model in models.items()}
    said = []
    if reduced := [name for name, need in by_need.items() if need.endswith("reduced")]:
        said.append(
            f"The words are reduced to at most {TEXT_COMPONENTS} components for models that take no sparse "
            f"matrix: {listed(reduced)}."
        )
    if (readers := [name for name, need in by_need.items() if need == "text"]) and sample.table.shape[1] > 1:
        said.append(f"Only the text in {quoted(sample.texts[0])} is given to {listed(readers)}.")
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
