"""How a table becomes a learner's inputs: the one place that fills gaps and codes categories.

A missing number takes the training rows' median and gets a mark. A missing category is a category of its own.
The commonest categories get a mark each. Where there are more, each is also known by its mean target.
"""

from typing import Any, Self

import numpy as np
from scipy import sparse

from ..base.arrays import Bools, Floats, Ints, Singles
from ..base.notices import Notice
from ..base.wording import listed, quoted
from ..data.encoding import require_room
from .table import Table

MARKED_CATEGORIES = 32
INNER_FOLDS = 5
_CLIP = 6  # standard deviations, so that one wild value does not decide a plane or a distance
_WHITENING_ROUNDS = 3  # Each counts far-off rows for less, which would otherwise decide the axes.
_ROUNDING = 1e-12  # a share of the largest variance, below which a direction is only rounding
# A category's mean is drawn towards the overall mean as if by at least, and at most, so many rows.
_LEAST_PULL, _MOST_PULL = 1, 1_000


class Coding:
    """Fitted to the training rows. `sources` has, for each input, its place among the table's `columns`.

    A coding that learns from the targets stores the training rows' inputs in their `coded` as it is fitted.
    Those come from other rows' targets, or they would look far surer than the inputs of new rows.
    """

    sources: Ints
    takes_words = False  # If not, it is given what a linear model makes of them.

    def __init__(self, train: Table) -> None: ...

    @classmethod
    def of(cls, train: Table) -> Self:
        """The learners of one fold share it."""
        if cls not in train.coded:
            train.coded[cls] = cls(train)
        fitted: Self = train.coded[cls]
        return fitted

    def __call__(self, rows: Table) -> Any:
        if self not in rows.coded:
            rows.coded[self] = self.transform(rows)
        return rows.coded[self]

    def transform(self, rows: Table) -> Any:
        raise NotImplementedError


class CategoryMeans(Coding):
    """Of the columns with too many categories to mark: each category's mean target."""

    def __init__(self, train: Table) -> None:
        categories = np.flatnonzero(train.is_category)
        self._crowded = categories[train.values[:, categories].max(axis=0) >= MARKED_CATEGORIES]
        truth = train.task.truth(train)
        centred = (truth - truth.mean(axis=0))[:, -1 if truth.shape[1] == 2 else 0 :]
        require_room(len(train), len(self._crowded) * centred.shape[1], "Coding the categories")
        self.sources = train.owners[self._crowded].repeat(centred.shape[1])
        self._means, known = [], [np.empty((len(train), 0))]
        for codes in train.values[:, self._crowded].astype(np.intp).T:
            size, pull, unseen = codes.max() + 2, _pull(codes, centred), np.empty_like(centred)
            for fold in range(INNER_FOLDS):
                out = train.units % INNER_FOLDS == fold
                unseen[out] = _means(codes[~out], centred[~out], size, pull)[codes[out]]
            self._means.append(_means(codes, centred, size, pull))
            known.append(unseen)
        train.coded[self] = np.hstack(known)

    def transform(self, rows: Table) -> Floats:
        """The last mean of each column is that of a category which no training row has."""
        columns = zip(self._means, rows.values[:, self._crowded].astype(np.intp).T, strict=True)
        return np.hstack(
            [np.empty((len(rows), 0)), *(means.take(codes, 0, mode="clip") for means, codes in columns)]
        )


class Filled(Coding):
    """The numbers less their medians and the categories' means, and then apart from those the marks."""

    def __init__(self, train: Table) -> None:
        self._numbers, self._means = np.flatnonzero(~train.is_category), CategoryMeans.of(train)
        numbers = train.values[:, self._numbers]
        self._gappy = self._numbers[np.isnan(numbers).any(axis=0)]
        numbers[:, np.isnan(numbers).all(axis=0)] = 0  # as in a segment of the rows that lack this number
        self.usual = (np.nanmedian if len(self._gappy) else np.median)(numbers, axis=0)
        # Of two categories, one says it all.
        tops = {at: int(train.values[:, at].max()) for at in np.flatnonzero(train.is_category)}
        marks = [
            (at, code)
            for at, top in tops.items()
            for code in range(top == 1, min(top + 1, MARKED_CATEGORIES))
        ]
        require_room(len(train), len(marks), "One-hot coding")
        self._marked, self._codes = np.array(marks, np.intp).reshape(-1, 2).T
        owners = train.owners
        self.sources = np.concatenate(
            [owners[self._numbers], self._means.sources, owners[self._gappy], owners[self._marked]]
        )

    def transform(self, rows: Table) -> tuple[Floats, Bools]:
        values = rows.values
        centred = np.nan_to_num(values[:, self._numbers] - self.usual, copy=False)
        marks = np.hstack([np.isnan(values[:, self._gappy]), values[:, self._marked] == self._codes])
        return np.hstack([centred, self._means(rows)]), marks


class Standardised(Coding):
    """For planes, distances and networks."""

    def __init__(self, train: Table) -> None:
        self._filled = Filled.of(train)
        self.sources, (numbers, _) = self._filled.sources, self._filled(train)
        # Dividing by the span first keeps the squares of huge values finite.
        self._span = np.where((span := np.ptp(numbers, axis=0)) > 0, span, 1)
        self._mean, deviation = (numbers / self._span).mean(axis=0), (numbers / self._span).std(axis=0)
        self._deviation = np.where(deviation > 0, deviation, 1)

    def transform(self, rows: Table) -> Singles:
        numbers, marks = self._filled(rows)
        scaled = (numbers / self._span - self._mean) / self._deviation
        return np.hstack([scaled.clip(-_CLIP, _CLIP), marks], dtype=np.float32)


class Whitened(Coding):
    """For a plane without a penalty: uncorrelated and unclipped, so that it finds a faint direction too."""

    def __init__(self, train: Table) -> None:
        self._filled = Filled.of(train)
        inputs = np.hstack(self._filled(train))
        self._span = np.where((span := np.ptp(inputs, axis=0)) > 0, span, 1)
        inputs, weights = inputs / self._span, np.ones(len(train))
        for _ in range(_WHITENING_ROUNDS):
            self._mean = np.average(inputs, 0, weights)
            centred = inputs - self._mean
            variances, axes = np.linalg.eigh(centred.T * weights @ centred / weights.sum())
            kept = variances > _ROUNDING * variances.max(initial=0)
            self._turn = axes[:, kept] / np.sqrt(variances[kept])
            weights = 1 / (np.square(centred @ self._turn).sum(axis=1) / max(kept.sum(), 1)).clip(1)

    def transform(self, rows: Table) -> Floats:
        return np.asarray((np.hstack(self._filled(rows)) / self._span - self._mean) @ self._turn)


class Ranked(Coding):
    """For trees, whose random cuts would otherwise all fall in a long tail. It keeps the telling inputs."""

    most = 100

    def __init__(self, train: Table) -> None:
        self._filled = Filled.of(train)
        numbers, kept = self._filled(train)[0], _most_telling(train, self.most)
        self.sources, is_number = self._filled.sources[kept], kept < numbers.shape[1]
        self._numbers, self._marks = kept[is_number], kept[~is_number] - numbers.shape[1]
        self._sorted = np.sort(numbers[:, self._numbers].T, axis=1)

    def transform(self, rows: Table) -> Singles:
        numbers, marks = self._filled(rows)
        ranks = map(np.searchsorted, self._sorted, numbers[:, self._numbers].T)
        return np.column_stack([*ranks, marks[:, self._marks]]).astype(np.float32)


class WidelyRanked(Ranked):
    """With the inputs that say nothing alone, since some may say much together."""

    most = 1_000


def _most_telling(train: Table, most: int) -> Ints:
    """The places of the inputs that go with the target most."""
    sources = Filled.of(train).sources
    if len(sources) <= most:
        return np.arange(len(sources))
    inputs, truth = Standardised.of(train)(train), train.task.truth(train)
    targets = (truth - truth.mean(axis=0)) / truth.std(axis=0).clip(1e-12)
    telling = np.square(inputs.T @ targets).sum(axis=1) / inputs.var(axis=0).clip(1e-12)
    # A vector's many numbers must not crowd out the few other columns.
    is_plain = ~np.isin(train.columns, train.vectors)[sources]
    if is_plain.sum() <= most / 2:
        telling[is_plain] = np.inf
    return np.sort(np.argsort(-telling, kind="stable")[:most])


def _means(codes: Ints, centred: Floats, size: int, pull: float) -> Floats:
    members = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))), (size, len(codes)))
    return np.asarray(members @ centred / (members.sum(axis=1)[:, None] + pull))


def _pull(codes: Ints, centred: Floats) -> float:
    """The targets' variance within categories over that between them, by an analysis of variance."""
    sizes, rows = np.bincount(codes), len(codes)
    explained = (np.square(_means(codes, centred, len(sizes), 1e-9)).sum(axis=1) * sizes).sum()
    levels = np.count_nonzero(sizes)
    within = (np.square(centred).sum() - explained) / max(rows - levels, 1)
    between = (explained - (levels - 1) * within) / max(rows - sizes @ sizes / rows, 1)
    return float(np.clip(within / between, _LEAST_PULL, _MOST_PULL)) if between > 0 else _MOST_PULL


def gaps_notices(table: Table) -> list[Notice]:
    if not (gappy := np.compress(table.gaps.any(axis=0), table.names).tolist()):
        return []
    message = f"Cells are missing in {listed(map(quoted, gappy))}, and the models are told which."
    advice = "The measures take the column's median or commonest category there."
    return [
        Notice("cells-missing", "info", message, advice, "diagnosis", columns=gappy, replaces="cells-filled")
    ]
