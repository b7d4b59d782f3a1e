"""The twelve measures of Lorena and others (2018) for a numeric target, and where they would mislead."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..base.notices import Notice
from ..base.progress import Progress, silent
from ..base.threads import serial_blas
from ..base.wording import counted, listed, quoted
from ..data.encoding import Encoded
from ..geometry.ranks import ROUNDING, correlations, rows_to_remove
from ..geometry.surface import Surface
from .catalogue import CATALOGUE

HIGH_CORRELATION, SMALL_RESIDUAL = 0.9, 0.1  # the paper's
# Ranking anew after every row would make C3 quadratic, so a larger table loses 0.5% of its rows a step.
REMOVAL_STEPS = 200
# Where this share of the rows lies within SMALL_RESIDUAL of each other, even a constant seems to fit.
BULK = 0.9


def best_correlation(surface: Surface) -> float:
    """C1: max over features of |ρ|, Spearman's correlation with the target."""
    return float(np.abs(surface.correlations).max())


def mean_correlation(surface: Surface) -> float:
    """C2: mean over features of |ρ|."""
    return float(np.abs(surface.correlations).mean())


def individual_efficiency(surface: Surface) -> float:
    """C3: min over features of the share of rows to remove, worst ranked first, until |ρ| > 0.9."""
    features, target = surface.codes
    fewest, batch = len(target), math.ceil(len(target) / REMOVAL_STEPS)
    # The likeliest winner goes first, so that the others can give up early.
    for at in np.argsort(-np.abs(surface.correlations)):
        sign = -1 if surface.correlations[at] < 0 else 1
        fewest = rows_to_remove(features[at], target, sign, HIGH_CORRELATION, batch, fewest)
    return fewest / len(target)


def collective_efficiency(surface: Surface) -> float:
    """C4: the share of rows left once each feature, best first, has taken those within 0.1 of its line."""
    features, target = surface.codes
    rows, strength = np.arange(len(target)), np.abs(surface.correlations)
    used = np.zeros(len(features), bool)
    while not used.all():
        best = np.argmax(~used & (strength >= strength[~used].max() - ROUNDING))
        used[best] = True
        x, y = surface.points[rows, best], surface.targets[rows]
        x, y = x - x.mean(), y - y.mean()
        slope = x @ y / (x @ x) if np.ptp(x) else 0
        is_far = np.abs(y - slope * x) > SMALL_RESIDUAL + ROUNDING
        if not is_far.any():
            return 0.0
        if not is_far.all():
            rows = rows[is_far]
            strength = np.abs(correlations(features.take(rows, axis=1), target[rows]))
    return len(rows) / len(target)


def absolute_error(surface: Surface) -> float:
    """L1: the mean absolute residual of the least-squares plane."""
    return float(np.abs(surface.residuals).mean())


def squared_error(surface: Surface) -> float:
    """L2: its mean squared residual."""
    return float(np.mean(surface.residuals**2))


def linear_nonlinearity(surface: Surface) -> float:
    """L3: its mean squared error on the interpolated points, whose residuals interpolate too."""
    return float(np.mean(surface.interpolated(surface.residuals) ** 2))


def output_distribution(surface: Surface) -> float:
    """S1: Σ|yᵢ − yⱼ| over the edges of the minimum spanning tree / n."""
    return float(np.abs(np.diff(surface.targets[surface.tree])).sum() / len(surface.targets))


def input_distribution(surface: Surface) -> float:
    """S2: Σ‖xᵢ − xᵢ₋₁‖ over the rows in the order of their targets / n."""
    steps = np.diff(surface.points[surface.by_target], axis=0)
    return float(np.linalg.norm(steps, axis=1).sum() / len(surface.targets))


def neighbour_error(surface: Surface) -> float:
    """S3: the leave-one-out mean squared error of the nearest-neighbour rule."""
    return float(surface.neighbour_errors.mean())


def neighbour_nonlinearity(surface: Surface) -> float:
    """S4: that rule's mean squared error on the interpolated points."""
    return float(surface.interpolated_errors.mean())


def rows_per_feature(surface: Surface) -> float:
    """T2: n / d."""
    return float(len(surface.points) / surface.points.shape[1])


REGRESSION_FORMULAS: dict[str, Callable[[Surface], float]] = {
    "regression_C1": best_correlation,
    "regression_C2": mean_correlation,
    "regression_C3": individual_efficiency,
    "regression_C4": collective_efficiency,
    "regression_L1": absolute_error,
    "regression_L2": squared_error,
    "regression_L3": linear_nonlinearity,
    "regression_S1": output_distribution,
    "regression_S2": input_distribution,
    "regression_S3": neighbour_error,
    "regression_S4": neighbour_nonlinearity,
    "regression_T2": rows_per_feature,
}


def regression_row(surface: Surface, names: Sequence[str], progress: Progress = silent) -> dict[str, Any]:
    row: dict[str, Any] = dict(zip(("rows", "features"), surface.points.shape, strict=True))
    with serial_blas:
        for done, name in enumerate(names):
            progress(f"Measuring: {CATALOGUE[name].title}", done / len(names))
            row[name] = REGRESSION_FORMULAS[name](surface)
    return row


def regression_notices(encoded: Encoded, surface: Surface) -> Iterator[Notice]:
    rows, features = surface.points.shape
    if constant := [
        name for name, varies in zip(encoded.features, surface.varies, strict=True) if not varies
    ]:
        message = f"Left out of the measures for having one value: {listed(map(quoted, constant))}."
        advice = "Check that the data is complete."
        yield Notice("constant-feature", "info", message, advice, "regression", columns=constant)
    if rows <= 2 * (features + 1):
        fitted = "all" if rows <= features + 1 else "about half or more"
        message = (
            f"With {rows:,} rows for {counted(features, 'feature')}, a plane can fit {fitted} of the "
            "variance of a random target."
        )
        yield Notice("few-rows", "warning", message, "Do not take a close fit for ease; add rows.")
    ordered, bulk = surface.targets[surface.by_target], math.ceil(BULK * rows)
    if (ordered[bulk - 1 :] - ordered[: rows - bulk + 1]).min() <= SMALL_RESIDUAL:
        message = (
            f"At least {BULK:.0%} of the targets lie within {SMALL_RESIDUAL:.0%} of their range, so the "
            "errors that are measured against that range are small even for a guess."
        )
        advice = "Check the extreme targets, or measure the target's logarithm."
        yield Notice("long-tailed-target", "warning", message, advice, "regression")
