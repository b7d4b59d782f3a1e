"""The label column becomes classes, or the numbers that a regression predicts."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...base.errors import InputError
from ...base.notices import Notice
from ...base.options import CLASSIFICATION, REGRESSION
from ...base.wording import counted, quoted, rows_named
from ..cells.table import Integers
from ..choices import Choices, Limits
from ..columns.column import ParsedColumn
from .labels import choose_classes, is_continuous, is_numeric, label_levels

TASK_CODES = AS_REGRESSION, ORDERED = ("read-as-regression", "ordered-classes")
FEWEST_GRADES = 4  # Fewer numbers are nearly always the codes of classes.


class Labels(NamedTuple):
    """`y` has a gap for each row that is left out."""

    y: "pd.Series[Any]"
    task: str
    notices: list[Notice]


def is_target(label: ParsedColumn, choices: Choices, limits: Limits, verbatim: bool = False) -> bool:
    """Unless the user says, only a label with too many numbers to be classes is."""
    if choices.task is not None:
        return choices.task == REGRESSION
    if verbatim or choices.classes or choices.split is not None or not is_numeric(label):
        return False
    return is_continuous(label) or len(label.distinct_numbers) > limits.max_classes


def read_labels(
    label: ParsedColumn, rows: Integers, choices: Choices, limits: Limits, verbatim: bool = False
) -> Labels:
    name, count = quoted(label.name), len(label.distinct_numbers)
    if is_target(label, choices, limits, verbatim):
        y = targets_of(label)
        if y.nunique() < 2:
            raise InputError(f"The target {name} needs two different numbers; choose another label.", "label")
        guessed = [] if choices.task else [read_as_regression(label)]
        return Labels(y, REGRESSION, [*guessed, *_left_out(rows[y.isna().to_numpy()])])
    levels = label_levels(label, choices, limits, verbatim=verbatim)
    classes = choose_classes(label, levels, rows, choices, limits)
    is_open = choices.task is None and choices.split is None and not (choices.classes or verbatim)
    offer = [_ordered(label)] if is_open and count >= FEWEST_GRADES and is_numeric(label) else []
    return Labels(classes.labels(label.name), CLASSIFICATION, [*classes.notices, *offer])


def targets_of(label: ParsedColumn) -> "pd.Series[float]":
    name = quoted(label.name)
    if label.word_count > label.number_count:
        raise InputError(f"The label {name} is not numeric, so it is no target for a regression.", "task")
    if label.unit_mix:
        first, second = (quoted(label.text[at].as_py()) for at in label.unit_mix)
        raise InputError(f"The target {name} mixes units, as in {first} and {second}; write it in one.")
    return pd.Series(np.where(np.isfinite(label.numbers), label.numbers, np.nan), name=label.name)


def read_as_regression(label: ParsedColumn) -> Notice:
    message = (
        f"The label {quoted(label.name)} holds {len(label.distinct_numbers):,} different numbers, so it is "
        "the target of a regression."
    )
    advice = "To predict classes instead, split it in two, or set the task."
    return Notice(AS_REGRESSION, "info", message, advice, "regression", ("split", "task"), [label.name])


def _ordered(label: ParsedColumn) -> Notice:
    low, high = label.distinct_numbers[[0, -1]]
    message = (
        f"The classes of {quoted(label.name)} are numbers from {low:g} to {high:g}, and a near miss counts "
        "as much as a far one."
    )
    advice = "If they are amounts or ratings, set the task to regression."
    return Notice(ORDERED, "info", message, advice, "regression", ("task",), [label.name])


def _left_out(rows: Integers) -> list[Notice]:
    if not len(rows):
        return []
    message = (
        f"Left out for want of a number as the target: {counted(len(rows), 'row')} ({rows_named(rows)})."
    )
    return [Notice("rows-dropped", "warning", message, "Fill in their targets to have them used.")]
