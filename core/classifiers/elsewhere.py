"""Results that were measured elsewhere, read and checked before the rule sees them."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..base.cells import unguarded
from ..base.errors import InputError, refusing
from ..data.text_type import TEXT
from ..reading.cells.formats import read_table
from ..reading.choices import MEGABYTE, Choices, Limits
from ..reading.columns.column import ParsedColumn
from ..reading.columns.parsing import parsed_columns
from ..reading.content.unpacking import unpacked

REQUIRED = ("model", "cost", "se", "time")
_OPTIONAL_NUMBERS = ("size", "time_low", "time_high")
MAX_MODELS = 10_000


def checked_table(given: Any) -> pd.DataFrame:
    """A copy with text in `model` and numbers in the rest. Only a row with a `failure` may lack them."""
    table = _with_known_columns(given)
    if not 0 < len(table) <= MAX_MODELS:
        raise InputError(f"The table of results needs from 1 to {MAX_MODELS:,} models, not {len(table):,}.")
    table["model"] = _names(table["model"])
    failed = _texts(table["failure"]) != "" if "failure" in table else pd.Series(False, index=table.index)
    for column in REQUIRED[1:]:
        table[column] = _numbers(table, column, may_lack=failed).mask(failed)
    for column in table.columns.intersection(list(_OPTIONAL_NUMBERS)):
        table[column] = _numbers(table, column, may_lack=table[column].isna())
    # Wins belong to the t and the limit that they were counted under.
    return table.drop(columns="wins", errors="ignore")


def _with_known_columns(given: Any) -> pd.DataFrame:
    wanted = "the columns model, cost, se and time"
    with refusing(f"The results must be a table with {wanted}.", TypeError, ValueError):
        table = pd.DataFrame(given)
    known = {*REQUIRED, *_OPTIONAL_NUMBERS, "failure"}
    table = table.reset_index(drop=table.index.name != "model" or "model" in table)
    table = table.rename(columns=lambda name: tidy if (tidy := str(name).strip().lower()) in known else name)
    if missing := [name for name in REQUIRED if name not in table]:
        raise InputError(f"The table of results needs {wanted}, and lacks {', '.join(missing)}.")
    if len(twice := table.columns[table.columns.duplicated()]):
        raise InputError(f"The table of results has two columns called {twice[0]}.")
    return table


def _texts(cells: pd.Series) -> "pd.Series[str]":
    return cells.astype(TEXT).fillna("").str.strip()


def _names(cells: pd.Series) -> "pd.Series[str]":
    names = _texts(cells)
    if (names == "").any():
        raise InputError(f"Row {names.eq('').argmax() + 1} of the results names no model.")
    if names.duplicated().any():
        raise InputError(f"The model {names[names.duplicated()].iloc[0]!r} appears twice in the results.")
    return names


def _numbers(table: pd.DataFrame, column: str, may_lack: "pd.Series[bool]") -> "pd.Series[float]":
    numbers = pd.to_numeric(table[column], errors="coerce").astype(float)
    wrong = ~(may_lack | (np.isfinite(numbers) & (numbers >= 0)))
    if wrong.any():
        model, cell = table.loc[wrong, "model"].iloc[0], _texts(table.loc[wrong, column]).iloc[0]
        found = repr(cell) if cell else "missing"
        raise InputError(f"The {column} of {model!r} must be a number, zero or more, but is {found}.")
    return numbers


LIMITS = Limits(max_bytes=MEGABYTE, max_columns=1_000)


def read_results_table(source: Path | bytes, choices: Choices, limits: Limits = LIMITS) -> pd.DataFrame:
    columns = parsed_columns(read_table(unpacked(source, limits), choices, limits), choices)
    return checked_table({column.name: _cells(column) for column in columns})


def _cells(column: ParsedColumn) -> "pd.Series[str] | pd.Series[float]":
    name = column.name.lower()
    if name == "model" or column.word_count:
        return pd.Series([unguarded(cell or "") for cell in column.text.to_pylist()])
    if name in REQUIRED and column.doubtful_cell and "," in column.doubtful_cell:
        raise InputError(f"The {name} {column.doubtful_cell} is ambiguous; write it with a decimal point.")
    return pd.Series(np.asarray(column.numbers))
