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
from ..base.wording import counted, quoted
from .encoding import Encoded, as_labels, as_table, encode, subject_codes, time_ranks

# The name of a column; None leaves it to be detected, and False says that there is none.
RoleColumn = str | Literal[False] | None
# The key, among the `attrs` of X, of the column that `read` took for subjects.
SUBJECTS = "separatrix_subjects"


def subjects_notice(column: str) -> Notice:
    return Notice(
        "repeated-subjects",
        "warning",
        f"Rows that share a value of {quoted(column)} seem to be of one subject. They are each other's "
        "nearest neighbours, so the problem looks easier than it is for new subjects.",
        "Trust the diagnosis, which keeps a subject's rows together.",
        "trust",
        columns=[column],
    )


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
    # Where a numeric label was split, so that a test set can be split there too.
    threshold: float | None = None
    # The file's name, and as plain values the choices that it was read with, as a test set then is.
    name: str = ""
    choices: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, X: Any, y: Any = None, groups: Any = None, time: Any = None) -> "Dataset":
        """Of whatever a caller has. A role is one value for each row, a column's name, or False for none."""
        if isinstance(X, Dataset):
            if y is not None:
                raise InputError("A data set from read has its own labels, so leave y out.")
            data = replace(X)  # without what was computed from it, since the caller may have edited it
        else:
            table = as_table(X)
            summary = f"{counted(len(table), 'row')}, {counted(table.shape[1], 'feature')}"
            notices = [subjects_notice(table.attrs[SUBJECTS])] if SUBJECTS in table.attrs else []
            data = cls(table, as_labels(y, len(table)), notices, np.arange(len(table)) + 1, None, summary)
        return data.with_role("group", groups).with_role("time", time)

    def with_role(self, role: Literal["group", "time"], given: Any) -> "Dataset":
        """With the subjects or the time set. A feature that takes the role leaves `X`."""
        if given is None:
            return self
        X, beside = self.X, self.beside if len(self.beside) else pd.DataFrame(index=self.X.index)
        names = list(map(str, X.columns))
        if isinstance(given, str) and given in names:
            beside = beside.assign(**{given: X.iloc[:, names.index(given)].array})
            X = X.loc[:, [name != given for name in names]]
        elif isinstance(given, str) and given not in beside:
            raise InputError(f"There is no column {quoted(given)} to take as the {role}.", role)
        elif given is not False and not isinstance(given, str):
            if np.ndim(given) != 1 or len(given) != len(X):
                raise InputError(
                    f"The {role} must be a column's name, or one value for each of the rows.", role
                )
            values, given = pd.Series(given).array, f"({role})"
            beside = beside.assign(**{given: values})
        return replace(self, X=X, beside=beside, **{role: given})

    def encoded(self, categories: str = "codes") -> Encoded:
        """The labelled rows as numbers. The cells are read once, however often this is asked."""
        if categories not in CATEGORY_CODINGS:
            raise InputError(f'categories must be "codes" or "one-hot", not {categories!r}.')
        return self._coded if categories == "codes" else self._one_hot

    def with_notices(self, notices: list[Notice]) -> "Dataset":
        """The rows are the same, so what was computed from them is kept."""
        changed = replace(self, notices=notices)
        vars(changed).update({name: value for name, value in vars(self).items() if name.startswith("_")})
        return changed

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
        encoded = encode(self.X, self.y)
        return replace(
            encoded,
            groups=subject_codes(self.beside[self.group].iloc[encoded.rows]) if self.group else None,
            time=time_ranks(self.beside[self.time].iloc[encoded.rows]) if self.time else None,
        )

    @lazy
    def _one_hot(self) -> Encoded:
        return self._coded.one_hot()

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __repr__(self) -> str:
        return f"<Dataset: {self.summary}>"
