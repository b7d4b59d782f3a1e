"""One pair of classes, scaled, in an order that depends on neither the rows' order nor the class names."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.options import SCALES
from ..base.wording import listed
from .encoding import Encoded, as_text
from .roles import Roles


@dataclass(frozen=True, eq=False)
class Problem:
    points: Floats
    in_b: Bools
    rows: Ints
    class_a: str
    class_b: str
    is_category: Bools
    seed: int
    unscaled: Floats
    # The measures take no notice of these; whatever splits or shuffles the rows does.
    roles: Roles = field(default_factory=Roles)

    def take(self, chosen: Ints | Bools) -> "Problem":
        """Some of the rows, still under the scale that was fitted on all of them."""
        per_row = {name: getattr(self, name)[chosen] for name in ("points", "in_b", "rows", "unscaled")}
        return replace(self, **per_row, roles=self.roles.take(chosen))


def class_pairs(encoded: Encoded) -> list[tuple[str, str]]:
    return list(combinations(encoded.classes, 2))


def named_pair(classes: Sequence[str], pair: Sequence[object]) -> tuple[str, str]:
    names = sorted(map(as_text, pair)) if pd.api.types.is_list_like(pair) else []
    if len(names) != 2 or names[0] == names[1] or not set(names) <= set(classes):
        raise InputError(f"The pair must be two of the classes ({listed(list(classes))}), not {pair!r}.")
    return names[0], names[1]


def make_problem(
    encoded: Encoded,
    class_a: str,
    class_b: str,
    scale: str = "none",
    seed: int = 0,
    max_rows: int | None = None,
) -> Problem:
    if class_a == class_b or not {class_a, class_b} <= set(encoded.classes):
        raise InputError(f"{class_a!r} and {class_b!r} are not two classes of this data set.")
    check_settings(scale, seed, max_rows)
    return PairMaker(encoded, scale, seed, max_rows).problem(class_a, class_b)


class PairMaker:
    """Makes the problems of one data set. Each class is sorted once, however many pairs it is in."""

    def __init__(self, encoded: Encoded, scale: str, seed: int, max_rows: int | None) -> None:
        self._encoded, self._scale, self._seed, self._max_rows = encoded, scale, seed, max_rows
        self._code = {name: code for code, name in enumerate(encoded.classes)}
        self._sorted = cache(lambda code: sorted_rows(encoded.matrix, encoded.labels == code))
        self._shuffle = lru_cache(maxsize=64)(lambda rows: np.random.default_rng(seed).permutation(rows))

    def problem(self, class_a: str, class_b: str) -> Problem:
        encoded, b = self._encoded, self._code[class_b]
        rows = self._canonical_rows(self._sorted(self._code[class_a]), self._sorted(b))
        unscaled, in_b = encoded.matrix.take(rows, axis=0), encoded.labels[rows] == b
        points = scaled(unscaled, self._scale)
        return Problem(points, in_b, rows, class_a, class_b, encoded.is_category, self._seed, unscaled)

    def _canonical_rows(self, first: Ints, second: Ints) -> Ints:
        """Put the smaller class first (by content if equal in size), then shuffle with the seed."""
        if len(first) > len(second) or (
            len(first) == len(second) and _sorts_later(self._encoded.matrix, first, second)
        ):
            first, second = second, first
        rows = np.concatenate([first, second])
        order: Ints = self._shuffle(len(rows))
        if self._max_rows is not None and len(rows) > self._max_rows:
            order = order[stratified(order >= len(first), self._max_rows)]
        return rows[order]


def problem_from(points: ArrayLike, in_b: ArrayLike, scale: str = "none", seed: int = 0) -> Problem:
    """A problem from finite numbers that need no encoding. Its classes are called a and b."""
    matrix, labels = np.asarray(points, dtype=np.float64), np.asarray(in_b, dtype=bool).astype(np.intp)
    if labels.all() or not labels.any():
        raise InputError("Each of the two classes needs at least one row.")
    rows, features = matrix.shape
    encoded = Encoded(matrix, labels, ("a", "b"), (), np.zeros(features, dtype=bool), np.arange(rows), [])
    return make_problem(encoded, "a", "b", scale, seed)


def check_settings(scale: str, seed: int, max_rows: int | None) -> None:
    if scale not in SCALES:
        raise InputError(f'scale must be "none", "range" or "standard", not {scale!r}.')
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number from 0 up, not {seed!r}.")
    if max_rows is not None and (not isinstance(max_rows, Integral) or max_rows < 2):
        raise InputError(f"The row limit must be a whole number from 2 up, not {max_rows!r}.")


def scaled(points: Floats, scale: str) -> Floats:
    """The points under a scale fitted on them; a constant feature becomes 0."""
    if scale == "none":
        return points
    unit: Floats = points - points.min(axis=0)
    span = unit.max(axis=0)
    unit /= np.where(span > 0, span, 1)
    if scale == "standard":
        unit -= unit.mean(axis=0)
        unit /= np.where(span > 0, unit.std(axis=0), 1)
    return unit


def row_keys(points: Floats) -> NDArray[np.bytes_]:
    """One byte string for each row, ordered as the rows are lexicographically."""
    bits = np.add(points, 0.0, order="C").view(np.int64)  # the sum turns −0 into 0
    bits ^= (bits >> 63) | np.iinfo(np.int64).min
    return bits.astype(">i8").view(f"S{8 * points.shape[1]}").ravel()


def sorted_rows(matrix: Floats, chosen: Bools) -> Ints:
    """The chosen rows in lexicographic order; equal ones keep their order."""
    rows = np.flatnonzero(chosen)
    leading = matrix[rows, 0]
    order = np.argsort(leading)
    if (np.diff(leading[order]) == 0).any():
        order = np.argsort(row_keys(matrix[rows]), kind="stable")
    return rows[order]


def _sorts_later(matrix: Floats, first: Ints, second: Ints) -> bool:
    for one, other in zip(first, second, strict=True):
        at = (matrix[one] != matrix[other]).argmax()
        if matrix[one, at] != matrix[other, at]:
            return bool(matrix[one, at] > matrix[other, at])
    return False


def stratified(labels: NDArray[Any], size: int, least: int = 1) -> Bools:
    """The first rows of each class, `size` in all, in the classes' shares but `least` or more of each.

    Of shuffled rows this is a stratified sample. The lowest label's share is rounded first.

    >>> stratified(np.array(list("aaaaaabbc")), 6).nonzero()[0].tolist()
    [0, 1, 2, 3, 6, 8]
    """
    _, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    floors, chosen = np.minimum(counts, least), np.zeros(len(labels), bool)
    for code, count in enumerate(counts):
        share = round(size * float(count / counts[code:].sum()))
        quota = max(min(share, size - floors[code + 1 :].sum()), floors[code])
        chosen[np.flatnonzero(codes == code)[:quota]] = True
        size -= min(quota, count)
    return chosen
