"""The headline: how hard the problem is, or why that cannot be told."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base.wording import counted, quoted
from ..engine.chance import SIGNIFICANT, p_value
from ..engine.holding_out import HeldOut
from ..engine.scores import value_of

EASY = "Easy"
# By the share of guessing's loss that is left: of its balanced error, or of its squared error.
LEVELS = ((0.12, EASY), (0.35, "Moderate"), (0.65, "Hard"), (np.inf, "Very hard"))
CHANCE, TOO_FEW, ONE_CLASS = "No better than chance", "Too few rows to judge", "The later rows hold one class"
ONE_VALUE = "The later rows hold one value"
# So few rows fall into the right order by luck more often than once in a thousand times.
_FEWEST_ROWS = 12


class Verdict(NamedTuple):
    """`scores` have intervals that agree with the `level`. `cause` says why there is none, if so."""

    level: str
    scores: pd.DataFrame
    cause: str = ""


def verdict_on(held: HeldOut, scores: pd.DataFrame) -> Verdict:
    table = held.table
    if not (np.ptp(table.targets) or table.has_classes):
        cause = f"All {len(table):,} later rows have the same target, so there is no score forward in time."
        return Verdict(ONE_VALUE, scores * np.nan, cause)
    if not np.ptp(table.targets):
        only = quoted(table.classes[table.labels[0]])
        cause = (
            f"All {len(table):,} later rows are of the class {only}, so there is no score forward in time."
        )
        return Verdict(ONE_CLASS, scores * np.nan, cause)
    is_significant = p_value(held) < SIGNIFICANT
    if not is_significant:
        # Resampling misses how a cross-validation can go right by luck, which the test allows for.
        ends = scores[["low", "high", "guess"]]
        scores = scores.assign(low=ends.min(axis=1), high=ends.max(axis=1))
    # Where a useful score is still within the interval, finding nothing does not show that there is nothing.
    is_open = not is_significant and value_of(scores, table.task.ranking, "high") >= table.task.useful_ranking
    if is_open or table.counts[table.judged].sum() < _FEWEST_ROWS:
        return Verdict(TOO_FEW, scores, f"{_evidence(held)}, a good model cannot be told from a lucky one.")
    if not is_significant:
        return Verdict(CHANCE, scores)
    share = table.task.share_left(scores)
    return Verdict(next(level for bound, level in LEVELS if share < bound), scores)


def _evidence(held: HeldOut) -> str:
    table = held.table
    if table.groups is not None:
        return f"With {counted(len(np.unique(table.groups)), table.group_noun)} to test on"
    if not table.has_classes:
        return f"With {counted(len(table), 'row')} to test on"
    if table.time is not None:
        changes = int(np.count_nonzero(np.diff(table.labels[np.argsort(table.time, kind="stable")])))
        return f"With {counted(len(table), 'later row')} and {counted(changes, 'change')} of class among them"
    return (
        f"With {counted(len(table), 'row')}, and {table.counts[table.judged].min():,} in the smallest class"
    )
