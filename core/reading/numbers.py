"""Text cells become numbers, many at a time, each column with its own decimal mark."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .spellings import MISSING_NUMBER
from .table import Floats, Mask, as_mask

_SAMPLED_CELLS, _FEWEST_ROWS = 200_000, 12
_EITHER = r"[1-9]\d{0,2}[.,]\d{3}"
_WITH_POINT = r"(?:\d[\d,'’\pZ]*)?\.\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:,\d{2,3})+,\d{3}"
_WITH_COMMA = r"(?:\d[\d.'’\pZ]*)?,\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:\.\d{3}){2,}"


@dataclass(frozen=True)
class Mark:
    sign: str
    doubtful_cell: str | None = None


def decimal_marks(columns: list[pa.Array]) -> list[Mark]:
    """A column's own cells decide; where they cannot, the other columns do."""
    if not columns:
        return []
    height = len(columns[0])
    sampled = min(height, max(_SAMPLED_CELLS // len(columns), _FEWEST_ROWS))
    cells = pa.concat_arrays([column.slice(0, sampled) for column in columns])

    def matches(number: str) -> Mask:
        pattern = rf"^[-+−($€£\s\pZ]*(?:{number})[-%)$€£\s\pZ]*$"
        return as_mask(pc.match_substring_regex(cells, pattern)).reshape(len(columns), sampled)

    either = matches(_EITHER)
    lead = (matches(_WITH_COMMA) & ~either).sum(axis=1) - (matches(_WITH_POINT) & ~either).sum(axis=1)
    file_lead = int(lead.sum())

    def mark(at: int) -> Mark:
        if evidence := lead[at] or file_lead:
            return Mark("," if evidence > 0 else ".")
        return Mark(".", cells[at * sampled + either[at].argmax()].as_py() if either[at].any() else None)

    return [mark(at) for at in range(len(columns))]


_PLAIN = r"^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf|infinity))$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}(?:[_ '’]\d{2,3})*[_ '’]\d{3}(?:\.\d*)?$"
_COMMON_MISSING = pa.array(["", "?", "NA", "N/A", "null", "NULL"])
_MISSING = pa.array(sorted(MISSING_NUMBER))
_ORNAMENTS = (
    (r"[\x{200b}\x{feff}]|^='?|^['\"]+|['\"]+$", ""),
    (r"[−–]", "-"),
    (r"\s*[$€£¥₹]\s*|\s*%$", ""),
    (r"^\((.+)\)$", r"-\1"),
    (r"^(.+)-$", r"-\1"),
    (r"^([-+])\s+", r"\1"),
    ("∞", "inf"),
)
_SWAPS = {".": bytes.maketrans(b",", b"_"), ",": bytes.maketrans(b",.", b"._")}
_PROBES = 64


def parse_numbers(cells: pa.Array, mark: str, *, strict: bool) -> tuple[Floats, Mask]:
    """The cells' values, NaN where there is none, and which cells are words: neither numbers nor missing.

    Unless `strict`, a cell that only makes sense with the other decimal mark is read with that one.
    """
    cells = pc.ascii_trim_whitespace(cells)
    if (gaps := pc.is_in(cells, _COMMON_MISSING)).true_count:
        cells = pc.if_else(gaps, None, cells)
    pointed = cells if mark == "." else _with_point(cells, mark)
    try:
        # A cast that fails is slow, so a few cells go first.
        _floats(pointed[:: len(pointed) // _PROBES + 1])
        return _floats(pointed), np.zeros(len(cells), bool)
    except pa.ArrowInvalid:
        values = _plain(pointed)
    rest = np.flatnonzero(np.isnan(values) & as_mask(cells.is_valid()))
    encoded = cells.take(rest).dictionary_encode()
    odd_values, odd_words = _ornate(encoded.dictionary, mark, strict)
    is_word = np.zeros(len(cells), bool)
    values[rest], is_word[rest] = odd_values[encoded.indices], odd_words[encoded.indices]
    return values, is_word


def _floats(cells: pa.Array) -> Floats:
    return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _plain(cells: pa.Array) -> Floats:
    return _floats(pc.if_else(pc.match_substring_regex(cells, _PLAIN), cells, None)).copy()


def _with_point(cells: pa.Array, mark: str) -> pa.Array:
    """The decimal mark as a point, and the other mark as an underscore."""
    validity, offsets, data = cells.buffers()
    swapped = pa.py_buffer(data.to_pybytes().translate(_SWAPS[mark]))
    return pa.Array.from_buffers(cells.type, len(cells), [validity, offsets, swapped], offset=cells.offset)


def _ornate(cells: pa.Array, mark: str, strict: bool) -> tuple[Floats, Mask]:
    """Numbers with thousands separators, currencies, per cent signs or an accountant's minus."""
    values = np.full(len(cells), np.nan)
    is_missing = as_mask(pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(cells)), _MISSING))
    hopeful = np.flatnonzero(~is_missing & ~as_mask(pc.match_substring_regex(cells, r"[\pL_]{2}|_")))
    if len(hopeful):
        bare = pc.utf8_trim_whitespace(pc.utf8_normalize(cells.take(hopeful), "NFKC"))
        divisor = np.where(as_mask(pc.ends_with(bare, "%")), 100, 1)
        for pattern, replacement in _ORNAMENTS:
            bare = pc.replace_substring_regex(bare, pattern, replacement)
        found = _ungrouped(bare, mark)
        if not strict and np.isnan(found).any():
            found = np.where(np.isnan(found), _ungrouped(bare, "," if mark == "." else "."), found)
        values[hopeful] = found / divisor
    return values, np.isnan(values) & ~is_missing


def _ungrouped(cells: pa.Array, mark: str) -> Floats:
    pointed = _with_point(cells, mark)
    joined = pc.replace_substring_regex(pointed, "[_ '’]", "")
    return _plain(pc.if_else(pc.match_substring_regex(pointed, _GROUPED), joined, pointed))
