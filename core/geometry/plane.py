"""The plane of Smith's linear program, found in well-conditioned coordinates and mapped back.

The program's optimum is the same in all coordinates.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf, dtrcon, dtrtri

from ..base.arrays import Bools, Floats
from ..base.progress import Progress, silent, within
from ..base.threads import in_threads
from .compiled import kernel, plain, summing_kernel
from .program import ACCEPTED_GAP, Solution, blocks, highs, interior_point, summed, total_slack

_RANK = 1e-10  # a direction with less spread than this share of the widest is rounding noise
_CLEAR_RANK = 1e-5
_HEAVY_TAIL = 1e5  # a feature's largest deviation over its typical one
_BAND = 160
_SMALLEST = 5e-324
_SAMPLE = 64  # the rows are shuffled, so the first few show what is typical


class Coordinates(NamedTuple):
    origin: Floats
    unit: Floats  # infinite for a constant feature, which so becomes 0 and gets no weight
    has_far_rows: bool

    def signed_rows(self, points: Floats, sign: Floats) -> tuple[Floats, Floats]:
        """The program's rows, sign × (x, 1), and how many times longer than usual each is."""
        rows = np.empty((len(points), len(self.unit) + 1))
        _sign_rows(points, self.origin, self.unit, sign, rows)
        return rows, np.abs(rows).max(axis=1) if self.has_far_rows else np.ones(len(rows))


@kernel
def _sign_rows(points: Floats, origin: Floats, unit: Floats, sign: Floats, rows: Floats) -> None:
    for row in range(len(points)):
        for feature in range(len(unit)):
            rows[row, feature] = (points[row, feature] - origin[feature]) / unit[feature] * sign[row]
        rows[row, len(unit)] = sign[row]


@kernel
def _standardise(points: Floats, origin: Floats, extent: Floats, unit: Floats) -> None:
    """From zeros to each feature's mean, largest deviation and standard deviation (∞ if it is constant)."""
    count, size = points.shape
    for row in range(count):
        for feature in range(size):
            origin[feature] += points[row, feature] - points[0, feature]
    for feature in range(size):
        origin[feature] = points[0, feature] + origin[feature] / count
    for row in range(count):
        for feature in range(size):
            extent[feature] = max(extent[feature], abs(points[row, feature] - origin[feature]))
    for row in range(count):
        for feature in range(size):
            unit[feature] += ((points[row, feature] - origin[feature]) / extent[feature]) ** 2
    for feature in range(size):
        deviation = extent[feature] * np.sqrt(unit[feature] / count)
        unit[feature] = max(deviation, _SMALLEST) if extent[feature] > 0 else np.inf


def _robust_frame(points: Floats, extent: Floats) -> Coordinates | None:
    """Only where far outliers would squash all other rows together."""
    sample = np.sort(points[:_SAMPLE], axis=0)
    # If no quarter of the sample is squashed together, then less than half lies that close to the median.
    quarter = len(sample) // 4
    if quarter > 1 and (sample[quarter - 1 :] - sample[: 1 - quarter] >= extent / _HEAVY_TAIL).all():
        return None
    middle, typical = _typical(sample)
    typical = np.where(typical > 0, np.maximum(typical, extent * 1e-30), np.where(extent > 0, extent, np.inf))
    return None if (extent <= _HEAVY_TAIL * typical).all() else Coordinates(middle.copy(), typical, True)


def _typical(sample: Floats) -> tuple[Floats, Floats]:
    """Of sorted features: the lower median, and that of the nonzero distances from it (0 if none)."""
    middle = sample[(len(sample) - 1) // 2]
    distances = np.sort(np.abs(sample - middle), axis=0)
    place = ((distances == 0).sum(axis=0) + len(sample) - 1) // 2
    return middle, distances[place, np.arange(len(middle))]


def whitening(even: Floats) -> Floats:
    """A basis in which the columns of these rows are orthogonal, of equal length and of full rank."""
    count, size = even.shape
    if count > size:
        # The quick way squares the condition number, so it can tell only a clearly full rank.
        gram = summed(lambda some: even[some].T @ even[some], blocks(count, size, 2048))
        factor, failed = dpotrf(gram.T, overwrite_a=True)
        if not failed and dtrcon(factor)[0] > _CLEAR_RANK:
            return np.asarray(dtrtri(factor)[0] * math.sqrt(count))
    parts = blocks(count, size, at_least=max(4 * size, 256))
    triangles = list(in_threads(lambda some: np.linalg.qr(even[some], "r"), parts))
    _, spread, directions = np.linalg.svd(np.concatenate(triangles), full_matrices=False)
    kept = spread > _RANK * spread[0]
    return np.asarray(directions[kept].T * (np.sqrt(count) / spread[kept]))


ON_PLANE = 1e-6  # in units of the program's margin, which is 1


@dataclass(frozen=True, eq=False)
class Plane:
    slopes: Floats  # per `unit` of each feature, since the weights of tiny features can overflow
    unit: Floats
    origin: Floats  # a point near the data, so that a large offset costs no digits
    height: float  # the decision value there
    slack: float
    proven: bool = True  # that no plane has less slack

    @property
    def weights(self) -> Floats:
        return self.slopes / self.unit

    @property
    def offset(self) -> float:
        return self.height - float(self.origin @ self.weights)

    @property
    def separable(self) -> bool:
        return self.slack == 0

    def decision(self, points: Floats) -> Floats:
        """w·x + b, positive for class b."""
        values = np.empty(len(points))
        _decide(plain(points), self.origin, self.unit, self.slopes, self.height, values)
        return values

    def errors(self, points: Floats, in_b: Bools) -> Floats:
        """1 for each point on the wrong side, and a half for each on the plane."""
        values = self.decision(points)
        return np.where(np.abs(values) <= ON_PLANE, 0.5, (values < 0) == in_b)


@summing_kernel
def _decide(points: Floats, origin: Floats, unit: Floats, slopes: Floats, height: float, out: Floats) -> None:
    for row in range(len(points)):
        total = 0.0
        for feature in range(len(unit)):
            total += (points[row, feature] - origin[feature]) / unit[feature] * slopes[feature]
        out[row] = total + height


def fit_plane(points: Floats, in_b: Bools, progress: Progress = silent) -> Plane:
    points = plain(points)
    origin, extent, unit = (np.zeros(points.shape[1]) for _ in range(3))
    _standardise(points, origin, extent, unit)
    frame = Coordinates(origin, unit, False)
    planes = [_fit_in(frame, points, in_b, partial(interior_point, progress=within(progress, 0, 0.9)))]
    if not planes[0].separable and (robust := _robust_frame(points, extent)):
        frame, part = robust, within(progress, 0.9, 1)
        planes.append(_fit_in(frame, points, in_b, partial(interior_point, progress=part)))
    best = _best(planes) if planes[1:] else planes[0]
    return best if best.proven else _best([*planes, _fit_in(frame, points, in_b, highs)])


def _best(planes: list[Plane]) -> Plane:
    """Of the planes with the least slack, a proven one if there is one."""
    least = min(plane.slack for plane in planes)
    return max(planes, key=lambda plane: (plane.slack <= least * (1 + 10 * ACCEPTED_GAP), plane.proven))


def _fit_in(
    frame: Coordinates, points: Floats, in_b: Bools, solve: Callable[[Floats, Floats], Solution]
) -> Plane:
    # The first row's class is the positive one, so that the class names cannot choose among optimal planes.
    sign = np.where(in_b == in_b[0], 1.0, -1.0)
    rows, sizes = frame.signed_rows(points, sign)
    solution, proven = _exact_fit(rows) if len(rows) <= rows.shape[1] else None, True
    if solution is None:
        basis = whitening(rows / sizes[:, None] if frame.has_far_rows else rows)
        whitened, proven = solve(_in_basis(rows, basis), sizes)
        solution = basis @ whitened
    margins = rows @ solution
    slack = total_slack(margins)
    if slack == 0:
        # Any separating plane is optimal once scaled. Take the one midway between the classes.
        ahead, behind = margins[sign > 0].min(), margins[sign < 0].min()
        solution[-1] -= (ahead - behind) / 2
        solution /= (ahead + behind) / 2
    solution *= 1 if in_b[0] else -1
    return Plane(solution[:-1], frame.unit, frame.origin, float(solution[-1]), slack, proven)


def _in_basis(rows: Floats, basis: Floats) -> Floats:
    """The rows as columns. The usual basis is triangular, so bands of it leave out most of its zeros."""
    if len(basis) <= _BAND:
        return basis.T @ rows.T
    columns = np.empty((basis.shape[1], len(rows)))
    for at in range(0, len(columns), _BAND):
        band = basis[:, at : at + _BAND]
        used = np.flatnonzero(band.any(axis=1))[-1] + 1
        np.matmul(band[:used].T, rows[:, :used].T, out=columns[at : at + _BAND])
    return columns


def _exact_fit(rows: Floats) -> Floats | None:
    """With no more rows than columns, every margin can usually be made 1. Needs no d × d matrix."""
    gram = summed(lambda strip: rows[:, strip] @ rows[:, strip].T, blocks(rows.shape[1], len(rows), 512))
    gram.ravel()[:: len(gram) + 1] *= 1 + 1e-9
    _, shares, failed = dposv(gram.T, np.ones(len(rows)), overwrite_a=True)
    weights = shares @ rows
    return weights if not failed and total_slack(rows @ weights) == 0 else None
