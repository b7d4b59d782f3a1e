"""The type of a column of text."""

import numpy as np
import pandas as pd
import pyarrow as pa

# What pandas 3 calls "str". Before it, that name gave objects, and turned a missing cell into "nan".
TEXT = (
    pd.StringDtype("pyarrow_numpy")  # type: ignore[call-overload]
    if pd.__version__.startswith("2.2.")
    else pd.StringDtype("pyarrow", np.nan)
)


def text_series(cells: pa.Array, name: str) -> "pd.Series[str]":
    return pd.Series(pd.array(cells, dtype=TEXT), name=name)
