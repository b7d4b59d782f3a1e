"""Orange's headers, which give each column a type and a role: in two more rows, or before its name."""

import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from .table import Declared, RawColumn

_TYPES = {
    "c": "continuous",
    "d": "discrete",
    "s": "string",
    "t": "time",
    "text": "string",
    "numeric": "continuous",
}
_FLAGS = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_PREFIXED = re.compile(r"(?=[cmiCDST])([cmi]?)([CDST]?)#(.+)")
_BY_FLAG: dict[str, Declared] = {"class": "label", "meta": "meta", "ignore": "unused", "weight": "unused"}
_BY_TYPE: dict[str, Declared] = {"continuous": "number", "time": "date", "string": "meta"}


def is_header(types: list[str], flags: list[str]) -> bool:
    """Whether one row gives types, or lists of categories, and the other gives flags."""
    keywords = sum(cell in _TYPES or cell in _TYPES.values() for cell in types)
    are_types = keywords + sum(not cell or " " in cell for cell in types) == len(types)
    are_flags = all(flag in _BY_FLAG for cell in flags for flag in _flags(cell))
    if "class" in flags:
        return (are_types and are_flags) or 2 * keywords > len(types)
    # Rows of data could be letters such as c and d too, but then none of their cells would be empty.
    return 2 * keywords > len(types) and are_types and are_flags and "" in flags


def with_prefixes(columns: list[RawColumn]) -> list[RawColumn]:
    """Names such as cD#kind, provided that one of them marks the class."""
    found = [_PREFIXED.fullmatch(column.name.strip()) for column in columns]
    if not any(each and each[1] == "c" for each in found):
        return columns
    return [
        declared(replace(column, name=each[3]), each[2].lower(), each[1]) if each else column
        for column, each in zip(columns, found, strict=True)
    ]


def declared(column: RawColumn, kind: str, flags: str) -> RawColumn:
    listed = [name.replace("\\ ", " ") for name in re.split(r"(?<!\\) +", kind)] if " " in kind else []
    kind = _TYPES.get(kind, kind)
    role = next((_BY_FLAG[flag] for flag in _flags(flags) if flag in _BY_FLAG), _BY_TYPE.get(kind))
    role = "date" if (role, kind) == ("meta", "time") else role
    cells = pc.utf8_trim_whitespace(column.cells)
    cells = pc.if_else(pc.is_in(cells, pa.array(["", "?", "~"])), None, cells)
    # Words are taken for categories anyway, with their spellings merged as in any file.
    are_codes = kind == "discrete" and pc.all(pc.match_substring_regex(cells, r"^[-+]?[\d.]+$")).as_py()
    if not listed and not are_codes:
        return RawColumn(column.name, cells, role)
    written = sorted(pc.unique(cells).drop_null().to_pylist(), key=lambda code: (len(code), code))
    return RawColumn(column.name, cells, role or "category", tuple(dict.fromkeys([*listed, *written])))


def _flags(cell: str) -> list[str]:
    """Without the notes of the form key=value, which stand among them."""
    return [_FLAGS.get(flag, flag) for flag in re.split(r"(?<!\\)\s+", cell) if flag and "=" not in flag]
