"""The public functions. Each turns its arguments into a data set and hands that to the core."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from scipy import sparse

from .components.report.notebook import ShownComparison, ShownDiagnosis, ShownExplanation, ShownProfile
from .core.base.errors import InputError
from .core.base.options import QUICK, REGRESSION, SAMPLED_ROWS, STANDARD
from .core.base.progress import Progress, silent
from .core.classifiers import comparison
from .core.classifiers.panel import Models
from .core.classifiers.selection import choose
from .core.classifiers.snippet import Given, is_changed_by_reading
from .core.classifiers.trials import TrialPlan
from .core.data.dataset import Dataset
from .core.data.problem import named_pair
from .core.diagnosis.diagnosis import embedded_study
from .core.diagnosis.embedding import Models as SentenceModels
from .core.diagnosis.explaining import class_pair
from .core.diagnosis.study import Study
from .core.diagnosis.using.brought import Brought
from .core.explain.class_pair import MAX_ROWS
from .core.measures import profile
from .core.measures.profile import Settings
from .core.reading.arguments import dataset_of, second_dataset
from .core.reading.predictions import predicted_dataset
from .core.reading.reader import read
from .core.reference import forecast as forecasting
from .core.reference import tables
from .core.reference.similar import sources

__all__ = ["choose", "compare", "diagnose", "explain", "forecast", "measure", "read", "reference"]


def diagnose(
    data: Any,
    y: Any = None,
    groups: Any = None,
    time: Any = None,
    *,
    test: Any = None,
    task: str | None = None,
    metric: str | None = None,
    effort: str = STANDARD,
    predictions: Any = None,
    model: Any = None,
    embedding: SentenceModels = None,
    seed: int = 0,
    progress: Progress = silent,
    **reading: Any,
) -> ShownDiagnosis:
    """What score can be reached on a table, whether it can be trusted, why, and what to do next.

    `data` is what `read` gave, or anything that `read` takes, with `read`'s arguments. It may also be the
    features `X`, with the labels in `y`. `groups` and `time` are a column's name or one value for each row;
    by default they are detected, and False says that there are none. `test` is a second table: a file,
    a DataFrame, what `read` gave, or `(X, y)`. `metric` is the score to lead with. `effort` says how
    hard to look for a good model: "quick", "standard" or "thorough". `task` is as for `read`.

    To learn how much room your own model has, give its held-out `predictions`, as the names of columns or as
    labels or probabilities for each row; or give the `model`, a scikit-learn estimator, to run on our folds.

    `X` may be a list of texts. Text is known by its words, or by the vectors of the sentence models that
    `embedding` names: models on the Hugging Face hub, which are then downloaded, or folders.

    >>> from sklearn.datasets import load_wine
    >>> diagnose(*load_wine(return_X_y=True)).headline
    'Easy'
    """
    if isinstance(data, Dataset | str | os.PathLike) and y is not None and test is None:
        y, test = None, y  # These have their own labels, so a second argument is the test set.
    settings = Settings.of(seed=seed, max_rows=SAMPLED_ROWS)
    train = predicted_dataset(data, y, groups, time, predictions, task=task, **reading)
    second = None if test is None else second_dataset(train, test, **reading)
    study = embedded_study(train, second, embedding, seed, progress, metric, effort)
    study.brought = Brought.of(model, data, y, train)
    found = ShownDiagnosis(study, settings, embedding)
    _ = found.findings
    return found


def measure(
    X: Any,
    y: Any = None,
    measures: str | Iterable[str] = "paper",
    scale: str = "none",
    seed: int = 0,
    *,
    categories: str = "codes",
    max_rows: int | None = None,
    task: str | None = None,
    progress: Progress = silent,
) -> ShownProfile:
    """Measure how hard the features `X` make it to tell each pair of the classes in `y` apart.

    `measures` is "paper", "survey", "all" or a list of names. `scale` is "none", "range" (0 to 1) or
    "standard", and is fitted to each pair separately. `categories` is "codes" or "one-hot". A pair with more
    than `max_rows` rows is measured on a seeded stratified sample. `task` is as for `read`, and a regression
    has twelve measures of its own.

    >>> measure([[0], [1], [2], [10], [11], [12]], list("aaabbb")).pairs[["separable", "F3", "N3"]]
       separable   F3   N3
    0       True  1.0  0.0
    """
    settings = Settings.of(measures, scale, seed, categories, max_rows)
    data = dataset_of(X, y, columns="kept", task=task)
    if data.task == REGRESSION and scale == "standard":
        raise InputError("The measures of a regression are always scaled to the range, so leave scale out.")
    return ShownProfile(**vars(profile.measure(data, settings, progress)))


def forecast(X: Any, y: Any) -> pd.DataFrame:
    """For each pair of classes, the `error` that the best of compare()'s panel is expected to reach.

    `low` and `high` bound an 80% interval, and `majority` is the error of always guessing the larger class.
    `unusual` marks pairs unlike those the forecast was fitted on, and comes with a warning that says how.
    """
    data = dataset_of(X, y, columns="kept")
    data.require_classes("The forecast")
    # Classifiers standardise their features, so units must not sway what is said of them.
    measured = profile.measure(data, Settings(forecasting.MEASURES, "standard"))
    odd = forecasting.unusual_ways(measured)
    if count := odd.any(axis=1).sum():
        warnings.warn(
            f"The forecast is less sure for {count:,} of {len(odd):,} class pairs. Compared with every "
            f"reference problem, {', or '.join(odd.columns[odd.any()])}.",
            stacklevel=2,
        )
    return forecasting.forecast(measured)


def reference(
    collection: str = "paper",
    scale: str = "none",
    *,
    measures: str | Iterable[str] = "paper",
    by: str = "pair",
) -> pd.DataFrame:
    """The reference problems, one row each: source, kind, and the columns of `profile.pairs`.

    `collection` is "paper", "wider", "everyday" or "regression". Compare a problem only with the table of the
    `scale` that it was measured with. `by="source"` gives one row for each data set instead.
    """
    if by not in ("pair", "source"):
        raise InputError(f'by must be "pair" or "source", not {by!r}.')
    return sources(collection) if by == "source" else tables.reference(collection, scale, measures=measures)


def compare(
    X: Any,
    y: Any = None,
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
    groups: Any = None,
    time: Any = None,
    trust: str | Iterable[str] = (),
) -> ShownComparison:
    """Cross-validate and time the models, and choose the fastest that is about as good as the best.

    `models` is a list or dict of scikit-learn estimators. `costs` is "equal", "balanced", a matrix of true
    by predicted classes, or {(true, predicted): cost}; by default it is "balanced" if a class is rare.
    `timing` is "batch" or "single", and `time_budget` the seconds that each model may take.

    `X` may be what `read` gave, without `y`. `groups`, `time` and `trust` are as for `diagnose`.
    """
    # The caller's own models get X's columns as they are, and a sparse X is made dense up to the limit.
    is_ours = models is None and not sparse.issparse(X)
    data = dataset_of(X, y, groups, time, columns="guessed" if is_ours else "untouched", trust=trust)
    data.require_classes("Comparing classifiers")
    unused = [name for each in data.notices if each.code == "columns-ignored" for name in each.columns]
    plan, study = TrialPlan(folds, repeats, seed, time_budget), Study(data, seed, effort=QUICK)
    data = study.data if models is None or isinstance(X, Dataset) else study.keeping_columns()
    basis: dict[str, Any] = {"metric": study.metric, "findings": study.doubts}
    found = comparison.compare(
        data, plan, models, costs, max_cost, t, timing=timing, progress=progress, **basis
    )
    given, split = Given.of(X, [*unused, *data.beside]), found._scores.split
    if is_ours and y is not None and given.form == "table" and is_changed_by_reading(X, y, data, split):
        given = given.read_as(data, split)
    return ShownComparison(**vars(replace(found, _given=given)))


def explain(
    X: Any,
    y: Any = None,
    pair: Sequence[Any] | None = None,
    scale: str = "none",
    seed: int = 0,
    *,
    categories: str = "codes",
    max_rows: int | None = MAX_ROWS,
    groups: Any = None,
    time: Any = None,
    trust: str | Iterable[str] = (),
) -> ShownExplanation:
    """Show the rows and features that make a `pair` of classes hard; by default the pair confused most.

    `X`, `groups`, `time` and `trust` are as for `compare`.
    """
    settings = Settings.of("paper", scale, seed, categories, max_rows)
    given = dataset_of(X, y, groups, time, columns="kept", trust=trust)
    given.require_classes("Explaining a pair")
    study = Study(given, seed, effort=QUICK).or_unjudged()
    usual = study.at(STANDARD)  # Its models race only once the pair or the chance needs them.
    names = usual.pair if pair is None else named_pair(given.encoded().classes, pair)
    # Each column of the caller's own X stays a feature to be explained.
    data = study.data if isinstance(X, Dataset) else study.keeping_columns()
    explained = class_pair(study, data, names, settings, study.doubts)
    return ShownExplanation(explained, partial(usual.p_values, names))
