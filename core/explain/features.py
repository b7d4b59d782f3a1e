"""What each feature does alone, with the two classes' histograms."""

from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Floats, Ints
from ..data.folds import Fold
from ..engine.table import Table
from ..geometry.features import describe_features
from .class_pair import ClassPair
from .judging import as_loss, folds_if_any, row_weights, score

BINS = 20
_BLOCK_CELLS = 500_000
# One range gives rows only two ranks, so for the scores that rank them a number is also cut into parts.
_PARTS, _RANKING = 8, ("auc", "average_precision")


def feature_table(pair: ClassPair) -> pd.DataFrame:
    """Best first. The histograms count each class's rows between the `edges`, in the feature's own units."""
    described, problem = pair.geometry.features, pair.problem
    table, folds = pair.table, folds_if_any(pair.table, pair.seed)
    cells = (pair.encoded.column(at).values[problem.rows] for at in range(len(table.names)))
    features = pd.DataFrame(
        {"fisher": described.fisher, "overlap": described.overlap_share, "efficiency": described.efficiency}
    ).join(pd.DataFrame(_histograms(values, problem.in_b) for values in cells))
    features = features.assign(error=np.nan, strength=described.fisher, metric=pair.metric, score=np.nan)
    if folds:
        labels = table.labels[np.concatenate([fold.test for fold in folds])]
        shares = {metric: _alone(table, folds, metric) for metric in {"error", pair.metric}}
        for name, metric in (("error", "error"), ("score", pair.metric)):
            features[name] = [score(metric, each, labels) for each in shares[metric].T]
        for at in np.flatnonzero(table.is_category):
            if len(np.unique(table.values[:, at])) > 2 and np.ptp(labels):
                features.loc[at, "strength"] = _strength(shares["error"][:, at], labels == 1)
    order = np.lexsort((-features["strength"], as_loss(pair.metric, features["score"])))
    return features.set_axis(pd.Index(pair.encoded.features, name="feature")).iloc[order]


def _strength(shares: Floats, in_b: Bools) -> float:
    """Held-out shares of a useless feature lean slightly the wrong way, which is no strength."""
    leans_rightly = shares[in_b].mean() > shares[~in_b].mean()
    return float(describe_features(shares[:, None], in_b).fisher[0]) if leans_rightly else 0


def _alone(table: Table, folds: list[Fold], metric: str) -> Floats:
    """Tested rows × features: the share of label 1 among the training rows in the row's cell.

    A cell is a category, or the inside or the outside of a number's best range, or its missing values.
    """
    step, blocks = max(_BLOCK_CELLS // len(table), 1), []
    for start in range(0, len(table.names), step):
        values, is_number = table.values[:, start : start + step], ~table.is_category[start : start + step]
        numbers, cells, said = values[:, is_number], np.where(is_number, 0, values).astype(np.intp), []
        parts = np.ceil(pd.DataFrame(numbers).rank(pct=True).to_numpy() * _PARTS) if metric in _RANKING else 1
        for fold in folds:
            in_b = table.labels[fold.train] == 1
            weights = row_weights(metric, in_b)
            inside = _in_best_range(numbers, fold.train, np.where(in_b, weights, -weights))
            cells[:, is_number] = np.where(np.isnan(numbers), 0, 2 * parts + inside)
            said.append(_shares(cells, fold, in_b, weights))
        blocks.append(np.vstack(said))
    return np.hstack(blocks)


def _shares(cells: Ints, fold: Fold, in_b: Bools, weights: Floats) -> Floats:
    """A cell that no training row has gets the share among all."""
    sizes = cells.max(axis=0) + 1
    cells = cells + sizes.cumsum() - sizes
    rows, second = (
        np.bincount(cells[fold.train].ravel(), each.repeat(len(sizes)), sizes.sum())
        for each in (weights, weights * in_b)
    )
    usual = np.full(len(rows), np.average(in_b, weights=weights))
    return np.asarray(np.divide(second, rows, out=usual, where=rows > 0)[cells[fold.test]])


def _in_best_range(values: Floats, train: Ints, leaning: Floats) -> Bools:
    """For each feature, whether a row is in the range that best sets one class's training rows apart."""
    order, each = np.argsort(values[train], axis=0), np.arange(values.shape[1])
    ordered, edge = np.take_along_axis(values[train], order, axis=0), np.full((1, len(each)), np.inf)
    cuts = np.concatenate([-edge, (ordered[:-1] + ordered[1:]) / 2, edge])
    can_cut = np.concatenate([edge > 0, ordered[:-1] < ordered[1:], edge > 0])
    lead = np.pad(np.where(np.isnan(ordered), 0, leaning[order]).cumsum(axis=0), [(1, 0), (0, 0)])
    margins, inside = [], []
    for gained in (lead, -lead):
        starts = np.where(can_cut, gained, np.inf)
        gains = np.where(can_cut, gained, -np.inf) - np.minimum.accumulate(starts, axis=0)
        end = gains.argmax(axis=0)
        start = np.where(np.arange(len(cuts))[:, None] <= end, starts, np.inf).argmin(axis=0)
        margins.append(2 * gains[end, each] - gained[-1])
        inside.append((values > cuts[start, each]) & (values <= cuts[end, each]))
    return np.asarray(np.where(margins[0] >= margins[1], inside[0], ~inside[1]))


def _histograms(values: Floats, in_b: Bools) -> dict[str, Any]:
    """Categories and other small whole numbers get one bin each."""
    missing = np.bincount(in_b[gaps := np.isnan(values)], minlength=2)
    values, in_b = values[~gaps], in_b[~gaps]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 0)
    above, span = values - low, high - low
    if span < BINS and (above == above.round()).all():
        start, width, count = -0.5, 1.0, int(span) + 1
    else:
        start, width, count = 0.0, span / BINS, BINS
    bins = np.minimum((above - start) / width, count - 1).astype(np.intp)
    return {
        "low": low,
        "high": high,
        "edges": (low + start + width * np.arange(count + 1)).tolist(),
        "histogram_a": np.bincount(bins[~in_b], minlength=count).tolist(),
        "histogram_b": np.bincount(bins[in_b], minlength=count).tolist(),
        "missing_a": missing[0],
        "missing_b": missing[1],
    }
