"""A file once it is read: features, labels, and what the user should know about the reading."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.notices import Notice


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """`X` has float and categorical columns with missing cells left missing; `y` holds text.

    `row_numbers` gives each row's place in the file, counted from 1, and `ids` its id, if there is one.
    """

    X: pd.DataFrame
    y: "pd.Series[str]"
    notices: list[Notice]
    row_numbers: NDArray[np.int64]
    ids: "pd.Series[str] | None"
    summary: str

    def __repr__(self) -> str:
        return f"<Dataset: {self.summary}>"
