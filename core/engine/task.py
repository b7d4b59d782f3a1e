"""What the kind of target decides. Predictions are rows × outputs: for classes, their probabilities."""

from typing import TYPE_CHECKING, Any, Protocol

import pandas as pd
from numpy.typing import NDArray

from ..base.arrays import Floats, Singles

if TYPE_CHECKING:
    from .table import Table

# scikit-learn ships no annotations; this is anything with fit and predict that it can clone.
Estimator = Any


class Task(Protocol):
    """`ranking` and `loss` name the two metrics that the checks go by, since no rare target sways them.

    `row_metric` is the mean of the `row_losses`, and the `ranked_metrics` cannot be had from bare labels.
    The ladder and the learning curve are in `error`. From `useful_ranking` on, a model is worth having.
    """

    name: str
    metrics: tuple[str, ...]
    ranking: str
    loss: str
    row_metric: str
    ranked_metrics: tuple[str, ...]
    error: str
    useful_ranking: float
    too_few: str
    least_stake: (
        float  # At the usual effort, a costlier model's gain counts as a share of this loss at least.
    )
    unit: float  # A loss that is divided by this does not depend on the target's units.

    def in_units(self, values: NDArray[Any]) -> NDArray[Any]:
        """Targets or predictions as the user knows them."""

    def can_judge(self, table: "Table") -> bool:
        """Whether the rows are enough for a score. If not, `too_few` says so."""

    def share_left(self, scores: pd.DataFrame) -> float:
        """How much of guessing's loss is left, which decides the headline."""

    def can_guess(self, table: "Table") -> bool:
        """Whether the guess is known before these rows are, so that no score need be worse."""

    def leading_metric(self, table: "Table") -> str: ...

    def truth(self, table: "Table") -> Floats:
        """The predictions that would be perfect. Their mean over the training rows is the guess."""

    def predict(self, model: Estimator, inputs: Any, outputs: int) -> Singles: ...

    def for_new_subjects(self, predictions: Singles, train: "Table", whole: "Table") -> Singles:
        """Without the bias that comes from holding whole subjects out."""

    def blend_weights(self, predictions: Singles, truth: Floats) -> Floats:
        """For predictions of learners × rows × outputs. The weights sum to 1."""

    def scores(self, table: "Table", predictions: Singles, weights: Floats, train: "Table | None") -> Any:
        """Each metric by name. With weights of replicates × rows, each is an array."""

    def row_losses(self, table: "Table", predictions: Singles) -> Floats: ...

    def guesses(self, table: "Table") -> "pd.Series[float]": ...

    def interval(self, table: "Table", values: "pd.Series[float]", variances: "pd.Series[float]") -> Any:
        """The low and the high ends at 90%, from the variances under resampling."""
