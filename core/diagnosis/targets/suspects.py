"""Targets that lie far from what the other rows predict, such as those with a slipped decimal point."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...base.arrays import Floats
from ...base.progress import Progress, within
from ...engine.blend import FittedBlend, blend_of
from ...engine.holding_out import folds_of
from ...engine.regression import Regression
from ...engine.table import Table

_WIDE = 0.95  # The misses of all but the worst few rows lie within this quantile.
# In such misses: what the second round does not learn from, what is wrong if a slip explains it, and anyway.
_DOUBTED, _WRONG_IF_SLIPPED, _WRONG = 2, 2.5, 5
_SLIPS = (1e-3, 1e-2, 0.1, 10, 100, 1e3)
_FEWEST_ALIKE = 50
_LEAST_MISS = 0.01  # of the targets' standard deviation, since an exact rule leaves only rounding


def judge_targets(
    sample: Table, everyone: Table, values: Floats, seed: int, progress: Progress
) -> dict[str, Any]:
    """`everyone` starts with the rows of the `sample`, and has the targets `values`."""
    forward, back = (np.log, np.exp) if _varies_by_ratios(values) else (np.asarray, np.asarray)
    given, size = forward(values), len(sample)
    # Wild targets would mislead the models, so at first they are drawn in, and then they are left out.
    low, high = np.quantile(given, [1 - _WIDE, _WIDE])
    tamed = given.clip(1.5 * low - 0.5 * high, 1.5 * high - 0.5 * low) if high > low else given
    task = Regression(tamed)
    everyone = replace(everyone, task=task, targets=task.standardised(tamed))
    sample = replace(sample, task=task, targets=everyone.targets[:size])
    first = blend_of(sample, seed, within(progress, 0, 0.3), folds_of(sample, seed, 1)).held.predictions
    said = first[0, :, 0].astype(float)
    misses = task.standardised(given[:size]) - said
    kept = np.abs(misses) <= _DOUBTED * _usual_misses(misses, said)
    sample = replace(sample, targets=task.standardised(given[:size]))
    folds = [replace(fold, train=fold.train[kept[fold.train]]) for fold in folds_of(sample, seed + 1, 2)]
    second = blend_of(sample, seed + 1, within(progress, 0.3, 1), folds)
    # Weights that were fitted to the wild rows too would owe more to those than to all the others.
    members = np.array([held.predictions.mean(axis=0) for held in second.members.values()])
    weights = task.blend_weights(members[:, kept], task.truth(sample)[kept])
    said = weights @ members[..., 0]
    if len(everyone) > size:
        fitted = FittedBlend(
            dict(zip(second.members, weights, strict=True)), everyone.take(np.flatnonzero(kept)), seed
        )
        said = np.append(said, fitted.predict(everyone.take(np.arange(size, len(everyone)))))
    usual = _usual_misses(task.standardised(given) - said, said)
    distance, *slipped = (
        np.abs(task.standardised(forward(values * by)) - said) / usual for by in (1, *_SLIPS)
    )
    is_slip = (distance > _WRONG_IF_SLIPPED) & (np.min(slipped, axis=0) <= 1)
    return {
        "label": values,
        "suggested": back(task.in_units(said)),
        "doubt": distance / (1 + distance),
        "likely_wrong": is_slip | (distance > _WRONG),
    }


def _varies_by_ratios(values: Floats) -> bool:
    """Whether the bulk of the targets is more symmetric as logarithms, as prices are."""

    def lopsidedness(numbers: Floats) -> float:
        return abs(float(stats.skew(stats.trimboth(numbers, 1 - _WIDE))))

    return bool(values.min() > 0 and np.ptp(stats.trimboth(values, 1 - _WIDE))) and (
        lopsidedness(np.log(values)) < lopsidedness(values)
    )


def _usual_misses(misses: Floats, predictions: Floats) -> Floats:
    """For each row, a wide miss among rows with like predictions, and at least half of that among all."""
    order, sizes = np.argsort(predictions, kind="stable"), np.abs(misses)
    window = max(_FEWEST_ALIKE, len(misses) // 5)
    typical = pd.Series(sizes[order]).rolling(window, 1, center=True).median().to_numpy()[np.argsort(order)]
    typical = typical.clip(max(np.median(sizes), _LEAST_MISS) / 2)
    return np.asarray(typical * max(np.quantile(sizes / typical, _WIDE), 2))
