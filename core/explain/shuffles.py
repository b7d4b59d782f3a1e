"""Shuffling labels so that all that ties rows together survives, and only their link to the features goes.

Subjects swap their whole series of labels, which takes series of equal length. Rows of one time do likewise.
"""

import numpy as np
from scipy.stats import mode

from ..base.arrays import Ints
from ..data.folds import numbered
from ..data.problem import stratified
from ..data.roles import Roles

# Fewer subjects can be swapped in too few ways to show anything.
_SUBJECTS_TO_SWAP = 12
# Only so many successive runs of a class swap places, so that a slow drift of the labels survives too.
_RUNS_TO_SWAP = 4
# In standard deviations. It is low, since overlooked runs make false alarms and imagined ones cost little.
_SIGN_OF_RUNS = 0.5


def rows_to_shuffle(labels: Ints, roles: Roles, limit: int) -> Ints:
    """About `limit` at most of rows that are in a seeded order: no copy, and series cut to equal lengths."""
    rows = np.arange(len(labels))
    if roles.copies is not None:
        rows = np.union1d(*(np.unique(each, return_index=True)[1] for each in (roles.copies, labels)))
    if (series := _series(roles.take(rows))) is not None:
        sizes, place = np.bincount(series), _places(series)
        longest = max(int(np.searchsorted(np.bincount(place).cumsum(), limit, "right")), 1)
        sizes = np.minimum(sizes, longest)
        cut = _one_length(sizes) if roles.subjects is None else _few_lengths(sizes, series, labels[rows])
        # A rare class must outlast the cuts. Uncut series are still swapped validly, only in fewer ways.
        for lengths in (cut, sizes):
            if np.ptp(labels[rows[kept := place < lengths[series]]]):
                rows = rows[kept]
                break
    return rows if len(rows) <= limit else rows[stratified(labels[rows], limit)]


def shuffled(labels: np.ndarray, roles: Roles, count: int, rng: np.random.Generator) -> np.ndarray:
    """One column for the true labels, then one for each shuffle."""
    lines = np.tile(labels, (count + 1, 1))
    if (series := _series(roles)) is None:
        lines[1:] = rng.permuted(lines[1:], axis=1)
        return np.ascontiguousarray(lines.T)
    time, sizes = np.zeros(len(labels)) if roles.time is None else roles.time, np.bincount(series)
    order = np.lexsort((time, series))
    for size in np.unique(sizes):
        table = order[sizes[series[order]] == size].reshape(-1, size)
        table = table[np.argsort(time[table[:, 0]], kind="stable")]
        own = np.tile(labels[table], (count, 1, 1))
        if np.ptp(time[table], axis=1).any() and _has_runs(labels[table], labels):
            for at, line in enumerate(labels[table]):
                own[:, at] = line[_swapped_runs(line, count, rng)]
        else:
            own = rng.permuted(own, axis=2)
        if np.ptp(time[table[:, 0]]) and _has_runs(labels[table].T, labels):
            across = _swapped_runs(mode(labels[table].astype(np.intp), axis=1).mode, count, rng)
        else:
            across = rng.permuted(np.tile(np.arange(len(table)), (count, 1)), axis=1)
        lines[1:, table] = np.take_along_axis(own, across[:, :, None], axis=1)
    return np.ascontiguousarray(lines.T)


def how_shuffled(roles: Roles) -> str:
    """As a sentence, or nothing for rows that have no ties."""
    ties = {
        "Subjects swapped their labels whole, and a subject's rows were not its neighbours.": roles.subjects,
        "Where labels come in runs through time, whole runs swapped places.": roles.time,
        "The copies of a row were left out.": roles.copies,
    }
    return " ".join(said for said, role in ties.items() if role is not None)


def _series(roles: Roles) -> Ints | None:
    tie = roles.time if roles.subjects is None else roles.subjects
    return None if tie is None else numbered(tie)


def _places(series: Ints) -> Ints:
    """How many earlier rows each row has in its series."""
    sizes = np.bincount(series)
    return np.asarray(np.argsort(np.argsort(series, kind="stable")) - (sizes.cumsum() - sizes)[series])


def _one_length(sizes: Ints) -> Ints:
    """Times are shuffled as one chain, so all get the length that keeps most rows, or else none."""
    longest_first = np.sort(sizes)[::-1]
    length = longest_first[(longest_first * np.arange(1, len(sizes) + 1)).argmax()]
    return np.where(sizes >= length, length, 0)


def _few_lengths(sizes: Ints, series: Ints, labels: Ints) -> Ints:
    """From the longest down, each set of subjects is cut to its shortest.

    A set grows until its classes are mixed, since one class may have the longer series.
    """
    shares = np.zeros((len(sizes), labels.max() + 1))
    np.add.at(shares, (series, labels), 1 / np.bincount(series)[series])
    lengths, waiting = sizes.copy(), np.ones(len(sizes), bool)
    steps = np.unique(sizes)[::-1]
    for size, following in zip(steps, [*steps[1:], 0], strict=True):
        members = waiting & (sizes >= size)
        lengths[members] = size
        # Half as many must do where waiting for more would cost most of their rows.
        enough = members.sum() >= _SUBJECTS_TO_SWAP / (2 if 2 * following < size else 1)
        if enough and _impurity(shares[members]) >= _impurity(shares) / 2:
            waiting &= ~members
    return lengths


def _impurity(shares: np.ndarray) -> float:
    return float(1 - (shares.mean(axis=0) ** 2).sum())


def _has_runs(lines: np.ndarray, labels: np.ndarray) -> bool:
    """Whether labels repeat along the lines more often than by luck. If not, any order is as likely."""
    repeats = lines[:, 1:] == lines[:, :-1]
    luck = ((np.bincount(labels) / len(labels)) ** 2).sum()
    deviation = np.sqrt(repeats.size * luck * (1 - luck))
    return bool(repeats.sum() > luck * repeats.size + _SIGN_OF_RUNS * deviation)


def _swapped_runs(line: np.ndarray, count: int, rng: np.random.Generator) -> Ints:
    """New orders in which nearby runs of one label change places.

    The first and last runs are cut short by the data's ends, so they stay. Shifting round a circle would join
    those two, and the real labels of a random walk would then stand out for having no such seam.
    """
    line = numbered(line)
    starts = np.flatnonzero(np.diff(line, prepend=-1))
    inner, sets = line[starts[1:-1]], np.arange(-len(starts), 0)
    sets[1:-1] = _places(inner) // _RUNS_TO_SWAP * (line.max() + 1) + inner
    dealt = np.argsort(sets + rng.random((count, len(sets))), axis=1)
    runs = dealt[:, np.argsort(np.argsort(sets, kind="stable"))].ravel()
    sizes = np.diff(starts, append=len(line))[runs]
    places: Ints = np.repeat(starts[runs] - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
    return places.reshape(count, -1)
