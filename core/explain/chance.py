"""Is a problem easier than the same rows with shuffled labels?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg, sparse

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress, silent
from ..base.threads import serial_blas
from ..data.encoding import Encoded
from ..data.folds import numbered
from ..data.problem import Problem, scaled
from ..data.roles import Roles
from ..data.samples import most_repeated, repeated_rows, strata
from ..engine.chance import SIGNIFICANT
from ..engine.learner import quickly
from ..engine.table import plain_table
from ..geometry.geometry import Geometry
from ..measures.catalogue import CATALOGUE, LINEARITY, Measure
from ..measures.compute import pair_row
from .evidence import tree_between
from .judging import coded_points
from .shuffles import how_shuffled, rows_to_shuffle, shuffled
from .votes import nearest_votes

SHUFFLES = 999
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
_FEATURE_BLOCK, _VOTE_BLOCK = 500, 4_000
_DENSE = 0.1  # of the rows; for a larger class a dense product is quicker
_MANY_VOTES = 0.01  # of all pairs of rows, for each class; beyond it a product is quicker

# Rows × labellings, as booleans or as codes from 0.
Labels = NDArray[Any]


@dataclass(frozen=True, eq=False, repr=False)
class ShuffleTest:
    """`real` holds the rows and the TESTED statistics, and `shuffled` those of each shuffle.

    `p_value` is the verdict, which comes from held-out predictions. `p_values` tests each statistic against
    the shuffles, and `how` says what those kept together.
    """

    p_value: float
    p_values: dict[str, float]
    real: dict[str, Any]
    shuffled: pd.DataFrame
    how: str

    @property
    def measures_see_it(self) -> bool:
        """Whether any statistic stands out from the shuffles, allowing for their number."""
        return min(self.p_values.values()) * len(self.p_values) < SIGNIFICANT

    def __repr__(self) -> str:
        shuffles = f"{len(self.shuffled)} shuffles of {self.real['rows']} rows"
        return f"<{type(self).__name__}: p = {self.p_value:.3g}, {shuffles}>"


@dataclass(frozen=True, eq=False, repr=False)
class Chance(ShuffleTest):
    """A pair of classes against its twin, which has the same rows with shuffled labels.

    `real` and `twin` hold rows, features, separable and the twelve measures. `whole` tests all the classes.
    """

    twin: dict[str, Any]
    whole: ShuffleTest | None = None


def against_chance(problem: Problem, p_value: float, progress: Progress = silent) -> Chance:
    """Uses at most `repeated_rows` rows; `real["rows"]` says how many."""
    tested = problem.take(rows_to_shuffle(strata(problem.in_b), problem.roles, repeated_rows(problem)))
    geometry = Geometry(tested)
    progress("Measuring", 0.0)
    real = pair_row(geometry)
    progress("Shuffling the labels", 0.3)
    labels = shuffled_labels(tested, SHUFFLES)
    values = statistics(geometry, labels)
    progress("Measuring the twin", 0.6)
    twin = pair_row(Geometry(replace(tested, in_b=labels[:, 1].copy())))
    own = ["R2"] if tested.roles.subjects is None else ["R2", "N1", "N3"]
    for name in own:
        real[name], twin[name] = values[name].iloc[:2]
    return Chance(p_value, significance(values), real, _others(values), how_shuffled(problem.roles), twin)


def whole_against_chance(
    encoded: Encoded, p_value: float, seed: int = 0, shuffles: int = SHUFFLES
) -> ShuffleTest:
    """All classes at once, so that no pair is picked. Units, names and the rows' order have no say."""
    encoded, rng = encoded.coded or encoded, np.random.default_rng([seed, _STREAM])
    table = plain_table(encoded, seed)
    roles = Roles.of(encoded, table.places)
    rows = rows_to_shuffle(table.labels, roles, most_repeated(*encoded.matrix.shape))
    table, tested = table.take(rows), roles.take(rows)
    labels = shuffled(numbered(table.labels).astype(np.int16), tested, shuffles, rng)
    # A coding that had seen the real labels would favour them.
    unlabelled = replace(table, labels=0 * table.labels, targets=0 * table.labels, classes=("",))
    with quickly():
        points = coded_points("standard", unlabelled)
    values = _statistics(points, labels, _kin(tested))
    real = {"rows": len(rows), "classes": int(labels.max()) + 1, **dict(values.iloc[0].astype(object))}
    return ShuffleTest(p_value, significance(values), real, _others(values), how_shuffled(roles))


def shuffled_labels(problem: Problem, shuffles: int) -> Bools:
    """One column for the true labels, then one for each shuffle."""
    return shuffled(problem.in_b, problem.roles, shuffles, np.random.default_rng([problem.seed, _STREAM]))


def statistics(geometry: Geometry, labels: Bools) -> pd.DataFrame:
    """The TESTED statistics under each column of labels."""
    kin = _kin(geometry.problem.roles)
    return _statistics(geometry.problem.points, labels, kin, geometry.tree if kin is None else None)


def significance(values: pd.DataFrame) -> dict[str, float]:
    """The first row against all rows. Ties count against it, which keeps the test valid on discrete data."""
    # In single precision, values that differ only by the order of their sums are equal.
    signs = [1 if TESTED[name].harder == "higher" else -1 for name in values.columns]
    hardness = values.to_numpy(dtype=np.float32) * signs
    return dict(zip(values.columns, (hardness <= hardness[0]).mean(axis=0).tolist(), strict=True))


def _others(values: pd.DataFrame) -> pd.DataFrame:
    return values.iloc[1:].reset_index(drop=True)


def _kin(roles: Roles) -> Ints | None:
    """The subjects, if a row has any other to find its neighbours in."""
    return roles.subjects if roles.subjects is not None and np.ptp(roles.subjects) else None


def _statistics(points: Floats, labels: Labels, kin: Ints | None, tree: Ints | None = None) -> pd.DataFrame:
    """With two classes these are the measures. With more, F1 and R2 weigh each class against the rest."""
    with serial_blas:
        return pd.DataFrame(
            {
                "F1": _fisher_ratios(points, labels),
                "R2": _plane_fits(points, labels),
                "N1": _boundary_shares(tree_between(points, kin) if tree is None else tree, labels),
                "N3": _neighbour_errors(nearest_votes(points, kin), labels),
            }
        )


def _class_sums(labels: Labels, values: Floats) -> Iterator[tuple[float, Floats]]:
    """Each class's size, and the sums of its rows' values as labellings × columns."""
    sizes = np.bincount(labels[:, 0])
    # Every labelling has the same sizes, so sorting lines up each class's rows.
    by_class = np.split(np.argsort(labels.T, axis=1, kind="stable"), sizes.cumsum()[:-1], axis=1)
    for size, rows in zip(sizes, by_class, strict=True):
        starts = np.arange(len(rows) + 1) * size
        members = sparse.csr_array((np.ones(rows.size), rows.ravel(), starts), (len(rows), len(values)))
        yield float(size), (members.toarray() if size > _DENSE * len(values) else members) @ values


def _plane_fits(points: Floats, labels: Labels) -> Floats:
    """One basis of the features serves every labelling, where Smith's program would be solved anew."""
    standard = scaled(points, "standard")
    basis = linalg.orth(standard - standard.mean(axis=0), rcond=1e-9)
    explained, total = np.zeros(labels.shape[1]), 0.0
    for size, sums in _class_sums(labels, basis):
        explained += (sums**2).sum(axis=1)
        total += size * (1 - size / len(points))
    # Rounded, so that fits of exactly 0 tie.
    return (explained / total).round(12)


def _boundary_shares(tree: Ints, labels: Labels) -> Floats:
    edges = np.repeat(np.arange(len(tree)), 2)
    touches = sparse.csr_array(
        (np.ones(len(edges), np.float32), (tree.ravel(), edges)), (len(labels), len(tree))
    )
    crossing = labels[tree[:, 0]] != labels[tree[:, 1]]
    return np.asarray((touches @ crossing.astype(np.float32) > 0).mean(axis=0))


def _neighbour_errors(votes: Floats, labels: Labels) -> Floats:
    """Few votes are compared one by one. Where many rows tie, a product for each class is quicker."""
    classes = np.unique(labels[:, 0])
    if np.count_nonzero(votes) > _MANY_VOTES * len(classes) * votes.size:
        wrong = sum(((votes @ (labels != each)) * (labels == each)).sum(axis=0) for each in classes)
    else:
        rows, voters = np.nonzero(votes)
        blocks = (slice(start, start + _VOTE_BLOCK) for start in range(0, len(rows), _VOTE_BLOCK))
        wrong = sum(votes[rows[at], voters[at]] @ (labels[rows[at]] != labels[voters[at]]) for at in blocks)
    return np.asarray(wrong / len(labels))


def _fisher_ratios(points: Floats, labels: Labels) -> Floats:
    best = np.zeros(labels.shape[1])
    for start in range(0, points.shape[1], _FEATURE_BLOCK):
        block = scaled(points[:, start : start + _FEATURE_BLOCK], "standard")
        powers, ratios = np.hstack([block, block**2]), np.zeros((len(best), block.shape[1]))
        for size, sums in _class_sums(labels, powers):
            own, own_squares = np.hsplit(sums / size, 2)
            rest, rest_squares = np.hsplit((powers.sum(axis=0) - sums) / (len(points) - size), 2)
            # The floor stands for no spread at all, which rounding would leave as a speck of either sign.
            spread = np.maximum(own_squares - own**2 + rest_squares - rest**2, 1e-9)
            ratios += size / len(points) * (own - rest) ** 2 / spread
        best = np.maximum(best, ratios.max(axis=1))
    return np.where(best > 1e-18, best, 0)
