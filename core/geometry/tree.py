"""The minimum spanning tree, by Borůvka's method over the neighbour lists.

Edges are ordered by (rank of length, lower row, higher row). The order is total, so there is one tree.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress, within
from .compiled import kernel
from .search import Index, Nearest, Search, length_rank

STEP = "Growing the spanning tree"
_NONE = np.iinfo(np.intp).max


class Exits(NamedTuple):
    """For each component, the shortest known edge that leaves it."""

    order: Ints  # its rank, lower row and higher row
    target: Ints  # the component that it leads to


def spanning_tree(index: Index, lists: Nearest, progress: Progress) -> Ints:
    count, first_row = len(index.side), index.leaves.first_row
    sites, lengths = lists.sites.copy(), lists.lengths.copy()
    component = np.arange(count)
    edges, joined, done = np.empty((count - 1, 2), dtype=np.intp), 0, 0.0
    while joined < count - 1:
        exits = Exits(np.full((count, 3), _NONE), np.full(count, -1))
        # Every other component's shortest exit is a tree edge, so the costliest one can sit a round out.
        largest = np.bincount(component).argmax()
        for side in (0, 1):
            _offer(sites[side], lengths[side], first_row, component, exits)
        for side in (0, 1):
            doubtful = component != largest
            _keep_doubtful(sites[side], lengths[side], first_row, component, exits, doubtful)
            # The rounds that search are the last few, and each leaves at most half the components.
            share = (1 - done) / np.log2(2 * (count - joined))
            if doubtful.any():
                search = Search(index, side, within(progress, done, done + share * 0.9), STEP)
                queries, groups = index.leaves.points[doubtful], (component[doubtful], component)
                found = search.nearest(queries, sites.shape[2], groups=groups)
                sites[side, doubtful], lengths[side, doubtful] = found.sites, found.lengths
                _offer(sites[side], lengths[side], first_row, component, exits)
                done += share * 0.9
        exits.target[largest] = -1
        joined = _join(component, exits, edges, joined)
        progress(STEP, done)
    edges = np.concatenate([edges, _edges_to_copies(index, lists)])
    return edges[np.argsort(edges[:, 0] * (len(edges) + 1) + edges[:, 1])]


def _edges_to_copies(index: Index, lists: Nearest) -> Ints:
    """Each repeat of a site hangs on the first row at that point, of whichever class."""
    sites, first_row = np.arange(len(index.side)), index.leaves.first_row
    twin = first_row[lists.sites[1 - index.side, sites, 0]]
    hub = np.where(lists.least[1 - index.side, sites] == 0, np.minimum(first_row, twin), first_row)
    repeats = np.flatnonzero(first_row[index.site_of_row] != np.arange(len(index.site_of_row)))
    return np.column_stack([hub[index.site_of_row[repeats]], repeats])


@kernel
def _precedes(squared: float, row: int, other_row: int, order: Ints, component: int) -> bool:
    rank, lower = length_rank(squared), min(row, other_row)
    if rank != order[component, 0]:
        return bool(rank < order[component, 0])
    if lower != order[component, 1]:
        return bool(lower < order[component, 1])
    return bool(max(row, other_row) < order[component, 2])


@kernel
def _offer(sites: Ints, lengths: Floats, first_row: Ints, component: Ints, exits: Exits) -> None:
    """Offer each site's first listed edge out of its component as that component's exit."""
    order, target = exits
    for site in range(len(sites)):
        own, row = component[site], first_row[site]
        for place in range(sites.shape[1]):
            other, squared = sites[site, place], lengths[site, place]
            if other < 0 or component[other] == own:
                continue
            if _precedes(squared, row, first_row[other], order, own):
                order[own, 0], target[own] = length_rank(squared), component[other]
                order[own, 1], order[own, 2] = min(row, first_row[other]), max(row, first_row[other])
            break


@kernel
def _keep_doubtful(
    sites: Ints, lengths: Floats, first_row: Ints, component: Ints, exits: Exits, doubtful: Bools
) -> None:
    """A site's unlisted edges come after its last listed one, so they matter only if that beats the exit."""
    for site in range(len(sites)):
        last = sites[site, -1]
        doubtful[site] &= last >= 0 and _precedes(
            lengths[site, -1], first_row[site], first_row[last], exits.order, component[site]
        )


@kernel
def _join(component: Ints, exits: Exits, edges: Ints, joined: int) -> int:
    """Add the exits to the tree and relabel the components, each by one of its sites."""
    for own in range(len(component)):
        if exits.target[own] >= 0:
            one, other = _root(component, own), _root(component, exits.target[own])
            if one != other:
                component[one] = other
                edges[joined, 0], edges[joined, 1] = exits.order[own, 1], exits.order[own, 2]
                joined += 1
    for site in range(len(component)):
        component[site] = _root(component, site)
    return joined


@kernel
def _root(parent: Ints, site: int) -> int:
    while parent[site] != site:
        parent[site] = parent[parent[site]]
        site = parent[site]
    return site
