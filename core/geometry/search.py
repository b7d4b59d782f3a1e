"""Searches of one class's sites, in blocks of queries, spread over threads."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress
from ..base.threads import in_threads
from .index import Index
from .scans import scan_count, scan_inside, scan_nearest
from .screening import new_tile

_BLOCK_PRODUCTS = 2e9  # at most, so that an interrupt never waits long
_TASK_PRODUCTS = 1e8  # about; less is not worth handing to a thread
_TASK_BLOCKS = 16


class Nearest(NamedTuple):
    """For each query, sites by (rank of length, first row); −1 and ∞ where there are too few."""

    sites: Ints
    lengths: Floats  # squared
    least: Floats  # the smallest squared length of all


class Search(NamedTuple):
    """Queries are in the index's units, and go fastest when neighbours among them are adjacent."""

    among: Index
    side: int
    progress: Progress
    step: str

    def nearest(
        self,
        queries: Floats,
        count: int,
        limit: Floats | None = None,
        groups: tuple[Ints, Ints] | None = None,
    ) -> Nearest:
        """`limit` bounds the squared lengths. `groups` labels queries and sites; equal labels never pair."""
        leaves, size = self.among.leaves, len(queries)
        group, site_group = groups or (np.full(size, -2), np.zeros_like(leaves.first_row))
        lowest = np.minimum.reduceat(site_group, leaves.start[:-1])
        leaf_group = np.where(lowest == np.maximum.reduceat(site_group, leaves.start[:-1]), lowest, -1)
        found = Nearest(np.full((size, count), -1), np.full((size, count), np.inf), np.full(size, np.inf))
        limit = np.full(size, np.inf) if limit is None else limit.copy()
        self._run(scan_nearest, (site_group, leaf_group), (queries, group, limit, *found))
        return found

    def tally(self, queries: Floats, limit: Floats) -> Ints:
        """How many rows lie within each query's squared `limit`."""
        tally = np.zeros(len(queries), dtype=np.intp)
        self._run(scan_count, (self.among.copies,), (queries, limit, tally))
        return tally

    def inside(self, sites: Ints, radius: Floats, clearance: Floats) -> Bools:
        """Whether these sites' balls lie strictly inside another's, given every site's radius."""
        leaves, inside = self.among.leaves, np.zeros(len(sites), dtype=bool)
        of_leaves = radius, np.maximum.reduceat(radius, leaves.start[:-1])
        self._run(scan_inside, of_leaves, (leaves.points[sites], radius[sites], clearance[sites], inside))
        return inside

    def _run(
        self, scan: Callable[..., None], of_leaves: object, of_queries: tuple[NDArray[Any], ...]
    ) -> None:
        leaves, span = self.among.leaves, self.among.class_leaves[self.side]
        _, depth, width = leaves.panels.shape
        products = len(span) * depth * width
        block = max(min(width, 256, int(_BLOCK_PRODUCTS / products)), 1)
        task = block * min(int(_TASK_PRODUCTS / (block * products)) + 1, _TASK_BLOCKS)
        queries = len(of_queries[0])

        def work(first: int) -> int:
            tile, stop = new_tile(leaves, block), min(first + task, queries)
            for at in range(first, stop, block):
                some = tuple(values[at : at + block] for values in of_queries)
                scan(leaves, (span.start, span.stop), tile, of_leaves, some)
            return stop

        if queries and not getattr(scan, "signatures", True):
            # Compile here, over no leaves: in a worker thread it would hold up an interrupt.
            self.progress("Loading compiled code, which is slow only the first time", 0)
            scan(leaves, (0, 0), new_tile(leaves, 1), of_leaves, tuple(values[:1] for values in of_queries))
        for done in in_threads(work, range(0, queries, task)):
            self.progress(self.step, done / queries)
