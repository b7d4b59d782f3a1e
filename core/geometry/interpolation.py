"""Points drawn between rows of one class."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats


class Interpolated(NamedTuple):
    points: Floats
    in_b: Bools


def interpolate(points: Floats, in_b: Bools, seed: int) -> Interpolated:
    """Point i lies between row i and another row of its class; a row alone in its class gives itself."""
    partner_draw, coefficient = np.random.default_rng([seed, 1]).random((2, len(points)))
    partner = np.empty(len(points), dtype=np.intp)
    for members in (np.flatnonzero(~in_b), np.flatnonzero(in_b)):
        steps = 1 + (partner_draw[members] * (len(members) - 1)).astype(np.intp)
        partner[members] = members[(np.arange(len(members)) + steps) % len(members)]
    return Interpolated(points + coefficient[:, None] * (points[partner] - points), in_b)
