"""What a user may decide about how a file is read. Whatever is left at its default is guessed."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal

from ..base.errors import InputError
from ..base.options import REGRESSION, TASKS
from ..base.wording import counted

MEGABYTE = 1_000_000
_OBJECT_BYTES = 100
ROLES = ("number", "category", "id", "group", "time", "text", "prediction", "ignore")
# At most one column has each of these roles, and each is also a choice of its own.
SINGLE_ROLES = ("group", "time")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Limits:
    max_bytes: int = 500 * MEGABYTE
    max_columns: int = 100_000
    max_classes: int = 200

    @classmethod
    def of(cls, max_megabytes: float = max_bytes / MEGABYTE, **others: int) -> "Limits":
        """From the arguments of `read`."""
        return cls(int(max_megabytes * MEGABYTE), **others)

    def __str__(self) -> str:
        return (
            f"{self.size} a file, also after unpacking; "
            f"{self.max_columns:,} columns; {self.max_classes:,} classes"
        )

    @property
    def size(self) -> str:
        return f"{self.max_bytes / MEGABYTE:,g} MB"

    @property
    def head_bytes(self) -> int:
        """Enough of a text file's start to show whether it has too many columns."""
        return min(max(1 << 20, 64 * self.max_columns), 1 << 30)

    def check_bytes(self, count: int, what: str = "The file") -> None:
        if count > self.max_bytes:
            raise InputError(f"{what} is larger than the limit of {self.size}.", "max_megabytes")

    def check_unpacked(self, count: int) -> None:
        self.check_bytes(count, "The unpacked file")

    def check_cells(self, rows: int, columns: int) -> None:
        """For formats that leave cells out: in memory, every cell takes eight bytes."""
        shape = f"{counted(rows, 'row')} of {counted(columns, 'column')}"
        self.check_bytes(8 * rows * columns, f"Unpacked to {shape}, the table")

    def check_objects(self, count: int, what: str) -> None:
        """For rows and records that are read one by one, which take far more room than a cell."""
        self.check_bytes(_OBJECT_BYTES * count, f"With its {count:,} {what}, the unpacked file")

    def check_columns(self, count: int) -> None:
        if count > self.max_columns:
            raise InputError(
                f"The table has more columns than the limit of {self.max_columns:,}.", "max_columns"
            )


@dataclass(frozen=True)
class Choices:
    """A column is given by its name, as "first" or "last", or by an int: its position from 0."""

    label: str | int | None = None
    ignore: tuple[str | int, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)
    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    classes: tuple[str, ...] = ()
    split: float | Literal["median"] | None = None
    # False keeps every column as a feature, even one that looks like an id, a date or free text.
    guess_roles: bool = True
    # False says that there is no such column, and None leaves it to the diagnosis to detect one.
    group: str | int | None = None
    time: str | int | None = None
    # Columns that are known to be no leak.
    trust: tuple[str | int, ...] = ()
    # Values that count as missing outside the label.
    missing: tuple[str, ...] = ()
    # Whether labels such as Y and Yes are one class. None keeps them apart, and asks.
    merge_labels: bool | None = None
    # Whether test rows that equal training rows are cases of their own, and so count in the test score.
    keep_shared: bool | None = None
    # None makes a regression of a numeric label that has too many values to be classes.
    task: str | None = None

    def __post_init__(self) -> None:
        for name, (accepts, expected) in _RULES.items():
            value = getattr(self, name)
            if not accepts(value):
                raise InputError(f"The choice {name} must be {expected}.")
        if self.task == REGRESSION and (self.classes or self.split is not None):
            raise InputError("A regression has no classes to choose or to split into.", "task")

    def about_columns(self) -> list[str]:
        """The choices that were made about particular columns or their cells."""
        made = [name for name in ("ignore", "roles", "trust", "missing") if getattr(self, name)]
        return made + [name for name in SINGLE_ROLES if _is_column(getattr(self, name))]

    def to_dict(self) -> dict[str, Any]:
        return {name: list(v) if isinstance(v, tuple) else v for name, v in asdict(self).items()}

    @classmethod
    def from_dict(cls, untrusted: object) -> "Choices":
        if not isinstance(untrusted, Mapping) or not set(untrusted) <= {f.name for f in fields(cls)}:
            raise InputError("These are not choices for reading a file.")
        given: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in untrusted.items()}
        return cls(**given)


def _is_column(value: object) -> bool:
    return type(value) in (str, int)


def _are_roles(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(k, str) and v in ROLES for k, v in value.items())


def _is_separator(value: object) -> bool:
    if not isinstance(value, str):
        return False
    return value in SEPARATORS or (len(value) == 1 and value.isascii() and value not in '"\r\n\0')


def _is_split(value: object) -> bool:
    return value == "median" or (isinstance(value, int | float) and -1e308 < value < math.inf)


def _optional(accepts: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: value is None or accepts(value)


def _each(accepts: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda values: isinstance(values, tuple) and all(map(accepts, values))


_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "label": (_optional(_is_column), "a column's name or position"),
    "ignore": (_each(_is_column), "a list of columns"),
    "roles": (_are_roles, f"column names, each with one of {', '.join(ROLES)}"),
    "header": (_optional(lambda v: isinstance(v, bool)), "true or false"),
    "skip": (_optional(lambda v: type(v) is int and 0 <= v < 2**31), "a number of lines"),
    "separator": (_optional(_is_separator), f"one character or one of {', '.join(SEPARATORS)}"),
    "decimal": (_optional(lambda v: v in (*DECIMAL_MARKS, *DECIMAL_MARKS.values())), "point or comma"),
    "encoding": (_optional(lambda v: isinstance(v, str)), "the name of an encoding"),
    "sheet": (_optional(lambda v: isinstance(v, str)), "the name of a sheet"),
    "classes": (_each(lambda v: isinstance(v, str)), "a list of class names"),
    "split": (_optional(_is_split), "a number or median"),
    "group": (_optional(lambda v: v is False or _is_column(v)), "a column's name or position, or false"),
    "time": (_optional(lambda v: v is False or _is_column(v)), "a column's name or position, or false"),
    "trust": (_each(_is_column), "a list of columns"),
    "missing": (_each(lambda v: isinstance(v, str)), "a list of values"),
    "merge_labels": (_optional(lambda v: isinstance(v, bool)), "true or false"),
    "keep_shared": (_optional(lambda v: isinstance(v, bool)), "true or false"),
    "task": (_optional(lambda v: v in TASKS), " or ".join(TASKS)),
    "guess_roles": (lambda v: isinstance(v, bool), "true or false"),
}


# These decide what the columns are, so whatever was said about the old columns lapses.
_LAYOUT = ("header", "skip", "separator", "encoding", "sheet")
LABEL, VERBATIM_LABEL = "label", "verbatim"


def with_choice(choices: Choices, name: str, value: Any, label: str | None) -> Choices:
    """`label` is the column that serves as the label now. `name` and `value` are not trusted."""
    if name in (LABEL, *SINGLE_ROLES) and isinstance(value, str):
        return with_role(choices, value, name, label)
    kept = choices.to_dict()
    if name in SINGLE_ROLES:
        kept["roles"] = {column: role for column, role in choices.roles.items() if role != name}
    if name in _LAYOUT:
        kept = {key: kept[key] for key in (*_LAYOUT, "decimal", "missing")}
    elif name in ("classes", "split", "merge_labels"):
        kept |= {"label": label, "classes": [], "task": None if choices.task == REGRESSION else choices.task}
    elif name == "task":
        kept |= {"label": label, "classes": [], "split": None}
    return Choices.from_dict(kept | {name: value})


def with_role(choices: Choices, column: str, role: str, label: str | None) -> Choices:
    others = {name: chosen for name, chosen in choices.roles.items() if name != column}
    vacated: dict[str, Any] = {name: None for name in SINGLE_ROLES if getattr(choices, name) == column}
    changed = replace(choices, ignore=tuple(name for name in choices.ignore if name != column), **vacated)
    if (role in (LABEL, VERBATIM_LABEL)) != (column == label) or role == VERBATIM_LABEL:
        changed = replace(changed, classes=(), split=None, merge_labels=None, task=None)
    if role in (LABEL, VERBATIM_LABEL):
        roles = others if role == LABEL else others | {column: "category"}
        return replace(changed, label=column, roles=roles)
    # Naming the label keeps it from being guessed anew among the changed columns.
    changed = replace(changed, label=None if column == label else label)
    if role == "vector":  # Only the file can make a column one, so this takes the user's choice back.
        return replace(changed, roles=others)
    if role not in SINGLE_ROLES:
        return replace(changed, roles=others | {column: role})
    taken: dict[str, Any] = {role: column}
    return replace(
        changed, roles={name: chosen for name, chosen in others.items() if chosen != role}, **taken
    )
