"""What it costs to split the rows by subject, time, block or family of copies, instead of shuffling them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base.errors import InputError
from ...engine.blend import Blend, blend_of
from ...engine.holding_out import HeldOut, folds_of
from ...engine.metrics import HIGHER_IS_BETTER
from ...engine.scores import score_table, value_of
from ...engine.task import Task
from ..basis import Basis
from ..findings import Evidence
from ..runs import Runs
from ..telling_columns import telling_columns

MOST_TRIED = 2  # columns, for each role
FEWEST_ROWS = 60  # with fewer, any loss may be luck
# The least loss of AUC that counts as one. The balanced error must rise by twice as much.
_LEAST_LOSS = {"group": 0.025, "time": 0.03, "blocks": 0.025, "copies": 0.025}
# A few blocks differ more by luck than folds of shuffled rows do. In a sorted file it is twice that,
# since a block then joins rows that were never neighbours.
_BLOCKS_LUCK = 2.5
# Blocks are dealt to the folds three times, unless the first deal shows under this share of a clear loss.
_WORTH_DEALING = 0.4
# The error of a rare class's problem can hide a loss that the AUC shows.
_VISIBLE = 0.02


class SplitCost(NamedTuple):
    """The scores with the rows shuffled, of which `held` has the predictions, and split by the `role`.

    `luck` is how far each score may be off, were the rows independent.
    """

    role: str
    held: HeldOut
    shuffled: pd.DataFrame
    honest: pd.DataFrame
    luck: "pd.Series[float]"

    @property
    def task(self) -> Task:
        return self.held.table.task

    @property
    def is_clear(self) -> bool:
        return self.clearness > 1

    @property
    def clearness(self) -> float:
        """The loss, in times a split's luck. Near an AUC of 1, only the error can show it."""
        least, luck, lost = _LEAST_LOSS[self.role], self.luck, self.shuffled["value"] - self.honest["value"]
        ranking, loss = self.task.ranking, self.task.loss
        # Forward in time, a model of noise falls a little below the guess, and yet nothing was flattered.
        is_idle = self.shuffled["value"][ranking] <= self.shuffled["guess"][ranking]
        if is_idle and lost[ranking] < self.task.useful_ranking:
            return 0.0
        by_ranking = lost[ranking] / max(least, luck[ranking])
        return float(np.fmax(by_ranking, -lost[loss] / (2 * max(least * self.task.unit, luck[loss]))))

    def showing(self, metric: str) -> str:
        """The leading metric, unless the loss does not show in it."""
        lost = value_of(self.shuffled, metric) - value_of(self.honest, metric)
        is_visible = (lost if HIGHER_IS_BETTER[metric] else -lost / self.task.unit) >= _VISIBLE
        return metric if is_visible else self.task.ranking

    def evidence(self, metric: str, honest: str) -> Evidence:
        bars = {"Shuffled rows": value_of(self.shuffled, metric), honest: value_of(self.honest, metric)}
        return Evidence("The score under each split", bars, metric, value_of(self.honest, metric, "guess"))


def split_cost(
    runs: Runs,
    basis: Basis,
    role: str,
    run: Callable[..., Blend],
    without: Collection[str] = (),
    blind: bool = False,
) -> SplitCost:
    """A column that we guessed is a feature again in the shuffled run, unless that is to be `blind` to it."""
    honest = run(basis, without)
    is_kept_out = blind or runs.given.roles.get(role)
    shuffled = run(basis, without, role) if is_kept_out else run(basis.without(role), without)
    if role != "time":
        luck = _reach(shuffled.scores) * (_BLOCKS_LUCK * min(len(basis.blocks), 2) if role == "blocks" else 1)
        return SplitCost(role, shuffled.held, shuffled.scores, honest.scores, luck)
    time = runs.dataset(basis).encoded().time
    assert time is not None
    later = shuffled.held.take(time[shuffled.held.table.places] >= time[honest.held.table.places].min())
    by_row = score_table(replace(honest.held.table, time=None), honest.held.predictions, runs.seed)
    scores = score_table(later.table, later.predictions, runs.seed)
    return SplitCost(role, later, scores, honest.scores, _reach(by_row))


def _reach(scores: pd.DataFrame) -> "pd.Series[float]":
    return (scores["high"] - scores["low"]) / 2


def costs_clearly(runs: Runs, trial: Basis, role: str, blind: bool = False) -> bool:
    # A leak would hide the loss, since it works however the rows are split.
    leaks = [each.column for each in runs.once(telling_columns) if each.column != trial.roles.get(role)]
    try:
        if role == "blocks" and _first_deal(runs, trial, leaks).clearness < _WORTH_DEALING:
            return False
        return split_cost(runs, trial, role, runs.quick, leaks, blind).is_clear
    except InputError:  # The rows cannot be split by this column, so it does not have the role.
        return False


def _first_deal(runs: Runs, trial: Basis, without: Collection[str]) -> SplitCost:
    table = runs.table(trial).without(without)
    once = blend_of(table, runs.seed, folds=folds_of(table, runs.seed, 1))
    return split_cost(
        runs, trial, "blocks", lambda basis, _: once if basis.blocks else runs.quick(basis, without)
    )


def reported_cost(runs: Runs, basis: Basis, role: str) -> SplitCost:
    return runs.once(split_cost, basis, role, runs.best)
