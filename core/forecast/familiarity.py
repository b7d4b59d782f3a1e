"""Whether a problem is like those that the forecast was fitted on."""

from collections.abc import Mapping

import pandas as pd

# What each trait says of a problem that lies below the reference's lowest value.
_BEYOND = {
    "smaller_class": "a class has fewer rows",
    "rows_per_feature": "it has fewer rows a feature",
    "majority": "its classes are more uneven",
    "minus_features": "it has more features",
    "minus_curvature": "its boundary is more curved",
    "minus_confusion": "more rows lie nearest to the other class",
}


def traits(problems: pd.DataFrame) -> pd.DataFrame:
    """Signed so that the unusual end is the low one. More rows only help, so they are no trait."""
    return pd.DataFrame(
        {
            "smaller_class": (problems["rows"] * problems["majority"]).round(),
            "rows_per_feature": problems["rows"] / problems["features"],
            "majority": problems["majority"],
            "minus_features": -problems["features"],
            "minus_curvature": problems["N3"] - problems["L2"],
            "minus_confusion": -problems["N3"],
        }
    ).round(4)


def oddities(problems: pd.DataFrame, lowest: Mapping[str, float]) -> pd.DataFrame:
    """For each problem, whether it lies beyond the reference in each way. The columns name the ways."""
    return traits(problems).lt(pd.Series(lowest)).rename(columns=_BEYOND)
