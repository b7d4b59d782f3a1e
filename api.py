"""The public functions. Each turns its arguments into a data set and hands that to the core."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from .components.report.notebook import ShownProfile
from .core.base.errors import InputError
from .core.base.progress import Progress, silent
from .core.classifiers import comparison
from .core.classifiers.comparison import Comparison
from .core.classifiers.panel import Models
from .core.classifiers.selection import choose
from .core.classifiers.trials import TrialPlan
from .core.data.dataset import Dataset
from .core.data.problem import named_pair
from .core.diagnosis.diagnosis import Diagnosis
from .core.explain.explanation import Explanation
from .core.explain.subject import MAX_ROWS
from .core.measures import profile
from .core.measures.profile import Settings
from .core.measures.summary import RANKING
from .core.reading.reader import read
from .core.reference.forecast import unusual_ways
from .core.reference.tables import reference

__all__ = ["choose", "compare", "explain", "forecast", "measure", "read", "reference"]

MAX_CLASSES_TO_SEARCH = 50


def measure(
    X: Any,
    y: Any,
    measures: str | Iterable[str] = "paper",
    scale: str = "none",
    seed: int = 0,
    *,
    categories: str = "codes",
    max_rows: int | None = None,
    progress: Progress = silent,
) -> ShownProfile:
    """Measure how hard it is to tell each pair of classes apart.

    `X` is an array, a DataFrame, a list of rows or a sparse matrix, and `y` holds one label for each row.
    `measures` is "paper", "survey", "all" or a list of names; `scale` is "none", "range" or "standard";
    `categories` is "codes" or "one-hot". A pair with more than `max_rows` rows is measured on a seeded
    stratified sample. `progress` is called with a step's name and the share of the work that is done.

    >>> measure([[0], [1], [2], [10], [11], [12]], list("aaabbb")).pairs[["separable", "F3", "N3"]]
       separable   F3   N3
    0       True  1.0  0.0
    """
    settings = Settings.of(measures, scale, seed, categories, max_rows)
    return ShownProfile(**vars(profile.measure(Dataset.of(X, y), settings, progress)))


def forecast(X: Any, y: Any) -> pd.DataFrame:
    """For each pair of classes, the `error` that the best of compare()'s panel is expected to reach.

    `low` and `high` bound an 80% interval, and `majority` is the error of always guessing the larger class.
    `unusual` marks pairs unlike those the forecast was fitted on, and comes with a warning that says how.
    """
    found = Diagnosis(Dataset.of(X, y), Settings())
    odd = unusual_ways(found.standardised)
    if count := odd.any(axis=1).sum():
        warnings.warn(
            f"The forecast is less sure for {count:,} of {len(odd):,} class pairs. Compared with every "
            f"reference problem, {', or '.join(odd.columns[odd.any()])}.",
            stacklevel=2,
        )
    return found.forecast()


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
) -> Comparison:
    """Cross-validate and time the models, and choose the fastest that is about as good as the best.

    `models` is a list or dict of scikit-learn estimators. `costs` is "equal", "balanced", a matrix of true
    by predicted classes, or {(true, predicted): cost}. `timing` is "batch" or "single", and `time_budget`
    the seconds that each model may take.

    `X` may be what `read` gave, without `y`. `groups` and `time` are a column's name or one value for each
    row: a subject's rows then stay in one fold, and only later rows are tested.
    """
    found = comparison.compare(
        Dataset.of(X, y, groups, time),
        models,
        costs,
        max_cost,
        t,
        folds=folds,
        repeats=repeats,
        timing=timing,
        time_budget=time_budget,
        seed=seed,
        progress=progress,
    )
    return replace(found, _beside=tuple(X.beside.columns)) if isinstance(X, Dataset) else found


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
) -> Explanation:
    """Explain one pair of classes; by default the hardest. `X`, `groups` and `time` are as for `compare`."""
    found = Diagnosis(Dataset.of(X, y, groups, time), Settings.of(RANKING, scale, seed, categories, max_rows))
    classes = found.data.encoded(categories).classes
    if pair is None and len(classes) > MAX_CLASSES_TO_SEARCH:
        raise InputError(f"With more than {MAX_CLASSES_TO_SEARCH} classes, name the pair to explain.")
    if pair is None:
        pair = classes if len(classes) == 2 else found.pairs.classes(found.pairs.hardest)
    return Explanation(found.subject(named_pair(classes, pair)))
