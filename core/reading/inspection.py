"""As much as can be said about a file, even one that cannot be read, for someone who is to settle how."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.options import CLASSIFICATION, REGRESSION
from ..base.wording import short
from .cells import workbook
from .cells.formats import load, read_table
from .cells.typed import typed_format
from .choices import Choices, Limits
from .columns.column import ParsedColumn
from .content.decoding import decoded
from .reader import assemble
from .roles.guess import Guess
from .roles.labels import is_numeric
from .roles.plan import ReadingPlan, make_plan
from .roles.targets import is_target

PREVIEW_ROWS = 12
_MOST_CLASSES = 2_000
_LINE_LENGTH = 300


@dataclass(frozen=True)
class ColumnPreview:
    position: int
    name: str
    role: str
    reason: str
    cells: list[str]
    holds_vectors: bool


@dataclass
class Inspection:
    """Each stage of the reading fills in its part, until one fails and leaves `error`."""

    error: InputError | None = None
    format: str = ""
    sheets: list[str] = field(default_factory=list)
    first_lines: list[str] = field(default_factory=list)
    sheet: str | None = None
    header: bool | None = None
    separator: str | None = None
    rows: int = 0
    row_numbers: list[int] = field(default_factory=list)
    columns: dict[str, ColumnPreview] = field(default_factory=dict)
    label: str | None = None
    task: str = CLASSIFICATION
    # Lowest, median and highest value of a label that could be split.
    label_range: tuple[float, float, float] | None = None
    classes: dict[str, int] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    # Values that look like codes for missing.
    sentinels: list[str] = field(default_factory=list)


def inspect(source: Path | bytes, choices: Choices, limits: Limits) -> Inspection:
    found = Inspection()
    try:
        plan = _plan(found, load(source, choices, limits), choices, limits)
        found.columns = {c.name: _preview(at, c, plan.guesses[c.name]) for at, c in enumerate(plan.columns)}
        _describe_label(found, plan, choices, limits)
        data, features = assemble(plan, choices, limits)
        found.notices, found.sentinels = data.notices, sorted(set(features.sentinels.values()))
    except InputError as error:
        found.error = error
    return found


def _plan(found: Inspection, content: bytes, choices: Choices, limits: Limits) -> ReadingPlan:
    if format_name := typed_format(content):
        found.format = format_name
    elif content.startswith(workbook.MAGIC):
        found.format, found.sheets = "workbook", workbook.sheet_names(content, limits)
    else:
        found.first_lines = _first_lines(content, choices)
    table = read_table(content, choices, limits)
    found.format, found.sheet = table.format, table.sheet
    found.header, found.separator = table.header, table.separator
    found.rows, found.row_numbers = len(table.row_numbers), table.row_numbers[:PREVIEW_ROWS].tolist()
    return make_plan(table, choices, limits)


def _first_lines(content: bytes, choices: Choices) -> list[str]:
    try:
        text, _ = decoded(content[: 1 << 16], choices.encoding)
    except InputError:
        return []
    return [line[:_LINE_LENGTH] for line in text.decode().split("\n")[:PREVIEW_ROWS]]


def _preview(position: int, column: ParsedColumn, guess: Guess) -> ColumnPreview:
    if (vectors := column.raw.vectors) is None:
        first = column.raw.cells.slice(0, PREVIEW_ROWS).to_pylist()
        cells = ["" if cell is None else short(str(cell)) for cell in first]
    else:
        cells = [
            f"{row[0]:.3g}, {row[1]:.3g}{', …' if len(row) > 2 else ''}" for row in vectors[:PREVIEW_ROWS]
        ]
    return ColumnPreview(position, column.name, guess.role, guess.reason, cells, vectors is not None)


def _describe_label(found: Inspection, plan: ReadingPlan, choices: Choices, limits: Limits) -> None:
    label, found.label = plan.label, plan.label.name
    values = label.distinct_numbers
    if is_numeric(label) and len(values) > 2 and np.isfinite(values).all():
        found.label_range = float(values[0]), float(np.nanmedian(label.numbers)), float(values[-1])
    if is_target(label, choices, limits, plan.is_verbatim):
        found.task = REGRESSION
        return
    with suppress(InputError):
        levels = plan.class_levels(replace(choices, classes=()), limits)
        counts = np.bincount(levels.codes[levels.codes >= 0], minlength=len(levels.names))
        largest = np.sort(np.argsort(-counts, kind="stable")[:_MOST_CLASSES])
        found.classes = {levels.names[at]: int(counts[at]) for at in largest if counts[at]}
