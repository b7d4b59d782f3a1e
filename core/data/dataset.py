"""The data set: features, labels, the columns beside them, and what the user should know of the reading."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.arrays import Bools, Ints, Singles
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.notices import Notice
from ..base.options import CATEGORY_CODINGS
from ..base.wording import counted
from .encoding import Encoded, as_labels, as_table, encode

# The name of a column; None leaves it to be detected, and False says that there is none.
RoleColumn = str | Literal[False] | None


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """From a file, `X` has float and categorical columns with missing cells left missing, and `y` text.

    `row_numbers` gives each row's place in the file, counted from 1, and `ids` its id, if there is one.
    `beside` holds the columns that are not in `X`: ids, dates and text. `group`, `time` and `texts` name
    columns of it. `trusted` names features that the user says are no leak, and `label_candidates` the
    columns to offer where the label is only a guess.
    """

    X: pd.DataFrame
    y: "pd.Series[Any]"
    notices: list[Notice]
    row_numbers: NDArray[np.int64]
    ids: "pd.Series[str] | None"
    summary: str
    beside: pd.DataFrame = field(default_factory=pd.DataFrame)
    group: RoleColumn = None
    time: RoleColumn = None
    texts: tuple[str, ...] = ()
    vectors: dict[str, Singles] = field(default_factory=dict)
    trusted: tuple[str, ...] = ()
    label_candidates: tuple[str, ...] = ()

    @classmethod
    def of(cls, X: Any, y: Any) -> "Dataset":
        """Of whatever a caller has for features and labels."""
        table = as_table(X)
        summary = f"{counted(len(table), 'row')}, {counted(table.shape[1], 'feature')}"
        return cls(table, as_labels(y, len(table)), [], np.arange(len(table)) + 1, None, summary)

    def encoded(self, categories: str = "codes") -> Encoded:
        """The labelled rows as numbers. The cells are read once, however often this is asked."""
        if categories not in CATEGORY_CODINGS:
            raise InputError(f'categories must be "codes" or "one-hot", not {categories!r}.')
        return self._coded if categories == "codes" else self._one_hot

    def take(self, rows: Ints | Bools) -> "Dataset":
        return replace(
            self,
            X=self.X.iloc[rows],
            y=self.y.iloc[rows],
            row_numbers=self.row_numbers[rows],
            ids=None if self.ids is None else self.ids.iloc[rows],
            beside=self.beside.iloc[rows] if len(self.beside) else self.beside,
            vectors={name: matrix[rows] for name, matrix in self.vectors.items()},
        )

    @lazy
    def _coded(self) -> Encoded:
        return encode(self.X, self.y)

    @lazy
    def _one_hot(self) -> Encoded:
        return self._coded.one_hot()

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __repr__(self) -> str:
        return f"<Dataset: {self.summary}>"
