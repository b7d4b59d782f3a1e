"""Many pairs of classes in a few numbers, each of which says how it was made."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

HARDEST_RULE = "the pair where the better of L2 and N3 is highest; N1 breaks ties"


def hardness_order(pairs: pd.DataFrame) -> list[int]:
    """The pairs' positions, hardest first, by HARDEST_RULE as far as its measures are there."""
    known = pairs.reindex(columns=["L2", "N3", "N1"])
    keys = pd.DataFrame({"error": known[["L2", "N3"]].min(axis=1), "boundary": known["N1"]})
    ranked = keys.reset_index(drop=True).sort_values(["error", "boundary"], ascending=False, kind="stable")
    return list(ranked.index)


def summaries(pairs: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """One row for each way of summarising, named in the index. A mean leaves out undefined values."""
    values = pairs[list(measures)]
    weights = values.notna().mul(pairs["rows"], axis=0)
    return pd.DataFrame(
        {
            "Mean": values.mean(),
            "Mean weighted by rows": (values * weights).sum() / weights.sum().replace(0, np.nan),
            "Hardest pair": values.iloc[hardness_order(pairs)[0]],
        }
    ).T
