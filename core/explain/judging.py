"""Two simple models on the engine's coding, and the scores of their probabilities for a table's label 1.

Under any metric but the error, a probability is the one that equally common classes would give.
"""

from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Ridge

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..data.folds import Fold, standard_error
from ..data.problem import scaled
from ..engine import metrics
from ..engine.coding import Filled
from ..engine.holding_out import folds_of
from ..engine.scores import resampled
from ..engine.table import Table
from .votes import VOTERS, share_of_b, voters_for

FOLDS = 5
CLEAR = 2  # standard errors
# Among ten neighbours a rare class is mostly absent, so more vote until it can expect two places.
_MOST_VOTERS, _RARE_VOTES = 50, 2


def folds_if_any(table: Table, seed: int, count: int = FOLDS) -> list[Fold]:
    """None at all where the subjects and times leave nothing to hold out."""
    try:
        return folds_of(table, seed, 1, count)
    except InputError:
        return []


def coded_points(scale: str, train: Table, *others: Table) -> Floats:
    """The tables' rows one below the other, coded as the first teaches. Only the numbers take the scale."""
    numbers, marks = map(np.vstack, zip(*map(Filled.of(train), (train, *others)), strict=True))
    return np.hstack([scaled(numbers, scale), marks])


def row_weights(metric: str, in_b: Bools) -> Floats:
    if metric == "error":
        return np.ones(len(in_b))
    return np.asarray(len(in_b) / 2 / np.where(in_b, in_b.sum(), (~in_b).sum()))


def by_neighbours(
    metric: str, points: Floats, in_b: Bools, queries: Floats | None = None, groups: Ints | None = None
) -> Floats:
    rare = int(min(in_b.sum(), (~in_b).sum()))
    even = metric == "error" or not rare
    most = VOTERS if even else int(np.clip(_RARE_VOTES * len(in_b) // rare, VOTERS, _MOST_VOTERS))
    shares = share_of_b(points, in_b, voters_for(in_b, most), queries, groups)
    if not even:
        shares = shares / (shares + (1 - shares) * in_b.sum() / (~in_b).sum())
    return np.nan_to_num(shares, nan=0.5)


def by_plane(metric: str, points: Floats, in_b: Bools, queries: Floats) -> Floats:
    """Of least squares, bent into the range of a probability by a curve that has the same slope at a half."""
    seen, asked = np.split(scaled(np.vstack([points, queries]), "standard"), [len(points)])
    plane = Ridge().fit(seen, in_b - 0.5, row_weights(metric, in_b))
    return np.asarray(expit(4 * plane.predict(asked)))


def vote_errors(probabilities: Floats, in_b: Bools) -> Floats:
    """An even vote is half wrong."""
    return np.where(np.isclose(probabilities, 0.5), 0.5, (probabilities > 0.5) != in_b)


def score(metric: str, probabilities: Floats, labels: Ints, weights: Floats | None = None) -> Any:
    if metric == "error":
        return vote_errors(probabilities, labels == 1).mean()
    both = np.column_stack([1 - probabilities, probabilities])
    return metrics.scores(labels, both, weights, np.ones(2, np.intp))[metric]


def score_se(metric: str, probabilities: Floats, rows: Table, before: Floats | None = None) -> float:
    """The standard error of the score, or of its change from that of the probabilities `before`."""
    if metric == "error":
        earlier = 0 if before is None else vote_errors(before, rows.labels == 1)
        return standard_error(vote_errors(probabilities, rows.labels == 1) - earlier, rows.units)
    draws = resampled(rows, 0)
    earlier = 0 if before is None else score(metric, before, rows.labels, draws)
    return float(np.nanstd(score(metric, probabilities, rows.labels, draws) - earlier))


def as_loss(metric: str, value: Any) -> Any:
    """So that lower is better."""
    return -value if metrics.HIGHER_IS_BETTER[metric] else value


def beats_guess(metric: str, lines: Any) -> Any:
    """Whether the held-out score of a line, or of each in a table, is clearly better than its guess."""
    return as_loss(metric, lines["guess"] - lines["held_out_score"]) > CLEAR * lines["held_out_score_se"]
