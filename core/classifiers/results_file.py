"""A file of results measured elsewhere, in any format that a data set may have."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..export.cells import unguarded
from ..reading.choices import MEGABYTE, Choices, Limits
from ..reading.columns import parsed_columns
from ..reading.formats import read_table
from ..reading.table import Column
from ..reading.unpacking import unpacked
from .results_table import REQUIRED, checked_table

LIMITS = Limits(max_bytes=MEGABYTE, max_columns=1_000)


def read_results_table(source: Path | bytes, choices: Choices, limits: Limits = LIMITS) -> pd.DataFrame:
    columns = parsed_columns(read_table(unpacked(source, limits), choices, limits), choices)
    return checked_table({column.name: _cells(column) for column in columns})


def _cells(column: Column) -> "pd.Series[str] | pd.Series[float]":
    name = column.name.lower()
    if name == "model" or column.word_count:
        return pd.Series([unguarded(cell or "") for cell in column.text.to_pylist()])
    if name in REQUIRED and column.doubtful_cell and "," in column.doubtful_cell:
        raise InputError(f"The {name} {column.doubtful_cell} is ambiguous; write it with a decimal point.")
    return pd.Series(np.asarray(column.numbers))
