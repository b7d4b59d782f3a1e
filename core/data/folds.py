"""Splitting rows into folds: by class, with copies and subjects kept together, and forward in time."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..base.arrays import Floats, Hashes, Ints
from ..base.errors import InputError

# Equal rows are copies only where independent columns would give fewer such rows than this by luck.
_COINCIDENCES = 0.05
# A text that more than this share of the rows have is a stock answer, and no copy.
_STOCK_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Fold:
    repeat: int
    train: Ints
    test: Ints


def make_folds(
    labels: Ints, count: int, repeats: int, seed: int, units: Ints | None = None, time: Floats | None = None
) -> list[Fold]:
    """Rows of one unit share a fold. With `time`, the later half is tested, each row by earlier rows only.

    There are fewer than `count` folds where there are too few units or times.
    """
    generator, folds = np.random.default_rng(seed), []
    for repeat in range(repeats):
        place = _dealt(labels, count, generator, units)
        splits = [(place != fold, place == fold) for fold in range(place.max() + 1)]
        if time is not None:
            splits = _forward(time, count, splits if units is not None and _spans(units, time) else [])
        folds += [
            Fold(repeat, generator.permutation(np.flatnonzero(train)), np.flatnonzero(test))
            for train, test in splits
            if train.any() and test.any()
        ]
    if not folds:
        what, setting = ("subject", "group") if time is None else ("time", "time")
        raise InputError(f"The rows cannot be split by {what}, since too few of them differ in it.", setting)
    return folds


def copies(matrix: Floats, content: Hashes | None = None) -> Ints | None:
    """A number for each row that its exact copies share, or None if no row has one.

    In a table of a few categories most rows have their equals by chance, and those are no copies.
    Rows with the same `content`, which is their text and vectors, are copies whatever else they hold.
    """
    if content is not None:
        _, same, counts = np.unique(content, return_inverse=True, return_counts=True)
        is_copy = (counts[same] > 1) & (counts[same] <= max(_STOCK_SHARE * len(same), 2)) & (content != 0)
        by_content = np.where(is_copy, same, len(same) + np.arange(len(same))) if is_copy.any() else None
        return together(by_content, copies(with_content(matrix, content)))
    equal = equal_rows(matrix)
    repeated = np.flatnonzero(np.bincount(equal)[equal] > 1)
    if not len(repeated):
        return None
    expected = np.full(len(repeated), float(len(matrix)))
    for column in matrix.T:
        _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
        expected *= counts[codes[repeated]] / len(matrix)
    by_luck = repeated[expected >= _COINCIDENCES]
    equal[by_luck] = len(matrix) + np.arange(len(by_luck))
    return numbered(equal) if len(by_luck) < len(repeated) else None


def with_content(matrix: Floats, content: Hashes | None) -> Floats:
    """With a column in which rows are equal where their text and vectors are."""
    return (
        matrix if content is None else np.column_stack([matrix, np.unique(content, return_inverse=True)[1]])
    )


def together(*unit_sets: Ints | None) -> Ints | None:
    """Units that join the rows which any of these joins."""
    given = [numbered(units) for units in unit_sets if units is not None]
    if len(given) < 2:
        return given[0] if given else None
    rows = len(given[0])
    firsts = np.concatenate([np.unique(units, return_index=True)[1][units] for units in given])
    links = sparse.coo_array(
        (np.ones(len(firsts)), (np.tile(np.arange(rows), len(given)), firsts)), (rows, rows)
    )
    return numbered(connected_components(links, directed=False)[1])


def standard_error(values: Floats, units: Ints | None = None) -> float:
    """Of the mean of rows, or of repeats × rows, where the rows of one unit err together."""
    rows = values.shape[-1]
    units = np.arange(rows) if units is None else numbered(units)
    count = units.max() + 1
    if count in (1, rows):
        return float(values.std() / np.sqrt(count))
    sums = np.array([np.bincount(units, repeat) for repeat in np.atleast_2d(values - values.mean())])
    # The usual allowance for few units, which is 1 where each row is its own.
    allowance = count / (count - 1) * (rows - 1) / rows
    return float(np.sqrt(allowance * (sums**2).sum(axis=1).mean()) / rows)


def numbered(values: np.ndarray) -> Ints:
    """From 0, in the order of first appearance, so that the values' own names have no say."""
    _, first, codes = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def equal_rows(matrix: Floats) -> Ints:
    """A number for each row that equal rows share. A hash brings them together; comparing confirms it."""
    bits = (matrix + 0.0).view(np.uint64)  # Adding zero turns -0.0 into 0.0.
    bits ^= bits >> np.uint64(32)
    hashes = bits @ np.random.default_rng(0).integers(2**63, size=matrix.shape[1], dtype=np.uint64)
    order = np.argsort(hashes)
    tied = np.flatnonzero(np.diff(hashes[order]) == 0)
    is_new = np.ones(len(order), bool)
    is_new[tied + 1] = np.any(matrix[order[tied]] != matrix[order[tied + 1]], axis=1)
    groups = np.empty(len(order), np.intp)
    groups[order] = np.cumsum(is_new) - 1
    return groups


def _dealt(labels: Ints, count: int, generator: np.random.Generator, units: Ints | None) -> Ints:
    """Each row's fold. Dealing each class's shuffled units round the folds also serves the smallest class."""
    units = np.arange(len(labels)) if units is None else numbered(units)
    sizes = np.bincount(units)
    # A unit counts as its rarest class, which is the one that must reach every fold.
    rarity = np.argsort(np.argsort(np.bincount(labels), kind="stable"))
    kind = np.full(len(sizes), len(rarity))
    np.minimum.at(kind, units, rarity[labels])
    order = np.lexsort((generator.random(len(sizes)), -np.log2(sizes).astype(int), np.argsort(rarity)[kind]))
    return np.asarray(np.argsort(order) % count)[units]


def _spans(units: Ints, time: Floats) -> bool:
    """Whether any unit has rows of different times."""
    units = numbered(units)
    return bool((time != time[np.unique(units, return_index=True)[1]][units]).any())


def _forward(
    time: Floats, count: int, by_unit: list[tuple[np.ndarray, np.ndarray]]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Where units last through time, each fold's later rows are tested by the other units' earlier rows."""
    later = np.sort(time[time > time.min()])
    if not len(later):
        return []
    ahead = len(time) - len(later)
    places = (len(time) * (0.5 + np.arange(count) / (2 * count))).astype(int) - ahead
    cuts = np.append(np.unique(later[places.clip(0)]), np.inf)
    if by_unit:
        return [(train & (time < cuts[0]), test & (time >= cuts[0])) for train, test in by_unit]
    return [(time < start, (time >= start) & (time < end)) for start, end in pairwise(cuts)]
