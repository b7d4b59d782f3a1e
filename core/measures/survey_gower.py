"""Gower's distance, a block of rows at a time.

With numbers scaled to [0, 1] and categories left as whole codes, each feature adds min(|difference|, 1). The
division by the number of features is left out, since no measure depends on the unit of distance.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress
from ..base.threads import in_threads
from ..data.problem import scaled
from ..geometry.compiled import kernel

Part = TypeVar("Part")

_BLOCK_CELLS = 2**18
_LEAST_BLOCK_ROWS = 16
_TILE_ROWS = 512  # a tile's running sums stay in the processor's first cache


@dataclass(frozen=True, eq=False)
class Gower:
    points: Floats
    columns: Floats  # the transpose, contiguous
    in_b: Bools

    @classmethod
    def of(cls, points: Floats, in_b: Bools) -> "Gower":
        return cls(np.ascontiguousarray(points), np.ascontiguousarray(points.T), in_b)

    def distances(self, queries: Floats) -> Floats:
        found = np.empty((len(queries), len(self.points)))
        fill_distances(np.ascontiguousarray(queries), self.columns, found, len(self.points))
        return found

    def scan(
        self, queries: Floats, reduce: Callable[[Ints, Floats], Part], progress: Progress, step: str
    ) -> Iterator[Part]:
        """`reduce(rows, distances)` for each block of the queries, in order."""
        size = max(_BLOCK_CELLS // len(self.points), _LEAST_BLOCK_ROWS)
        blocks = np.split(np.arange(len(queries)), range(size, len(queries), size))
        for at, part in enumerate(
            in_threads(lambda rows: reduce(rows, self.distances(queries[rows])), blocks)
        ):
            progress(step, at / len(blocks))
            yield part


def gower_space(points: Floats, is_category: Bools, in_b: Bools) -> Gower:
    return Gower.of(np.where(is_category, points, scaled(points, "range")), in_b)


@kernel
def fill_distances(queries: Floats, columns: Floats, found: Floats, count: int) -> None:
    """From each query to the first `count` points."""
    for start in range(0, count, _TILE_ROWS):
        stop = min(start + _TILE_ROWS, count)
        for query in range(len(queries)):
            _sum_gaps(queries[query], columns, start, found[query, start:stop])


@kernel
def _sum_gaps(query: Floats, columns: Floats, start: int, sums: Floats) -> None:
    """Four features a pass, since storing the sums costs more than computing them."""
    stop, fours = start + len(sums), len(query) - len(query) % 4
    for at in range(len(sums)):
        sums[at] = 0.0
    for f in range(0, fours, 4):
        a, b, c, d = query[f], query[f + 1], query[f + 2], query[f + 3]
        of_a, of_b = columns[f, start:stop], columns[f + 1, start:stop]
        of_c, of_d = columns[f + 2, start:stop], columns[f + 3, start:stop]
        for at in range(len(sums)):
            sums[at] += (_gap(a, of_a[at]) + _gap(b, of_b[at])) + (_gap(c, of_c[at]) + _gap(d, of_d[at]))
    for f in range(fours, len(query)):
        a, of_a = query[f], columns[f, start:stop]
        for at in range(len(sums)):
            sums[at] += _gap(a, of_a[at])


@kernel
def _gap(one: float, other: float) -> float:
    gap = abs(one - other)
    return gap if gap < 1.0 else 1.0
