"""Columns that were computed from the labels: a category's mean label, and the rows' weights."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special, stats

from ..base.arrays import Floats, Ints
from ..base.lazy import lazy
from ..base.wording import quoted
from ..data.encoding import Encoded

# A column of mean labels has the labels' mean too, up to this many of their standard deviations.
_SAME_MEAN = 0.1
_ROUNDING = 6e-4  # of a mean with three decimals
_LUCK = 1e-4
_AGREEING = 0.8  # a correlation, which smoothing keeps below 1
_FEWEST_MEANS, _MOST_MEANT_CLASSES = 3, 30
# A scale that was fitted needs more values than that, and must explain this share of their means' variance.
_FEWEST_RESCALED, _ON_A_LINE = 6, 0.97
# The share of the rows that a formula must give. The others may be alone in their category, or missing.
_MOST_ROWS = 0.8
_SCREENED_ROWS = 200
# Without the categories, only those can be told whose two values no other shares.
_FEWEST_PAIRED, _PAIRED_ROWS, _PAIRED_SHARE = 2, 6, 0.1
_WEIGHT = re.compile(r"(?i)weight|wgt|wght|(\b|_)(wts?|w)(\b|_)")
_SAMPLE_WEIGHT = re.compile(
    r"(?i)((sampl(e|ing)|class|row|case|instance|obs|label|loss|train(ing)?)[\W_]?(weight|wgt|wt)s?|ipw)"
)
# Classes this uneven get totals this even only from weights that were made to balance them.
_UNEVEN, _BALANCED, _EXACTLY_BALANCED = 1.5, 1.15, 1.001


def made_from_label(encoded: Encoded) -> Iterator[tuple[str, str, bool]]:
    """Each such column, what shows it, and whether that is certain. Only all the rows show it."""
    targets = [(_Means(encoded, target), target.mean(), target.std()) for target in _targets(encoded)]
    for at in np.flatnonzero(~encoded.is_category).tolist():
        name, filled = encoded.features[at], ~encoded.gaps.get(at, np.zeros(len(encoded.labels), bool))
        values = encoded.matrix[:, at]
        mean = values[filled].mean() if filled.any() else np.nan
        signs = (
            _as_mean(values / unit, means)
            for means, usual, spread in targets
            for unit in (1, 100)  # as a share, or in percent
            if abs(mean / unit - usual) <= _SAME_MEAN * spread
        )
        if sign := next(filter(None, signs), "") or _as_rescaled_mean(
            values, [each.target for each, *_ in targets]
        ):
            yield name, sign, True
        elif sign := _as_weights(name, values, encoded.labels):
            yield name, sign, False


def _targets(encoded: Encoded) -> Iterator[Floats]:
    """What a mean may be of: being of one class, or the labels where they are numbers."""
    if encoded.targets is not None:
        yield encoded.targets
        return
    if len(encoded.classes) <= _MOST_MEANT_CLASSES:
        yield from ((encoded.labels == label).astype(float) for label in np.unique(encoded.labels))
    numbers = pd.to_numeric(pd.Series(encoded.classes), errors="coerce").to_numpy(float)
    if np.isfinite(numbers).all() and set(numbers) != {0, 1}:
        yield numbers[encoded.labels]


class _Means:
    """The `target`'s means in the categories of each column, at a few rows, which rule most columns out."""

    def __init__(self, encoded: Encoded, target: Floats) -> None:
        self.encoded, self.target = encoded, target
        self._rows = np.arange(0, len(target), max(len(target) // _SCREENED_ROWS, 1))

    @lazy
    def _screen(self) -> tuple[Ints, Floats]:
        """The columns that repeat values across labels, and a line of their means without the row's own."""
        lines = {}
        for at, column in enumerate(self.encoded.matrix.T):
            if (others := _means_of(self.target, column)[1]) is not None:
                lines[at] = others[self._rows]
        return np.array(list(lines), np.intp), np.reshape(list(lines.values()), (-1, len(self._rows)))

    def leaving_one_out(self, values: Floats) -> str | None:
        """The column in whose categories these are the means of the other rows."""
        columns, lines = self._screen
        hits = (np.abs(lines - values[self._rows]) <= _ROUNDING).sum(axis=1)
        for at in columns[2 * hits >= np.isfinite(lines).sum(axis=1)]:
            whole, others = _means_of(self.target, self.encoded.matrix[:, at])
            assert others is not None
            miss = np.abs(values - others)
            fits = (miss <= _ROUNDING) & (miss < np.abs(values - whole))
            if fits[np.isfinite(others)].mean() >= _MOST_ROWS:
                return str(self.encoded.features[at])
        return None


def _means_of(target: Floats, column: Floats) -> tuple[Floats, Floats | None]:
    """Each row's category's mean, and that of its other rows. None where hardly a category is mixed."""
    categories = pd.factorize(column, use_na_sentinel=False)[0]
    sizes, sums = np.bincount(categories)[categories], np.bincount(categories, target)[categories]
    # Where a category has one label, the formula cannot be told from a copy of that label.
    is_mixed = ~np.isclose(sums / sizes, target)
    others = np.where(is_mixed, (sums - target) / (sizes - 1).clip(1), np.nan)
    return sums / sizes, others if is_mixed.mean() >= _PAIRED_SHARE else None


def _as_mean(values: Floats, means: _Means) -> str:
    target = means.target
    if values.min() < target.min() - _ROUNDING or values.max() > target.max() + _ROUNDING:
        return ""
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) < _FEWEST_MEANS:
        return ""
    if (name := means.leaving_one_out(values)) is not None:
        return f"is the mean label of the other rows with the same {quoted(name)}, and so betrays its own"
    if _fits_too_well(distinct, codes, target):
        return "is the mean label of the rows that share its value, their own labels included"
    if np.isin(target, (0, 1)).all() and _comes_in_pairs(distinct, codes, target):
        return "is the mean label of a category's other rows, which gives a row's own away"
    return ""


def _as_rescaled_mean(values: Floats, targets: list[Floats]) -> str:
    """As after standardising, or as log odds, which credit scoring calls the weight of evidence."""
    distinct, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    for target in targets if _FEWEST_RESCALED <= len(distinct) <= len(values) / 2 else ():
        usual = target.mean()
        apart = np.bincount(codes, target) / sizes - usual
        # A study's design makes the means more even than luck would, and those fit any line.
        if (spread := sizes @ apart**2) <= target.var() * len(sizes) / 3:
            continue
        shifts = (0, special.logit(usual)) if target.min() == 0 < usual < 1 == target.max() else ()
        for scale in (distinct, *(special.expit(distinct + shift) for shift in shifts)):
            centred = scale - sizes @ scale / len(values)
            line = centred * ((sizes * centred) @ apart) / max(sizes @ centred**2, 1e-300)
            if sizes @ line**2 >= _ON_A_LINE * spread and _fits_too_well(usual + line, codes, target, 2):
                return "is, on another scale, the mean label of the rows that share its value"
    return ""


def _fits_too_well(distinct: Floats, codes: Ints, target: Floats, fitted: int = 0) -> bool:
    """Even a true probability misses the mean of its rows by luck. A smoothed mean lies on a steeper line.

    `fitted` counts the parameters by which the values were brought to the means' scale.
    """
    sizes, sums = np.bincount(codes), np.bincount(codes, target)
    variances = np.bincount(codes, target**2) - sums**2 / sizes  # of the sums
    is_mixed = variances >= 0.5
    is_grid = np.ptp(sizes) == 0 and np.allclose(np.diff(distinct, 2), 0, atol=_ROUNDING)
    if is_mixed.sum() < _FEWEST_MEANS or is_grid or not np.ptp(sums / sizes):
        return False
    # Tied pairs with one row of each class all have the mean 0.5, so the other rows must agree too.
    if not np.corrcoef(distinct[codes], (sums / sizes)[codes])[0, 1] >= _AGREEING:
        return False
    means, sizes, sums, variances = distinct[is_mixed], sizes[is_mixed], sums[is_mixed], variances[is_mixed]
    slope, intercept = np.polyfit(means, sums / sizes, 1, w=sizes / np.sqrt(variances))
    lines = {len(means) - fitted: means} | ({len(means) - 2: slope * means + intercept} if slope >= 1 else {})
    # Sums of whole numbers often hit exactly, so each counts as missing by a rounding.
    return any(
        stats.chi2.cdf((((sums - sizes * line) ** 2 + 1 / 12) / variances).sum(), freedom) < _LUCK
        for freedom, line in lines.items()
    )


def _comes_in_pairs(distinct: Floats, codes: Ints, target: Floats) -> bool:
    """Of a category with k ones in n rows, the ones have (k − 1)/(n − 1) and the zeros k/(n − 1)."""
    ones, zeros = np.bincount(codes, target), np.bincount(codes, 1 - target)
    of_ones, of_zeros = np.flatnonzero((zeros == 0) & (ones > 1)), np.flatnonzero(ones == 0)
    k, n = ones[of_ones, None], ones[of_ones, None] + (known := np.unique(zeros[of_zeros]))
    paired = [
        n[one, at]
        for one, at in np.argwhere(np.abs((k - 1) / (n - 1) - distinct[of_ones, None]) <= _ROUNDING)
        if n[one, at] >= _PAIRED_ROWS
        and np.abs(distinct[of_zeros[zeros[of_zeros] == known[at]]] - k[one] / (n[one, at] - 1)).min()
        <= _ROUNDING
    ]
    return len(paired) >= _FEWEST_PAIRED and sum(paired) >= _PAIRED_SHARE * len(target)


def _as_weights(name: str, values: Floats, labels: Ints) -> str:
    """A body's weight has the same name, so the name alone is no sign unless it speaks of samples."""
    if values.min() <= 0 or not np.ptp(values):
        return ""
    present = np.bincount(labels) > 0
    counts, totals = np.bincount(labels)[present], np.bincount(labels, values)[present]
    is_named, is_uneven = bool(_WEIGHT.search(name)), counts.max() >= _UNEVEN * counts.min()
    if is_uneven and totals.max() <= (_BALANCED if is_named else _EXACTLY_BALANCED) * totals.min():
        return "looks like weights that balance the classes, since its total is about the same in each"
    if is_named and np.allclose(values, (np.bincount(labels, values) / np.bincount(labels).clip(1))[labels]):
        return "looks like the weights of the classes, since it has one value in each"
    return "is named like the weights of the rows" if _SAMPLE_WEIGHT.fullmatch(name) else ""
