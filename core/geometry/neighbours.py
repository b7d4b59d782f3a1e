"""Each row's nearest friend and enemy, and the vote of the nearest-neighbour rule."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress, silent, within
from ..base.threads import serial_blas
from .mutual import MANY_FEATURES, mutual_nearest
from .search import SQUARED_TIE, Index, Nearest, Search, build_index

STEP = "Finding nearest neighbours"
LISTED = 4  # neighbours kept in each class; most of the spanning tree is then among them


class Neighbours(NamedTuple):
    friend: Ints  # −1 for a row alone in its class
    friend_distance: Floats  # infinite for such a row
    enemy: Ints
    enemy_distance: Floats
    vote_error: Floats


def neighbours_outside_groups(
    points: Floats, in_b: Bools, groups: Ints, progress: Progress = silent
) -> Neighbours:
    """Each row's neighbours among the rows of other groups, given one integer for each row.

    Where those hold no friend, or no enemy, it is −1 at an infinite distance. With neither, the vote is NaN.
    """
    index = build_index(points, in_b, groups)
    with serial_blas, np.errstate(invalid="ignore"):
        lists = list_neighbours(index, within(progress, 0, 0.9))
        return describe_neighbours(index, lists, within(progress, 0.9, 1))


def list_neighbours(index: Index, progress: Progress) -> Nearest:
    """Each site's nearest other sites in each class. The arrays are indexed by class, then site."""
    own = np.arange(len(index.side)) if index.group is None else index.group
    if index.leaves.points.shape[1] > MANY_FEATURES:
        return mutual_nearest(index, LISTED, own, progress, STEP)
    share = 1 - float(index.side.mean())
    lists = [
        Search(index, side, part, STEP).nearest(index.leaves.points, LISTED, groups=(own, own))
        for side, part in enumerate([within(progress, 0, share), within(progress, share, 1)])
    ]
    return Nearest(*map(np.stack, zip(*lists, strict=True)))


def describe_neighbours(index: Index, lists: Nearest, progress: Progress) -> Neighbours:
    sites, side, site = np.arange(len(index.side)), index.side, index.site_of_row
    # With groups, a row's copies at its site are of its own group, and the search has left them out.
    ungrouped = index.group is None
    to_friend = np.where(ungrouped & (index.copies > 1), 0, lists.least[side, sites])
    to_enemy = lists.least[1 - side, sites]
    squared = to_friend, to_enemy
    error = vote_errors(
        index, index.leaves.points, side, squared, int(ungrouped), progress, STEP, index.group
    )
    row_or_none = np.append(index.leaves.first_row, -1)
    friend, enemy = (row_or_none[lists.sites[among, sites, 0]] for among in (side, 1 - side))
    return Neighbours(
        _copy_or(friend[site], index) if ungrouped else friend[site],
        np.sqrt(to_friend)[site] / index.zoom,
        enemy[site],
        np.sqrt(to_enemy)[site] / index.zoom,
        error[site],
    )


def vote_errors(
    index: Index,
    queries: Floats,
    side: Ints,
    squared: tuple[Floats, Floats],
    left_out: int,
    progress: Progress,
    step: str,
    group: Ints | None = None,
) -> Floats:
    """The enemies' share of each query's nearest rows, from the squared distances to friend and enemy."""
    to_friend, to_enemy = squared
    limit = np.minimum(to_friend, to_enemy) * SQUARED_TIE
    error = (to_enemy <= limit).astype(np.float64)
    tied = np.flatnonzero((to_enemy <= limit) & (to_friend <= limit))
    if len(tied):
        groups = None if group is None or index.group is None else (group[tied], index.group)
        a, b = (
            Search(index, among, within(progress, among / 2, (among + 1) / 2), step).tally(
                queries[tied], limit[tied], groups
            )[:, 0]
            for among in (0, 1)
        )
        error[tied] = np.where(side[tied], a, b) / (a + b - left_out)
    return error


def _copy_or(friend: Ints, index: Index) -> Ints:
    """A row that has copies takes one as its friend: the first, or the last if it is the first."""
    rows, site = np.arange(len(friend)), index.site_of_row
    last_row = np.zeros_like(index.copies)
    np.maximum.at(last_row, site, rows)
    first = index.leaves.first_row[site]
    return np.where(index.copies[site] > 1, np.where(rows == first, last_row[site], first), friend)
