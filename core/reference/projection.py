"""The principal components of the paper's collection: the map on which every problem is placed."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.options import REGRESSION
from ..measures.catalogue import CATALOGUE, FINITE_F1, PAPER, REGRESSION_MEASURES
from . import paper
from .tables import reference, stored

COMPONENTS = [f"PC{number}" for number in range(1, len(PAPER) + 1)]
# A reference problem that is measured again on another machine is not beyond the map.
_EDGE_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Projection:
    loadings: pd.DataFrame
    variance_shares: "pd.Series[float]"
    mean: Floats
    deviation: Floats
    edge: Floats

    @property
    def measures(self) -> tuple[str, ...]:
        return tuple(self.loadings.index)

    def standardised(self, frame: pd.DataFrame) -> Floats:
        """The twelve in standard deviations of the reference, held at its edge. NaN where one is absent."""
        return self._standardised(_inputs(frame, self.measures))

    def project(self, frame: pd.DataFrame) -> pd.DataFrame:
        """PC1 to PC12 for each row, and whether a value was absent or lay `beyond` the map's edge.

        An infinite F1 gives way to the column `finite_F1` where the frame has one.
        """
        values = _inputs(frame, self.measures)
        position = self._positions(values)
        inside = (values <= self.edge * (1 + _EDGE_TOLERANCE)).all(axis=1)
        return pd.DataFrame(
            {**dict(zip(COMPONENTS, position.T, strict=True)), "beyond": ~inside}, frame.index
        )

    def place(self, row: Mapping[str, Any]) -> Floats:
        """PC1 to PC12 of one row that has all twelve, without the cost of making a frame."""
        given = np.array([[row[name] for name in (*PAPER, FINITE_F1)]], dtype=float)
        return np.asarray(self._positions(_with_stand_ins(given, has_n2=True))[0])

    def cosines(self) -> "pd.Series[float]":
        """How closely each of the first six components points the way of the paper's."""
        theirs = paper.LOADINGS / np.linalg.norm(paper.LOADINGS, axis=0)
        return pd.Series((self.loadings[theirs.columns] * theirs).sum(), dtype=float)

    def beside_paper(self) -> pd.DataFrame:
        """The first six components' loadings, variance shares and cosines, each above the paper's."""
        lines: dict[str, dict[Hashable, float]] = {}
        for name, share in zip(paper.LOADINGS.columns, paper.VARIANCE_SHARES, strict=True):
            lines[name] = {"share": self.variance_shares[name], "cosine": self.cosines()[name]}
            lines[name] |= self.loadings[name].to_dict()
            lines[f"{name} paper"] = {"share": share, **paper.LOADINGS[name].to_dict()}
        return pd.DataFrame.from_dict(lines, orient="index").round(3)

    def _positions(self, values: Floats) -> Floats:
        return np.asarray(np.nan_to_num(self._standardised(values)) @ self.loadings.to_numpy())

    def _standardised(self, values: Floats) -> Floats:
        return np.asarray((np.minimum(values, self.edge) - self.mean) / self.deviation)


def _inputs(frame: pd.DataFrame, measures: tuple[str, ...]) -> Floats:
    if measures != PAPER:
        return frame.reindex(columns=measures).to_numpy(dtype=float)
    given = frame.reindex(columns=[*PAPER, FINITE_F1]).to_numpy(dtype=float, copy=True)
    return _with_stand_ins(given, "N2" in frame)


def _with_stand_ins(given: Floats, has_n2: bool) -> Floats:
    f1, n2, finite_f1 = given[:, PAPER.index("F1")], given[:, PAPER.index("N2")], given[:, -1]
    np.copyto(f1, finite_f1, where=np.isinf(f1) & np.isfinite(finite_f1))
    if has_n2:
        # N2 is 0/0 only where every row has a twin in the other class, which is as hard as it gets.
        n2[np.isnan(n2)] = np.inf
    return given[:, :-1]


def _signs(loadings: pd.DataFrame) -> "pd.Series[float]":
    """The paper's direction for its six components; for the rest, the largest loading is positive.

    A regression's first component points the harder way.
    """
    leaning = loadings.max() + loadings.min()
    if tuple(loadings.index) == PAPER:
        leaning.update((loadings[paper.LOADINGS.columns] * paper.LOADINGS).sum())
    else:
        leaning["PC1"] = loadings["PC1"] @ [
            1 if CATALOGUE[name].harder == "higher" else -1 for name in loadings.index
        ]
    return leaning.map(lambda amount: -1.0 if amount < 0 else 1.0)


def fit(table: pd.DataFrame, measures: tuple[str, ...] = PAPER) -> Projection:
    values = _inputs(table, measures)
    # Only these have an edge to be held at. The others are shares, which cannot stray far from the reference.
    unbounded = np.isinf([CATALOGUE[name].high for name in measures])
    edge = np.where(unbounded, values.max(axis=0, initial=0, where=np.isfinite(values)), np.inf)
    values = np.minimum(values, edge)
    mean, deviation = values.mean(axis=0), values.std(axis=0)
    _, singular, directions = np.linalg.svd((values - mean) / deviation, full_matrices=False)
    loadings = pd.DataFrame(directions.T, index=list(measures), columns=COMPONENTS)
    shares = pd.Series(singular**2 / (singular**2).sum(), index=COMPONENTS)
    return Projection(loadings * _signs(loadings), shares, mean, deviation, edge)


@cache
def projection(scale: str = "none") -> Projection:
    """Fitted on the paper's 944 problems, or for the scale "regression" on that collection alone."""
    return fit(stored("paper", scale), REGRESSION_MEASURES if scale == REGRESSION else PAPER)


def located(collection: str = "paper", scale: str = "none", *, measures: str = "paper") -> pd.DataFrame:
    """The reference with each problem's place on the map."""
    position = projection(REGRESSION if collection == REGRESSION else scale).project(
        stored(collection, scale)
    )
    return reference(collection, scale, measures=measures).join(position)
