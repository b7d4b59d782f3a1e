"""The test set differs from the training set."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import stats

from ...engine.blend import blend_of
from ...engine.scores import in_words, shown_score, value_of
from ...engine.table import FEWEST_CLASS_ROWS, Table, make_table
from ..findings import Evidence, Finding, leave_out_or_trust, named
from ..telling_words import telling_words, words_of
from .check import PAGE, Check

if TYPE_CHECKING:
    from ..study import Study

# A model must tell the two sets apart with this AUC, and its interval must end above the second figure.
_LEAST_AUC, _LEAST_SURE_AUC = 0.6, 0.53
# A column has moved if this share of its rows has, and if luck would show that in so few tables.
_LEAST_MOVE, _FALSE_MOVES = 0.1, 0.01
_MOST_BARS = 5
_MOST_TOLD_ROWS = 2_000  # of each set


def _report(study: "Study") -> Iterator[Finding]:
    if not (second := study.second_set):
        return
    sides, seed = second.sides.take(~second.shared), study.seed
    if min(sides.y.sum(), (~sides.y).sum()) < 2 * FEWEST_CLASS_ROWS:
        return
    table = make_table(sides, seed, sample=False).without(sides.trusted)
    table = table.take(
        np.where(table.labels, table.labels.cumsum(), (1 - table.labels).cumsum()) <= _MOST_TOLD_ROWS
    )
    told = blend_of(table, seed)
    if value_of(told.scores, "auc") < _LEAST_AUC or value_of(told.scores, "auc", "low") < _LEAST_SURE_AUC:
        return
    moves = pd.Series({name: _move(table.only([name]), seed) for name in table.columns})
    moves = moves.sort_values(ascending=False)
    # The critical distance of Kolmogorov and Smirnov, allowing for the number of columns.
    luck = np.sqrt(np.log(2 * len(moves) / _FALSE_MOVES) / 2 * (1 / table.counts).sum())
    if moved := [str(name) for name in moves.index[moves >= max(_LEAST_MOVE, luck)]]:
        what = f"{named(moved)} moved"
    else:
        moved = list(told.importance.index[:2])
        what = f"no column moved alone, but {named(moved)} differ most when taken together"
    outcome = "" if second.scores is None else f" The test rows get {in_words(study.metric, second.scores)}."
    if set(moved) & set(table.wide) and (words := words_of(telling_words(sides, table), "True")):
        outcome = f" The test rows more often say {named(words[:4], 4)}.{outcome}"
    bars = {str(name): float(move) for name, move in moves[:_MOST_BARS].items()}
    yield Finding(
        "shift",
        "warning",
        "A model tells the test rows from the training rows, with an AUC of "
        f"{shown_score('auc', told.scores)}: {what}.{outcome}",
        "The cross-validated score may not carry over. Check how each set was collected, and leave out "
        "columns that drift or mark them as trusted.",
        PAGE,
        ("ignore", "trust"),
        moved,
        title="The test set is different",
        evidence=Evidence("Share of rows that moved", bars, "share"),
        actions=leave_out_or_trust(moved, "Expected"),
    )


def _move(column: Table, seed: int) -> float:
    """The largest gap between the two sets' shares: of rows below any number, or of any one category.

    Of a text or a vector, the number is the probability that the models give from it alone.
    """
    if column.wide:
        held = blend_of(column, seed).held
        values, first = held.predictions[0, :, 0].astype(float), held.table.labels == 0
    else:
        values, first = np.nan_to_num(column.values[:, 0], nan=-np.inf), column.labels == 0
    if not column.is_category.any():
        return float(stats.ks_2samp(values[first], values[~first], method="asymp").statistic)
    codes = values.astype(np.intp)
    shares = [np.bincount(codes[side], minlength=codes.max() + 1) / side.sum() for side in (first, ~first)]
    return float(np.abs(shares[0] - shares[1]).max())


CHECK = Check(("shift",), 2, _report)
