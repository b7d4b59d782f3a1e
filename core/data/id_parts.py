"""Ids such as 309_1 and 309_2, of which only a part names the subject."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import sparse

from ..base.arrays import Ints
from .encoding import Encoded, subject_codes

FEWEST_SUBJECTS = 8
_PEEKED_ROWS, _MOST_ROWS, _MOST_COLUMNS, _MOST_PIECES = 100, 20_000, 80, 6
_DISTINCT = 0.9  # A column in which fewer values differ names the subjects as it stands.
# A piece is a run of digits or of letters, with the marks that come before it.
_PIECE = r"[\W_]*(?:\d+|[^\W\d_]+)"
_WHOLE_PIECE = r"[\W_]*(?:\d+(?!\d)|[^\W\d_]+(?![^\W\d_]))"
# The share of some column's variance that must lie between the parts, beyond so many times its luck.
_ALIKE, _SURE = 0.1, 6


class IdPart(NamedTuple):
    """The one group of the regular expression `pattern` is the part. `example` is an id and its part."""

    pattern: str
    codes: Ints
    example: tuple[str, str]


def id_part(cells: "pd.Series[Any]", encoded: Encoded) -> IdPart | None:
    """The part whose rows are most alike, where the ids themselves hardly repeat."""
    if not types.is_string_dtype(peeked := cells.dropna().head(_PEEKED_ROWS)) or not len(peeked):
        return None
    # Several words are a name or a title, whose first word is no subject.
    if peeked.str.contains(r"[^\W\d]{2}.* .*[^\W\d]{2}").mean() > 0.5:
        return None
    ids = cells.iloc[:_MOST_ROWS].astype(object)
    if ids.nunique() < _DISTINCT * ids.count():
        return None
    best, found = 0.0, None
    for pattern in _patterns(int(peeked.astype(object).str.count(_PIECE).max())):
        codes = subject_codes(_extracted(ids, pattern))
        if FEWEST_SUBJECTS <= codes.max() + 1 <= _DISTINCT * len(codes) and (
            (likeness := _likeness(codes, encoded)) > best
        ):
            best, found = likeness, pattern
    if found is None:
        return None
    parts = _extracted(cells, found)
    at = int(parts.notna().argmax())
    return IdPart(found, subject_codes(parts), (str(cells.iloc[at]), str(parts.iloc[at])))


def _patterns(pieces: int) -> list[str]:
    """Up to or after the first or the last mark, between two, and then the first few pieces, as of S01T03."""
    by_marks = [r"^(.*[^\W_])[\W_]+[^\W_]", r"^([^\W_]+)[\W_]", r"[\W_]([^\W_]+)$", r"[\W_](.+)$"]
    by_marks += [r"[\W_]([^\W_]+)[\W_]", r"[\W_]([^\W_]+)[\W_]+[^\W_]+$"]
    counts = range(1, min(pieces, _MOST_PIECES)) if pieces > 1 else ()
    return [*(by_marks if counts else ()), *(f"^((?:{_WHOLE_PIECE}){{{count}}})" for count in counts)]


def _extracted(ids: "pd.Series[Any]", pattern: str) -> "pd.Series[str]":
    return ids.astype(object).str.extract(pattern, expand=False)


def _likeness(codes: Ints, encoded: Encoded) -> float:
    """The mean share of the columns' variance that lies between the parts, or 0 where luck explains it."""
    rows, sizes = len(codes), np.bincount(codes)
    cells = np.column_stack([encoded.labels[:rows], encoded.matrix[:rows, :_MOST_COLUMNS]])
    ranks = pd.DataFrame(cells[:, np.ptp(cells, axis=0) > 0]).rank().to_numpy() - (rows + 1) / 2
    sums = sparse.csr_array((np.ones(rows), (codes, np.arange(rows)))) @ ranks
    within = 1 - (sums**2 / sizes[:, None]).sum(axis=0) / (ranks**2).sum(axis=0)
    between = 1 - within * (rows - 1) / (rows - len(sizes))
    luck = (2 * len(sizes) / rows / (rows - len(sizes))) ** 0.5
    return float(between.clip(0).mean()) if between.max(initial=0) > max(_ALIKE, _SURE * luck) else 0.0
