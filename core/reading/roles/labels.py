"""The label column becomes classes."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...base.errors import InputError
from ...base.notices import Notice
from ...base.wording import counted, listed, quoted, rows_named
from ...data.text_type import text_series
from ..cells.table import Integers
from ..choices import Choices, Limits
from ..columns.column import ParsedColumn
from ..columns.levels import Levels, Spellings, as_written
from ..spellings import MISSING_LABEL, MISSING_NUMBER, fold, tidy
from .guess import plain_role
from .look_alikes import about_look_alikes, look_alikes

_SPLIT = "split it at a threshold or the median, or choose another label"
# Numbers are classes if they are few or have enough rows each. Fractions must be fewer than whole numbers.
_FEW_FRACTIONS, _FEW_VALUES, _ROWS_OF_A_VALUE = 3, 20, 4
# Beyond ten times the limit and this many, merging spellings cannot help and would be slow.
_MOST_MERGED = 10_000


@dataclass(frozen=True, eq=False)
class Classes:
    """`codes` index `names`, and are -1 for the rows that are left out."""

    codes: Integers
    names: list[str]
    notices: list[Notice]

    def labels(self, name: str) -> "pd.Series[str]":
        """One for each row, with a gap where it is left out."""
        return text_series(
            pa.array(self.names, pa.string()).take(pa.array(self.codes, mask=self.codes < 0)), name
        )


def is_numeric(label: ParsedColumn) -> bool:
    return label.number_count > 0 and plain_role(label).role == "number"


def is_continuous(label: ParsedColumn) -> bool:
    if not is_numeric(label):
        return False
    distinct, most = len(label.distinct_numbers), label.number_count / _ROWS_OF_A_VALUE
    if label.is_whole:
        return distinct > max(_FEW_VALUES, most)
    return distinct > min(_FEW_VALUES, max(_FEW_FRACTIONS, most))


def label_levels(label: ParsedColumn, choices: Choices, limits: Limits, *, verbatim: bool = False) -> Levels:
    """Every class in the column. `verbatim` takes each spelling as a class of its own."""
    name = quoted(label.name)
    if choices.split is not None:
        return split_levels(label, threshold_of(label, choices.split))
    if is_continuous(label) and not (verbatim or choices.classes or choices.task):
        distinct = len(label.distinct_numbers)
        raise InputError(
            f"The label {name} is continuous, with {distinct:,} different values; {_SPLIT}.", "split", "label"
        )
    if not choices.classes and label.distinct_count > max(10 * limits.max_classes, _MOST_MERGED):
        raise too_many_classes(label, label.distinct_count, limits)
    levels = _spelled_levels(label, verbatim)
    return _with_look_alikes_merged(levels) if choices.merge_labels else levels


def _spelled_levels(label: ParsedColumn, verbatim: bool) -> Levels:
    declared = label.raw.categories
    spellings = Spellings(label.text)
    if declared and (verbatim or len(set(map(fold, declared))) == len(declared)):
        return spellings.levels(str, declared)
    if verbatim:
        return spellings.levels(as_written)
    if label.number_count and not label.word_count and not label.unit:
        return _numbered(label, spellings)
    return spellings.levels(lambda cell: None if tidy(cell).lower() in MISSING_LABEL else fold(cell))


def _numbered(label: ParsedColumn, spellings: Spellings) -> Levels:
    """Classes that are numbers: 1 and 1.0 are one class, and +1 keeps its sign.

    Codes and sections such as 01 and 1, or 1.1 and 1.10, are equal as numbers and yet may differ.
    """
    firsts = pd.Series(label.text.dictionary_encode().indices).dropna().drop_duplicates().index.to_numpy()
    value_of = dict(zip(map(tidy, label.text.take(firsts).to_pylist()), label.numbers[firsts], strict=True))

    def key(cell: str) -> str | None:
        name, value = tidy(cell), value_of[tidy(cell)]
        if np.isnan(value):
            return None
        digits = re.fullmatch(r"\+?(-?\d+)(?:[.,]0*)?", name)
        if digits and float(digits[1]) == value != 0:
            return digits[1]
        return _number(value) if value.is_integer() and not re.match(r"0\d", name) else name

    levels = spellings.levels(key)
    uses = Counter(value_of[name] for name in levels.names)
    names = [
        name if uses[value_of[name]] > 1 or re.fullmatch(r"[-+]?\d+", name) else _number(value_of[name])
        for name in levels.names
    ]
    return replace(levels, names=names, merged=[])


def _with_look_alikes_merged(levels: Levels) -> Levels:
    groups = look_alikes(levels.names)
    kept_name = {name: group[0] for group in groups for name in group}
    names = [name for name in levels.names if kept_name.get(name, name) == name]
    position = {name: at for at, name in enumerate(names)}
    codes = np.array([*(position[kept_name.get(name, name)] for name in levels.names), -1])[levels.codes]
    return replace(levels, codes=codes, names=names, merged=[*groups, *levels.merged])


def _number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def threshold_of(label: ParsedColumn, split: float | str) -> float:
    if not label.number_count or label.word_count > label.number_count:
        raise InputError(f"The label {quoted(label.name)} is not numeric, so it cannot be split.")
    values = label.distinct_numbers
    threshold = float(np.nanmedian(label.numbers) if isinstance(split, str) else split)
    if isinstance(split, str) and threshold == values[-1] and len(values) > 1:
        threshold = values[-2]
    if not values[0] <= threshold < values[-1]:
        raise InputError(
            f"Splitting {quoted(label.name)} at {threshold:g} leaves one class, "
            f"since it runs from {values[0]:g} to {values[-1]:g}."
        )
    return float(threshold)


def split_levels(label: ParsedColumn, threshold: float) -> Levels:
    codes = np.where(np.isnan(label.numbers), -1, label.numbers > threshold)
    return Levels(codes, [f"<= {threshold:.10g}", f"> {threshold:.10g}"], [], [])


def choose_classes(
    label: ParsedColumn, levels: Levels, rows: Integers, choices: Choices, limits: Limits
) -> Classes:
    codes, notices = levels.codes, _about_spellings(levels) + _unlabelled(levels, rows)
    if choices.classes:
        codes = np.where(np.isin(codes, _wanted(levels.names, choices.classes)), codes, -1)
        notices += excluded(int(np.count_nonzero(codes != levels.codes)))
    present = [levels.names[code] for code in np.flatnonzero(np.bincount(codes + 1)[1:])]
    if len(present) > limits.max_classes:
        raise too_many_classes(label, len(present), limits)
    if len(present) < 2:
        found = f"only one class, {quoted(present[0])}" if present else "no values"
        said = f"The label {quoted(label.name)} has {found}, and two classes are needed"
        if choices.classes:
            raise InputError(f"{said}; include another.", "classes")
        raise InputError(f"{said}; choose another label.", "label")
    if choices.merge_labels is None and choices.roles.get(label.name) != "category":
        notices += about_look_alikes(look_alikes(present))
    return Classes(codes, levels.names, notices + _named_like_missing(present))


def as_values(names: "pd.Series[str]", classes: dict[str, Any]) -> "pd.Series[Any]":
    """Each class's name becomes the number or truth value that the caller knows it by."""
    if all(isinstance(value, str) for value in classes.values()):
        return names
    codes, distinct = pd.factorize(names)
    known = np.array([*(classes.get(name, name) for name in distinct), None], object)
    values: pd.Series[Any] = pd.Series(known[codes], dtype=object, name=names.name)
    # Beside a gap, whole numbers would turn into floats.
    return values if (codes < 0).any() else values.infer_objects()


def too_many_classes(label: ParsedColumn, count: int, limits: Limits) -> InputError:
    said = (
        f"The label {quoted(label.name)} has {count:,} classes, more than the limit of {limits.max_classes:,}"
    )
    if is_numeric(label):
        return InputError(f"{said}; {_SPLIT}.", "split", "label", "max_classes")
    return InputError(f"{said}; choose some classes or another label.", "classes", "label", "max_classes")


def _wanted(names: list[str], chosen: tuple[str, ...]) -> list[int]:
    known = {fold(name): at for at, name in enumerate(names)} | {name: at for at, name in enumerate(names)}
    known = {f"{name}.0": at for at, name in enumerate(names) if name.lstrip("-").isdigit()} | known
    parts = [p for item in chosen for p in ([item] if {item, fold(item)} & known.keys() else item.split(","))]
    for part in parts:
        if part not in known and fold(part) not in known:
            raise InputError(
                f"There is no class {quoted(part)}; the classes are {listed(map(quoted, names))}."
            )
    return [known[part if part in known else fold(part)] for part in parts]


def _about_spellings(levels: Levels) -> list[Notice]:
    if not levels.merged:
        return []
    groups = listed(" = ".join(map(quoted, group[:4])) for group in levels.merged)
    message = f"Spellings of one label were merged: {groups}."
    advice = "If letter case tells classes apart, give the label the role category."
    return [Notice("labels-merged", "info", message, advice, settings=("roles",))]


def _unlabelled(levels: Levels, rows: Integers) -> list[Notice]:
    dropped = rows[levels.codes < 0]
    if not len(dropped):
        return []
    message = f"Left out for want of a label: {counted(len(dropped), 'row')} ({rows_named(dropped)})."
    if not levels.missing_spellings:
        return [Notice("rows-dropped", "warning", message, "Fill in their labels to have them measured.")]
    advice = f"If {quoted(levels.missing_spellings[0])} is a class, give the label the role category."
    return [Notice("rows-dropped", "warning", message, advice, settings=("roles",))]


def excluded(count: int) -> list[Notice]:
    message = f"The classes that you did not choose leave out {counted(count, 'row')}."
    advice = "Choose no classes to measure them all."
    return [Notice("classes-excluded", "info", message, advice, settings=("classes",))] if count else []


def _named_like_missing(names: list[str]) -> list[Notice]:
    suspects = [name for name in names if name.lower() in MISSING_NUMBER and name[:1].isalpha()]
    if not suspects:
        return []
    message = f"The label {listed(map(quoted, suspects))} was kept as a class, though it may mean missing."
    advice = "If it means missing, choose the other classes."
    return [Notice("class-like-missing", "info", message, advice, settings=("classes",))]
