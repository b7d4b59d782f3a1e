"""How one column differs between the training rows and the test rows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from ..base.arrays import Bools, Floats, Ints
from ..base.wording import listed, number, percent, quoted
from ..data.encoding import as_text
from ..data.folds import standard_error

# The share of the rows that must have moved. With enough rows, far smaller moves are sure but harmless.
LEAST_MOVE, _LEAST_GAPS = 0.1, 0.05
_COMMON = 0.02  # A category with this share of the training rows is missed when it is gone.
# Where most cells hold one value, the others are compared alone, and this share of them must have moved.
_MOSTLY, _LEAST_RARE_MOVE = 0.5, 0.3
_OTHER_SCALE = 3  # times as large or as small
# A few cells show another unit if they are this many times off, and training has so many to compare with.
_FAR_SCALE, _FEWEST_SIZES = 30, 5
_TESTS_OF_A_COLUMN = 3


class Move(NamedTuple):
    """`how` follows the column's name in a sentence."""

    share: float
    how: str


@dataclass(frozen=True, eq=False)
class Sides:
    """A subject's rows move together. `luck` is how often two like sets may seem to differ in one way.

    It is shared among the columns that luck could move in that way: all `columns` for their values, those
    `with_gaps` for their gaps, and the `sparse` ones, which mostly hold one value, for that value
    taking over, or the few others changing their size.
    """

    in_test: Bools
    subjects: Ints | None
    luck: float
    columns: int = 1
    with_gaps: int = 1
    sparse: int = 1

    def of_columns(self, cells: pd.DataFrame, wide: int) -> "Sides":
        """For these columns, and so many `wide` ones of text or vectors."""
        sparse = sum(each.value_counts(normalize=True).max() >= _MOSTLY for _, each in cells.items())
        counts = cells.shape[1] + wide, int(cells.isna().any().sum()), sparse
        return Sides(self.in_test, self.subjects, self.luck, *(max(count, 1) for count in counts))

    @property
    def tests(self) -> int:
        return _TESTS_OF_A_COLUMN * self.columns

    def take(self, rows: Bools) -> "Sides":
        subjects = None if self.subjects is None else self.subjects[rows]
        return replace(self, in_test=self.in_test[rows], subjects=subjects)

    def split(self, values: Any) -> tuple[Any, Any]:
        return values[~self.in_test], values[self.in_test]

    def shares(self, marked: Bools) -> tuple[float, float]:
        before, after = self.split(marked)
        return float(before.mean()), float(after.mean())

    def differ(self, marked: Bools, tries: int) -> bool:
        """By Fisher's exact test."""
        sizes = self._independent_rows(marked.astype(float))
        counts = np.rint(sizes * self.shares(marked)).astype(int)
        p = stats.fisher_exact([counts, sizes - counts]).pvalue
        return bool(p < self.luck / tries)

    def distance(self, values: Floats) -> float:
        """The largest gap between the sets' shares of rows below any number, or 0 if luck explains it."""
        if np.bincount(self.in_test, minlength=2).min() < 2:
            return 0.0
        gap = float(stats.ks_2samp(*self.split(values), method="asymp").statistic)
        sizes = self._independent_rows(stats.rankdata(values))
        # The critical distance of Kolmogorov and Smirnov.
        return gap if gap**2 >= np.log(2 * self.tests / self.luck) / 2 * (1 / sizes).sum() else 0.0

    def _independent_rows(self, values: Floats) -> Ints:
        """For each set, how many would say as much as its rows do."""
        sizes = np.bincount(self.in_test)
        apart = values - (np.bincount(self.in_test, values) / sizes)[self.in_test.astype(np.intp)]
        if self.subjects is None or not apart.any():
            return sizes
        inflation = (standard_error(apart, self.subjects) / standard_error(apart)) ** 2
        return np.asarray(np.ceil(sizes / max(inflation, 1)), np.intp)


def move_of(cells: "pd.Series[Any]", sides: Sides, has_new_categories: bool = False) -> Move | None:
    """A category that only the test set has was read as missing."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = np.asarray(cells.cat.codes, np.intp)
        gaps = _unknown(codes, sides) if has_new_categories else _gaps(codes < 0, sides)
        moves = [_of_categories(codes, cells.cat.categories, sides, has_new_categories or not gaps), gaps]
    else:
        values = cells.to_numpy(float, na_value=np.nan)
        filled = np.isfinite(values)
        moves = [_of_numbers(values[filled], sides.take(filled)), _gaps(~filled, sides)]
    found = [move for move in moves if move]
    return Move(max(found).share, ", and ".join(move.how for move in found)) if found else None


def _gaps(missing: Bools, sides: Sides) -> Move | None:
    before, after = sides.shares(missing)
    is_emptied = after == 1 > before
    if not ((abs(after - before) >= _LEAST_GAPS or is_emptied) and sides.differ(missing, sides.with_gaps)):
        return None
    return Move(abs(after - before), f"is missing in {percent(after)} of the rows, against {percent(before)}")


def _unknown(codes: Ints, sides: Sides) -> Move | None:
    """Categories that a single training row or subject has show how often new ones come by luck."""
    owners = np.arange(len(codes)) if sides.subjects is None else sides.subjects
    seen = pd.Series(owners[~sides.in_test]).groupby(codes[~sides.in_test]).nunique()
    unknown = (codes < 0) | (np.isin(codes, seen.index[seen == 1]) & ~sides.in_test)
    before, after = sides.shares(unknown)
    if after - before < _COMMON or not sides.differ(unknown, sides.tests):
        return None
    return Move(after - before, f"has a new category or none in {percent(after)} of the rows")


def _of_categories(codes: Ints, names: "pd.Index[Any]", sides: Sides, of_all_rows: bool) -> Move | None:
    """Cells that merely went missing take from every category, so the shares are then of the filled cells."""
    if not of_all_rows:
        codes, sides = codes[codes >= 0], sides.take(codes >= 0)
    if not 0 < sides.in_test.sum() < len(codes):
        return None
    before, after = (
        np.bincount(own + 1, minlength=len(names) + 1)[1:] / len(own) for own in sides.split(codes)
    )
    change = np.abs(after - before)
    is_gone = (after == 0) & ((before >= _COMMON) | (after.max(initial=0) == 1))
    large = sorted(np.flatnonzero((change >= LEAST_MOVE) | is_gone), key=lambda at: -change[at])
    tries = sides.tests * (int((before >= _COMMON).sum()) or 1)
    moved = [at for at in large if sides.differ(codes == at, tries)]
    if not moved:
        return None
    said = (
        f"{quoted(as_text(names[int(at)]))} in {percent(after[at])} of the rows (was {percent(before[at])})"
        for at in moved[:2]
    )
    return Move(float(change[moved[0]]), f"is {listed(said)}")


def _of_numbers(values: Floats, sides: Sides) -> Move | None:
    before, after = sides.split(values)
    if not (len(before) and len(after)):
        return None
    low, high = before.min(), before.max()
    if after.min() == after.max() and sides.differ(values == after[0], sides.sparse):
        was = f"ran from {number(low)} to {number(high)}" if low < high else f"was {number(low)}"
        return Move(float((before != after[0]).mean()), f"is always {number(after[0])}, where it {was}")
    if (gap := sides.distance(values)) >= LEAST_MOVE:
        return Move(gap, _how(before, after))
    usual = stats.mode(before).mode
    is_rare = values != usual
    is_sparse = (before == usual).mean() >= _MOSTLY
    if is_sparse and (gap := sides.take(is_rare).distance(values[is_rare])) >= _LEAST_RARE_MOVE:
        return Move(gap * float(is_rare.mean()), _how(before, after))
    is_far = (values < 2 * low - high) | (values > 2 * high - low)
    if is_far.any() and sides.differ(is_far, sides.tests):
        share = sides.shares(is_far)[1]
        how = f"lies far outside its range of {number(low)} to {number(high)} in {percent(share)} of the rows"
        return Move(share, _rescaled(before, after) or how)
    return _of_sizes(values, sides) if is_sparse else None


def _of_sizes(values: Floats, sides: Sides) -> Move | None:
    """Too few cells differ from 0 for their ranks to show anything, but their sizes may, by a t-test."""
    own = sides.take(values != 0)
    owners = np.arange(len(own.in_test)) if own.subjects is None else own.subjects
    before, after = (
        pd.Series(np.log(np.abs(cells))).groupby(whose).mean().to_numpy()
        for cells, whose in zip(own.split(values[values != 0]), own.split(owners), strict=True)
    )
    if len(before) < _FEWEST_SIZES or not len(after):
        return None
    gap, error = after.mean() - before.mean(), before.std(ddof=1) * (1 / len(before) + 1 / len(after)) ** 0.5
    if abs(gap) < max(
        np.log(_FAR_SCALE), error * stats.t.isf(sides.luck / sides.sparse / 2, len(before) - 1)
    ):
        return None
    return Move(sides.shares(values != 0)[1], f"{_times(np.exp(gap))} where it is not 0")


def _how(before: Floats, after: Floats) -> str:
    if rescaled := _rescaled(before, after):
        return rescaled
    (low, middle, high), (new_low, new_middle, new_high) = (
        np.quantile(each, [0.1, 0.5, 0.9]) for each in (before, after)
    )
    if abs((new_high - new_low) - (high - low)) > 2 * abs(new_middle - middle) + (high - low) / 4:
        ends = f"from {number(new_low)} to {number(new_high)}, against {number(low)} to {number(high)}"
        return f"spreads {'more' if new_high - new_low > high - low else 'less'}, mostly {ends}"
    name, old, new = ("median", middle, new_middle)
    if old == new:
        name, old, new = "mean", before.mean(), after.mean()
    # Three digits would not tell 2019 from 2020.5, or 300.1 from 300.4.
    by = number(abs(new - old))
    return f"has a {name} that is {by} {'higher' if new > old else 'lower'} (was {number(old)})"


def _rescaled(before: Floats, after: Floats) -> str:
    """As by another unit, which changes the usual size and the spread alike."""
    if not (before.any() and after.any()):
        return ""
    size = np.abs(after[after != 0]).mean() / np.abs(before[before != 0]).mean()
    spread = after.std() / before.std() if np.ptp(before) else size
    if max(size, 1 / size) < _OTHER_SCALE or not 1 / _OTHER_SCALE < spread / size < _OTHER_SCALE:
        return ""
    return _times(size)


def _times(size: float) -> str:
    times = number(float(f"{max(size, 1 / size):.1g}"))
    return f"is about {times} times as {'large' if size > 1 else 'small'}"
