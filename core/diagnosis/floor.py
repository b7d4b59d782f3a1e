"""The floor: a range for the lowest error that any model could reach with these columns.

Its low end starts from the squared error of the held-out probabilities. That is the nearest neighbour's error
in the space that the models learnt, so Cover and Hart's bound turns it into an error. First it loses the part
that more rows may remove, which a fit to a third of the rows shows.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.lazy import lazy
from ..data.folds import standard_error
from ..engine.blend import Blend
from ..engine.holding_out import HeldOut, hold_out, squared_errors, tested_rows
from ..engine.metrics import TRAINING_LUCK, Z
from ..engine.scores import value_of
from ..engine.table import Table
from .subsets import part_of

_SHARE = 1 / 3
# Folds are fitted again until they test so many rows, and so many of the rarest class.
_ENOUGH_ROWS, _ENOUGH_CLASS_ROWS = 1_000, 150
# A model that has explained little is early on its curve, so its gain counts for more. This figure and the
# next two were chosen on the problems of benchmarks/known_floors.py.
_EARLY = 0.5
# The models' own form costs something too, which no trend shows.
_FORM = 0.05
# A fitted model is a little worse than the best one, so the high end needs only this much of its luck.
_HIGH_LUCK = 0.6
# A range wider than this share of guessing's balanced error says little.
_VAGUE = 0.3


class Trend(NamedTuple):
    """What the leading learner says of some rows, having learnt from all the others and from a third."""

    full: HeldOut
    fewer: HeldOut


class Reach(NamedTuple):
    """An `error`, and the `lowest` that the evidence allows if it owes nothing to `luck`.

    `room` is the part of their difference that points to something unlearnt; the rest is the bound's slack.
    Where more rows clearly helped, `fall` has the leading learner's errors with a third of them and with all.
    """

    error: float
    lowest: float
    luck: float
    room: float
    fall: tuple[float, float] | None = None

    @property
    def is_vague(self) -> bool:
        """Of two classes that count alike."""
        return min(self.error - self.lowest + self.luck, self.error) + _HIGH_LUCK * self.luck > _VAGUE / 2


@dataclass(frozen=True, eq=False)
class Floor:
    """Where the models learnt nothing there is no `trend`, and nothing to say how low the floor may lie.

    `nearest` is the nearest neighbour's error between the two classes confused most, in the telling columns.
    """

    blend: Blend
    trend: Trend | None
    nearest: float = 0.5

    @lazy
    def scores(self) -> pd.DataFrame:
        """As the blend's, with NaN where a metric has no floor that we can tell."""
        best, table = self.blend.scores, self.blend.held.table
        found = pd.DataFrame(np.nan, best.index, ["value", "low", "high"])
        if not table.has_classes:
            return self._of_numbers(found)
        for metric, labels in (("error", None), ("balanced_error", table.judged)):
            value, low, high = (value_of(best, metric, part) for part in found.columns)
            low = max((1 - _FORM) * min(self.reach(labels).lowest, value) - (value - low), 0)
            found.loc[metric] = (low + value) / 2, low, value + _HIGH_LUCK * (high - value)
        if len(table.classes) == 2:
            # The ROC curve stays under the line of the lowest balanced error, which cuts off its corner.
            high = max(1 - 2 * found["low"]["balanced_error"] ** 2, best["high"]["auc"])
            found.loc["auc"] = (best["value"]["auc"] + high) / 2, best["low"]["auc"], high
        return found

    @property
    def remark(self) -> str:
        """How far the range can be trusted."""
        loss = self.blend.table.task.loss
        if self.trend is None:
            return "We cannot tell the best possible: our models may miss a pattern."
        if self.scores["high"][loss] - self.scores["low"][loss] > _VAGUE * self.blend.scores["guess"][loss]:
            return "The last range is wide: these rows cannot tell the best possible."
        return "The best possible is an estimate, for these columns and ample rows."

    def _of_numbers(self, found: pd.DataFrame) -> pd.DataFrame:
        """The error is a squared one already, so no bound is needed."""
        best, held = self.blend.scores, self.blend.held
        least = _least(held, *_gain(*self.trend)) if self.trend else 0.0
        kept = (1 - _FORM) * least / (squared_error(held) or 1)
        for metric in ("rmse", "mae"):
            low = best["low"][metric] * kept**0.5
            found.loc[metric] = (low + best["value"][metric]) / 2, low, best["high"][metric]
        middle = 1 - (found["value"]["rmse"] / best["guess"]["rmse"]) ** 2
        found.loc["r2"] = middle, best["low"]["r2"], 1 - (1 - best["high"]["r2"]) * kept
        if self.blend.table.task.can_guess(self.blend.table):  # The best model is no worse than the guess.
            found.loc[["r2"]] = found.loc[["r2"]].clip(lower=0)
            found.loc[["rmse", "mae"]] = found.loc[["rmse", "mae"]].clip(upper=best["guess"], axis=0)
        return found

    def reach(self, labels: Ints | None = None) -> Reach:
        """Among the `labels` alone, which then count alike; or of all the rows as they are."""
        held, counts = among(self.blend.held, labels), self.blend.held.table.counts
        table, missed = held.table, misses(held)
        error, luck = float(missed.mean()), Z * TRAINING_LUCK * standard_error(missed, table.units)
        if self.trend is None:
            return Reach(error, 0.0, luck, error)
        full, fewer = (among(each, labels, counts) for each in self.trend)
        gain, noise = _gain(full, fewer)
        least = _least(held, gain, noise)
        classes = len(table.classes if labels is None else labels)
        if classes == 2:
            least = min(least, 2 * self.nearest * _guessing(table))
        lowest = min(_cover_hart(least, classes), error)
        room = max(min(_cover_hart(squared_error(held), classes), error) - lowest, 0)
        fall = (float(misses(fewer).mean()), float(misses(full).mean())) if gain > Z * noise else None
        return Reach(error, lowest, luck, room, fall)


def floor_of(blend: Blend, has_learnt: bool) -> Floor:
    return Floor(blend, _trend(blend) if has_learnt else None)


def among(held: HeldOut, labels: Ints | None, counts: Ints | None = None) -> HeldOut:
    """As if there were only these classes, equally common. `counts` are those that the models learnt from."""
    if labels is None:
        return held
    counts = held.table.counts if counts is None else counts
    held = held.take(np.isin(held.table.labels, labels))
    table, leaning = held.table, np.zeros_like(held.predictions)
    leaning[..., labels] = (held.predictions[..., labels] + 1e-9) / counts[labels].clip(1)
    table = replace(table, weights=len(table) / len(labels) / table.counts[table.labels])
    return replace(held, table=table, predictions=leaning / leaning.sum(axis=-1, keepdims=True))


def misses(held: HeldOut) -> Floats:
    """Each row's part in the error, so that their mean is the error."""
    wrong = (held.predictions.argmax(axis=-1) != held.table.labels).mean(axis=0)
    return np.asarray(wrong * held.table.weights / held.table.weights.mean())


def squared_error(held: HeldOut) -> float:
    """Smoother than any score, so that a choice by it owes little to luck."""
    return float(_squared(held).mean())


def _squared(held: HeldOut) -> Floats:
    weights = held.table.weights
    return np.asarray(squared_errors(held.table, held.predictions).mean(axis=0) * weights / weights.mean())


def _guessing(table: Table) -> float:
    usual = np.average(table.task.truth(table), axis=0, weights=table.weights).astype(np.float32)
    return float(np.average(squared_errors(table, usual), weights=table.weights))


def _gain(full: HeldOut, fewer: HeldOut) -> tuple[float, float]:
    """The squared error that the last two thirds of the rows removed, and its standard error."""
    gains = _squared(fewer) - _squared(full)
    return (float(gains.mean()), standard_error(gains, full.table.units)) if len(gains) > 1 else (0.0, 1.0)


def _least(held: HeldOut, gain: float, noise: float) -> float:
    """The squared error that ample rows may leave."""
    loss, gain = squared_error(held), max(gain, 0) + noise / 2 + 1e-12
    explained = max(_guessing(held.table) - loss, 0)
    return max(loss - gain * (1 + _EARLY * loss / (explained + gain)), 0)


def _cover_hart(nearest: float, classes: int) -> float:
    """The lowest error that goes with this error of the nearest neighbour.

    >>> round(_cover_hart(0.18, 2), 3)  # One label in ten is flipped.
    0.1
    """
    most = 1 - 1 / classes
    return float(most * (1 - np.sqrt(max(1 - nearest / most, 0))))


def _trend(blend: Blend) -> Trend:
    """The latest folds come first, since in time those have learnt from the most rows."""
    table, leader = blend.table, max(blend.weights, key=blend.weights.__getitem__)
    enough = max(_ENOUGH_ROWS, _ENOUGH_CLASS_ROWS * len(table) / table.counts[table.judged].min())
    folds = [fold for fold in blend.folds[::-1] if fold.repeat == 0]
    folds = folds[: np.searchsorted(np.cumsum([len(fold.test) for fold in folds]), enough) + 1]
    folds = [replace(fold, train=part_of(table, fold.train, _SHARE)) for fold in folds]
    # Planes differ in their penalty, and fewer rows call for a stronger one.
    kin = [each for each in blend.members if each is leader or each.family == leader.family == "plane"]
    fewer = min(hold_out(table, folds, kin, blend.seed).values(), key=squared_error)
    own, ours = tested_rows(folds), tested_rows(blend.folds)
    return Trend(blend.members[leader].take(np.isin(ours, own)), fewer.take(np.isin(own, ours)))
