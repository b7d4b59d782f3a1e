"""The task of predicting a number."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, stats

from ..base.arrays import Floats, Singles
from ..base.options import REGRESSION, REGRESSION_METRICS
from .metrics import TRAINING_LUCK
from .task import Estimator

if TYPE_CHECKING:
    from .table import Table

_FEWEST_ROWS = 20
# One wild cell would carry a plane anywhere, so predictions pass the targets' range by this share at most.
_MARGIN = 0.25
_HEAVY = 1e3  # the weight of the equation which says that a blend's weights sum to 1


class Regression:
    """Models see the target less its `centre` and in `unit`s, so that its own units have no say.

    Every score is in the target's own units again.
    """

    name, ranking, loss, error = REGRESSION, "r2", "rmse", "rmse"
    metrics: tuple[str, ...] = REGRESSION_METRICS
    row_metric = "mae"
    ranked_metrics: tuple[str, ...] = ()
    useful_ranking, least_stake = 0.2, 1.0
    too_few = f"A score needs at least {_FEWEST_ROWS} rows."

    def __init__(self, targets: Floats) -> None:
        ordered = np.sort(targets)  # so that not even the rounding follows the file's order
        self.centre, self.unit = float(ordered.mean()), float(ordered.std()) or 1.0
        margin = _MARGIN * np.ptp(ordered)
        self._bounds = self.standardised(np.array([ordered[0] - margin, ordered[-1] + margin]))

    def standardised(self, values: NDArray[Any]) -> Floats:
        return np.asarray((values - self.centre) / self.unit, float)

    def in_units(self, values: NDArray[Any]) -> Floats:
        return np.asarray(values.astype(float) * self.unit + self.centre)

    def can_judge(self, table: "Table") -> bool:
        return len(table) >= _FEWEST_ROWS

    def leading_metric(self, table: "Table") -> str:
        return "r2"

    def share_left(self, scores: pd.DataFrame) -> float:
        return 1 - float(scores["value"]["r2"])

    def can_guess(self, table: "Table") -> bool:
        """The mean of the later rows is not known beforehand, and a drift can carry it anywhere."""
        return table.time is None

    def truth(self, table: "Table") -> Floats:
        return np.asarray(table.targets[:, None], float)

    def predict(self, model: Estimator, inputs: Any, outputs: int) -> Singles:
        return np.asarray(model.predict(inputs).clip(*self._bounds), np.float32).reshape(-1, 1)

    def for_new_subjects(self, predictions: Singles, train: "Table", whole: "Table") -> Singles:
        """Unchanged, since to shift them by the held-out subjects' mean would give that mean away."""
        return predictions

    def blend_weights(self, predictions: Singles, truth: Floats) -> Floats:
        """Those with the least squared error, none of them negative."""
        misses = (predictions[..., 0] - truth[:, 0]).T
        if not misses.any():
            return np.full(len(predictions), 1 / len(predictions))
        equations = np.vstack([misses / np.linalg.norm(misses), np.full(len(predictions), _HEAVY)])
        weights = optimize.nnls(equations, np.append(np.zeros(len(misses)), _HEAVY), maxiter=1_000)[0]
        return np.asarray(weights / weights.sum())

    def scores(self, table: "Table", predictions: Singles, weights: Floats, train: "Table | None") -> Any:
        targets = table.targets - table.targets[0]
        misses = predictions[:, 0] - table.targets
        with np.errstate(invalid="ignore", divide="ignore"):
            squared, absolute, mean, square = (
                weights @ each / weights.sum(axis=-1)
                for each in (misses**2, abs(misses), targets, targets**2)
            )
            variance = np.where(square - mean**2 > 1e-12 * square, square - mean**2, np.nan)
            return {
                "r2": 1 - squared / variance,
                "rmse": squared**0.5 * self.unit,
                "mae": absolute * self.unit,
            }

    def row_losses(self, table: "Table", predictions: Singles) -> Floats:
        return np.asarray(np.abs(predictions[:, 0] - table.targets) * self.unit)

    def guesses(self, table: "Table") -> "pd.Series[float]":
        """The mean is the best constant for R² and the RMSE, and the median for the MAE."""
        mean, median = (
            self.scores(table, np.full((len(table), 1), value), table.weights, None)
            for value in (np.average(table.targets, weights=table.weights), np.median(table.targets))
        )
        return pd.Series({"r2": 0.0, "rmse": mean["rmse"], "mae": median["mae"]})

    def interval(self, table: "Table", values: "pd.Series[float]", variances: "pd.Series[float]") -> Any:
        """Student's, on the logarithm of each loss, since a few large misses skew it."""
        is_r2 = values.index == "r2"
        losses = values.mask(is_r2, 1 - values)
        reach = stats.t.ppf(0.95, max(len(np.unique(table.units)) - 1, 1)) * TRAINING_LUCK * variances**0.5
        factor = np.exp((reach / losses).where(losses > 0, 0).clip(upper=5))
        least, most = losses / factor, losses * factor
        return least.mask(is_r2, 1 - most), most.mask(is_r2, 1 - least)
