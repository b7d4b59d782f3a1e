"""The rows that models learn from, in a form that ignores units, names and the file's order."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from ..base.arrays import Bools, Floats, Ints
from ..base.lazy import lazy
from ..data.dataset import Dataset
from ..data.date_parts import encoded_with_dates
from ..data.encoding import Encoded
from ..data.folds import numbered
from ..data.order import content_order
from ..data.problem import stratified
from ..data.roles import Roles
from ..data.words import Sparse, term_counts
from .classification import CLASSIFICATION
from .classification import FEWEST_CLASS_ROWS as FEWEST_CLASS_ROWS
from .regression import Regression
from .task import Task

MOST_ROWS, FEWEST_SAMPLED_ROWS, MOST_CELLS = 20_000, 4_000, 4_000_000
_SAMPLED_CLASS_ROWS = 50
_FEWEST_SAMPLED_SUBJECTS = 100
_PER_ROW = ("values", "gaps", "targets", "labels", "places", "weights", "copies", "groups", "time")


@dataclass(frozen=True, eq=False)
class Table:
    """A missing number is NaN, and a missing category has a code of its own.

    `targets` are what the learners predict. `labels` index `classes`, and balance folds and samples.
    In a regression, the targets are standardised, and the classes are bins of them.
    Classes and categories are numbered from the commonest down. `places` are positions among the data set's
    labelled rows. `weights` undo what a sample did to the classes' shares.

    `names` has the user's column for each column of `values`, so a vector's name comes once for each of its
    numbers, and a date's for each of its parts. `sparse` holds the counts of words for each of the `texts`,
    and any sparse matrix of the user's.
    """

    task: Task
    values: Floats
    gaps: Bools
    names: tuple[str, ...]
    is_category: Bools
    targets: NDArray[Any]
    labels: Ints
    classes: tuple[str, ...]
    places: Ints
    weights: Floats
    copies: Ints | None = None
    groups: Ints | None = None
    time: Floats | None = None
    vectors: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    sparse: dict[str, Sparse] = field(default_factory=dict)
    group_noun: str = "subject"

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def has_classes(self) -> bool:
        return not isinstance(self.task, Regression)

    @lazy
    def counts(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))

    @lazy
    def judged(self) -> Ints:
        return judged_classes(self.counts)

    @lazy
    def units(self) -> Ints:
        """Rows of one unit are no independent evidence: they are copies, or of one subject."""
        units = Roles(self.groups, self.copies).units
        return np.arange(len(self)) if units is None else units

    @lazy
    def coded(self) -> dict[Any, Any]:
        """The codings that were fitted to these rows, and what each coding made of them."""
        return {}

    @property
    def wide(self) -> list[str]:
        """The columns of text and vectors."""
        return [*self.vectors, *self.sparse]

    @lazy
    def columns(self) -> list[str]:
        """Each of the user's columns once."""
        return list(dict.fromkeys([*self.names, *self.sparse]))

    @lazy
    def owners(self) -> Ints:
        """The place among `columns` of each of the `names`."""
        return np.asarray(pd.Index(self.columns).get_indexer(pd.Index(self.names)), np.intp)

    @property
    def plain(self) -> "Table":
        """With the numbers and categories alone."""
        return self.without(self.wide)

    def take(self, rows: Ints | Bools) -> "Table":
        taken = {name: cells[rows] for name in _PER_ROW if (cells := getattr(self, name)) is not None}
        return replace(self, **taken, sparse={name: matrix[rows] for name, matrix in self.sparse.items()})

    def sampled(self) -> "Table":
        """As many of the rows as the learners take."""
        return self.take(stratified(self.labels, _most_rows(len(self.names)), _SAMPLED_CLASS_ROWS))

    def without(self, names: Collection[str]) -> "Table":
        return self.only([name for name in self.columns if name not in names]) if names else self

    def only(self, names: Collection[str]) -> "Table":
        wanted = set(names)
        kept = np.flatnonzero([name in wanted for name in self.names])
        return replace(
            self,
            values=self.values[:, kept],
            gaps=self.gaps[:, kept],
            names=tuple(self.names[at] for at in kept),
            is_category=self.is_category[kept],
            vectors=tuple(name for name in self.vectors if name in wanted),
            sparse={name: matrix for name, matrix in self.sparse.items() if name in wanted},
        )

    def with_vectors(self, vectors: Mapping[str, NDArray[Any]]) -> "Table":
        """Each matrix has a line for each row."""
        names = tuple(name for name, matrix in vectors.items() for _ in range(matrix.shape[1]))
        return replace(
            self,
            values=np.hstack([self.values, *vectors.values()]),
            gaps=np.pad(self.gaps, ((0, 0), (0, len(names)))),
            names=self.names + names,
            is_category=np.pad(self.is_category, (0, len(names))),
            vectors=(*self.vectors, *vectors),
        )


def judged_classes(counts: Ints) -> Ints:
    """Those that have enough rows to be judged; all of them, if fewer than two have."""
    large = np.flatnonzero(counts >= FEWEST_CLASS_ROWS)
    return large if len(large) > 1 else np.flatnonzero(counts)


def make_table(
    data: Dataset, seed: int | None = 0, subjects: Ints | None = None, sample: bool = True
) -> Table:
    """A large table is sampled, by whole `subjects` where there are enough of them."""
    encoded = encoded_with_dates(data)
    numbers = sum(matrix.shape[1] for matrix in data.vectors.values() if not issparse(matrix))
    most = _most_rows(len(encoded.features) + numbers) if sample else None
    subjects = subjects if encoded.groups is None else encoded.groups
    return with_wide(plain_table(encoded, seed, most, subjects), data, data.worded, data.vectors)


def plain_table(
    encoded: Encoded, seed: int | None = 0, most: int | None = None, subjects: Ints | None = None
) -> Table:
    """Of the numbers and categories, in an order that follows from the rows' content and any seed."""
    order = content_order(encoded)
    places = order.rows if seed is None else np.random.default_rng(seed).permutation(order.rows)
    if most is not None and len(places) > most:
        places = places[_sampled(order.labels[places], most, None if subjects is None else subjects[places])]
    values = encoded.matrix[places]
    for at, codes in order.codes.items():
        values[:, at] = codes[places]
    gaps = np.zeros(values.shape, bool)
    for at, missing in encoded.gaps.items():
        gaps[:, at] = missing[places]
    values[gaps & ~encoded.is_category] = np.nan
    labels, first = order.labels[places], np.unique(order.labels, return_index=True)[1]
    weights = np.bincount(order.labels) / np.bincount(labels) * len(labels) / len(order.labels)
    task: Task = CLASSIFICATION
    targets: NDArray[Any] = labels
    if encoded.targets is not None:
        task = regression = Regression(encoded.targets)
        targets = regression.standardised(encoded.targets[places])
    return Table(
        task,
        values,
        gaps,
        encoded.features,
        encoded.is_category,
        targets,
        labels,
        tuple(encoded.classes[code] for code in encoded.labels[first]),
        places,
        weights[labels],
        Roles.of(encoded, places).copies,
        None if encoded.groups is None else encoded.groups[places],
        None if encoded.time is None else encoded.time[places],
        group_noun=encoded.group_noun,
    )


def with_wide(table: Table, data: Dataset, texts: Collection[str], vectors: Mapping[str, Any]) -> Table:
    """With these of the data set's texts, and these matrices, which have a line for each row of its X."""
    if not (texts or vectors):
        return table
    rows = data.encoded().rows[table.places]
    dense = {name: matrix[rows] for name, matrix in vectors.items() if not issparse(matrix)}
    sparse = {name: term_counts(data.text(name)[rows]) for name in texts}
    sparse |= {name: matrix[rows] for name, matrix in vectors.items() if name not in dense}
    return replace(table.with_vectors(dense), texts=tuple(texts), sparse=sparse)


def _most_rows(features: int) -> int:
    return int(np.clip(MOST_CELLS // max(features, 1), FEWEST_SAMPLED_ROWS, MOST_ROWS))


def _sampled(labels: Ints, size: int, subjects: Ints | None) -> Bools:
    if subjects is not None:
        subjects = numbered(subjects)
        whole = int(np.searchsorted(np.bincount(subjects).cumsum(), size))
        if whole >= _FEWEST_SAMPLED_SUBJECTS:
            return (subjects < whole) | stratified(labels, 0, _SAMPLED_CLASS_ROWS)
    return stratified(labels, size, _SAMPLED_CLASS_ROWS)
