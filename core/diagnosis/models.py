"""A few small models, and what their blend believes of rows that it has not seen."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression

from ..base.arrays import Bools, Floats, Ints, Singles
from ..base.progress import Progress, silent
from ..classifiers.panel import Estimator
from ..classifiers.pipelines import MAX_CATEGORIES
from ..classifiers.validation import quietly_on_one_thread
from ..data.encoding import require_room
from ..data.folds import Fold, make_folds
from .cases import Cases
from .word_models import WordPanel, word_model_names

LINEAR, SHRUNK, FOREST, BOOSTING = (
    "logistic regression",
    "shrunk logistic regression",
    "extra trees",
    "boosting",
)
# Boosting grows a tree for each class in each round.
MOST_BOOSTED_CLASSES = 5
_MOST_TREE_FEATURES = 100
_MOST_FOREST_CELLS = 400_000  # leaves × classes, for each tree
_CLIP = 6  # standard deviations
_BLENDING_STEPS = 60
_PREDICTED_ROWS = 20_000


class Preparer:
    """Filling, coding and scaling, fitted on the training rows. `sources` has each output's feature."""

    def __init__(self, train: Cases) -> None:
        values = train.values
        self._numbers = np.flatnonzero(~train.is_category)
        numbers = values[:, self._numbers]
        self._gappy = self._numbers[np.isnan(numbers).any(axis=0)]
        self._usual = (
            np.nan_to_num(np.nanmedian(numbers, axis=0)) if len(self._gappy) else np.median(numbers, axis=0)
        )
        # The rarest categories share the code of all zeros, and of two categories one says it all.
        tops = {at: int(values[:, at].max()) for at in np.flatnonzero(train.is_category)}
        marks = [
            (at, code) for at, top in tops.items() for code in range(top == 1, min(top + 1, MAX_CATEGORIES))
        ]
        require_room(len(values), len(marks), "One-hot coding")
        self._marked, self._codes = np.array(marks, np.intp).reshape(-1, 2).T
        self.sources: Ints = np.concatenate([self._numbers, self._gappy, self._marked])
        centred = self._centred(values)
        self._sorted = np.sort(centred, axis=0).T.copy()
        self._span = np.where((span := np.ptp(centred, axis=0)) > 0, span, 1)
        self._mean, deviation = (centred / self._span).mean(axis=0), (centred / self._span).std(axis=0)
        self._deviation = np.where(deviation > 0, deviation, 1)

    def standardised(self, cases: Cases) -> Singles:
        numbers = (self._centred(cases.values) / self._span - self._mean) / self._deviation
        return np.hstack([numbers.clip(-_CLIP, _CLIP), self._marks(cases.values)], dtype=np.float32)

    def ranked(self, cases: Cases, outputs: Ints) -> Singles:
        """For trees, whose random cuts would otherwise all fall in a long tail. `outputs` is in order."""
        centred, numbers = self._centred(cases.values), outputs[outputs < len(self._numbers)]
        ranks = [np.searchsorted(self._sorted[at], centred[:, at]) for at in numbers]
        marks = self._marks(cases.values)[:, outputs[len(numbers) :] - len(self._numbers)]
        return np.column_stack([*ranks, marks]).astype(np.float32)

    def _centred(self, values: Floats) -> Floats:
        return np.nan_to_num(values[:, self._numbers] - self._usual, copy=False)

    def _marks(self, values: Floats) -> Bools:
        return np.hstack([np.isnan(values[:, self._gappy]), values[:, self._marked] == self._codes])


def model_names(cases: Cases) -> list[str]:
    return [*_table_model_names(cases), *word_model_names(cases)]


def _table_model_names(cases: Cases) -> list[str]:
    if len(cases.sparse) == 1 and not cases.names:
        return []
    return [LINEAR, SHRUNK, FOREST, *[BOOSTING] * (len(cases.classes) <= MOST_BOOSTED_CLASSES)]


def _model(name: str, train: Cases, features: int, seed: int) -> Estimator:
    rows, classes = len(train), len(train.classes)
    if name == FOREST:
        # Alone among many classes, the trees must grow out. Beside boosting they need only be quick.
        leaf = 1 if classes > MOST_BOOSTED_CLASSES else 2 + rows // 2_500
        leaves = _MOST_FOREST_CELLS // classes
        return ExtraTreesClassifier(
            20,
            max_features=max(round(features**0.5), min(round(0.4 * features), 8)),
            min_samples_leaf=leaf,
            max_leaf_nodes=leaves if leaves < rows else None,
            random_state=seed,
        )
    if name == BOOSTING:
        return HistGradientBoostingClassifier(
            learning_rate=0.2,
            max_iter=30,
            max_leaf_nodes=int(np.clip(rows**0.5 / 3, 6, 31)),
            min_samples_leaf=int(np.clip(rows // 20, 2, 10)),
            l2_regularization=1.0,
            early_stopping=False,
            random_state=seed,
        )
    return LogisticRegression(C=3 if name == LINEAR else 0.05, max_iter=60, tol=1e-3)


class FittedPanel:
    """The models, fitted to some rows. Where those hold one class or no feature, it believes their shares."""

    def __init__(self, train: Cases, seed: int) -> None:
        self.names, self._shares = model_names(train), train.counts / len(train)
        self._models: dict[str, Estimator] = {}
        self._words: WordPanel | None = None
        self.importance = np.zeros(len(train.names) + len(train.sparse))
        if np.count_nonzero(train.counts) < 2:
            return
        self._for_table, features = _table_model_names(train), len(train.names)
        if train.sparse:
            self._words = WordPanel(train)
            train = self._words.summed_up
        if not self._for_table:
            self.importance[:] = 1
            return
        # Each sparse column has become as many features as each other one.
        each = (len(train.names) - features) // max(len(train.sparse), 1)
        owners = np.append(np.arange(features), np.arange(features, len(self.importance)).repeat(each))
        self._preparer = Preparer(train)
        standardised, sources = self._preparer.standardised(train), self._preparer.sources
        if not len(sources):
            return
        self._for_trees = np.arange(len(sources))
        if len(sources) > _MOST_TREE_FEATURES:
            telling = np.nan_to_num(f_classif(standardised, train.labels)[0])
            # A vector's many numbers must not crowd out the few other columns.
            is_plain = ~np.isin(train.names, train.vectors)[sources]
            if is_plain.sum() <= _MOST_TREE_FEATURES / 2:
                telling[is_plain] = np.inf
            self._for_trees = np.sort(np.argsort(-telling, kind="stable")[:_MOST_TREE_FEATURES])
        for name, inputs in zip(self._for_table, self._inputs(train), strict=True):
            self._models[name] = _model(name, train, inputs.shape[1], seed).fit(inputs, train.labels)
        used = self._models[FOREST].feature_importances_
        np.add.at(self.importance, owners[sources[self._for_trees]], used)

    def beliefs(self, cases: Cases) -> Singles:
        """Models × rows × classes."""
        beliefs = np.tile(self._shares.astype(np.float32), (len(self.names), len(cases), 1))
        if self._words:
            beliefs[len(self._for_table) :], cases = self._words.beliefs(cases)
        if self._models:
            for own, model, inputs in zip(beliefs, self._models.values(), self._inputs(cases), strict=False):
                own[:, model.classes_] = model.predict_proba(inputs)
        return beliefs

    def _inputs(self, cases: Cases) -> Iterator[Singles]:
        standardised, ranked = (
            self._preparer.standardised(cases),
            self._preparer.ranked(cases, self._for_trees),
        )
        return (standardised if name in (LINEAR, SHRUNK) else ranked for name in self._for_table)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """`cases` are those that were tested, and `beliefs` the blend's, as repeats × rows × classes.

    `by_model` has each model's own in the first repeat, and `blend` its weight. `importance` is by feature.
    """

    cases: Cases
    beliefs: Singles
    by_model: dict[str, Singles]
    blend: Floats
    importance: Floats
    training_rows: float


def folds_of(cases: Cases, seed: int, repeats: int | None = None) -> list[Fold]:
    """With many rows, a model hardly misses those held out. With few, the luck of the split matters."""
    per_class = len(cases) / len(cases.classes)
    count = 5 if per_class < 400 else 4 if per_class < 2_000 else 3
    independent = cases.units.max() + 1
    repeats = repeats or (3 if independent < 150 else 2 if independent < 300 else 1)
    repeats = 1 if cases.time is not None else repeats
    has_units = cases.groups is not None or cases.copies is not None
    return make_folds(cases.labels, count, repeats, seed, cases.units if has_units else None, cases.time)


def hold_out(cases: Cases, folds: Sequence[Fold], seed: int, progress: Progress = silent) -> HeldOut:
    parts, importance = [], np.zeros(len(cases.names) + len(cases.sparse))
    with quickly():
        for done, fold in enumerate(folds):
            progress(f"Fitting small models, fold {done + 1} of {len(folds)}", done / len(folds))
            panel = FittedPanel(cases.take(fold.train), seed + done)
            part = panel.beliefs(cases.take(fold.test))
            if cases.groups is not None and cases.time is None:
                # A class that is common among the held-out subjects is thereby rare in training, which would
                # turn every model against it.
                part *= cases.counts / np.bincount(cases.labels[fold.train], minlength=part.shape[2]).clip(1)
                part /= part.sum(axis=2, keepdims=True)
            parts.append(part)
            importance += panel.importance
    given = [
        part[:, np.arange(len(fold.test)), cases.labels[fold.test]]
        for part, fold in zip(parts, folds, strict=True)
    ]
    tested = np.unique(np.concatenate([fold.test for fold in folds]))
    names, shape = model_names(cases), (len(tested), len(cases.classes))
    beliefs = np.zeros((folds[-1].repeat + 1, *shape), np.float32)
    by_model = np.zeros((len(names), *shape), np.float32)
    for at, (fold, part) in enumerate(zip(folds, parts, strict=True)):
        # From the other folds alone: the best of several models on its own test rows is too good.
        others = [given[k] for k, other in enumerate(folds) if other.repeat == fold.repeat and k != at]
        rows = np.searchsorted(tested, fold.test)
        beliefs[fold.repeat, rows] = np.tensordot(blend_of(others, len(names)), part, 1)
        if fold.repeat == 0:
            by_model[:, rows] = part
    return HeldOut(
        cases.take(tested),
        beliefs,
        dict(zip(names, by_model, strict=True)),
        blend_of(given, len(names)),
        importance / len(folds),
        float(np.mean([len(fold.train) for fold in folds])),
    )


def predicted(train: Cases, asked: Cases, blend: Floats, seed: int) -> Singles:
    """The blend's beliefs, as rows × classes, when it is fitted once to all of `train`."""
    with quickly():
        panel = FittedPanel(train, seed)
        blocks = np.array_split(np.arange(len(asked)), len(asked) // _PREDICTED_ROWS + 1)
        return np.vstack(
            [np.tensordot(blend, panel.beliefs(asked.take(rows)), 1) for rows in blocks], dtype=np.float32
        )


def importance_of(cases: Cases, seed: int) -> Floats:
    """How much extra trees use each feature."""
    preparer = Preparer(cases)
    ranked = preparer.ranked(cases, np.arange(len(preparer.sources)))
    with quickly():
        trees = _model(FOREST, cases, ranked.shape[1], seed).fit(ranked, cases.labels)
    return np.bincount(preparer.sources, trees.feature_importances_, len(cases.names)).astype(float)


@contextmanager
def quickly() -> Iterator[None]:
    """On small tables scikit-learn's checks take as long as its fitting."""
    with quietly_on_one_thread(), config_context(assume_finite=True, skip_parameter_validation=True):
        yield


def blend_of(given: list[Singles], models: int) -> Floats:
    """The weights under which the true labels are likeliest. `given` has each model's belief in them."""
    weights = np.full(models, 1 / models)
    if given:
        likelihoods = np.hstack(given) + 1e-3
        for _ in range(_BLENDING_STEPS):
            weights = weights * (likelihoods @ (1 / (weights @ likelihoods))) / likelihoods.shape[1]
    return weights
