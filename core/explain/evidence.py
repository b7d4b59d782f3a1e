"""What lies around a row: its nearest friend and enemy, and whether it is on the boundary."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import silent
from ..base.threads import serial_blas
from ..data.encoding import Encoded
from ..data.roles import Roles
from ..geometry.neighbours import STEP, list_neighbours
from ..geometry.search import Search, build_index
from ..geometry.tree import spanning_tree

# With a few rows of a subject near each other, so many neighbours outside it hold nearly all tree edges.
_CANDIDATES = 10


def row_evidence(encoded: Encoded, points: Floats, rows: Ints, among: Ints | None = None) -> pd.DataFrame:
    """For the asked `rows`, of any number of classes. A row's own subject and its copies do not count.

    `points` has a line for each encoded row, or for each of those `among` which to look, the asked ones
    included. The index, `friend` and `enemy` are all positions among the encoded rows. Where a row has no
    friend or no enemy, that is missing and its distance infinite. The boundary takes as long as N1.
    """
    among = np.arange(len(points)) if among is None else among
    labels, units = encoded.labels[among], Roles.of(encoded, among).units
    points, asked = np.ascontiguousarray(points, np.float64), pd.Index(among).get_indexer(pd.Index(rows))
    with serial_blas:
        nearest, distances = _friends_and_enemies(points, labels, units, asked)
        boundary = on_boundary(tree_between(points, units), labels)[asked]
    table = neighbour_columns(among, nearest[0], distances[0], nearest[1], distances[1])
    return pd.DataFrame(table | {"boundary": boundary}, index=pd.Index(rows, name="position"))


def neighbour_columns(
    names: Ints, friend: Ints, friend_distance: Floats, enemy: Ints, enemy_distance: Floats
) -> dict[str, object]:
    """With each friend and enemy by its entry in `names`, and −1 as missing."""
    enemies = pd.arrays.IntegerArray(names[enemy], enemy < 0) if (enemy < 0).any() else names[enemy]
    return {
        "friend": pd.arrays.IntegerArray(names[friend], friend < 0),
        "friend_distance": friend_distance,
        "enemy": enemies,
        "enemy_distance": enemy_distance,
    }


def on_boundary(tree: Ints, labels: Ints | Bools) -> Bools:
    """Whether the tree joins each row to another class."""
    return np.isin(np.arange(len(labels)), tree[labels[tree[:, 0]] != labels[tree[:, 1]]])


def tree_between(points: Floats, units: Ints | None) -> Ints:
    """The edges of a minimum spanning tree that never joins two rows of one unit, whatever their labels.

    It is sought among the whole tree's edges and each row's nearest rows of other units.
    """
    # The tree's search wants rows on two sides, and any two will do.
    index = build_index(points, np.arange(len(points)) == 0)
    tree = spanning_tree(index, list_neighbours(index, silent), silent)
    if units is None:
        return tree
    index = build_index(points, np.zeros(len(points), bool), units)
    own = units[index.leaves.first_row]
    sites = Search(index, 0, silent, STEP).nearest(index.leaves.points, _CANDIDATES, groups=(own, own)).sites
    row, place = np.nonzero(sites[index.site_of_row] >= 0)
    near = np.column_stack([row, index.leaves.first_row[sites[index.site_of_row[row], place]]])
    edges = np.sort(np.concatenate([tree[units[tree[:, 0]] != units[tree[:, 1]]], near]), axis=1)
    low, high = np.divmod(np.unique(edges[:, 0] * len(points) + edges[:, 1]), len(points))
    lengths = sum(
        (((column[low] - column[high]) * index.zoom) ** 2 for column in points.T), np.zeros(len(low))
    )
    # Ranks, since SciPy takes a length of zero for no edge. Equal lengths go by their rows.
    ranks = np.argsort(np.argsort(lengths, kind="stable")) + 1.0
    graph = sparse.coo_array((ranks, (low.astype(np.int32), high.astype(np.int32))), (len(points),) * 2)
    return np.column_stack(minimum_spanning_tree(graph).nonzero()).astype(np.intp)


def _friends_and_enemies(
    points: Floats, labels: Ints, units: Ints | None, asked: Ints
) -> tuple[Ints, Floats]:
    """The nearest rows and their distances: friends in the first line, and enemies in the second."""
    units = np.arange(len(points)) if units is None else units
    nearest, distances = np.full((2, len(asked)), -1), np.full((2, len(asked)), np.inf)
    for label in np.unique(labels[asked]):
        index, places = build_index(points, labels != label, units), np.flatnonzero(labels[asked] == label)
        places = places[np.argsort(index.site_of_row[asked[places]])]
        first_row, rows = index.leaves.first_row, asked[places]
        for side in (0, 1):
            found = Search(index, side, silent, STEP).nearest(
                points[rows] * index.zoom, 1, groups=(units[rows], units[first_row])
            )
            nearest[side, places] = np.append(first_row, -1)[found.sites[:, 0]]
            distances[side, places] = np.sqrt(found.least) / index.zoom
    return nearest, distances
