"""The floor: a range for the lowest error that any model could reach with these columns."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Singles
from ..base.lazy import lazy
from ..engine.blend import Blend
from ..engine.holding_out import HeldOut, hold_out, tested_rows
from ..engine.table import Table
from .subsets import part_of

_SHARE = 1 / 3
_ENOUGH_TESTED = 1_000


@dataclass(frozen=True, eq=False)
class Floor:
    blend: Blend
    is_chance: bool

    @lazy
    def scores(self) -> pd.DataFrame:
        """As the blend's, with NaN where a metric has no floor that we can tell."""
        best, table = self.blend.scores, self.blend.held.table
        found = pd.DataFrame(np.nan, best.index, ["value", "low", "high"])
        if table.task.name != "classification":
            return found
        for metric in ("error", "balanced_error"):
            low = 0.0 if self.is_chance else best["low"][metric] * (1 - self._left)
            found.loc[metric] = (low + best["value"][metric]) / 2, low, best["high"][metric]
        if len(table.classes) == 2:
            high = max(1 - 2 * found["low"]["balanced_error"] ** 2, best["high"]["auc"])
            found.loc["auc"] = (best["value"]["auc"] + high) / 2, best["low"]["auc"], high
        return found

    @lazy
    def _left(self) -> float:
        full, fewer = self._trend
        now, before = (squared_errors(each.table, each.predictions[0]).mean() for each in (full, fewer))
        return float(np.clip(0.15 + 2 * (before - now) / max(now, 1e-9), 0.15, 1))

    @lazy
    def _trend(self) -> tuple[HeldOut, HeldOut]:
        """What the leading learner says of some rows, having learnt from all the others and from a third."""
        blend = self.blend
        leader = max(blend.weights, key=blend.weights.__getitem__)
        folds = [fold for fold in blend.folds[::-1] if fold.repeat == 0]
        folds = folds[: np.searchsorted(np.cumsum([len(fold.test) for fold in folds]), _ENOUGH_TESTED) + 1]
        folds = [replace(fold, train=part_of(blend.table, fold.train, _SHARE)) for fold in folds]
        fewer = hold_out(blend.table, folds, [leader], blend.seed)[leader]
        own, ours = tested_rows(folds), tested_rows(blend.folds)
        return blend.members[leader].take(np.isin(ours, own)), fewer.take(np.isin(own, ours))


def squared_errors(table: Table, predictions: Singles) -> Floats:
    return np.asarray(np.square(predictions - table.task.truth(table)).sum(axis=-1))
