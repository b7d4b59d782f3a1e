"""Neighbours, spanning tree, balls and votes of a small problem, from the table of all its distances.

An index costs more than it saves on few rows. The table holds the squared distances rounded to float32, which
halves the memory to be read, and whatever that leaves in doubt is measured again. The answers are the
index's, ties included.
"""

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, Singles
from .balls import Balls, radii
from .compiled import kernel, plain
from .interpolation import MARGIN, Segments, off_segment
from .lanes import LANES, PANEL, fill_squares, next_site, next_under
from .neighbours import Neighbours
from .search import SQUARED_TIE, TIE, UNDERFLOW, length_rank, squared_distance, zoom_for

# An edge's rank takes 41 bits and each of its rows 11, so that one integer orders the edges.
_ROW_BITS = 11
_MOST_ROWS = 2**_ROW_BITS
_MOST_PRODUCTS = 1e8
_FEW_ROWS = 400
_NO_EDGE = np.iinfo(np.int64).max
_ZERO = np.intp(0)  # for a plain 0, numba would compile the called kernel once more
_INFINITE = np.float32(np.inf).view(np.int32)


def fits_table(rows: int, features: int) -> bool:
    return rows <= _MOST_ROWS and rows**2 * features <= _MOST_PRODUCTS


def suits_table(points: Floats) -> bool:
    """Where many rows are repeats the index is faster, since it counts them as one."""
    rows, features = points.shape
    if not features or not fits_table(rows, features):
        return False
    if rows <= _FEW_ROWS:
        return True
    marks = np.sort(np.einsum("ij,j->i", points - points[0], np.sqrt(np.arange(features) + math.pi)))
    return bool(np.count_nonzero(np.diff(marks)) > 0.75 * rows)


class Votes(NamedTuple):
    least: Floats  # squared distances to the nearest friend, the nearest enemy, and the nearest but twins
    nearest: Ints  # the rows of the first two
    error: Floats


class DistanceTable:
    """Its places hold class a's rows and then class b's, each in the problem's order."""

    def __init__(self, points: Floats, in_b: Bools, span: Floats) -> None:
        self._row = in_b.argsort(kind="stable")
        self._place = self._row.argsort()
        self._split = len(points) - int(np.count_nonzero(in_b))
        self._zoom = zoom_for(span)
        self._points = plain(points).take(self._row, axis=0)
        self._points *= self._zoom
        self._rough, self._votes = self._measure(self._points, self._split)

    def neighbours(self) -> Neighbours:
        least, nearest, error = self._votes
        rows, lengths = nearest.take(self._place, axis=1), np.sqrt(least.take(self._place, axis=1))
        lengths /= self._zoom
        return Neighbours(rows[0], lengths[0], rows[1], lengths[1], error[self._place])

    def tree(self) -> Ints:
        count = len(self._row)
        lists = np.zeros((4, count), dtype=np.intp)
        _prim(self._points, self._rough, self._row, np.zeros((3, count + LANES), np.float32), lists)
        edges = lists[0, 1:]
        edges.sort()
        return np.array([edges >> _ROW_BITS, edges & (_MOST_ROWS - 1)]).T

    def balls(self) -> Balls:
        least, retained = self._votes.least, np.empty(len(self._row), dtype=bool)
        radius = radii(least[1], least[2].min())
        _retain(self._points, self._rough, self._split, radius, retained)
        return Balls(radius[self._place] / self._zoom, retained[self._place])

    def interpolated_errors(self, segments: Segments) -> Floats:
        partner, along = self._place[segments.partner[self._row]], segments.coefficient[self._row]
        # No point is further from the first than the zoomed span, which is below 1.
        slip, errors = off_segment(np.abs(self._points[0]) + 1), np.empty(len(partner))
        if _judge(self._rough, self._split, self._votes.least[1], partner, along, slip, errors):
            close = np.flatnonzero(errors < 0)
            ends = self._points[close]
            queries = ends + along[close, None] * (self._points[partner[close]] - ends)
            errors[close] = self._measure(queries, int(np.count_nonzero(close < self._split)))[1].error
        return errors[self._place]

    def _measure(self, queries: Floats, of_a: int) -> tuple[Singles, Votes]:
        """The first `of_a` queries are of class a."""
        count, points = len(queries), self._points
        rough = np.empty((count + PANEL + LANES // PANEL, -(-len(points) // PANEL) * PANEL), dtype=np.float32)
        votes = Votes(np.empty((3, count)), np.empty((2, count), dtype=np.intp), np.empty(count))
        fill_squares(queries, points, np.zeros((points.shape[1], PANEL)), rough, queries is points)
        if queries is points:
            rough.ravel()[: count * (rough.shape[1] + 1) : rough.shape[1] + 1] = np.inf  # a row and itself
        _vote(queries, points, rough, (of_a, self._split), self._row, *votes)
        return rough, votes


@kernel
def _places(split: int, count: int, of_b: bool) -> tuple[np.uintp, np.uintp]:
    """Unsigned, since the check for a negative index would keep a loop from using vector instructions."""
    return np.uintp(split if of_b else 0), np.uintp(count if of_b else split)


@kernel
def _above(squared: float | np.float32) -> float:
    """Beyond what rounding to float32 and ties can make of a squared distance."""
    return float(squared * (1 + MARGIN) + UNDERFLOW)


@kernel
def _vote(
    queries: Floats,
    points: Floats,
    rough: Singles,
    splits: tuple[int, int],
    row: Ints,
    least: Floats,
    nearest: Ints,
    error: Floats,
) -> None:
    count, (of_a, split) = len(points), splits
    for query in range(len(queries)):
        in_b = query >= of_a
        for hostile in range(2):
            start, stop = _places(split, count, in_b != hostile)
            # The least of integers is found with vector instructions. Less 1, a zero is the largest of them.
            lowest = np.uint32(_INFINITE - 2)
            for column in range(start, stop):
                lowest = min(lowest, np.uint32(np.float32(rough[query, column]).view(np.int32) - 1))
            most = min(_above(np.uint32(lowest + 1).view(np.float32)), 1e38)
            length, positive, first, last = np.inf, np.inf, -1, -1
            place = next_site(rough, query, _ZERO, np.intp(start), np.intp(stop), most)
            while place < np.intp(stop):
                squared = squared_distance(queries, query, points, place)
                first = place if length_rank(squared) < length_rank(length) else first
                last, positive = (place, positive) if squared == 0 else (last, min(positive, squared))
                length = min(length, squared)
                place = next_site(rough, query, _ZERO, place + 1, np.intp(stop), most)
            if length == 0 and not hostile and first > query:  # the first of several copies takes the last
                first = last
            least[hostile, query], least[2, query] = length, positive
            nearest[hostile, query] = row[first] if first >= 0 else -1
        limit = min(least[0, query], least[1, query]) * SQUARED_TIE
        error[query] = least[1, query] <= limit
        if least[0, query] <= limit and least[1, query] <= limit:
            voters = enemies = 0
            for place in range(count):
                near = rough[query, place] <= _above(limit)
                if near and squared_distance(queries, query, points, place) <= limit:
                    voters, enemies = voters + 1, enemies + ((place >= split) != in_b)
            error[query] = enemies / voters


@kernel
def _prim(points: Floats, rough: Singles, row: Ints, state: Singles, lists: Ints) -> None:
    """Prim's method on the rough lengths. Only places that may be next get their `shortest` edge measured.

    No comparison lets a NaN through: that is the reach of a place in the tree, and the `inside` of the rest.
    The first edge is left unset.
    """
    count, newest, reach, inside, stale = len(row), _ZERO, state[0], state[1], state[2].view(np.int32)
    edges, shortest, order, seen = lists[0], lists[1], lists[2], lists[3]
    for place in range(count):
        reach[place], inside[place], shortest[place] = np.inf, np.nan, _NO_EDGE
    for joined in range(1, count):
        reach[newest], inside[newest], lowest = np.nan, 0, np.uint32(_INFINITE)
        order[joined - 1] = newest
        for place in range(count):
            length, known = rough[newest, place], reach[place]
            is_rival = length <= known * np.float32(1 + MARGIN) + np.float32(UNDERFLOW)
            stale[place] |= np.int32(is_rival)
            reach[place] = length if length < known else known
        for place in range(count):
            lowest = min(lowest, np.float32(reach[place]).view(np.uint32))
        best, most = _NO_EDGE, _above(np.uint32(lowest).view(np.float32))
        place = next_site(state, _ZERO, _ZERO, _ZERO, count, most)
        while place < count:
            if stale[place]:
                # Only the tree's newer places are looked at again, or else many ties would cost n³.
                is_first, lift, at = seen[place] == 0, _above(reach[place]), seen[place]
                while True:
                    if is_first:
                        at = next_under(rough, place, at, count, inside, lift)
                    if at >= (count if is_first else joined):
                        break
                    other, at = at if is_first else order[at], at + 1
                    if rough[place, other] <= lift:
                        rank = length_rank(squared_distance(points, place, points, other))
                        ends = (min(row[other], row[place]) << _ROW_BITS) | max(row[other], row[place])
                        shortest[place] = min(shortest[place], (rank << 2 * _ROW_BITS) | ends)
                stale[place], seen[place] = 0, joined
            if shortest[place] < best:
                best, newest = shortest[place], np.intp(place)
            place = next_site(state, _ZERO, _ZERO, place + 1, count, most)
        edges[joined] = best & (_MOST_ROWS**2 - 1)


@kernel
def _retain(points: Floats, rough: Singles, split: int, radius: Floats, retained: Bools) -> None:
    for ball in range(len(radius)):
        start, stop = _places(split, len(radius), ball >= split)
        retained[ball] = True
        while retained[ball] and start < stop:
            end = min(start + np.uintp(128), stop)
            maybe = False
            for place in range(start, end):
                room = radius[place] - radius[ball]
                maybe |= (room > 0) & (rough[ball, place] <= _above(room * room))
            for other in range(np.intp(start), np.intp(end) if maybe else 0):
                room = (radius[other] - radius[ball]) * (1 - TIE)
                if retained[ball] & (room > 0) & (rough[ball, other] <= _above(room * room)):
                    retained[ball] = squared_distance(points, ball, points, other) >= room * room
            start = end


@kernel
def _judge(
    rough: Singles, split: int, to_enemy: Floats, partner: Ints, along: Floats, slip: float, errors: Floats
) -> int:
    """Set each interpolated point's error to 0 or 1, or to −1 if it is too close to call, and count those.

    Stewart's theorem gives its distance to a row from those of its segment's ends. Rounding may have set it
    `slip` off the segment.
    """
    close = 0
    for a in range(len(errors)):
        b, t = partner[a], along[a]
        length = rough[a, b] if a != b else 0.0
        inner = t * (1 - t) * length
        # Each is a squared distance plus `inner`: to the nearer end, and a lower bound for the enemies.
        friend, enemy = min(t, 1 - t) * length, (1 - t) * to_enemy[a] + t * to_enemy[b]
        errors[a] = -1
        for stage in range(3):
            if stage:
                start, stop = _places(split, len(errors), (a >= split) == (stage == 2))
                lowest = np.uint32(_INFINITE)
                for place in range(start, stop):
                    mixed = np.float32(1 - t) * rough[a, place] + np.float32(t) * rough[b, place]
                    lowest = min(lowest, np.float32(mixed).view(np.uint32))
                found = np.uint32(lowest).view(np.float32)
                friend, enemy = (friend, found) if stage == 1 else (min(friend, found), enemy)
            nearer, farther = _above(min(friend, enemy)), max(friend, enemy) * (1 - MARGIN) - UNDERFLOW
            clear = math.sqrt(max(farther - inner, 0.0)) - math.sqrt(max(nearer - inner, 0.0)) > 2 * slip
            if clear and (friend < enemy or stage == 2):
                errors[a] = enemy < friend
                break
        close += errors[a] < 0
    return close
