"""The label column becomes classes."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import counted, listed, quoted, rows_named
from .choices import Choices, Limits
from .roles import plain_role
from .spellings import MISSING_LABEL, MISSING_NUMBER, Levels, Spellings, as_written, fold, tidy
from .table import Integers, ParsedColumn

_SPLIT = "split it at a threshold or the median, or choose another label"


@dataclass(frozen=True, eq=False)
class Classes:
    """`codes` index `names`, and are -1 for the rows that are left out."""

    codes: Integers
    names: list[str]
    notices: list[Notice]


def is_numeric(label: ParsedColumn) -> bool:
    return label.number_count > 0 and plain_role(label).role == "number"


def is_continuous(label: ParsedColumn) -> bool:
    if not is_numeric(label):
        return False
    distinct, rows = len(label.distinct_numbers), label.number_count
    if label.is_whole:
        return distinct > 20 and distinct > rows / 4
    return distinct > 20 or (distinct > 3 and distinct > rows / 4)


def label_levels(label: ParsedColumn, choices: Choices, limits: Limits, *, verbatim: bool) -> Levels:
    """Every class in the column. `verbatim` takes each spelling as a class of its own."""
    name = quoted(label.name)
    if choices.split is not None:
        return split_levels(label, threshold_of(label, choices.split))
    if is_continuous(label) and not verbatim and not choices.classes:
        distinct = len(label.distinct_numbers)
        raise InputError(
            f"The label {name} is continuous, with {distinct:,} different values; {_SPLIT}.", "split", "label"
        )
    # Far past the limit, merging spellings cannot help and would be slow.
    if not choices.classes and label.distinct_count > max(10 * limits.max_classes, 10_000):
        raise too_many_classes(label, label.distinct_count, limits)
    spellings = Spellings(label.text)
    if label.raw.categories:
        return spellings.levels(str, label.raw.categories)
    if verbatim:
        return spellings.levels(as_written)
    if label.number_count and not label.word_count and not label.unit:
        return _numbered(label, spellings)
    return spellings.levels(lambda cell: None if tidy(cell).lower() in MISSING_LABEL else fold(cell))


def _numbered(label: ParsedColumn, spellings: Spellings) -> Levels:
    """Classes that are numbers: 1 and 1.0 are one class, and +1 keeps its sign."""
    written = spellings.levels(tidy)
    _, first_rows = np.unique(written.codes, return_index=True)
    value_of = {
        written.names[written.codes[row]]: label.numbers[row] for row in first_rows if written.codes[row] >= 0
    }
    levels = spellings.levels(lambda cell: None if np.isnan(v := value_of[tidy(cell)]) else repr(v + 0.0))
    names = [n if re.fullmatch(r"[-+]?\d+", n) else _number(value_of[n]) for n in levels.names]
    return replace(levels, names=names, merged=[])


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
    present = [levels.names[code] for code in np.unique(codes) if code >= 0]
    if len(present) > limits.max_classes:
        raise too_many_classes(label, len(present), limits)
    if len(present) < 2:
        found = f"only one class, {quoted(present[0])}" if present else "no values"
        remedy, setting = (
            ("include another", "classes") if choices.classes else ("choose another label", "label")
        )
        raise InputError(
            f"The label {quoted(label.name)} has {found}, and two classes are needed; {remedy}.", setting
        )
    return Classes(codes, levels.names, notices + _named_like_missing(present))


def too_many_classes(label: ParsedColumn, count: int, limits: Limits) -> InputError:
    remedy, setting = (
        (_SPLIT, "split") if is_numeric(label) else ("choose some classes or another label", "classes")
    )
    return InputError(
        f"The label {quoted(label.name)} has {count:,} classes, more than the limit of "
        f"{limits.max_classes:,}; {remedy}.",
        setting,
        "label",
        "max_classes",
    )


def _wanted(names: list[str], chosen: tuple[str, ...]) -> list[int]:
    known = {fold(name): at for at, name in enumerate(names)} | {name: at for at, name in enumerate(names)}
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
    message = f"Labels that differ only in spacing, letter case or a full stop were merged: {groups}."
    advice = "If letter case tells classes apart, give the label the role category."
    return [Notice("labels-merged", "info", message, advice, settings=("roles",))]


def _unlabelled(levels: Levels, rows: Integers) -> list[Notice]:
    dropped = rows[levels.codes < 0]
    if not len(dropped):
        return []
    message = f"Left out for want of a label: {counted(len(dropped), 'row')} ({rows_named(dropped)})."
    advice = "Fill in their labels to have them measured."
    if levels.missing_spellings:
        advice = f"If {quoted(levels.missing_spellings[0])} is a class, give the label the role category."
    return [
        Notice(
            "rows-dropped", "warning", message, advice, settings=("roles",) * bool(levels.missing_spellings)
        )
    ]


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
