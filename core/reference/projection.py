"""The principal components of the paper's collection: the map on which every problem is placed."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..measures.catalogue import PAPER
from . import paper
from .tables import FINITE_F1, reference, stored

if TYPE_CHECKING:
    from ..profile import Profile

COMPONENTS = [f"PC{number}" for number in range(1, len(PAPER) + 1)]
# The other measures are shares, which cannot stray far from the reference.
_UNBOUNDED = ["F1", "L1", "N2", "T2"]
# A reference problem that is measured again on another machine is not beyond the map.
_EDGE_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Projection:
    loadings: pd.DataFrame
    variance_shares: "pd.Series[float]"
    mean: "pd.Series[float]"
    deviation: "pd.Series[float]"
    edge: "pd.Series[float]"

    def standardised(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The twelve in standard deviations of the reference, held at its edge. NaN where one is absent."""
        return (_held(_inputs(frame), self.edge) - self.mean) / self.deviation

    def project(self, frame: pd.DataFrame) -> pd.DataFrame:
        """PC1 to PC12 for each row, and whether a value lay `beyond` the map and was held at its edge.

        An infinite F1 gives way to the column `finite_F1` where the frame has one.
        """
        values = _inputs(frame)
        inside = values[_UNBOUNDED].le(self.edge * (1 + _EDGE_TOLERANCE)).all(axis="columns")
        position = self.standardised(frame).fillna(0.0) @ self.loadings
        return position.assign(beyond=~inside | values.isna().any(axis="columns"))

    def cosines(self) -> "pd.Series[float]":
        """How closely each of the first six components points the way of the paper's."""
        theirs = paper.LOADINGS / np.linalg.norm(paper.LOADINGS, axis=0)
        return (self.loadings[theirs.columns] * theirs).sum()

    def beside_paper(self) -> pd.DataFrame:
        """The first six components' loadings, variance shares and cosines, each next to the paper's."""
        sides = {}
        for (name, theirs), share in zip(paper.LOADINGS.items(), paper.VARIANCE_SHARES, strict=True):
            ours = {"share": self.variance_shares[str(name)], "cosine": self.cosines()[str(name)]}
            sides[str(name)] = pd.Series({**self.loadings[name], **ours})
            sides[f"{name} paper"] = pd.Series({**theirs, "share": share})
        return pd.DataFrame(sides, index=[*PAPER, "share", "cosine"]).round(3)


def _inputs(frame: pd.DataFrame) -> pd.DataFrame:
    values = frame.reindex(columns=list(PAPER)).astype(float)
    if FINITE_F1 in frame:
        values["F1"] = values["F1"].mask(np.isinf(values["F1"]) & frame[FINITE_F1].notna(), frame[FINITE_F1])
    if "N2" in frame:
        # N2 is 0/0 only where every row has a twin in the other class, which is as hard as it gets.
        values["N2"] = values["N2"].fillna(np.inf)
    return values


def _held(values: pd.DataFrame, edge: "pd.Series[float]") -> pd.DataFrame:
    return values.assign(**{name: values[name].clip(upper=edge[name]) for name in _UNBOUNDED})


def _signs(loadings: pd.DataFrame) -> "pd.Series[float]":
    """The paper's direction for its six components; for the rest, the largest loading is positive."""
    leaning = loadings.max() + loadings.min()
    leaning.update((loadings[paper.LOADINGS.columns] * paper.LOADINGS).sum())
    return leaning.map(lambda amount: -1.0 if amount < 0 else 1.0)


def fit(table: pd.DataFrame) -> Projection:
    values = _inputs(table)
    edge = values[_UNBOUNDED].replace(np.inf, np.nan).max()
    values = _held(values, edge)
    mean, deviation = values.mean(), values.std(ddof=0)
    _, singular, directions = np.linalg.svd((values - mean) / deviation, full_matrices=False)
    loadings = pd.DataFrame(directions.T, index=list(PAPER), columns=COMPONENTS)
    shares = pd.Series(singular**2 / (singular**2).sum(), index=COMPONENTS)
    return Projection(loadings * _signs(loadings), shares, mean, deviation, edge)


@cache
def projection(scale: str = "none") -> Projection:
    """Fitted on the paper's 944 problems alone; nothing that is projected changes it."""
    return fit(stored("paper", scale))


def located_profile(profile: "Profile") -> pd.DataFrame:
    """The profile's pairs with their places on the map of the scale that it was measured with."""
    known = profile.pairs.assign(**{FINITE_F1: profile._finite_f1})
    return known.join(projection(profile.settings.scale).project(known))


def located(collection: str = "paper", scale: str = "none", *, measures: str = "paper") -> pd.DataFrame:
    """The reference with each problem's place on the map."""
    position = projection(scale).project(stored(collection, scale))
    return reference(collection, scale, measures=measures).join(position)
