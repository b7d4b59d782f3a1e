"""Many pairs of classes: which is hardest, and summaries that say how they were made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..base.lazy import lazy
from ..data.problem import named_pair

HARDEST_RULE = "the pair where the better of L2 and N3 is highest; N1 breaks ties"
RANKING = ("L2", "N1", "N3")


@dataclass(frozen=True, eq=False)
class Pairs:
    """`table` has one row for each pair of classes, measured with `scale`."""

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
