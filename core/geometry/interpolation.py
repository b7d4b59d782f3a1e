"""Points drawn between rows of one class, and how the nearest-neighbour rule does on them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress, within
from .neighbours import vote_errors
from .search import SQUARED_TIE, Index, Nearest, Search, compact_order

STEP = "Classifying interpolated points"
MARGIN = 1e-6  # far more than rounding and ties can move a squared distance
_KEPT_DRAWS = 4096


class Segments(NamedTuple):
    """Point i lies `coefficient[i]` of the way from row i to row `partner[i]`."""

    partner: Ints
    coefficient: Floats


class Interpolated(NamedTuple):
    points: Floats
    in_b: Bools


def draw_segments(in_b: Bools, seed: int) -> Segments:
    """Each row's partner is another row of its class; a row alone in its class has itself."""
    count = len(in_b)
    is_kept = 2 * count <= _KEPT_DRAWS
    draws = _first_draws(seed) if is_kept else np.random.default_rng([seed, 1]).random(2 * count)
    partner = np.empty(len(in_b), dtype=np.intp)
    for members in ((~in_b).nonzero()[0], in_b.nonzero()[0]):
        steps = 1 + (draws[members] * (len(members) - 1)).astype(np.intp)
        partner[members] = members.take(np.arange(len(members)) + steps, mode="wrap")
    return Segments(partner, draws[count : 2 * count].copy())


@lru_cache(maxsize=4)
def _first_draws(seed: int) -> Floats:
    """Seeding takes longer than a small pair's draws, and every pair's are the start of one stream."""
    return np.random.default_rng([seed, 1]).random(_KEPT_DRAWS)


def interpolate(points: Floats, in_b: Bools, seed: int) -> Interpolated:
    return points_on(draw_segments(in_b, seed), points, in_b)


def points_on(segments: Segments, points: Floats, in_b: Bools) -> Interpolated:
    drawn = points.take(segments.partner, axis=0)
    drawn -= points
    drawn *= segments.coefficient[:, None]
    drawn += points
    return Interpolated(drawn, in_b)


def off_segment(size: Floats) -> float:
    """How far rounding can set a point off its segment, given each feature's largest magnitude."""
    return 8 * 2.0**-52 * float(size.sum())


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
    from_ends = ((1 - t) * to_enemy[a] + t * to_enemy[b]) * (1 - MARGIN)
    floor = from_ends - t * (1 - t) * _squares(points, a, points, b) * (1 + MARGIN)
    to_end = _squares(queries, np.arange(len(a)), points, np.where(t < 0.5, a, b)) * (1 + MARGIN)
    size = np.maximum(index.leaves.high.max(axis=0), -index.leaves.low.min(axis=0))
    return to_end, np.sqrt(np.maximum(floor, 0)) - off_segment(size) <= np.sqrt(to_end)


def _errors_of_class(index: Index, side: int, queries: Floats, to_end: Floats, progress: Progress) -> Floats:
    """Look for an enemy as near as the segment's end; only where there is one do other friends matter."""
    to_enemy = Search(index, 1 - side, within(progress, 0, 0.6), STEP).nearest(queries, 1, to_end).least
    close = np.flatnonzero(np.isfinite(to_enemy))
    friends = Search(index, side, within(progress, 0.6, 0.95), STEP)
    to_friend = friends.nearest(queries[close], 1, to_enemy[close] * SQUARED_TIE).least
    errors, sides, squared = np.zeros(len(queries)), np.full(len(close), side), (to_friend, to_enemy[close])
    errors[close] = vote_errors(index, queries[close], sides, squared, 0, within(progress, 0.95, 1), STEP)
    return errors


def _squares(these: Floats, rows: Ints, those: Floats, other_rows: Ints) -> Floats:
    """Squared distances between paired rows, a block at a time so that the differences stay in the cache."""
    squares, block = np.empty(len(rows)), 30_000 // these.shape[1] + 1
    for at in range(0, len(rows), block):
        apart = these.take(rows[at : at + block], axis=0) - those.take(other_rows[at : at + block], axis=0)
        squares[at : at + block] = np.einsum("ij,ij->i", apart, apart)
    return squares
