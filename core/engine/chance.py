"""The one verdict on chance: could luck alone make held-out predictions agree so well with the targets?"""

import numpy as np
import pandas as pd
from scipy import stats

from ..base.arrays import Floats, Ints
from .holding_out import HeldOut
from .table import Table

SIGNIFICANT = 0.05
# The tail is an approximation, so no smaller p-value is claimed.
LEAST_P = 0.001
# Two rows that agree by luck each help to predict the other, which up to doubles the variance.
_CROSSED = 1.5
_ROWS_OF_A_STRETCH, _FEWEST_STRETCHES, _MOST_STRETCHES = 8, 4, 20
_FEWEST_UNITS = 2


def p_value(held: HeldOut, pair: tuple[int, int] | None = None) -> float:
    """Of the agreement between the predictions' ranks and the targets, which for classes is the AUC.

    With a `pair` of labels, only those two classes count.
    """
    table, predictions = held.table, held.predictions.mean(axis=0, dtype=float)
    outputs = table.judged if predictions.shape[1] > 1 else np.zeros(1, np.intp)
    if pair is not None and len(table.classes) > 2:
        outputs, rows = np.array(pair), np.isin(table.labels, pair)
        table, predictions = table.take(rows), predictions[rows]
        predictions = predictions / predictions[:, outputs].sum(axis=1, keepdims=True).clip(1e-12)
    if len(table) < _FEWEST_STRETCHES:
        return 1.0
    ranks, truth = (
        stats.rankdata(each[:, outputs].round(6), axis=0) for each in (predictions, table.task.truth(table))
    )
    ranks, truth = ranks - ranks.mean(axis=0), (truth - truth.mean(axis=0)) / truth.var(axis=0).clip(1e-12)
    p = _tail(ranks, truth, table.units, _CROSSED if table.time is None else 1, table.groups is not None)
    if table.time is not None and table.groups is None:
        p = max(p, _within(ranks, truth, _stretches(table)))
    elif table.groups is not None and table.group_noun == "block":
        # One block of another base rate can drown what all the others show. Two tries double the luck.
        by_row, blocks = _tail(ranks, truth, np.arange(len(table)), _CROSSED, False), table.units
        ranks, truth = (each / _spreads(each, blocks)[blocks] for each in (ranks, truth))
        p = min(2 * min(p, max(by_row, _within(ranks, truth, blocks))), 1)
    return max(p, LEAST_P)


def _within(ranks: Floats, truth: Floats, stretches: Ints) -> float:
    """Two series that merely wander agree over long spans, but not within each short one."""
    ranks, truth = (each - _means(each, stretches)[stretches] for each in (ranks, truth))
    varied = np.abs(truth).sum(axis=1) > 1e-12
    return _tail(ranks[varied], truth[varied], pd.factorize(stretches[varied])[0], 1, True)


def _tail(ranks: Floats, truth: Floats, units: Ints, inflation: float, differ: bool) -> float:
    """The variance is that of shuffling the targets among and within units, or, where units may `differ` in
    their rules, that of their own agreements if this is larger."""
    sizes = np.bincount(units)
    if len(sizes) < _FEWEST_UNITS:
        return 1.0
    usual_ranks, usual_truth = _means(ranks, units), _means(truth, units)
    among = _shuffled(usual_ranks - usual_ranks.mean(axis=0), usual_truth * sizes[:, None]) / (len(sizes) - 1)
    within = _shuffled(ranks - usual_ranks[units], truth - usual_truth[units]) / max(
        len(units) - len(sizes), 1
    )
    agreements, variance = np.bincount(units, (ranks * truth).sum(axis=1)), among + within
    if differ:
        expected = agreements.sum() * sizes / sizes.sum()
        variance = max(variance, np.square(agreements - expected).sum() * len(sizes) / (len(sizes) - 1))
    if not variance > 0:
        return 1.0
    return float(stats.t.sf(agreements.sum() / np.sqrt(inflation * variance), len(sizes) - 1))


def _shuffled(ranks: Floats, truth: Floats) -> float:
    return float(((ranks.T @ ranks) * (truth.T @ truth)).sum())


def _means(values: Floats, units: Ints) -> Floats:
    return pd.DataFrame(values).groupby(units).mean().to_numpy()


def _spreads(values: Floats, units: Ints) -> Floats:
    spreads = pd.DataFrame(values).groupby(units).std().to_numpy()
    return np.where(spreads > 0, spreads, 1)


def _stretches(table: Table) -> Ints:
    count = np.clip(len(table) // _ROWS_OF_A_STRETCH, _FEWEST_STRETCHES, _MOST_STRETCHES)
    return np.asarray((stats.rankdata(table.time, "ordinal") - 1) * count // len(table), np.intp)
