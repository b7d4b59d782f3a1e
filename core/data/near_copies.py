"""Rows that were made from others: slightly changed copies, and those that oversampling puts between two."""

from typing import NamedTuple

import numpy as np
from sklearn.neighbors import NearestNeighbors

from ..base.arrays import Bools, Floats, Ints
from .encoding import Encoded
from .folds import equal_rows, numbered
from .order import content_order

MOST_ROWS = 100_000  # Every row is held against every other.
_SCREENED_ROWS = 300
_MOST_COLUMNS, _MOST_LEVELS = 200, 8
# A row's copies are this much nearer than the next row, and there are fewer of them than these neighbours.
_GAP, _NEIGHBOURS = 0.3, 24
# A few tight clusters, or one that is much of its class, are the problem's own shape.
_FEWEST_FAMILIES, _FAMILIES_OF_A_CLASS = 25, 4
# With fewer columns of measurements, rows fall close together or in line by luck.
FEWEST_MEASUREMENTS, _MEASURED_VALUES = 3, 20
# Copies count where they put right this share of the rows, which their next neighbours would get wrong.
_LEAST_GAIN, _SURE = 0.02, 3
_MOST_DISSENT = 0.2  # of copies from their label, as a share of the next neighbours' dissent
# How far from straight a line may be, in radians. Rounding bends it, so the widest that luck allows is taken.
_BENDS = (0.1, 0.03, 0.01, 0.003, 0.001)
_BY_LUCK, _LEAST_MADE_UP, _FEWEST_MADE_UP = 0.01, 0.1, 10
_LEAST_SPREAD = 0.05  # among neighbours, below which a column's steps may be mere rounding
_FRACTIONS = 2520  # which every number up to ten divides
_ROUNDS, _FEWEST_PARENTS = 3, 6
_LARGE = 0.25  # of the largest class, which oversampling may have made larger than the others
_FINE = 0.02  # of a standard deviation: rounding to such steps hardly bends a line
_CHUNK = 1_000


class Space(NamedTuple):
    """The distinct rows in content order, as standardised `points`. `of_row` has each labelled row's point.

    The first `measurements` columns are numbers of many values, and `spreads` their standard deviations.
    """

    points: Floats
    labels: Ints
    of_row: Ints
    measurements: int
    spreads: Floats

    @classmethod
    def of(cls, encoded: Encoded) -> "Space":
        order = content_order(encoded)
        cells = encoded.with_left_out(encoded.matrix)[order.rows]
        point = numbered(equal_rows(cells))
        first = np.unique(point, return_index=True)[1]
        numbers = [np.nan_to_num(v) for at, v in enumerate(cells[first].T) if at not in encoded.levels]
        numbers = [v for v in numbers[:_MOST_COLUMNS] if np.ptp(v)]
        is_measured = np.array([len(np.unique(v)) >= _MEASURED_VALUES for v in numbers], bool)
        marks = [
            codes[order.rows[first]] == code
            for codes in list(order.codes.values())[:_MOST_COLUMNS]
            for code in range(min(codes.max() + 1, _MOST_LEVELS))
        ]
        numbers = [numbers[at] for at in np.argsort(~is_measured, kind="stable")]
        spreads = np.array([v.std() for v in numbers[: is_measured.sum()]])
        columns = [*((v - v.mean()) / v.std() for v in numbers), *marks]
        points = np.array(columns, float).reshape(-1, len(first)).T
        labels, of_row = order.labels[order.rows[first]], point[np.argsort(order.rows)]
        return cls(np.ascontiguousarray(points), labels, of_row, len(spreads), spreads)


def made_up_points(space: Space) -> Bools:
    """Made-up rows are often rounded back to whole numbers, and then lie in line only in the fine columns."""
    measured, made_up = space.points[:, : space.measurements], _in_line(space)
    is_fine = np.array([np.diff(np.unique(column)).min() < _FINE for column in measured.T], bool)
    if is_fine.all():
        return made_up
    fine = space._replace(
        points=measured[:, is_fine], measurements=int(is_fine.sum()), spreads=space.spreads[is_fine]
    )
    return max(made_up, _in_line(fine), key=np.count_nonzero)


def _in_line(space: Space) -> Bools:
    """Oversampling leaves a large class as it was, and that shows how often rows fall in line by luck."""
    made_up, counts = np.zeros(len(space.labels), bool), np.bincount(space.labels)
    classes = [np.flatnonzero(space.labels == label) for label in np.flatnonzero(counts > _NEIGHBOURS)]
    if space.measurements < FEWEST_MEASUREMENTS or len(classes) < 2:
        return made_up
    points = space.points[:, : space.measurements]
    screened = max(_SCREENED_ROWS // len(classes), _SCREENED_ROWS // 3)
    bends = [_bends(points[own], space.spreads, screened) for own in classes]
    shares = np.array([(each[:, None] < _BENDS).mean(axis=0) for each in bends])
    sizes = np.array([len(own) for own in classes])
    is_rare = shares[sizes >= _LARGE * sizes.max()].min(axis=0) <= _BY_LUCK
    is_rare[: max(FEWEST_MEASUREMENTS + 2 - space.measurements, 0)] = False  # Few columns leave little room.
    if not is_rare.any():
        return made_up
    at = int(is_rare.argmax())
    for own, each in zip(classes, bends, strict=True):
        # Lines that luck draws are seldom much straighter than they must be.
        share = np.mean(each < _BENDS[at] / 3)
        if share < _LEAST_MADE_UP or share * len(own) < _FEWEST_MADE_UP:
            continue
        # Made-up rows crowd a row's parents out of its neighbours, so the search is repeated without them.
        for _ in range(_ROUNDS):
            if len(left := own[~made_up[own]]) > 2:
                made_up[left] = _bends(points[left], space.spreads, len(left)) < _BENDS[at]
        if np.count_nonzero(~made_up[own]) < _FEWEST_PARENTS:  # The whole class lies along a line.
            made_up[own] = False
    return made_up


def _bends(points: Floats, spreads: Floats, count: int) -> Floats:
    """For each of the first rows, the least bend of a line through it between two of its neighbours."""
    # Oversampling picks neighbours in whatever units it is given, so both the file's and ours are searched.
    near = np.hstack([_neighbours(each, count)[1] for each in (points, points * spreads / spreads.max())])
    bends = []
    for rows in np.array_split(np.arange(len(near)), len(near) // _CHUNK + 1):
        steps = points[near[rows]] - points[rows, None]
        # Where one column of a long tail outweighs the others, any three rows would seem to be in line.
        steps /= np.sqrt((steps**2).mean(axis=1, keepdims=True)).clip(_LEAST_SPREAD)
        # Whole numbers that differ in a column or two are in line all the time.
        steps[np.count_nonzero(steps, axis=2) < FEWEST_MEASUREMENTS] = 0
        lengths, each = np.linalg.norm(steps, axis=2).clip(1e-12), np.arange(len(rows))
        steps /= lengths[:, :, None]
        cosines = steps @ steps.transpose(0, 2, 1)
        one, other = np.divmod(cosines.reshape(len(rows), -1).argmin(axis=1), near.shape[1])
        # On a grid, a row lies at a half, a third or the like of the way. A made-up row lies anywhere.
        place = _FRACTIONS * lengths[each, one] / (lengths[each, one] + lengths[each, other])
        is_on_grid = np.abs(place - place.round()) < 1e-6
        bends.append(np.where(is_on_grid, np.pi, np.arccos(-cosines[each, one, other].clip(-1, 1))))
    return np.concatenate(bends)


def has_near_copies(space: Space) -> bool:
    """Whether enough rows have a copy that tells their label, where the next row would not."""
    if not space.measurements or len(space.labels) <= 2 * _NEIGHBOURS:
        return False
    near, kin = _kin(space.points, space.labels, _SCREENED_ROWS)
    rows = np.flatnonzero(kin)
    if np.mean(1 / (kin + 1)) * len(space.labels) < _FEWEST_FAMILIES:
        return False
    differs = space.labels[near[rows]] != space.labels[rows, None]
    own, beyond = differs[:, 0].sum(), differs[np.arange(len(rows)), kin[rows]].sum()
    gain = beyond - own
    return bool(gain >= max(_LEAST_GAIN * len(kin), _SURE * beyond**0.5) and own <= _MOST_DISSENT * beyond)


def families(points: Floats, labels: Ints) -> Ints:
    """A number for each point that its near copies share."""
    near, kin = _kin(points, labels, len(points))
    own = np.arange(len(points))
    # Each row points to the first of its family, which may point further.
    first = np.where(np.arange(near.shape[1]) < kin[:, None], near, len(own)).min(axis=1)
    first = np.minimum(first, own)
    while (first != first[first]).any():
        first = first[first]
    return np.asarray(first)


def _kin(points: Floats, labels: Ints, count: int) -> tuple[Ints, Ints]:
    """The neighbours of the first rows, and how many of them lie before the last wide gap."""
    lengths, near = _neighbours(points, count)
    is_gap = lengths[:, :-1] < _GAP * lengths[:, 1:]
    kin = np.arange(1, lengths.shape[1])
    is_gap &= (kin + 1) * _FAMILIES_OF_A_CLASS <= np.bincount(labels)[labels[:count], None]
    return near, (is_gap * kin).max(axis=1, initial=0)


def _neighbours(points: Floats, count: int) -> tuple[Floats, Ints]:
    """How far the nearest other points are from each of the first, and which they are."""
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS + 1, len(points)), algorithm="brute").fit(points)
    lengths, near = search.kneighbors(points[:count])
    return lengths[:, 1:], near[:, 1:]
