"""A problem's distinct points, cut into compact leaves of one class and laid out for float32 screening."""

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, Singles
from ..base.threads import in_threads
from ..data.problem import sorted_rows
from .lanes import LANES


class Leaves(NamedTuple):
    """What the kernels need. A site is one distinct point of one class."""

    points: Floats  # the sites, leaf by leaf
    first_row: Ints  # each site's first row in the problem; ties go to the lowest
    start: Ints  # leaf l holds the sites from start[l] up to start[l + 1]
    low: Floats
    high: Floats
    centre: Floats
    panels: Singles  # for each leaf, a column (−2x, ‖x‖² less its rounding allowance) for each centred site x
    rounding: float


class Index(NamedTuple):
    leaves: Leaves
    class_leaves: tuple[range, range]  # of class a, of class b
    side: Ints  # each site's class: 0 or 1
    copies: Ints  # how many rows each site stands for
    site_of_row: Ints
    zoom: float  # sites are the problem's points times this power of two, which changes no digit


def build_index(points: Floats, in_b: Bools) -> Index:
    # With a span near 1, squares neither overflow nor vanish in float32.
    span = float(np.ptp(points, axis=0).max())
    zoom = 2.0 ** -max(math.frexp(span)[1], -600)
    distinct = [_distinct_rows(points, chosen) for chosen in (~in_b, in_b)]
    width = _leaf_width(max(len(firsts) for firsts, _, _ in distinct), points.shape[1])
    first_rows, starts, site_of_row, done = [], [], np.empty(len(points), dtype=np.intp), 0
    for firsts, rows, position in distinct:
        order = compact_order(points[firsts], width)
        site_of_row[rows] = done + np.argsort(order)[position]
        first_rows.append(firsts[order])
        starts.append(np.arange(done, done + len(firsts), width))
        done += len(firsts)
    first_row, start = np.concatenate(first_rows), np.concatenate([*starts, [done]])
    leaves = _lay_out(points[first_row] * zoom, first_row, start, width)
    class_leaves = range(len(starts[0])), range(len(starts[0]), len(start) - 1)
    side = in_b[first_row].astype(np.intp)
    return Index(leaves, class_leaves, side, np.bincount(site_of_row), site_of_row, zoom)


def compact_order(points: Floats, width: int) -> Ints:
    """The order of a k-d tree: each run of `width` points fills a small box."""
    order = np.arange(len(points))
    pending = [order]
    while pending:
        part = pending.pop()
        if len(part) > width:
            feature = points[part[:: len(part) // 64 + 1]].var(axis=0).argmax()
            cut = math.ceil(len(part) / width) // 2 * width
            part[:] = part[np.argpartition(points[part, feature], cut)]
            pending += [part[:cut], part[cut:]]
    return order


def _distinct_rows(points: Floats, chosen: Bools) -> tuple[Ints, Ints, Ints]:
    """The first row of each distinct point; the chosen rows; and which of those points each row is."""
    rows = sorted_rows(points, chosen)
    is_new = np.ones(len(rows), dtype=bool)
    alike = np.flatnonzero(np.diff(points[rows, 0]) == 0)
    is_new[alike + 1] = (points[rows[alike]] != points[rows[alike + 1]]).any(axis=1)
    return rows[is_new], rows, np.cumsum(is_new) - 1


def _leaf_width(sites: int, features: int) -> int:
    """Small leaves where boxes rule much out, large ones where the matrix product does the work."""
    most = 128 if features <= 8 else 512
    return math.ceil(sites / math.ceil(sites / most) / LANES) * LANES


def _lay_out(points: Floats, first_row: Ints, start: Ints, width: int) -> Leaves:
    """Centre each leaf on itself, so that float32 errs in proportion to the leaf and not to the data set.

    Rounding q and x to float32 and summing d + 1 products moves ‖x‖² − 2q·x by at most
    rounding × (‖x‖² + 2‖q‖‖x‖) ≤ rounding × (2‖x‖² + ‖q‖²). Each side subtracts its own part beforehand,
    so a score never overstates a distance.
    """
    count, features = len(start) - 1, points.shape[1]
    rounding = math.expm1((features + 8) * 2.0**-24)
    low, high, centre = np.empty((3, count, features))
    panels = np.zeros((count, features + 1, width), dtype=np.float32)

    def fill(some_leaves: range) -> None:
        for leaf in some_leaves:
            sites = points[start[leaf] : start[leaf + 1]].T.copy()
            low[leaf], high[leaf] = sites.min(axis=1), sites.max(axis=1)
            # A median of a few sites: one outlier would pull a mean far from all the others.
            few = np.sort(sites[:, :: sites.shape[1] // 16 + 1])
            centre[leaf] = few[:, few.shape[1] // 2]
            sites -= centre[leaf, :, None]
            panels[leaf, :-1, : sites.shape[1]] = -2 * sites
            panels[leaf, -1, : sites.shape[1]] = (1 - 2 * rounding) * np.einsum("ij,ij->j", sites, sites)

    list(in_threads(fill, [range(count)[at : at + 16] for at in range(0, count, 16)]))
    return Leaves(points, first_row, start, low, high, centre, panels, rounding)
