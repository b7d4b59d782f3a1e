"""Points drawn between rows of one class, and how the nearest-neighbour rule does on them."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress, within
from .neighbours import vote_errors
from .search import SQUARED_TIE, Index, Nearest, Search, compact_order

STEP = "Classifying interpolated points"
_MARGIN = 1e-6  # far more than rounding and ties can move a squared distance


class Segments(NamedTuple):
    """Point i lies `coefficient[i]` of the way from row i to row `partner[i]`."""

    partner: Ints
    coefficient: Floats


class Interpolated(NamedTuple):
    points: Floats
    in_b: Bools


def draw_segments(in_b: Bools, seed: int) -> Segments:
    """Each row's partner is another row of its class; a row alone in its class has itself."""
    partner_draw, coefficient = np.random.default_rng([seed, 1]).random((2, len(in_b)))
    partner = np.empty(len(in_b), dtype=np.intp)
    for members in (np.flatnonzero(~in_b), np.flatnonzero(in_b)):
        steps = 1 + (partner_draw[members] * (len(members) - 1)).astype(np.intp)
        partner[members] = members[(np.arange(len(members)) + steps) % len(members)]
    return Segments(partner, coefficient)


def interpolate(points: Floats, in_b: Bools, seed: int) -> Interpolated:
    partner, coefficient = draw_segments(in_b, seed)
    return Interpolated(points + coefficient[:, None] * (points[partner] - points), in_b)


def interpolated_errors(
    index: Index, lists: Nearest, drawn: Interpolated, segments: Segments, progress: Progress
) -> Floats:
    queries = drawn.points * index.zoom
    to_end, doubtful = _bounds(index, lists, queries, segments)
    errors = np.zeros(len(queries))
    for side in (0, 1):
        rows = np.flatnonzero(doubtful & (drawn.in_b == side))
        rows = rows[compact_order(queries[rows], min(index.leaves.panels.shape[2], 256))]
        part = within(progress, side / 2, (side + 1) / 2)
        errors[rows] = _errors_of_class(index, side, queries[rows], to_end[rows], part)
    return errors


def _bounds(index: Index, lists: Nearest, queries: Floats, segments: Segments) -> tuple[Floats, Bools]:
    """The squared distance to the segment's nearer end, and whether an enemy might be as near.

    By Stewart's theorem, ‖p − z‖² = (1 − t)‖a − z‖² + t‖b − z‖² − t(1 − t)‖a − b‖² for p = a + t(b − a).
    No enemy z is nearer to an end than that end's nearest enemy, which bounds its distance from p.
    """
    points, t = index.leaves.points, segments.coefficient
    a, b = index.site_of_row, index.site_of_row[segments.partner]
    to_enemy = lists.least[1 - index.side, np.arange(len(points))]
    from_ends = ((1 - t) * to_enemy[a] + t * to_enemy[b]) * (1 - _MARGIN)
    floor = from_ends - t * (1 - t) * _squares(points[a] - points[b]) * (1 + _MARGIN)
    to_end = _squares(queries - points[np.where(t < 0.5, a, b)]) * (1 + _MARGIN)
    # Rounding sets p a little off its segment; this matters when the data sits at a large offset.
    size = np.maximum(index.leaves.high.max(axis=0), -index.leaves.low.min(axis=0))
    off_segment = 8 * np.finfo(np.float64).eps * size.sum()
    return to_end, np.sqrt(np.maximum(floor, 0)) - off_segment <= np.sqrt(to_end)


def _errors_of_class(index: Index, side: int, queries: Floats, to_end: Floats, progress: Progress) -> Floats:
    """Look for an enemy as near as the segment's end; only where there is one do other friends matter."""
    to_enemy = Search(index, 1 - side, within(progress, 0, 0.6), STEP).nearest(queries, 1, to_end).least
    close = np.flatnonzero(np.isfinite(to_enemy))
    friends = Search(index, side, within(progress, 0.6, 0.95), STEP)
    to_friend = friends.nearest(queries[close], 1, to_enemy[close] * SQUARED_TIE).least
    errors, sides, squared = np.zeros(len(queries)), np.full(len(close), side), (to_friend, to_enemy[close])
    errors[close] = vote_errors(index, queries[close], sides, squared, 0, within(progress, 0.95, 1), STEP)
    return errors


def _squares(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))
