"""Many pairs of classes: which is hardest, and summaries that say how they were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.lazy import lazy
from ..data.problem import named_pair
from .catalogue import FINITE_F1

HARDEST_RULE = "the pair where the better of L2 and N3 is highest; N1 breaks ties"
RANKING = ("L2", "N1", "N3")

STATISTICS = ("mean", "median", "min", "max")
_SIZES = ("rows", "features", "classes", "largest_share", "smallest_share")
_PAIR_COUNTS = ("pairs", "separable_pairs", "sampled_pairs")
# The measures that can be infinite, with the least that such a value counts as. At 1, the classes are one.
_INFINITE = {"F1": 0.0, "L1": 1.0, "N2": 1.0}
# Those that can be 0/0, with their value where a row's own class and the other are equally near.
_UNDEFINED = {"N2": 1.0, "survey_N2": 0.5}


@dataclass(frozen=True, eq=False)
class Pairs:
    """`table` has one row for each pair of classes, measured with `scale`.

    A regression has one row. Its scale is called "regression", and names its reference and its map too.
    """

    table: pd.DataFrame
    scale: str

    def __len__(self) -> int:
        return len(self.table)

    @lazy
    def order(self) -> list[int]:
        """The pairs' positions, hardest first, by HARDEST_RULE as far as its measures are there."""
        known = self.table.reindex(columns=RANKING).reset_index(drop=True)
        keys = pd.DataFrame({"error": known[["L2", "N3"]].min(axis=1), "boundary": known["N1"]})
        return list(keys.sort_values(["error", "boundary"], ascending=False, kind="stable").index)

    @property
    def hardest(self) -> int:
        return self.order[0]

    def classes(self, position: int) -> tuple[str, str]:
        return self.table["class_a"].iloc[position], self.table["class_b"].iloc[position]

    def position(self, pair: Sequence[object] | None) -> int:
        """Of the pair of these two classes; by default of the hardest."""
        if pair is None:
            return self.hardest
        if "class_a" not in self.table:
            raise InputError("A regression has no pairs of classes.")
        listed = list(zip(self.table["class_a"], self.table["class_b"], strict=True))
        return listed.index(named_pair(sorted({name for names in listed for name in names}), pair))

    def summaries(self, measures: Sequence[str]) -> pd.DataFrame:
        """One row for each way of summarising, named in the index. A mean leaves out undefined values."""
        values = self.table[list(measures)]
        weights = values.notna().mul(self.table["rows"], axis=0)
        return pd.DataFrame(
            {
                "Mean": values.mean(),
                "Mean weighted by rows": (values * weights).sum() / weights.sum().replace(0, np.nan),
                "Hardest pair": values.iloc[self.hardest],
            }
        ).T


def summary_columns(measures: Sequence[str]) -> list[str]:
    def ways(name: str) -> list[str]:
        counted = {"infinite": _INFINITE, "undefined": _UNDEFINED}
        return [*STATISTICS, *(kind for kind, names in counted.items() if name in names)]

    return [*_SIZES, *_PAIR_COUNTS, *(f"{name}_{way}" for name in measures for way in ways(name))]


def summary_row(
    table: pd.DataFrame, measures: Sequence[str], class_counts: Mapping[str, int]
) -> pd.DataFrame:
    """One finite row for a table of pairs. Values that are not finite get a stand-in, and are counted."""
    sizes = pd.Series(class_counts)
    all_rows = table["class_a"].map(sizes) + table["class_b"].map(sizes)
    row = {
        "rows": sizes.sum(),
        "features": table["features"].max(),
        "classes": len(sizes),
        "largest_share": sizes.max() / sizes.sum(),
        "smallest_share": sizes.min() / sizes.sum(),
        "pairs": len(table),
        "separable_pairs": table["separable"].sum(),
        "sampled_pairs": (table["rows"] < all_rows).sum(),
    }
    for name in measures:
        values = table[name]
        infinite, undefined = np.isinf(values), values.isna()
        # The data set's largest finite value keeps the pairs in their order.
        finite = table[FINITE_F1] if name == "F1" else values[np.isfinite(values)]
        values = values.mask(infinite, max([_INFINITE.get(name, 0.0), *finite]))
        values = values.fillna(_UNDEFINED.get(name, np.nan))
        row |= {f"{name}_{way}": values.agg(way) for way in STATISTICS}
        row |= {f"{name}_infinite": infinite.sum(), f"{name}_undefined": undefined.sum()}
    return pd.DataFrame([row], columns=summary_columns(measures))
