"""Where a model does worse than elsewhere: found on half of the rows, and confirmed on the other half."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import euclidean_distances

from ...base.arrays import Bools, Floats, Ints
from ...data.folds import numbered, standard_error
from ...engine.coding import Standardised
from ...engine.holding_out import HeldOut
from ...engine.metrics import Z
from ...engine.table import Table
from ..targets.reasons import skewed
from .rules import Binned, Condition

if TYPE_CHECKING:
    from ..study import Study

EVERY_MODEL, YOURS, OURS = "every model", "yours", "ours"
_COLUMNS = [
    "rule",
    "columns",
    "rows",
    "inside",
    "outside",
    "ours",
    "nearest",
    "hard_for",
    "metric",
    "positions",
]
_MOST_SEGMENTS = 4
_FEWEST_ROWS, _LEAST_SHARE = 10, 0.02  # in each half
_FEWEST_UNITS = 3
_WORTH_CONFIRMING = 4  # squared standard errors
# Shared among the rules that are tried. It is half of the promised 1 in 20, since the test is approximate.
_FALSE_ALARMS = 0.025
_LEAST_RATIO = 1.2  # of the loss inside to that outside; in many rows, even a trifle is significant
_STRETCHES = 40
_MEASURED_ROWS = 1_000
# Errors grow with a skewed target where the fifth of the rows nearest its tail has so many times the error of
# the fifth at the other end. Every rule would then only find the tail again.
_GROWTH, _PARTS = 2, 5
_LEAST_USUAL = 0.05  # of the mean loss


def segments_of(study: "Study") -> pd.DataFrame:
    """Worst first: by how much of the whole loss would go if the segment were like the other rows.

    `.attrs["by_size"]` says that errors grow with the target, so rows are judged beside like predictions.
    """
    theirs, encoded = study.theirs, study.data.encoded()
    ours = theirs.ours if theirs else study.blend.held
    table, our_losses = ours.table, _losses(ours)
    losses = _losses(theirs.held) if theirs else our_losses
    if not encoded.features:
        return pd.DataFrame([], columns=_COLUMNS)
    binned, units = Binned(encoded, table.places), _units(table)
    searched = np.random.default_rng(study.seed).permutation(units.max() + 1)[units] % 2 == 0
    sizes = _sizes(study.table, ours, losses, our_losses)
    usual = 1 if sizes is None else _usual(sizes, our_losses, sizes)
    relative = losses / usual
    # Beside our loss, a weakness of their model alone stands out from the rows that are hard for any.
    rules = _proposed(binned, [relative, relative - our_losses / usual] if theirs else [relative], searched)
    lines, open_rows, everyone = [], ~searched, np.arange(len(encoded.rows))
    for rule in rules:
        inside = binned.holds(rule)
        p = _p_value(relative[open_rows], inside[open_rows], units[open_rows])
        within, outside = (
            np.average(losses[rows], weights=table.weights[rows]) for rows in (inside, ~inside)
        )
        if sizes is not None:
            alike = _usual(sizes[~inside], losses[~inside], sizes[inside])
            outside = np.average(alike, weights=table.weights[inside])
        if p < _FALSE_ALARMS / len(rules) and within >= _LEAST_RATIO * outside:
            open_rows = open_rows & ~inside
            line = {"rule": binned.in_words(rule), "columns": binned.names(rule), "rows": int(inside.sum())}
            line |= {"inside": within, "outside": outside, "metric": table.task.row_metric}
            line |= _for_whom(table.take(inside), losses[inside], our_losses[inside], outside, bool(theirs))
            lines.append(line | {"positions": encoded.rows[binned.holds(rule, everyone)]})
    found = pd.DataFrame(lines, columns=_COLUMNS)
    found.attrs["by_size"] = sizes is not None
    excess = found["rows"] * (found["inside"] - found["outside"])
    return found.iloc[np.argsort(-excess.to_numpy(float), kind="stable")].reset_index(drop=True)


def _losses(held: HeldOut) -> Floats:
    return np.asarray(np.mean([held.table.task.row_losses(held.table, each) for each in held.predictions], 0))


def _sizes(whole: Table, ours: HeldOut, *losses: Floats) -> Floats | None:
    """How far towards a skewed target's tail we predict each row, if each of the `losses` grows with that."""
    if whole.has_classes or not any(skewed(whole)):
        return None
    sizes = np.sign(stats.skew(whole.targets)) * ours.predictions.mean(axis=0, dtype=float)[:, 0]
    least, *_, most = np.array_split(np.argsort(sizes, kind="stable"), _PARTS)
    return sizes if all(each[most].mean() > _GROWTH * each[least].mean() for each in losses) else None


def _usual(sizes: Floats, losses: Floats, wanted: Floats) -> Floats:
    """The loss at each `wanted` size. The few smallest rows may have next to none, which is no divisor."""
    least = _LEAST_USUAL * losses.mean()
    return np.asarray(
        IsotonicRegression(y_min=least, out_of_bounds="clip").fit(sizes, losses).predict(wanted)
    )


def _units(table: Table) -> Ints:
    """Rows that are close in time err together, as those of one subject do."""
    if table.time is None or table.groups is not None:
        return table.units
    return numbered((stats.rankdata(table.time, "min") - 1) * _STRETCHES // len(table))


def _proposed(binned: Binned, losses: list[Floats], searched: Bools) -> list[tuple[Condition, ...]]:
    """Each rule is sought among the rows that those before it leave."""
    rules: list[tuple[Condition, ...]] = []
    rows, fewest = np.flatnonzero(searched), max(_FEWEST_ROWS, round(_LEAST_SHARE * searched.sum()))
    while len(rules) < _MOST_SEGMENTS:
        found = filter(None, (binned.best_rule(each, rows, fewest) for each in losses))
        best = max(found, key=lambda rule: rule.strength, default=None)
        if best is None or best.strength < _WORTH_CONFIRMING:
            break
        rules.append(best.conditions)
        rows = rows[~binned.holds(best.conditions)[rows]]
    return rules


def _p_value(losses: Floats, inside: Bools, units: Ints) -> float:
    """Of a higher mean inside, by the larger of two variances: under equal means, and among the units."""
    fewest = min(len(np.unique(units[side])) for side in (inside, ~inside))
    if min(inside.sum(), (~inside).sum()) < _FEWEST_ROWS or fewest < _FEWEST_UNITS or not np.ptp(losses):
        return 1.0
    within, outside = losses[inside].mean(), losses[~inside].mean()
    shares = np.where(inside, 1 / inside.sum(), -1 / (~inside).sum())
    own = np.square(np.bincount(units, shares * (losses - np.where(inside, within, outside)))).sum()
    variance = max(own * fewest / (fewest - 1), losses.var() * np.square(shares).sum())
    return float(stats.t.sf((within - outside) / np.sqrt(variance), fewest - 1))


def _for_whom(
    segment: Table, losses: Floats, our_losses: Floats, outside: float, is_theirs: bool
) -> dict[str, Any]:
    """It is hard for one model alone if ours, or the nearest row of the segment, closes half of the gap."""
    half_gap = (np.average(losses, weights=segment.weights) - outside) / 2

    def closes_it(others: Floats) -> bool:
        gains, units = losses[: len(others)] - others, segment.units[: len(others)]
        return bool(gains.mean() > max(half_gap, Z * standard_error(gains, units)))

    nearest = _nearest_losses(segment.take(np.arange(min(len(segment), _MEASURED_ROWS))))
    is_own = closes_it(our_losses) or closes_it(nearest)
    return {
        "ours": np.average(our_losses, weights=segment.weights),
        "nearest": nearest.mean(),
        "hard_for": EVERY_MODEL if not is_own else YOURS if is_theirs else OURS,
    }


def _nearest_losses(segment: Table) -> Floats:
    """The measure N3, row by row. A row's neighbour is never its copy or of its subject."""
    plain, units = segment.plain, _units(segment)
    distances = euclidean_distances(np.pad(Standardised.of(plain)(plain), ((0, 0), (0, 1))), squared=True)
    distances[units[:, None] == units] = np.inf
    said = segment.task.truth(segment)[distances.argmin(axis=1)]
    return segment.task.row_losses(segment, said.astype(np.float32))
