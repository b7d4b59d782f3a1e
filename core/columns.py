"""One column of any type, as numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types

from .arrays import Floats
from .errors import InputError

_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_TEXT_KINDS = {"string", "bytes", "mixed", "mixed-integer"}


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats  # NaN where the cell is missing
    levels: tuple[str, ...] | None = None  # the categories, in the order of their codes

    def filled(self) -> "Column":
        """With the median, or the first of the most common categories, in each missing cell."""
        missing = np.isnan(self.values)
        if not missing.any():
            return self
        known = self.values[~missing]
        usual = np.median(known) if self.levels is None else np.bincount(known.astype(np.intp)).argmax()
        return Column(self.name, np.where(missing, usual, self.values), self.levels)

    def one_hot(self) -> list["Column"]:
        """One column of 0 and 1 for each category that occurs; numbers stay as they are."""
        if self.levels is None:
            return [self]
        return [
            Column(f"{self.name}={self.levels[int(code)]}", (self.values == code).astype(float), ("0", "1"))
            for code in np.unique(self.values)
        ]


def as_text(value: object) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def text_codes(cells: pd.Series) -> tuple[Floats, tuple[str, ...]]:
    """Each cell's position among the distinct texts in sorted order (NaN if missing), and those texts."""
    if cells.dtype == object:
        # 1, 1.0 and True are equal, so whichever came first would otherwise name them all.
        cells = cells.map(as_text, na_action="ignore")
    codes, distinct = pd.factorize(cells)
    texts = [as_text(value) for value in distinct]
    position = {text: code for code, text in enumerate(sorted(set(texts)))}
    return np.array([*(position[text] for text in texts), np.nan])[codes], tuple(position)


def read_column(name: str, cells: pd.Series) -> Column:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = cells.cat.codes.to_numpy()
        return Column(name, np.where(codes < 0, np.nan, codes), tuple(map(as_text, cells.cat.categories)))
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.astype(cells.dtype.subtype)
    kind = types.infer_dtype(cells)
    if kind == "boolean":
        return Column(name, _numbers(cells), ("False", "True"))
    if kind in _NUMBER_KINDS:
        return Column(name, _numbers(cells))
    if kind not in _TEXT_KINDS or (cells.dtype == object and not all(map(types.is_scalar, cells))):
        held = "lists or other objects" if kind in _TEXT_KINDS else f"{kind} values"
        raise InputError(f"Feature {name!r} holds {held}: turn them into numbers or leave it out.")
    try:
        return Column(name, _numbers(cells))
    except (ValueError, TypeError):
        return Column(name, *text_codes(cells))


def _numbers(cells: pd.Series) -> Floats:
    try:
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)
    except OverflowError:  # a Python integer beyond float64, refused with the other huge values
        return np.full(len(cells), np.inf)
