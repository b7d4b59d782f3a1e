"""Four scores of held-out probabilities, and what each comes to without features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..base.arrays import Bools, Floats, Ints
from ..base.options import METRICS as METRICS

TITLES = {
    "error": "Error",
    "balanced_error": "Balanced error",
    "auc": "AUC",
    "average_precision": "Average precision",
    "r2": "R²",
    "rmse": "RMSE",
    "mae": "MAE",
}
HIGHER_IS_BETTER = {metric: metric in ("auc", "average_precision", "r2") for metric in TITLES}
IN_UNITS = ("rmse", "mae")  # of the target; the other losses are shares
Z = 1.645  # standard errors on each side of a 90% interval
# Resampling the tested rows leaves out how the models would vary with other training rows.
TRAINING_LUCK = 1.1


def scores(
    labels: Ints, probabilities: NDArray[Any], weights: NDArray[Any] | None = None, learnt: Ints | None = None
) -> dict[str, Any]:
    """Each metric of `probabilities`, which are rows × classes. A metric that these rows cannot give is NaN.

    `weights` has one count for each row, or is replicates × rows, and then each metric is an array.
    The balanced error is that of the class with the highest probability for its share of the rows;
    `learnt` counts each class among the training rows, where their shares are not those of `labels`.
    AUC and average precision are the mean of each class against the rest; of two, the rarer one counts.

    >>> found = scores(np.array([0, 0, 0, 1]), np.array([[0.9, 0.1], [0.8, 0.2], [0.4, 0.6], [0.5, 0.5]]))
    >>> [round(found[metric], 2) for metric in METRICS]
    [0.5, 0.17, 0.67, 0.5]
    """
    counts = np.bincount(labels, minlength=probabilities.shape[1])
    by_row = np.ones((len(labels), 1)) if weights is None else np.atleast_2d(weights).T.astype(float, "C")
    shares = counts if learnt is None else learnt
    leaning = (probabilities / np.where(shares > 0, shares, np.inf)).argmax(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        missed = _totals(2 * labels + (leaning != labels), 2 * len(counts), by_row)
        ranked = [
            _ranking(labels == label, probabilities[:, label], by_row) for label in _ranked_classes(counts)
        ]
        found = (
            (probabilities.argmax(axis=1) != labels) @ by_row / by_row.sum(axis=0),
            _mean_of_known(missed[1::2] / (missed[::2] + missed[1::2])),
            *_mean_of_known(np.array(ranked)),
        )
    many = weights is not None and np.ndim(weights) == 2
    return {name: value if many else float(value[0]) for name, value in zip(METRICS, found, strict=True)}


def guesses(labels: Ints) -> dict[str, float]:
    """The scores of giving every row the classes' shares."""
    counts = np.bincount(labels)
    shares = counts[counts > 0] / len(labels)
    found = (1 - shares.max(), 1 - 1 / len(shares), 0.5, shares.min() if len(shares) == 2 else shares.mean())
    return dict(zip(METRICS, map(float, found), strict=True))


def _ranked_classes(counts: Ints) -> Ints:
    """Two classes of one size both count, so that their names have no say."""
    present = np.flatnonzero(counts)
    return present[counts[present] == counts[present].min()] if len(present) == 2 else present


def _ranking(is_own: Bools, probability: NDArray[Any], by_row: Floats) -> tuple[Floats, Floats]:
    """AUC and average precision of one class. Only its own rows' probabilities are thresholds that matter."""
    steps = np.unique(probability[is_own])
    # From the top down: even places lie between two steps, and odd places on one.
    place = (
        2 * len(steps)
        - np.searchsorted(steps, probability, "left")
        - np.searchsorted(steps, probability, "right")
    )
    totals = _totals(2 * place + is_own, 4 * len(steps) + 2, by_row)
    own, others = totals[3::4], totals[::2]
    own_so_far, others_so_far = own.cumsum(axis=0), others.cumsum(axis=0)
    ahead = others_so_far[1::2]
    auc = 1 - (own * (ahead - others[1::2] / 2)).sum(axis=0) / (own_so_far[-1] * others_so_far[-1])
    precision = np.where(own > 0, own_so_far / (own_so_far + ahead), 0)
    return auc, (own * precision).sum(axis=0) / own_so_far[-1]


def _totals(bins: Ints, count: int, by_row: Floats) -> Floats:
    """The weight in each bin, as bins × replicates."""
    rows = len(bins)
    return np.asarray(sparse.csc_array((np.ones(rows), bins, np.arange(rows + 1)), (count, rows)) @ by_row)


def _mean_of_known(values: Floats) -> Floats:
    return np.asarray(np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0))
