"""Is a problem easier than the same rows with shuffled labels?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.stats import rankdata

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress, silent
from ..base.threads import serial_blas
from ..data.problem import Problem, scaled
from ..data.samples import at_most, repeated_rows
from ..geometry.geometry import Geometry
from ..measures.catalogue import CATALOGUE, LINEARITY, Measure
from ..measures.compute import pair_row
from .votes import nearest_votes

SHUFFLES = 999
SIGNIFICANT = 0.05
_PLANE_FIT = Measure(
    "R2",
    "Fit of a plane",
    "The share of the labels' variance that a least-squares plane explains.",
    "1 − residual sum of squares / total sum of squares",
    "lower",
    0,
    1,
    False,
    LINEARITY,
)
# F1 finds a telling feature that distances drown, and R2 a telling combination of features.
TESTED = {each.name: each for each in (CATALOGUE["F1"], _PLANE_FIT, CATALOGUE["N1"], CATALOGUE["N3"])}
_STREAM = 11  # keeps these draws apart from others with the same seed
_FEATURE_BLOCK = 500


@dataclass(frozen=True, eq=False)
class Chance:
    """A problem against its twin, which has the same rows with shuffled labels.

    `real` and `twin` hold rows, features, separable and the twelve measures. `shuffled` has the TESTED
    statistics of each shuffle, and `p_values` the test of each alone. `p_value` tests them together.
    """

    p_value: float
    p_values: dict[str, float]
    real: dict[str, Any]
    twin: dict[str, Any]
    shuffled: pd.DataFrame

    def __repr__(self) -> str:
        return f"<Chance: p = {self.p_value:.3g}, {len(self.shuffled)} shuffles of {self.real['rows']} rows>"


def against_chance(problem: Problem, progress: Progress = silent) -> Chance:
    """Uses at most `repeated_rows` rows; `real["rows"]` says how many."""
    geometry = Geometry(at_most(problem, repeated_rows(problem)))
    progress("Measuring", 0.0)
    real = pair_row(geometry)
    progress("Shuffling the labels", 0.3)
    labels = shuffled_labels(geometry.problem, SHUFFLES)
    values = statistics(geometry, labels)
    p_value, p_values = significance(values)
    progress("Measuring the twin", 0.6)
    twin = pair_row(Geometry(replace(geometry.problem, in_b=labels[:, 1].copy())))
    real["R2"], twin["R2"] = values["R2"].iloc[:2]
    return Chance(p_value, p_values, real, twin, values.iloc[1:].reset_index(drop=True))


def shuffled_labels(problem: Problem, shuffles: int) -> Bools:
    """One column for the true labels, then one for each shuffle."""
    rng = np.random.default_rng([problem.seed, _STREAM])
    shuffled = rng.permuted(np.tile(problem.in_b, (shuffles, 1)), axis=1)
    return np.ascontiguousarray(np.vstack([problem.in_b, shuffled]).T)


def statistics(geometry: Geometry, labels: Bools) -> pd.DataFrame:
    """The TESTED statistics under each column of labels."""
    points = geometry.problem.points
    with serial_blas:
        return pd.DataFrame(
            {
                "F1": _fisher_ratios(points, labels),
                "R2": _plane_fits(points, labels),
                "N1": _boundary_shares(geometry.tree, labels),
                "N3": _neighbour_errors(points, labels),
            }
        )


def significance(values: pd.DataFrame) -> tuple[float, dict[str, float]]:
    """The first row against all rows. Ties count against it, which keeps the test valid on discrete data.

    The smallest of several p-values is too small, so it is ranked among the shuffles' smallest in its turn.
    """
    # In single precision, values that differ only by the order of their sums are equal.
    hardness = values.to_numpy(dtype=np.float32) * [
        1 if TESTED[name].harder == "higher" else -1 for name in values.columns
    ]
    each = rankdata(hardness, method="max", axis=0) / len(values)
    smallest = each.min(axis=1)
    return float((smallest <= smallest[0]).mean()), dict(zip(values.columns, each[0].tolist(), strict=True))


def _plane_fits(points: Floats, labels: Bools) -> Floats:
    """One basis of the features serves every labelling, where Smith's program would be solved anew."""
    standard = scaled(points, "standard")
    basis = linalg.orth(standard - standard.mean(axis=0), rcond=1e-9)
    centred = labels - labels[:, 0].mean()
    # Rounded, so that fits of exactly 0 tie.
    return np.asarray(((basis.T @ centred) ** 2).sum(axis=0) / (centred[:, 0] ** 2).sum()).round(12)


def _boundary_shares(tree: Ints, labels: Bools) -> Floats:
    edges = np.repeat(np.arange(len(tree)), 2)
    touches = sparse.csr_array((np.ones(len(edges), dtype=np.float32), (tree.ravel(), edges)))
    crossing = labels[tree[:, 0]] != labels[tree[:, 1]]
    return np.asarray((touches @ crossing.astype(np.float32) > 0).mean(axis=0))


def _neighbour_errors(points: Floats, labels: Bools) -> Floats:
    votes = nearest_votes(points)
    few_ties = np.count_nonzero(votes) < 0.05 * votes.size
    for_b = (sparse.csr_array(votes) if few_ties else votes) @ labels.astype(np.float64)
    return np.asarray(np.abs(for_b - labels).mean(axis=0))


def _fisher_ratios(points: Floats, labels: Bools) -> Floats:
    in_b = labels.T.astype(np.float64)
    size_b = int(labels[:, 0].sum())
    size_a = len(points) - size_b
    best = np.zeros(len(in_b))
    for start in range(0, points.shape[1], _FEATURE_BLOCK):
        block = scaled(points[:, start : start + _FEATURE_BLOCK], "standard")
        sums, squares = in_b @ block, in_b @ block**2
        mean_a, mean_b = (block.sum(axis=0) - sums) / size_a, sums / size_b
        spread = ((block**2).sum(axis=0) - squares) / size_a - mean_a**2 + squares / size_b - mean_b**2
        # The floor stands for no spread at all, which rounding would leave as a speck of either sign.
        best = np.maximum(best, ((mean_a - mean_b) ** 2 / np.maximum(spread, 1e-9)).max(axis=1))
    return np.where(best > 1e-18, best, 0)
