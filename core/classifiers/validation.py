"""Cross-validation: what a model says of each row that it has not seen."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from joblib import parallel_config
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from ..base.errors import InputError
from ..data.folds import Fold
from .panel import Estimator
from .pipelines import Preparation, preparation_steps
from .sample import Rows, Sample

# Probabilities, with classes on the last axis. A model without them puts everything on its prediction.
Beliefs = NDArray[np.float32]

_MOST_SHARED_CELLS = 20_000_000


@dataclass(frozen=True, eq=False)
class Prepared:
    steps: list[Estimator]  # fitted on the training rows
    train: Any
    test: Any
    seconds: float


@dataclass(frozen=True, eq=False)
class FoldResult:
    beliefs: Beliefs
    ranking: Beliefs  # the beliefs, or the margins of a model that has only those
    fit_seconds: float  # preparation included
    steps: list[Estimator]  # the preparation, then the model


class CrossValidation:
    """Preparing a fold takes longer than fitting a simple model, so models share it where memory allows."""

    def __init__(self, sample: Sample, folds: Iterable[Fold], models: Iterable[Estimator]) -> None:
        self.sample, self.folds = sample, list(folds)
        times_tested = np.bincount(np.concatenate([fold.test for fold in self.folds]))
        self.tested = np.flatnonzero(times_tested == times_tested.max())
        self._shared: dict[tuple[Preparation, Fold], Prepared] = {}
        # A fold that cannot be prepared fails again with each model, and is reported there.
        with suppress(ValueError):
            for preparation in set(map(sample.preparation, models)) - {"none"}:
                self._share(preparation)

    def run(self, model: Estimator) -> Iterator[FoldResult]:
        preparation = self.sample.preparation(model)
        for fold in self.folds:
            prepared = self._shared.get((preparation, fold)) or self._prepare(preparation, fold)
            labels = self.sample.labels[fold.train]
            # Holding out the only row of a class can leave a single class, which most models refuse.
            fitted = clone(model, safe=False) if np.ptp(labels) else DummyClassifier()
            with self._naming_equal_rows(fold):
                started = perf_counter()
                fitted.fit(prepared.train, self.sample.targets[labels])
                seconds = prepared.seconds + perf_counter() - started
                beliefs = _beliefs(fitted, prepared.test, self.sample)
            ranking = _ranking(fitted, prepared.test, self.sample, beliefs)
            yield FoldResult(beliefs, ranking, seconds, [*prepared.steps, fitted])

    def assemble(self, by_fold: Iterable[Beliefs]) -> Beliefs:
        """Repeats × tested rows × classes."""
        shape = (self.folds[-1].repeat + 1, len(self.sample.labels), len(self.sample.classes))
        beliefs = np.zeros(shape, np.float32)
        for fold, part in zip(self.folds, by_fold, strict=True):
            beliefs[fold.repeat, fold.test] = part
        return beliefs[:, self.tested]

    @contextmanager
    def _naming_equal_rows(self, fold: Fold) -> Iterator[None]:
        """Models that divide by the classes' spread fail obscurely where there is none."""
        try:
            yield
        except (IndexError, ValueError, ArithmeticError) as error:
            table, labels = self.sample.table.iloc[fold.train], self.sample.labels[fold.train]
            if (table.groupby(labels).nunique() > 1).any(axis=None):
                raise
            rows = "rows of each class" if (table.nunique() > 1).any() else "rows"
            raise InputError(f"Its training {rows} are all equal, and it needs some that differ.") from error

    def _share(self, preparation: Preparation) -> None:
        cells = self.sample.table.size
        for fold in self.folds:
            if cells * len(self.folds) > _MOST_SHARED_CELLS:
                return
            prepared = self._shared[preparation, fold] = self._prepare(preparation, fold)
            cells = prepared.train.size + prepared.test.size

    def _prepare(self, preparation: Preparation, fold: Fold) -> Prepared:
        train, test = (inputs(self.sample, preparation, rows) for rows in (fold.train, fold.test))
        if not (steps := preparation_steps(preparation, self.sample.table)):
            return Prepared([], train, test, 0.0)
        pipeline, started = make_pipeline(*steps), perf_counter()
        train = pipeline.fit_transform(train)
        seconds = perf_counter() - started
        return Prepared([step for _, step in pipeline.steps], train, pipeline.transform(test), seconds)


@contextmanager
def quietly_on_one_thread() -> Iterator[None]:
    """Capped iterations and rare categories are intended here, and would warn in every fold."""
    with threadpool_limits(1), parallel_config("sequential"), warnings.catch_warnings():
        warnings.resetwarnings()  # A forest installs every filter anew for every tree.
        warnings.simplefilter("ignore")
        yield


def inputs(sample: Sample, preparation: Preparation, rows: Rows) -> Any:
    """An array where that loses nothing: checking a DataFrame takes longer than a small model's answer."""
    table = (sample.table if preparation == "none" else sample.nameless).iloc[rows]
    return table.to_numpy() if preparation != "none" and (table.dtypes == np.float64).all() else table


def _beliefs(fitted: Estimator, rows: Any, sample: Sample) -> Beliefs:
    code = {target: place for place, target in enumerate(sample.targets.tolist())}
    beliefs = np.zeros((rows.shape[0], len(code)), dtype=np.float32)
    if hasattr(fitted, "predict_proba"):
        beliefs[:, [code[target] for target in fitted.classes_]] = fitted.predict_proba(rows)
    else:
        predicted = np.ravel(fitted.predict(rows)).tolist()
        if not set(predicted) <= set(code):
            raise ValueError("it predicts values that are not among the classes")
        beliefs[np.arange(rows.shape[0]), [code[target] for target in predicted]] = 1
    if not np.isfinite(beliefs).all():
        raise ValueError("its probabilities are not numbers")
    return beliefs


def _ranking(fitted: Estimator, rows: Any, sample: Sample, beliefs: Beliefs) -> Beliefs:
    if hasattr(fitted, "predict_proba") or not hasattr(fitted, "decision_function"):
        return beliefs
    margins = np.asarray(fitted.decision_function(rows))
    margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
    by_pair = getattr(fitted, "decision_function_shape", "ovr") == "ovo" and len(fitted.classes_) > 2
    if by_pair or margins.shape[1] != len(getattr(fitted, "classes_", ())):
        return beliefs
    ranking = np.full_like(beliefs, margins.min() - 1)
    ranking[:, [sample.targets.tolist().index(target) for target in fitted.classes_]] = margins
    return ranking
