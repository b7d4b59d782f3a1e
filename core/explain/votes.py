"""Each row's k nearest rows as votes. Rows that are tied for the last places share them."""

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import silent
from ..geometry.neighbours import STEP
from ..geometry.search import SQUARED_TIE, Search, build_index, compact_order

VOTERS = 10


def voters_for(in_b: Bools, most: int = VOTERS) -> int:
    """No more than leaves a row of the smaller class a chance that all agree with it."""
    return int(np.clip(min(in_b.sum(), (~in_b).sum()) - 1, 1, most))


def share_of_b(
    points: Floats, in_b: Bools, voters: int, queries: Floats | None = None, groups: Ints | None = None
) -> Floats:
    """Class b's share of each query's votes. Without queries, each row is judged by the others.

    `groups` has an integer for each row, and rows of one group never vote for each other. If that leaves
    too few voters they all vote, and with none the share is NaN. Queries belong to no group.
    """
    group = np.zeros(len(points), np.intp) if groups is None else np.unique(groups, return_inverse=True)[1]
    search = _search_of_all(points, 2 * group + in_b)
    index, first_row = search.among, search.among.leaves.first_row
    side = in_b[first_row].astype(np.intp)
    if queries is not None:
        order = compact_order(queries, index.leaves.panels.shape[2])
        return _shares(search, side, voters, queries[order] * index.zoom)[np.argsort(order)]
    if groups is None:
        return _shares(search, side, voters, index.leaves.points, itself=np.eye(2)[side])[index.site_of_row]
    return _shares(search, side, voters, index.leaves.points, group=group[first_row])[index.site_of_row]


def nearest_votes(points: Floats, groups: Ints | None = None) -> Floats:
    """Row i holds the weight of each other row in the vote of i's nearest neighbours outside its group."""
    search = _search_of_all(points, groups)
    sites, copies, site = search.among.leaves.points, search.among.copies, search.among.site_of_row
    each, group = np.arange(len(sites)), search.among.group
    own = each if group is None else group
    least = np.where((group is None) & (copies > 1), 0, search.nearest(sites, 1, groups=(own, own)).least)
    barred = None if group is None else (group, group)
    tied = (search.tally(sites, least * SQUARED_TIE, barred, each) > 0)[site].take(site, axis=1)
    np.fill_diagonal(tied, False)
    return np.asarray(tied / np.count_nonzero(tied, axis=1)[:, None])


def _search_of_all(points: Floats, kinds: Ints | None = None) -> Search:
    """One search serves both classes. Identical rows share a site only if they are of one kind."""
    return Search(build_index(points, np.zeros(len(points), dtype=bool), kinds), 0, silent, STEP)


def _shares(
    search: Search,
    side: Ints,
    voters: int,
    queries: Floats,
    itself: Floats | None = None,
    group: Ints | None = None,
) -> Floats:
    """If the queries are the sites, `itself` counts each one's own row by class, or `group` bars its kin."""
    # Two more than vote: one may be the row itself, and one shows whether a tie goes on past the list.
    sites, lengths, _ = search.nearest(queries, voters + 2, groups=None if group is None else (group, group))
    rows = np.append(search.among.copies, 0)[sites]
    enough = rows.cumsum(axis=1) >= voters + (itself is not None)
    last = lengths.min(axis=1, where=enough, initial=np.inf)
    rows_of_b = rows * side[sites]
    nearer, reached = (
        np.einsum("cqs,qs->qc", [rows - rows_of_b, rows_of_b], chosen).astype(np.float64)
        for chosen in (lengths < last[:, None] / SQUARED_TIE, lengths <= last[:, None] * SQUARED_TIE)
    )
    cut = np.flatnonzero(lengths[:, -1] <= last * SQUARED_TIE**2)
    groups = None if group is None else (group[cut], group)
    reached[cut, : side.max() + 1] = search.tally(queries[cut], last[cut] * SQUARED_TIE, groups, side)
    if itself is not None:
        reached -= itself
        nearer -= itself * (last > 0)[:, None]
    tied, votes = reached - nearer, np.minimum(voters, reached.sum(axis=1))
    weight = (votes - nearer.sum(axis=1)) / np.maximum(tied.sum(axis=1), 1)
    return np.asarray((nearer[:, 1] + weight * tied[:, 1]) / np.where(votes > 0, votes, np.nan))
