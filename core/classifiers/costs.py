"""What each mistake costs, how an address says so, and the decisions and costs that follow."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.arrays import Ints
from ..base.errors import InputError, refusing
from ..base.params import Params
from ..data.folds import standard_error
from ..engine.classification import leading_metric
from ..engine.table import judged_classes

# Rows are true classes and columns are predicted ones.
CostMatrix = NDArray[np.float64]

PRESETS = ("equal", "balanced")
MAX_COST = 1e100


def usual_metric(class_counts: Mapping[str, int]) -> str:
    """The one that the diagnosis leads with, which needs no model."""
    counts = np.array(list(class_counts.values()))
    return leading_metric(counts[judged_classes(counts)])


def default_costs(metric: str) -> str:
    """Where plain error would mislead the diagnosis, equal costs would mislead the choice of a model."""
    return "equal" if metric == "error" else "balanced"


def cost_matrix(costs: Any, class_counts: Mapping[str, int]) -> CostMatrix:
    """From a preset's name, a square array, a labelled DataFrame or {(true, predicted): cost}."""
    classes = list(class_counts)
    if costs is None or isinstance(costs, str):
        return _preset(costs or "equal", np.array(list(class_counts.values())))
    if isinstance(costs, Mapping):
        costs = _from_mistakes(costs, classes)
    elif isinstance(costs, pd.DataFrame):
        costs = _aligned(costs, classes)
    with refusing("The costs must be a square table of numbers.", TypeError, ValueError):
        matrix = np.array(costs, dtype=np.float64)
    if matrix.shape != (len(classes), len(classes)):
        raise InputError(f"The costs need a row and a column for each of the {len(classes)} classes.")
    if not ((matrix >= 0) & (matrix <= MAX_COST)).all():
        raise InputError(f"Every cost must be a number from 0 to {MAX_COST:g}.")
    if not (matrix > matrix.diagonal()[:, None]).any():
        raise InputError("At least one mistake must cost more than the right answer.")
    return matrix


def is_uniform(matrix: CostMatrix) -> bool:
    """Whether all mistakes cost the same, so that the likeliest class is also the cheapest."""
    return np.array_equal(matrix, matrix.max() * (1 - np.eye(len(matrix))))


def least_cost_decisions(probabilities: NDArray[np.float32], matrix: CostMatrix) -> Ints:
    # Rounded, so that the last bit of a sum does not settle a tie.
    return np.asarray((probabilities @ (matrix / matrix.max())).round(12).argmin(axis=-1))


def cost_and_se(row_costs: NDArray[np.float64], units: Ints | None = None) -> tuple[float, float]:
    """From repeats × rows. Repeats add no rows, so they do not shrink the standard error."""
    return float(row_costs.mean()), standard_error(row_costs, units)


def pair_weights(pairs: pd.DataFrame, class_counts: Mapping[str, int], costs: Any) -> NDArray[np.float64]:
    """Each pair's share of what is at stake: the cost of mistaking all its rows for each other."""
    place = {name: position for position, name in enumerate(class_counts)}
    matrix = cost_matrix(costs, class_counts)
    regret = np.maximum(matrix - matrix.diagonal()[:, None], 0)
    stakes = regret * np.array(list(class_counts.values()))[:, None]
    a, b = pairs["class_a"].map(place).to_numpy(int), pairs["class_b"].map(place).to_numpy(int)
    weights: NDArray[np.float64] = stakes[a, b] + stakes[b, a]
    return weights / (weights.sum() or 1)


def cost_weighted_summary(
    pairs: pd.DataFrame, class_counts: Mapping[str, int], costs: Any
) -> "pd.Series[float]":
    """Each measure's mean over the class pairs, by `pair_weights`. Undefined values are left out."""
    weights = pd.Series(pair_weights(pairs, class_counts, costs), index=pairs.index)
    values = pairs.drop(columns=["class_a", "class_b", "rows", "features", "separable"])[weights > 0]
    return values.mul(weights, axis=0).sum() / values.notna().mul(weights[weights > 0], axis=0).sum()


def _preset(name: str, counts: NDArray[np.int64]) -> CostMatrix:
    if name not in PRESETS:
        raise InputError(f"The costs {name!r} are unknown; use {' or '.join(PRESETS)}, or give a matrix.")
    weights = np.ones(len(counts))
    if name == "balanced":
        # So the mean cost is the balanced error, in which one stray row must not weigh as a whole class.
        judged, weights = judged_classes(counts), np.zeros(len(counts))
        weights[judged] = counts.sum() / (len(judged) * counts[judged])
    return (1 - np.eye(len(counts))) * weights[:, None]


def _from_mistakes(costs: Mapping[Any, Any], classes: Sequence[str]) -> NDArray[Any]:
    matrix = (1 - np.eye(len(classes))).astype(object)
    for mistake, cost in costs.items():
        if not isinstance(mistake, tuple) or len(mistake) != 2:
            raise InputError("Each key of the costs must be a pair: (true class, predicted class).")
        true, predicted = (_position(name, classes) for name in mistake)
        matrix[true, predicted] = cost
    return matrix


def _aligned(costs: pd.DataFrame, classes: Sequence[str]) -> NDArray[Any]:
    rows, columns = ([_position(name, classes) for name in axis] for axis in costs.axes)
    if not sorted(rows) == sorted(columns) == list(range(len(classes))):
        raise InputError(f"The costs need a row and a column for each of the {len(classes)} classes.")
    return costs.to_numpy()[np.ix_(np.argsort(rows), np.argsort(columns))]


def _position(name: Any, classes: Sequence[str]) -> int:
    whole = isinstance(name, float) and name.is_integer() and str(name) not in classes
    text = str(int(name) if whole else name).strip()
    if text not in classes:
        raise InputError(f"The costs name the class {text!r}, which is not in the data.")
    return classes.index(text)


_EDIT = re.compile(r"(\d{1,4})_(\d{1,4})_(\d{1,30}(?:\.\d{1,30})?(?:e-?\d{1,3})?)", re.ASCII)


@dataclass(frozen=True)
class CostChoice:
    """Written as "equal,1_0_5": the preset, then true class, predicted class and cost, by position."""

    classes: Sequence[str]
    preset: str = "equal"
    edits: Mapping[tuple[str, str], float] = field(default_factory=dict)

    @classmethod
    def from_params(cls, params: Params, classes: Sequence[str], usual: str = "equal") -> "CostChoice":
        preset, *words = params.words("costs") or [usual]
        found = [(int(edit[1]), int(edit[2]), float(edit[3])) for edit in map(_EDIT.fullmatch, words) if edit]
        edits = {
            (classes[true], classes[predicted]): cost
            for true, predicted, cost in found
            if max(true, predicted) < len(classes) and cost <= MAX_COST
        }
        if preset not in PRESETS or len(edits) < len(words):
            params.rejected.add("costs")
            return cls(classes, usual)
        return cls(classes, preset, edits)

    def edited(self, true: str, predicted: str, cost: float) -> "CostChoice":
        if unknown := [name for name in (true, predicted) if name not in self.classes]:
            raise InputError(f"The costs name the class {unknown[0]!r}, which is not in the data.")
        return replace(self, edits={**self.edits, (true, predicted): cost})

    def matrix(self, class_counts: Mapping[str, int]) -> CostMatrix:
        """For these classes, which may be only some."""
        matrix, place = cost_matrix(self.preset, class_counts), {n: at for at, n in enumerate(class_counts)}
        for (true, predicted), cost in self.edits.items():
            if true in place and predicted in place:
                matrix[place[true], place[predicted]] = cost
        return cost_matrix(matrix, class_counts)

    def suits(self, class_counts: Mapping[str, int]) -> bool:
        try:
            self.matrix(class_counts)
        except InputError:
            return False
        return True

    def __str__(self) -> str:
        edits = (
            f"{self.classes.index(true)}_{self.classes.index(predicted)}_{abs(cost):.12g}".replace("+", "")
            for (true, predicted), cost in self.edits.items()
        )
        return ",".join([self.preset, *edits])
