"""The blend of several learners, weighted so that choosing among them does not flatter the score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..base.arrays import Singles
from ..base.lazy import lazy
from ..base.progress import Progress, silent
from ..data.folds import Fold
from .catalogue import learners_for
from .holding_out import HeldOut, folds_of, hold_out
from .learner import Fitted, Learner, quickly
from .scores import score_table
from .table import Table

_PREDICTED_ROWS = 20_000  # at a time, which bounds the memory
_NEGLIGIBLE = 0.03  # a weight that is not worth another fit


@dataclass(frozen=True, eq=False)
class Blend:
    """`table` has all the rows, and `held` the blend's predictions for those that the `folds` test."""

    table: Table
    folds: Sequence[Fold]
    members: Mapping[Learner, HeldOut]
    seed: int

    @lazy
    def held(self) -> HeldOut:
        """Each fold's weights come from the other folds: the best of several on its own rows is too good."""
        first, said = next(iter(self.members.values())), self._predictions
        task, predictions = first.table.task, np.zeros_like(first.predictions)
        truth = task.truth(first.table)
        for repeat, numbers in enumerate(first.folds):
            for own in (numbers == number for number in np.unique(numbers)):
                weights = task.blend_weights(said[:, repeat][:, ~own], truth[~own])
                predictions[repeat, own] = np.tensordot(weights, said[:, repeat][:, own], 1)
        importance = np.sum([each.importance for each in self.members.values()], axis=0)
        seconds = sum(each.seconds for each in self.members.values())
        return replace(first, predictions=predictions, importance=importance, seconds=seconds)

    @lazy
    def weights(self) -> dict[Learner, float]:
        """From all the folds, for new rows."""
        tested, said = self.held.table, self._predictions
        truth = np.tile(tested.task.truth(tested), (said.shape[1], 1))
        weights = tested.task.blend_weights(said.reshape(len(said), *truth.shape), truth)
        return dict(zip(self.members, weights.tolist(), strict=True))

    @property
    def leaders(self) -> list[Learner]:
        """The members that are worth fitting again."""
        return list(_leading(self.weights))

    @lazy
    def scores(self) -> pd.DataFrame:
        return score_table(self.held.table, self.held.predictions, self.seed)

    @property
    def importance(self) -> "pd.Series[float]":
        """How much the trees use each column, the largest first."""
        return pd.Series(self.held.importance, self.table.columns).sort_values(ascending=False, kind="stable")

    @property
    def _predictions(self) -> Singles:
        return np.array([each.predictions for each in self.members.values()])


def blend_of(
    table: Table,
    seed: int,
    progress: Progress = silent,
    folds: Sequence[Fold] | None = None,
    learners: Sequence[Learner] | None = None,
) -> Blend:
    folds = folds or folds_of(table, seed)
    return Blend(table, folds, hold_out(table, folds, learners or learners_for(table), seed, progress), seed)


def _leading(weights: Mapping[Learner, float]) -> dict[Learner, float]:
    kept = {learner: weight for learner, weight in weights.items() if weight >= _NEGLIGIBLE}
    return {learner: weight / sum(kept.values()) for learner, weight in kept.items()}


class FittedBlend:
    """The learners that have a say, fitted once to all the training rows."""

    def __init__(self, weights: Mapping[Learner, float], train: Table, seed: int) -> None:
        with quickly():
            self._fitted = [(weight, Fitted(each, train, seed)) for each, weight in _leading(weights).items()]

    def predict(self, rows: Table) -> Singles:
        blocks = map(rows.take, np.array_split(np.arange(len(rows)), len(rows) // _PREDICTED_ROWS + 1))
        with quickly():
            parts = [
                sum(weight * fitted.predict(block) for weight, fitted in self._fitted) for block in blocks
            ]
        return np.vstack(parts, dtype=np.float32)
