"""Why one pair of classes is hard to tell apart, how sure that is, and what would make it easier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import pandas as pd

from ..base.notices import Notice, merged
from ..measures.catalogue import FINITE_F1
from ..reference.projection import projection
from . import stability
from .branches import subproblems
from .chance import Chance, against_chance, whole_against_chance
from .class_pair import ClassPair
from .features import feature_table
from .rows import row_table
from .search import search_features
from .views import view
from .what_if import Change, what_if


class Explanation:
    """Each method computes its answer when it is called. Rows are named by their position in X."""

    def __init__(self, pair: ClassPair, p_values: Callable[[], tuple[float, float]]) -> None:
        """`p_values` gives the diagnosis's verdicts on chance: of the pair, and of all the classes."""
        self._pair, self._p_values = pair, p_values

    def __repr__(self) -> str:
        return f"<Explanation: {' vs '.join(self.pair)}, {len(self._pair.members):,} rows>"

    @property
    def pair(self) -> tuple[str, str]:
        return self._pair.names

    @property
    def notices(self) -> list[Notice]:
        """The diagnosis's doubts, and what was filled, left out or sampled."""
        pair = self._pair
        return merged(pair.findings, pair.encoded.notices, pair.sampling(), pair.ties())

    def rows(self) -> pd.DataFrame:
        """Each row's hardness and its parts, with the hardest first."""
        return row_table(self._pair)

    def features(self) -> pd.DataFrame:
        """Each feature's Fisher ratio, overlap, efficiency, histograms and score alone, best first."""
        return feature_table(self._pair)

    def view(self, axes: str | Sequence[Any] = "best") -> pd.DataFrame:
        """Two coordinates for each row: the "best" pair of features, "pca", "plane" or two named features."""
        return view(self._pair, axes)

    def spread(self, *, repeats: int = stability.SPREAD_REPEATS) -> pd.DataFrame:
        """The measures of subsamples drawn without replacement. Their spread is no confidence interval."""
        return _placed(stability.spread(self._pair.problem, repeats), self._pair.scale)

    def curve(self, *, repeats: int = stability.CURVE_REPEATS) -> pd.DataFrame:
        """The measures of subsamples of growing size."""
        return _placed(stability.curve(self._pair.problem, repeats), self._pair.scale)

    def chance(self) -> Chance:
        """The verdict on chance, and the measures of shuffled labels. Its `whole` is of all the classes."""
        of_pair, of_whole = self._p_values()
        found = against_chance(self._pair.problem, of_pair)
        both = _placed(pd.DataFrame([found.real, found.twin]), self._pair.scale)
        real, twin = cast(list[dict[str, Any]], both.to_dict("records"))
        whole = whole_against_chance(self._pair.encoded, of_whole, self._pair.seed)
        return replace(found, real=real, twin=twin, whole=whole)

    def what_if(
        self,
        *,
        rows: Sequence[int] | None = None,
        within: Mapping[Any, Sequence[Any]] | None = None,
        features: Sequence[Any] | None = None,
        scale: str | None = None,
        components: int | None = None,
    ) -> pd.DataFrame:
        """The measures before and after keeping some rows or features, scaling, or projecting.

        `within` maps a feature to the closed range (low, high), or to the categories, that rows must lie in.
        Only `held_out_score` tells whether a change helps: both lines have it for the same unseen rows.
        """
        change = Change(rows, within, features, scale, components)
        return _placed(what_if(self._pair, change), change.map_scale(self._pair.scale))

    def search(self) -> pd.DataFrame:
        """The best sets of one to five features, and all of them, with each one's score on held-out rows."""
        return search_features(self._pair)

    def subproblems(self, *, depth: int = 2) -> pd.DataFrame:
        """The branches of a shallow tree: each one's rule, measures and the positions of its rows."""
        return _placed(subproblems(self._pair, depth), self._pair.scale)


def _placed(table: pd.DataFrame, scale: str) -> pd.DataFrame:
    """With the place on the map of each line that has measures."""
    places = projection(scale).project(table.dropna(subset="N1"))
    return table.drop(columns=FINITE_F1).join(places[["PC1", "PC2"]])
