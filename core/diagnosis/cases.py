"""The rows that the diagnosis learns from, in a form that ignores units, names and the file's order."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..base.arrays import Bools, Floats, Ints
from ..base.lazy import lazy
from ..data.dataset import Dataset
from ..data.folds import copies, numbered
from ..data.order import content_order
from ..data.problem import stratified
from ..data.roles import Roles
from ..data.words import Sparse, term_counts

MOST_ROWS, FEWEST_SAMPLED_ROWS, MOST_CELLS = 20_000, 4_000, 4_000_000
# A class with fewer rows counts in the error, but is too small for a score of its own.
FEWEST_CLASS_ROWS = 5
_SAMPLED_CLASS_ROWS = 50
_FEWEST_SAMPLED_SUBJECTS = 100


@dataclass(frozen=True, eq=False)
class Cases:
    """A missing number is NaN, and a missing category has a code of its own.

    Classes and categories are numbered from the commonest down.
    `places` are positions among the data set's labelled rows. `weights` undo what a sample did to the
    classes' shares.

    Each number of a vector is a column of `values` under the vector's name, which is among `vectors`.
    `sparse` holds the counts of words for each of the `texts`, and any sparse matrix of the user's.
    """

    values: Floats
    gaps: Bools
    names: tuple[str, ...]
    is_category: Bools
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

    def __len__(self) -> int:
        return len(self.labels)

    @lazy
    def counts(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))

    @lazy
    def judged(self) -> Ints:
        """The classes that have enough rows to be judged; all of them, if fewer than two have."""
        large = np.flatnonzero(self.counts >= FEWEST_CLASS_ROWS)
        return large if len(large) > 1 else np.flatnonzero(self.counts)

    @lazy
    def units(self) -> Ints:
        """Rows of one unit are no independent evidence: they are copies, or of one subject."""
        units = Roles(self.groups, self.copies).units
        return np.arange(len(self)) if units is None else units

    @property
    def wide(self) -> list[str]:
        """The columns of text and vectors."""
        return [*self.vectors, *self.sparse]

    @property
    def columns(self) -> list[str]:
        """Each of the user's columns once."""
        return [*(name for name in self.names if name not in self.vectors), *self.wide]

    @property
    def plain(self) -> "Cases":
        """With the numbers and categories alone."""
        return self.without(self.wide) if self.wide else self

    def by_column(self, amounts: Floats) -> "pd.Series[float]":
        """`amounts` has one for each of `names`, and then for each of `sparse`. The largest comes first."""
        found = pd.Series(amounts, [*self.names, *self.sparse])
        found = found.groupby(level=0, sort=False).sum() if self.vectors else found
        return found.sort_values(ascending=False, kind="stable")

    def take(self, rows: Ints | Bools) -> "Cases":
        per_row = ("values", "gaps", "labels", "places", "weights", "copies", "groups", "time")
        taken = {name: cells[rows] for name in per_row if (cells := getattr(self, name)) is not None}
        return replace(self, **taken, sparse={name: matrix[rows] for name, matrix in self.sparse.items()})

    def sampled(self) -> "Cases":
        """As many of the rows as the small models take."""
        return self.take(stratified(self.labels, _most_rows(len(self.names)), _SAMPLED_CLASS_ROWS))

    def without(self, names: Collection[str]) -> "Cases":
        return self.only([name for name in self.columns if name not in names])

    def only(self, names: Collection[str]) -> "Cases":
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


def make_cases(data: Dataset, seed: int = 0, subjects: Ints | None = None, sample: bool = True) -> Cases:
    """A large table is sampled, by whole `subjects` where there are enough of them."""
    encoded = data.encoded()
    order = content_order(encoded)
    places = np.random.default_rng(seed).permutation(order.rows)
    dense = [matrix for matrix in data.vectors.values() if not issparse(matrix)]
    most = _most_rows(len(encoded.features) + sum(matrix.shape[1] for matrix in dense))
    if sample and len(places) > most:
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
    content = None if encoded.content is None else encoded.content[places]
    cases = Cases(
        values,
        gaps,
        encoded.features,
        encoded.is_category,
        labels,
        tuple(encoded.classes[code] for code in encoded.labels[first]),
        places,
        weights[labels],
        copies(np.nan_to_num(values, nan=np.inf, posinf=np.inf), content),
        None if encoded.groups is None else encoded.groups[places],
        None if encoded.time is None else encoded.time[places],
    )
    return with_wide(cases, data, data.worded, data.vectors)


def with_wide(cases: Cases, data: Dataset, texts: Collection[str], vectors: Mapping[str, Any]) -> Cases:
    """With these of the data set's texts, and these matrices, which have a line for each row of its X."""
    if not (texts or vectors):
        return cases
    rows = data.encoded().rows[cases.places]
    dense = {name: matrix[rows] for name, matrix in vectors.items() if not issparse(matrix)}
    names = tuple(name for name, matrix in dense.items() for _ in range(matrix.shape[1]))
    return replace(
        cases,
        values=np.hstack([cases.values, *dense.values()]),
        gaps=np.pad(cases.gaps, ((0, 0), (0, len(names)))),
        names=cases.names + names,
        is_category=np.pad(cases.is_category, (0, len(names))),
        vectors=tuple(dense),
        texts=tuple(texts),
        sparse={name: term_counts(data.text(name)[rows]) for name in texts}
        | {name: matrix[rows] for name, matrix in vectors.items() if name not in dense},
    )


def _most_rows(features: int) -> int:
    return int(np.clip(MOST_CELLS // max(features, 1), FEWEST_SAMPLED_ROWS, MOST_ROWS))


def _sampled(labels: Ints, size: int, subjects: Ints | None) -> Bools:
    if subjects is not None:
        subjects = numbered(subjects)
        whole = int(np.searchsorted(np.bincount(subjects).cumsum(), size))
        if whole >= _FEWEST_SAMPLED_SUBJECTS:
            return (subjects < whole) | stratified(labels, 0, _SAMPLED_CLASS_ROWS)
    return stratified(labels, size, _SAMPLED_CLASS_ROWS)
