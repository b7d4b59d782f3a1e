"""What was painted, as text short enough for an address. assets/learn-paint.js writes it.

Strokes are joined by dots. Each is a tool's letter and then four base-36 digits for every dab: two for x and
two for y, from one edge of the canvas to the other.
"""

import re
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ..base.arrays import Bools, Floats

TOOLS = {"a": "Paint a", "b": "Paint b", "e": "Erase", "f": "Flip"}
BRUSH_RADIUS = 0.08
MAX_LENGTH = 1500
MAX_DABS = MAX_LENGTH // 4

_STROKE = f"[{''.join(TOOLS)}](?:[0-9a-z]{{4}})+"
_STROKES = re.compile(rf"(?:{_STROKE}(?:\.{_STROKE})*)?")
_LAST_STEP = 36**2 - 1


class Painted(NamedTuple):
    points: Floats
    in_b: Bools
    kept: Bools


def are_strokes(text: object) -> bool:
    return isinstance(text, str) and len(text) <= MAX_LENGTH and bool(_STROKES.fullmatch(text))


def paint(points: Floats, in_b: Bools, strokes: str) -> Painted:
    """Erased rows stay in place, unmarked in `kept`, so that the others keep their positions."""
    kept = np.ones(len(points), dtype=bool)
    for stroke in filter(None, strokes.split(".")):
        tool, dabs = stroke[0], _dabs(stroke[1:])
        if tool == "e":
            kept = kept & ~_under(points, dabs)
        elif tool == "f":
            in_b = in_b ^ _under(points, dabs)
        else:
            points = np.concatenate([points, dabs])
            in_b = np.concatenate([in_b, np.full(len(dabs), tool == "b")])
            kept = np.concatenate([kept, np.full(len(dabs), True)])
    return Painted(points, in_b, kept)


def _dabs(digits: str) -> Floats:
    steps = np.array([int(digits[at : at + 2], 36) for at in range(0, len(digits), 2)], dtype=float)
    return np.asarray(2 * steps.reshape(-1, 2) / _LAST_STEP - 1)


def _under(points: Floats, dabs: Floats) -> Bools:
    return np.asarray((cdist(points, dabs) <= BRUSH_RADIUS).any(axis=1))
