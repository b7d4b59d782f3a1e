"""The task of predicting classes."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.arrays import Floats, Ints, Singles
from . import metrics
from .task import Estimator

if TYPE_CHECKING:
    from .table import Table

# A class with fewer rows counts in the error, but is too small for a score of its own.
FEWEST_CLASS_ROWS = 5
# Below this share of an even split, always naming the larger classes gives a good error and says nothing.
_UNEVEN = 0.4
_BLENDING_STEPS = 60
# Added to each probability in a blend, so that one sure mistake does not silence a learner.
_LEAST_PROBABILITY = 1e-3


def leading_metric(counts: Floats | Ints) -> str:
    """From the rows of each class that is judged."""
    if counts.min() >= _UNEVEN * counts.mean():
        return "error"
    return "auc" if len(counts) == 2 else "balanced_error"


class Classification:
    name, ranking, loss, error = "classification", "auc", "balanced_error", "error"
    metrics: tuple[str, ...] = metrics.METRICS
    useful_ranking, least_stake, unit = 0.7, 0.0, 1.0
    too_few = f"A score needs two classes of at least {FEWEST_CLASS_ROWS} rows each."

    def in_units(self, values: NDArray[Any]) -> NDArray[Any]:
        return values

    def can_judge(self, table: "Table") -> bool:
        return bool(np.sort(table.counts)[-2] >= FEWEST_CLASS_ROWS)

    def share_left(self, scores: pd.DataFrame) -> float:
        return float(scores["value"][self.loss] / scores["guess"][self.loss])

    def can_guess(self, table: "Table") -> bool:
        return True

    row_metric = "error"
    ranked_metrics: tuple[str, ...] = ("auc", "average_precision")

    def leading_metric(self, table: "Table") -> str:
        return leading_metric(np.bincount(table.labels, table.weights)[table.judged])

    def truth(self, table: "Table") -> Floats:
        return np.asarray(table.labels[:, None] == np.arange(len(table.classes)), float)

    def predict(self, model: Estimator, inputs: Any, outputs: int) -> Singles:
        probabilities = np.zeros((inputs.shape[0], outputs), np.float32)
        probabilities[:, model.classes_] = model.predict_proba(inputs)
        return probabilities

    def for_new_subjects(self, predictions: Singles, train: "Table", whole: "Table") -> Singles:
        """A class that is common among the held-out subjects is thereby rare in training."""
        raised = predictions * (whole.counts / train.counts.clip(1))
        return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)

    def blend_weights(self, predictions: Singles, truth: Floats) -> Floats:
        """Those under which the true labels are likeliest."""
        likelihoods = predictions[:, np.arange(len(truth)), truth.argmax(axis=1)] + _LEAST_PROBABILITY
        weights = np.full(len(predictions), 1 / len(predictions))
        for _ in range(_BLENDING_STEPS if len(truth) else 0):
            weights = weights * (likelihoods @ (1 / (weights @ likelihoods))) / len(truth)
        return weights

    def scores(self, table: "Table", predictions: Singles, weights: Floats, train: "Table | None") -> Any:
        learnt = None if train is None else train.counts
        found = metrics.scores(table.labels, predictions, weights, learnt)
        if len(table.judged) == np.count_nonzero(table.counts):
            return found
        rows = np.isin(table.labels, table.judged)
        judged = metrics.scores(table.labels[rows], predictions[rows], weights[..., rows], learnt)
        return judged | {"error": found["error"]}

    def row_losses(self, table: "Table", predictions: Singles) -> Floats:
        return np.asarray(predictions.argmax(axis=1) != table.labels, float)

    def guesses(self, table: "Table") -> "pd.Series[float]":
        shares = np.bincount(table.labels, table.weights, len(table.classes)) / table.weights.sum()
        found = self.scores(table, np.tile(shares, (len(table), 1)).astype(np.float32), table.weights, None)
        # Exactly, since equal probabilities divided by their shares tie only up to rounding.
        return pd.Series(found | {"balanced_error": 1 - 1 / max(len(table.judged), 1)})

    def interval(self, table: "Table", values: "pd.Series[float]", variances: "pd.Series[float]") -> Any:
        """Wilson's, for the number of independent rows that would vary as much."""
        # Where nothing went wrong, no resample shows a spread, and the number of units must speak instead.
        units, value, variance, z = table.units, values.to_numpy(), variances.to_numpy(), metrics.Z
        rarest = min(np.count_nonzero(np.bincount(units[table.labels == label])) for label in table.judged)
        most = np.where(values.index == "error", units.max() + 1.0, rarest * len(table.judged))
        spread = value * (1 - value)
        rows = np.divide(spread, variance, out=most, where=(variance > 1e-12) & (spread > 0))
        rows /= metrics.TRAINING_LUCK**2
        with np.errstate(invalid="ignore"):
            centre, reach = value + z**2 / (2 * rows), z * (spread / rows + z**2 / (4 * rows**2)) ** 0.5
        low, high = (centre - reach) / (1 + z**2 / rows), (centre + reach) / (1 + z**2 / rows)
        return pd.Series(low.clip(0, value), values.index), pd.Series(high.clip(value, 1), values.index)


CLASSIFICATION = Classification()
