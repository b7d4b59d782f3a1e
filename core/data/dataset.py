"""The data set: features, labels, the columns beside them, and what the user should know of the reading."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..base.arrays import Bools, Floats, Ints, Singles
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.notices import Notice
from ..base.options import CATEGORY_CODINGS, CLASSIFICATION
from ..base.wording import counted, listed, quoted, short
from .blocks import BLOCK
from .content import content_hashes
from .encoding import LEFT_BESIDE, Encoded, as_labels, as_table, encode, subject_codes, time_ranks
from .id_parts import IdPart, id_part

if TYPE_CHECKING:
    from .reduction import Reduced

# The name of a column; None leaves it to be detected, and False says that there is none.
RoleColumn = str | Literal[False] | None
# The key, among the `attrs` of X, of the column that `read` took for subjects.
SUBJECTS = "separatrix_subjects"
# What a data set calls its group where equal values of a feature mark the subjects.
MARKED = "(marked subject)"
# The groups that the diagnosis makes itself, and that no column of the user's holds.
MADE_GROUPS = (BLOCK, MARKED)
# The notices which say that the measures do not see all of the text and vectors.
LEFT_OUT_CODES = ("text-beside", "vectors-beside", "text-left-out", "measures-reduced")
# Those which say that cells or labels may not be what the caller takes them for.
_MISREAD_CODES = ("stray-words", "infinite-cells", "categories-merged", "read-as-missing", "label-spellings")


def subjects_notice(column: str) -> Notice:
    return Notice(
        "repeated-subjects",
        "warning",
        f"Rows that share a value of {quoted(column)} seem to be of one subject. They are each other's "
        "nearest neighbours, so the problem looks easier than it is for new subjects.",
        "Trust the diagnosis, which keeps a subject's rows together.",
        "trust",
        columns=[column],
        of_measures=True,
    )


def embedded_name(text: str, model: str) -> str:
    return f"{text} ({model})"


def carried_notices(X: pd.DataFrame) -> list[Notice]:
    """What the X that `read` gave still knows when it is passed on alone."""
    notices = [subjects_notice(X.attrs[SUBJECTS])] if SUBJECTS in X.attrs else []
    if columns := X.attrs.get(LEFT_BESIDE):
        message = (
            f"X lacks the text or vectors in {listed(map(quoted, columns))}, so no result rests on them."
        )
        advice = "Pass all that read gave, not its X."
        notices.append(Notice("text-left-out", "warning", message, advice, columns=columns))
    return notices


def _reduction(data: "Dataset", components: int) -> list[Notice]:
    if not data.worded and sum(matrix.shape[1] for matrix in data.vectors.values()) == components:
        return []
    names = [*data.worded, *data.vectors]
    what = " and ".join(kind for kind, held in (("words", data.worded), ("vectors", data.vectors)) if held)
    message = (
        f"The measures are of the first {counted(components, 'component')} of the {what} in "
        f"{listed(map(quoted, names))}, which keep only a part of what tells the classes apart."
    )
    advice = "For the error to expect, go by the diagnosis's scores, which use all of it."
    return [Notice("measures-reduced", "info", message, advice, "text", columns=names)]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """From a file, `X` has float and categorical columns with missing cells left missing, and `y` text.

    `row_numbers` gives each row's place in the file, counted from 1, and `ids` its id, if there is one.
    `beside` holds the columns that are not in `X`: ids, dates and text. `group`, `time` and `texts` name
    columns of it. `trusted` names features that the user says are no leak, and `label_candidates` the
    columns to offer where the label is only a guess. `embeddings` names the models whose vectors of the
    texts are among the `vectors`, and stand in for their words. A vector's matrix may be sparse.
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
    embeddings: tuple[str, ...] = ()
    trusted: tuple[str, ...] = ()
    label_candidates: tuple[str, ...] = ()
    # Where a numeric label was split, so that a test set can be split there too.
    threshold: float | None = None
    # The file's name, and as plain values the choices that it was read with, as a test set then is.
    name: str = ""
    choices: dict[str, Any] = field(default_factory=dict)
    # Where that file really lay, whichever link or working folder led to it.
    path: Path | None = None
    # By column: the unit of its numbers and their decimal mark, where they were written with either.
    notation: dict[str, tuple[str, str | None]] = field(default_factory=dict)
    # By column of dates such as 01/02/2024: whether the "day", the "month" or the "year" comes first.
    date_orders: dict[str, str] = field(default_factory=dict)
    # The columns that the reader left out of X.
    ignored: tuple[str, ...] = ()
    # The user's own held-out answers, which nothing learns from.
    predictions: pd.DataFrame = field(default_factory=pd.DataFrame)
    # For each row of the table that was read, whether it is in X.
    kept: Bools | None = None
    # The dates beside X that the diagnosis's models read, each with a part such as "weekday".
    date_parts: tuple[tuple[str, str], ...] = ()
    # As in `Encoded`, with a line for each row of X.
    left_out: Floats | None = None
    families: Ints | None = None
    # With "regression", `y` holds numbers.
    task: str = CLASSIFICATION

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
            notices = carried_notices(table)
            data = cls(table, as_labels(y, len(table)), notices, np.arange(len(table)) + 1, None, summary)
        return data.with_role("group", groups).with_role("time", time)

    def with_role(self, role: Literal["group", "time"], given: Any) -> "Dataset":
        """With the subjects or the time set. A feature that takes the role leaves `X`."""
        if given is None:
            return self
        X, beside = self.X, self.beside_with({})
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

    def beside_with(self, columns: dict[str, Any]) -> pd.DataFrame:
        """`beside` and these, with a line for each row of X even where it had no column."""
        return (self.beside if len(self.beside) else pd.DataFrame(index=self.X.index)).assign(**columns)

    def summed_up(self, set_aside: Sequence[str] = ()) -> "Dataset":
        """With a summary of its size and its columns' roles."""
        parts = [counted(len(self.X), "row")]
        if self.X.shape[1]:
            parts.append(counted(self.X.shape[1], "feature"))
        group = self.group not in MADE_GROUPS and self.group
        roles = {"label": self.y.name, "group": group, "time": self.time}
        named = {"text in": self.texts, "vectors in": tuple(self.own_vectors)}
        named |= {role: (str(name),) for role, name in roles.items() if name}
        named["dates in"] = tuple(name for name in self.dates if name != self.time)
        named["predictions in"] = tuple(name for name in self.predictions if isinstance(name, str))
        parts += [f"{word} {listed(map(short, names), most=2)}" for word, names in named.items() if names]
        ignored = [name for name in self.ignored if name not in (self.group, self.time, *self.dates)]
        summary = ", ".join(parts)
        for word, names in (("set aside", set_aside), ("ignored", ignored)):
            if names:
                summary += f"{';' if len(names) > 1 else ','} {listed(map(short, names), most=3)} {word}"
        return replace(self, summary=summary)

    def require_classes(self, what: str) -> None:
        """For whatever has no meaning in a regression."""
        if self.task != CLASSIFICATION:
            raise InputError(f"{what} is only for classes, and this label is the target of a regression.")

    def encoded(self, categories: str = "codes") -> Encoded:
        """The labelled rows as numbers. The cells are read once, however often this is asked."""
        if categories not in CATEGORY_CODINGS:
            raise InputError(f'categories must be "codes" or "one-hot", not {categories!r}.')
        return self._coded if categories == "codes" else self._one_hot

    def measured(self, categories: str = "codes") -> Encoded:
        """What the measures take: the features, or else the components of the text and vectors."""
        encoded = self.encoded(categories)
        if said := [notice for notice in self.notices if notice.code in LEFT_OUT_CODES + _MISREAD_CODES]:
            encoded = replace(encoded, notices=[*encoded.notices, *said])
        if self.X.shape[1]:
            return encoded
        if encoded.content is None:
            raise InputError("No feature is left to measure, once the subjects and the time are set aside.")
        points, names = self.reduced
        notices, none = [*encoded.notices, *_reduction(self, len(names))], np.zeros(len(names), bool)
        return replace(encoded, matrix=points, features=names, is_category=none, notices=notices)

    def text(self, name: str) -> NDArray[np.object_]:
        """One text for each row, which is empty where the cell is missing."""
        return self.beside[name].fillna("").to_numpy(dtype=object)

    def joined_text(self) -> NDArray[np.object_]:
        """All the text of each row."""
        rows = zip(*map(self.text, self.texts), strict=True)
        return np.array([" | ".join(filter(None, cells)) for cells in rows], object)

    @property
    def dates(self) -> list[str]:
        """Those that have `date_parts`."""
        return list(dict.fromkeys(name for name, _ in self.date_parts))

    @property
    def worded(self) -> tuple[str, ...]:
        """The texts that models know by their words."""
        return () if self.embeddings else self.texts

    @property
    def own_vectors(self) -> dict[str, Singles]:
        """Those that came with the data."""
        embedded = {embedded_name(text, model) for text in self.texts for model in self.embeddings}
        return {name: matrix for name, matrix in self.vectors.items() if name not in embedded}

    @property
    def reduced(self) -> "Reduced":
        """The labelled rows' text and vectors as a few components."""
        return self._reduced

    def with_notices(self, notices: list[Notice]) -> "Dataset":
        """The rows are the same, so what was computed from them is kept."""
        changed = replace(self, notices=notices)
        vars(changed).update({name: value for name, value in vars(self).items() if name.startswith("_")})
        return changed

    def take(self, rows: Ints | Bools) -> "Dataset":
        y = self.y.iloc[rows]
        return replace(
            self,
            X=self.X.iloc[rows],
            # With no row left, the type still names the classes, so a second table can be read like this one.
            y=y if len(y) else y.astype(self.y.astype("category").dtype),
            row_numbers=self.row_numbers[rows],
            ids=None if self.ids is None else self.ids.iloc[rows],
            beside=self.beside.iloc[rows] if len(self.beside) else self.beside,
            vectors={name: matrix[rows] for name, matrix in self.vectors.items()},
            predictions=self.predictions.iloc[rows] if len(self.predictions) else self.predictions,
            kept=None,
            left_out=None if self.left_out is None else self.left_out[rows],
            families=None if self.families is None else self.families[rows],
        )

    @property
    def id_part(self) -> IdPart | None:
        """Where the group is an id of each row's own, the part of it that names the subject."""
        return self._id_part

    @lazy
    def _cells(self) -> Encoded:
        return encode(self.X, self.y, self.task)

    @lazy
    def _id_part(self) -> IdPart | None:
        return id_part(self.beside[self.group].iloc[self._cells.rows], self._cells) if self.group else None

    @lazy
    def _coded(self) -> Encoded:
        encoded, content = self._cells, None
        if any(notice.code in ("rows-dropped", "classes-excluded", "near-copies") for notice in self.notices):
            # The reader has said why these rows have no label.
            encoded = replace(encoded, notices=[n for n in encoded.notices if n.code != "unlabelled-rows"])
        if self.texts or self.vectors:
            content = content_hashes(map(self.text, self.texts), self.own_vectors.values())[encoded.rows]
        groups = subject_codes(self.beside[self.group].iloc[encoded.rows]) if self.group else None
        return replace(
            encoded,
            content=content,
            left_out=None if self.left_out is None else self.left_out[encoded.rows],
            families=None if self.families is None else self.families[encoded.rows],
            group_noun="block" if self.group == BLOCK else "subject",
            groups=self.id_part.codes if self.id_part else groups,
            time=time_ranks(self.beside[self.time].iloc[encoded.rows]) if self.time else None,
        )

    @lazy
    def _reduced(self) -> "Reduced":
        from .reduction import reduced  # Imported late: tables of features are measured without scikit-learn.

        rows, content = self._coded.rows, self._coded.content
        assert content is not None
        texts = {name: self.text(name)[rows] for name in self.worded}
        vectors = {name: matrix[rows] for name, matrix in self.vectors.items()}
        return reduced(texts, vectors, np.argsort(content, kind="stable"))

    @lazy
    def _one_hot(self) -> Encoded:
        return self._coded.one_hot()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle may travel, so it does not tell where the file lay."""
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"path": None}

    def __repr__(self) -> str:
        return f"<Dataset: {self.summary}>"
