"""A numeric target over its features: ranks, plane, tree and neighbours, each computed only if asked for."""

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.progress import silent
from ..data.encoding import Encoded
from ..data.problem import scaled, sorted_rows, stratified
from .interpolation import STEP
from .neighbours import list_neighbours
from .ranks import correlations, value_codes
from .search import SQUARED_TIE, Index, Nearest, Search, build_index, compact_order
from .tree import spanning_tree

_EXACT_FIT = 1e-12  # a smaller residual is rounding


class Surface:
    """The rows, scaled to [0, 1], in an order that follows from their values and the seed, and breaks ties.

    `varies` marks the features that are not constant; `points` holds only those.
    """

    def __init__(self, encoded: Encoded, seed: int = 0, max_rows: int | None = None) -> None:
        assert encoded.targets is not None
        table = np.column_stack([encoded.targets, encoded.matrix])
        rows = np.random.default_rng(seed).permutation(sorted_rows(table, np.ones(len(table), bool)))
        if max_rows is not None and len(rows) > max_rows:
            rows = rows[stratified(encoded.labels[rows], max_rows)][:max_rows]
        table = scaled(table[rows], "range")
        self.varies: Bools = table[:, 1:].max(axis=0) > 0
        if not (self.varies.any() and table[:, 0].any()):
            raise InputError(
                "The target and at least one feature must vary among the rows that are measured."
            )
        self.targets, self.points = table[:, 0].copy(), table[:, 1:].compress(self.varies, axis=1)
        self._seed = seed

    @lazy
    def codes(self) -> tuple[Ints, Ints]:
        """Of the features, a line each, and of the target."""
        return np.array([value_codes(values) for values in self.points.T]), value_codes(self.targets)

    @lazy
    def correlations(self) -> Floats:
        return correlations(*self.codes)

    @lazy
    def residuals(self) -> Floats:
        """Of the least-squares plane."""
        points, targets = self.points - self.points.mean(axis=0), self.targets - self.targets.mean()
        residuals = targets - points @ np.linalg.lstsq(points, targets, rcond=None)[0]
        return np.where(np.abs(residuals) < _EXACT_FIT, 0, residuals)

    @lazy
    def by_target(self) -> Ints:
        return np.argsort(self.targets, kind="stable")

    def interpolated(self, values: Floats) -> Floats:
        """Any values of the rows, at one seeded point between each row and the next by target."""
        shares = np.random.default_rng([self._seed, 1]).random(len(values) - 1)
        ordered = values[self.by_target]
        return np.asarray(ordered[:-1] + (shares * np.diff(ordered, axis=0).T).T)

    @lazy
    def tree(self) -> Ints:
        """Copies form a chain. If all hung on one row, that row's target would decide S1."""
        edges, site = spanning_tree(self._index, self._lists, silent), self._index.site_of_row
        order = np.argsort(site, kind="stable")
        chain = np.column_stack([order[:-1], order[1:]])[np.diff(site[order]) == 0]
        return np.concatenate([edges[site[edges[:, 0]] != site[edges[:, 1]]], chain])

    @lazy
    def neighbour_errors(self) -> Floats:
        """The squared error of each row's nearest other row."""
        index, site = self._index, self._index.site_of_row
        nearest = Nearest(*(part[0] for part in self._lists))
        sums = self._nearest_sums(index.leaves.points, nearest, np.arange(len(index.copies)))[:, site]
        copies = self._site_sums[:, site] - _powers(self.targets)
        return _mean_squares(np.where(index.copies[site] > 1, copies, sums), self.targets)

    @lazy
    def interpolated_errors(self) -> Floats:
        """The squared error of each interpolated point's nearest row, in no particular order."""
        queries = self.interpolated(self.points) * self._index.zoom
        order = compact_order(queries, min(self._index.leaves.panels.shape[2], 256))
        queries = queries[order]
        sums = self._nearest_sums(queries, self._search.nearest(queries, 2), np.full(len(order), -2))
        return _mean_squares(sums, self.interpolated(self.targets)[order])

    def _nearest_sums(self, queries: Floats, nearest: Nearest, own_site: Ints) -> Floats:
        """As `_site_sums`, over all the other sites that tie for nearest to each query."""
        sums, limit = self._site_sums[:, nearest.sites[:, 0]], nearest.least * SQUARED_TIE
        tied = np.flatnonzero(nearest.lengths[:, 1] <= limit)
        groups = own_site[tied], np.arange(len(self._index.copies))
        for power, weights in enumerate(self._site_sums):
            sums[power, tied] = self._search.tally(queries[tied], limit[tied], groups, weights=weights)[:, 0]
        return sums

    @lazy
    def _site_sums(self) -> Floats:
        """For each distinct point: its number of rows, the sum of their targets, and of their squares."""
        return np.array([np.bincount(self._index.site_of_row, power) for power in _powers(self.targets)])

    @lazy
    def _index(self) -> Index:
        return build_index(self.points, np.zeros(len(self.points), bool))

    @lazy
    def _lists(self) -> Nearest:
        return list_neighbours(self._index, silent)

    @property
    def _search(self) -> Search:
        return Search(self._index, 0, silent, STEP)


def _powers(targets: Floats) -> Floats:
    return np.array([np.ones_like(targets), targets, targets**2])


def _mean_squares(sums: Floats, truths: Floats) -> Floats:
    count, total, squares = sums
    mean = total / count
    return np.asarray((truths - mean) ** 2 + np.maximum(squares / count - mean**2, 0))
