"""Held-out predictions as a table of scores, each with a 90% interval and the score of guessing."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata

from ..base.arrays import Floats, Singles
from ..base.errors import InputError
from ..base.options import METRICS_OF
from ..base.wording import number, percent
from .metrics import HIGHER_IS_BETTER, IN_UNITS, TITLES
from .table import Table

_REPLICATES, _STRETCHES = 100, 12


def check_metric(metric: str | None, task: str) -> None:
    known = METRICS_OF[task]
    if metric is not None and metric not in known:
        raise InputError(f"The metric of a {task} is one of {', '.join(known)}, not {metric!r}.", "metric")


def score_table(table: Table, predictions: Singles, seed: int, train: Table | None = None) -> pd.DataFrame:
    """`predictions` are repeats × rows × outputs. One can always guess, so no score is worse than the guess.

    That is not so for a test set, whose score is what it is. `train` then holds the training rows.
    """
    task = table.task
    values = reached = pd.DataFrame(
        [task.scores(table, each, table.weights, train) for each in predictions]
    ).mean()
    guesses = task.guesses(table)
    variances = pd.DataFrame(task.scores(table, predictions[0], resampled(table, seed), train)).var()
    if table.time is not None:  # Neighbouring rows err together, so whole stretches are resampled too.
        stretches = (rankdata(table.time, "min").astype(np.intp) - 1) * _STRETCHES // len(table)
        weights = resampled(replace(table, groups=stretches, copies=None), seed)
        variances = variances.clip(pd.DataFrame(task.scores(table, predictions[0], weights, train)).var())
    if train is None and task.can_guess(table):
        higher = [HIGHER_IS_BETTER[metric] for metric in values.index]
        values = values.mask(np.where(higher, values < guesses, values > guesses), guesses)
    # A failed regression varies widely, and around the guess that spread would suggest a good score.
    low, high = task.interval(table, values if table.has_classes else reached, variances)
    low, high = np.where(low > values, values, low), np.where(high < values, values, high)
    return pd.DataFrame({"value": values, "low": low, "high": high, "guess": guesses})


def resampled(table: Table, seed: int) -> Floats:
    """Weights of replicates × rows, in which the rows of a unit are drawn together."""
    return np.asarray(_draws(table.units.max() + 1, seed)[table.units] * table.weights[:, None]).T


@lru_cache(maxsize=2)
def _draws(units: int, seed: int) -> NDArray[np.uint8]:
    """Units × replicates. Every rung and every check scores the same rows, and drawing is the slow part."""
    return np.random.default_rng(seed).poisson(1, (_REPLICATES, units)).T.astype(np.uint8, "C")


def value_of(scores: pd.DataFrame, metric: str, column: str = "value") -> float:
    return float(scores[column][metric])


def shown(metric: str, value: float) -> str:
    """
    >>> shown("error", 0.042), shown("auc", 0.918)
    ('4.2%', '0.92')
    """
    if np.isnan(value):
        return "undefined"
    if metric in IN_UNITS:
        return number(value)
    if not HIGHER_IS_BETTER[metric]:
        return percent(value)
    # Near 1, two digits would hide an interval, and rounding up would claim perfection.
    return f"{min(value, 0.999):.3f}" if 0.97 < value < 1 else f"{value:z.2f}"


def shown_score(metric: str, scores: pd.DataFrame, column: str = "value") -> str:
    return shown(metric, value_of(scores, metric, column))


def in_a_sentence(metric: str) -> str:
    return TITLES[metric] if TITLES[metric].isupper() else TITLES[metric].lower()


def in_words(metric: str, scores: pd.DataFrame) -> str:
    """Such as "an AUC of 0.92"."""
    article = "a" if metric == "balanced_error" else "an"
    return f"{article} {in_a_sentence(metric)} of {shown_score(metric, scores)}"
