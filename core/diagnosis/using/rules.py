"""The search for a plain rule, of one or two columns, under which a loss is high."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.wording import short
from ...data.encoding import Column, Encoded

_BINS = 40  # of a column's values. After them comes one for the rarer categories, and one for missing cells.
_RARE, _MISSING, _WIDTH = _BINS, _BINS + 1, _BINS + 2
_MOST_COLUMNS, _BEAM = 40, 4
# In squared standard errors, what a second bound or a second column must add. Luck often adds less.
_SECOND_BOUND, _SECOND_COLUMN = 3, 7
_LARGEST_SHARE = 0.5

_FIRST, _LAST = np.triu_indices(_BINS)
_FIRST, _LAST = np.append(_FIRST, _MISSING), np.append(_LAST, _MISSING)


class Condition(NamedTuple):
    """The column at this place among the binned ones is in a run of bins."""

    column: int
    first: int
    last: int


class Rule(NamedTuple):
    """`strength` is the square of the standard errors by which the loss is higher, less the rule's cost."""

    conditions: tuple[Condition, ...]
    strength: float


class Binned:
    """The features in bins, whose edges follow from the rows at `places`. No loss has a say in them."""

    def __init__(self, encoded: Encoded, places: Ints) -> None:
        self._columns = [encoded.column(at) for at in range(len(encoded.features))]
        self._edges = [_edges(column, places) for column in self._columns]
        self.bins = np.array([self._bins(at, places) for at in range(len(self._columns))], np.uint8)
        tops = np.array(
            [len(edges) - bool(c.levels) for c, edges in zip(self._columns, self._edges, strict=True)]
        )
        is_category, is_one = encoded.is_category[:, None], _FIRST == _LAST
        is_allowed = ((tops[:, None] >= _LAST) & (is_one | ~is_category)) | (_FIRST == _MISSING)
        has_two_bounds = (_FIRST > 0) & (tops[:, None] > _LAST) & ~is_category
        self._costs = np.where(is_allowed, _SECOND_BOUND * has_two_bounds, np.inf)

    def best_rule(self, losses: Floats, rows: Ints, fewest: int) -> Rule | None:
        """Among these rows: the best few conditions, each joined by a second and then set again beside it."""
        if len(rows) < 2 * fewest or not (spread := losses[rows].std()):
            return None
        excess, everything = (losses - losses[rows].mean()) / spread, np.arange(len(self.bins))

        def best(columns: Ints, given: Condition | None = None) -> list[Rule]:
            inside = rows if given is None else rows[self.holds((given,))[rows]]
            strengths = self._strengths(excess, inside, columns, len(rows), fewest, given is None)
            runs, found = strengths.argmax(axis=1), strengths.max(axis=1)
            cost = 0 if given is None else _SECOND_COLUMN + self._cost(given)
            return [
                Rule(
                    (*([given] if given else []), Condition(columns[at], _FIRST[runs[at]], _LAST[runs[at]])),
                    found[at] - cost,
                )
                for at in np.argsort(-found, kind="stable")[:_MOST_COLUMNS]
                if found[at] > 0
            ]

        rules = best(everything)
        telling = np.array([rule.conditions[0].column for rule in rules])
        for (first,), _ in rules[:_BEAM]:
            for (_, second), _ in best(telling[telling != first.column], first)[:1]:
                for (_, again), _ in best(np.array([first.column]), second):
                    rules += best(np.array([second.column]), again)
        small = [rule for rule in rules if self.holds(rule.conditions)[rows].mean() <= _LARGEST_SHARE]
        return max(small, key=lambda rule: rule.strength, default=None)

    def holds(self, conditions: tuple[Condition, ...], places: Ints | None = None) -> Bools:
        """For each of the rows that were binned, or of those at other `places`."""
        bins = [self.bins[at] if places is None else self._bins(at, places) for at, _, _ in conditions]
        runs = zip(bins, conditions, strict=True)
        return np.asarray(
            np.all([(each >= first) & (each <= last) for each, (_, first, last) in runs], axis=0)
        )

    def names(self, conditions: tuple[Condition, ...]) -> list[str]:
        return [self._columns[condition.column].name for condition in conditions]

    def in_words(self, conditions: tuple[Condition, ...]) -> str:
        return " and ".join(map(self._worded, conditions))

    def _strengths(
        self, excess: Floats, rows: Ints, columns: Ints, total: int, fewest: int, is_alone: bool
    ) -> Floats:
        """By column and run of bins. A first condition may cover many rows, since a second will narrow it."""
        sums, sizes = np.zeros((2, len(columns), _WIDTH + 1))
        own = excess[rows]
        for at, column in enumerate(columns):
            bins = self.bins[column][rows]
            sums[at, 1:], sizes[at, 1:] = np.bincount(bins, own, _WIDTH), np.bincount(bins, None, _WIDTH)
        sums, sizes = (each[:, _LAST + 1] - each[:, _FIRST] for each in (sums.cumsum(1), sizes.cumsum(1)))
        most = total - fewest if is_alone else _LARGEST_SHARE * total
        strengths = np.square(sums.clip(0)) / (sizes * (1 - sizes / total)).clip(1)
        return np.where((sizes >= fewest) & (sizes <= most), strengths - self._costs[columns], -np.inf)

    def _cost(self, condition: Condition) -> float:
        run = np.equal(_FIRST, condition.first) & np.equal(_LAST, condition.last)
        return float(self._costs[condition.column, run.argmax()])

    def _bins(self, at: int, places: Ints) -> Ints:
        column, edges = self._columns[at], self._edges[at]
        values = column.values[places]
        if column.levels:
            bin_of = np.full(len(column.levels), _RARE)
            bin_of[edges.astype(np.intp)] = np.arange(len(edges))
            bins = bin_of[np.nan_to_num(values).astype(np.intp)]
        else:
            bins = np.searchsorted(edges, values, "right")
        return np.where(np.isnan(values), _MISSING, bins)

    def _worded(self, condition: Condition) -> str:
        at, first, last = condition
        column, edges = self._columns[at], self._edges[at]
        name = short(column.name)
        if first == _MISSING:
            return f"{name} is missing"
        if column.levels:
            return f"{name} = {short(column.levels[int(edges[first])])}"
        if first == 0:
            return f"{name} is known" if last == len(edges) else f"{name} < {edges[last]:.12g}"
        if last == len(edges):
            return f"{name} ≥ {edges[first - 1]:.12g}"
        return f"{edges[first - 1]:.12g} ≤ {name} < {edges[last]:.12g}"


def _edges(column: Column, places: Ints) -> Floats:
    """The lowest value of each bin but the first, in few digits; or the commonest categories."""
    values = column.values[places]
    values = values[~np.isnan(values)]
    distinct, firsts, counts = np.unique(values, return_index=True, return_counts=True)
    if column.levels:
        return distinct[np.lexsort((firsts, -counts))[:_BINS]]
    if len(distinct) <= _BINS:
        return distinct[1:]
    # Each quantile moves on to the next value, so that a very common one gets a bin to itself.
    ends = np.unique(np.searchsorted(counts.cumsum(), np.arange(1, _BINS) * len(values) / _BINS) + 1)
    edges = distinct[ends[ends < len(distinct)]]
    gaps = np.diff(edges, prepend=distinct[0])
    digits = -np.floor(np.log10(np.minimum(gaps, np.append(gaps[1:], np.inf)))).astype(int)
    return np.unique([round(float(edge), int(each)) for edge, each in zip(edges, digits, strict=True)])
