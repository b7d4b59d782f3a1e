"""The rows that the diagnosis learns from, in a form that ignores units, names and the file's order."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.lazy import lazy
from ..data.dataset import Dataset
from ..data.folds import copies, numbered
from ..data.order import content_order
from ..data.problem import stratified
from ..data.roles import Roles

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

    def take(self, rows: Ints | Bools) -> "Cases":
        per_row = ("values", "gaps", "labels", "places", "weights", "copies", "groups", "time")
        return replace(self, **{n: cells[rows] for n in per_row if (cells := getattr(self, n)) is not None})

    def sampled(self) -> "Cases":
        """As many of the rows as the small models take."""
        return self.take(stratified(self.labels, _most_rows(len(self.names)), _SAMPLED_CLASS_ROWS))

    def without(self, names: Collection[str]) -> "Cases":
        return self.only([name for name in self.names if name not in names])

    def only(self, names: Collection[str]) -> "Cases":
        wanted = set(names)
        kept = np.flatnonzero([name in wanted for name in self.names])
        return replace(
            self,
            values=self.values[:, kept],
            gaps=self.gaps[:, kept],
            names=tuple(self.names[at] for at in kept),
            is_category=self.is_category[kept],
        )


def make_cases(data: Dataset, seed: int = 0, subjects: Ints | None = None, sample: bool = True) -> Cases:
    """A large table is sampled, by whole `subjects` where there are enough of them."""
    encoded = data.encoded()
    order = content_order(encoded)
    places = np.random.default_rng(seed).permutation(order.rows)
    most = _most_rows(len(encoded.features))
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
    return Cases(
        values,
        gaps,
        encoded.features,
        encoded.is_category,
        labels,
        tuple(encoded.classes[code] for code in encoded.labels[first]),
        places,
        weights[labels],
        copies(np.nan_to_num(values, nan=np.inf, posinf=np.inf)),
        None if encoded.groups is None else encoded.groups[places],
        None if encoded.time is None else encoded.time[places],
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
