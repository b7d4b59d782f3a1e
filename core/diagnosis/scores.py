"""Held-out beliefs as four scores, each with a 90% interval and the score of guessing."""

from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints, Singles
from ..base.errors import InputError
from ..base.wording import percent
from ..engine import metrics
from ..engine.metrics import HIGHER_IS_BETTER, METRICS, TITLES
from .cases import Cases

Z = 1.645
_REPLICATES = 100
# Resampling the tested rows leaves out how the models would vary with other training rows.
_TRAINING_LUCK = 1.1
# Below this share of an even split, always naming the larger classes gives a good error and says nothing.
_UNEVEN = 0.4


def check_metric(metric: str | None) -> None:
    if metric is not None and metric not in METRICS:
        raise InputError(f"The metric must be one of {', '.join(METRICS)}, not {metric!r}.", "metric")


def suitable_metric(cases: Cases) -> str:
    counts = np.bincount(cases.labels, cases.weights)[cases.judged]
    if counts.min() >= _UNEVEN * counts.mean():
        return "error"
    return "auc" if len(counts) == 2 else "balanced_error"


def score_table(cases: Cases, beliefs: Singles, seed: int, learnt: Ints | None = None) -> pd.DataFrame:
    """`beliefs` are repeats × rows × classes. One can always guess, so no score is worse than the guess.

    That is not so for a test set, whose score is what it is. `learnt` then counts the training rows' classes.
    """
    values = pd.DataFrame([_scores(cases, each, cases.weights, learnt) for each in beliefs]).mean()
    shares = np.bincount(cases.labels, cases.weights, len(cases.classes)) / cases.weights.sum()
    guesses = pd.Series(_scores(cases, np.tile(shares, (len(cases), 1)), cases.weights))
    # Exactly, since equal beliefs divided by their shares tie only up to rounding.
    guesses["balanced_error"] = 1 - 1 / max(len(cases.judged), 1)
    units = cases.units
    draws = np.random.default_rng(seed).poisson(1, (_REPLICATES, units.max() + 1))
    variances = pd.DataFrame(_scores(cases, beliefs[0], draws[:, units] * cases.weights, learnt)).var()
    if learnt is None:
        higher = pd.Series(HIGHER_IS_BETTER)
        values = values.clip(guesses.where(higher), guesses.mask(higher))
    # Where nothing went wrong, no resample shows a spread, and the number of units must speak instead.
    rarest = min(len(np.unique(units[cases.labels == label])) for label in cases.judged)
    most = pd.Series(rarest * len(cases.judged), METRICS).mask(values.index == "error", units.max() + 1)
    spread = values * (1 - values)
    effective = (spread / variances).where((variances > 1e-12) & (spread > 0), most) / _TRAINING_LUCK**2
    low, high = _wilson(values, effective)
    return pd.DataFrame(
        {"value": values, "low": low.clip(0, values), "high": high.clip(values, 1), "guess": guesses}
    )


def shown(metric: str, value: float) -> str:
    """
    >>> shown("error", 0.042), shown("auc", 0.918)
    ('4.2%', '0.92')
    """
    if np.isnan(value):
        return "undefined"
    if not HIGHER_IS_BETTER[metric]:
        return percent(value)
    # Near 1, two digits would hide an interval, and rounding up would claim perfection.
    return f"{min(value, 0.999):.3f}" if 0.97 < value < 1 else f"{value:.2f}"


def in_a_sentence(metric: str) -> str:
    return "AUC" if metric == "auc" else TITLES[metric].lower()


def in_words(metric: str, scores: pd.DataFrame) -> str:
    """Such as "an AUC of 0.92"."""
    title = in_a_sentence(metric)
    return (
        f"{'a' if metric == 'balanced_error' else 'an'} {title} of {shown(metric, value_of(scores, metric))}"
    )


def value_of(scores: pd.DataFrame, metric: str, column: str = "value") -> float:
    return float(scores[column][metric])


def _scores(cases: Cases, beliefs: np.ndarray, weights: Floats, learnt: Ints | None = None) -> dict[str, Any]:
    found = metrics.scores(cases.labels, beliefs, weights, learnt)
    if len(cases.judged) == np.count_nonzero(cases.counts):
        return found
    rows = np.isin(cases.labels, cases.judged)
    return metrics.scores(cases.labels[rows], beliefs[rows], weights[..., rows], learnt) | {
        "error": found["error"]
    }


def _wilson(
    share: "pd.Series[float]", rows: "pd.Series[float]"
) -> "tuple[pd.Series[float], pd.Series[float]]":
    centre, reach = share + Z**2 / (2 * rows), Z * (share * (1 - share) / rows + Z**2 / (4 * rows**2)) ** 0.5
    return (centre - reach) / (1 + Z**2 / rows), (centre + reach) / (1 + Z**2 / rows)
