"""Coordinates in which the linear program is well conditioned. Its optimum is the same in all of them."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrcon, dtrtri

from ..base.arrays import Floats
from ..base.threads import in_threads
from .smith import normal_matrix, row_blocks

_RANK = 1e-10  # a direction with less spread than this share of the widest is rounding noise
_CLEAR_RANK = 1e-5
_HEAVY_TAIL = 1e5  # a feature's largest deviation over its typical one
_SAMPLE = 64  # the rows are shuffled, so the first few show what is typical


class Frame(NamedTuple):
    origin: Floats
    unit: Floats  # infinite for a constant feature, which so becomes 0 and gets no weight
    has_far_rows: bool

    def signed_rows(self, points: Floats, sign: Floats) -> tuple[Floats, Floats]:
        """The program's rows, sign × (x, 1), and how many times longer than usual each is."""
        rows = np.ones((len(points), len(self.unit) + 1))
        np.divide(points - self.origin, self.unit, out=rows[:, :-1])
        rows *= sign[:, None]
        return rows, np.abs(rows).max(axis=1) if self.has_far_rows else np.ones(len(rows))


def frames(points: Floats) -> list[Frame]:
    """Standardised features; and, where far outliers would squash all other rows together, robust ones."""
    centred = points - points[0]
    mean = centred.mean(axis=0)
    centred -= mean
    extent = np.maximum(centred.max(axis=0), -centred.min(axis=0))
    extent[extent < 1e-290] = np.inf
    centred /= extent
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(points))
    standard = Frame(points[0] + mean, extent * np.where(deviation > 0, deviation, 1), False)
    middle, typical = _typical(points[:_SAMPLE])
    typical = np.where(typical > 0, np.maximum(typical, extent * 1e-30), extent)
    if (extent <= _HEAVY_TAIL * typical).all():
        return [standard]
    return [standard, Frame(middle, typical, True)]


def _typical(sample: Floats) -> tuple[Floats, Floats]:
    """Each feature's lower median, and the lower median of its nonzero distances from that (0 if none)."""
    middle = np.sort(sample, axis=0)[(len(sample) - 1) // 2]
    distances = np.sort(np.abs(sample - middle), axis=0)
    place = ((distances == 0).sum(axis=0) + len(sample) - 1) // 2
    return middle, distances[place, np.arange(len(middle))]


def whitening(rows: Floats, sizes: Floats) -> Floats:
    """A basis in which the columns of rows / sizes are orthogonal, of equal length and of full rank."""
    count, size = rows.shape
    if count > size:
        # The quick way squares the condition number, so it can tell only a clearly full rank.
        factor, failed = dpotrf(normal_matrix(rows, sizes**-2.0))
        if not failed and dtrcon(factor)[0] > _CLEAR_RANK:
            return np.asarray(dtrtri(factor)[0] * np.sqrt(count))
    blocks = row_blocks(rows, at_least=4 * size)
    triangles = list(in_threads(lambda some: np.linalg.qr(rows[some] / sizes[some, None], "r"), blocks))
    _, spread, directions = np.linalg.svd(np.concatenate(triangles), full_matrices=False)
    kept = spread > _RANK * spread[0]
    return np.asarray(directions[kept].T * (np.sqrt(count) / spread[kept]))
