"""JSON: a list of records, one record a line, or a table as pandas and web services wrap it."""

import io
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ...base.errors import InputError, refusing
from ...base.wording import quoted
from ..choices import Limits
from .frames import column_of
from .table import Table

Record = dict[str, Any]

_START = re.compile(rb'\s*+(?:\[\s*+)?\{\s*+(?:"[^\n]*?"\s*+:|\})|\s*+\[\s*+(?:\[|\]\s*+$)')
# Comments, and the fence around code that was copied from a document.
_REMARK = re.compile(rb"^[ \t]*+(?://|#|```).*", re.MULTILINE)
_HEAD_BYTES = 1 << 16
_LONGEST_PREFIX = 500
_RECORD = '{"height": 1.7, "class": "a"}'


def is_json(text: bytes) -> bool:
    return bool(_START.match(_REMARK.sub(b"", text[:_HEAD_BYTES])))


def read_json(text: bytes, limits: Limits) -> Table:
    limits.check_unpacked(4 * (text.count(b",") + text.count(b"\n")))
    limits.check_objects(text.count(b"{") + text.count(b"["), "records and lists")
    with (
        refusing("The JSON is nested too deeply to be a table.", RecursionError),
        refusing(
            "The JSON holds half of a Unicode character, so some of its text was cut short.", UnicodeError
        ),
    ):
        numbered = _numbered(_REMARK.sub(b"", text), limits)
        for number, record in numbered.items():
            if not isinstance(record, dict):
                raise InputError(f"Row {number} of the JSON is not a record such as {_RECORD}.")
        records = [
            dict(_flattened(r)) if dict in set(map(type, r.values())) else r for r in numbered.values()
        ]
        names = list(dict.fromkeys(chain.from_iterable(records)))
        limits.check_columns(len(names))
        limits.check_cells(len(records), len(names))
        columns = [column_of(name, pd.Series([r.get(name) for r in records], dtype=object)) for name in names]
    return Table("JSON", columns, np.array(list(numbered), np.int64))


def _numbered(text: bytes, limits: Limits) -> dict[int, Any]:
    """The records by their lines or, unless several lines each hold a whole value, by their places."""
    lines = ((number, line.rstrip(b"\n")) for number, line in enumerate(io.BytesIO(text), 1) if line.strip())
    first_number, first_line = next(lines)
    try:
        first = _parsed(first_line)
    except InputError:
        return dict(enumerate(_records(_parsed(text), limits), 1))
    others = {number: _parsed(line, number) for number, line in lines}
    return {first_number: first, **others} if others else dict(enumerate(_records(first, limits), 1))


def _parsed(text: bytes, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text.decode())
    except json.JSONDecodeError as error:
        place = f"line {error.lineno + first_line - 1:,}, character {error.colno:,}"
        raise InputError(f"The JSON is truncated or malformed at {place}.") from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError("The JSON holds a number with too many digits.") from error


def _record(pairs: list[tuple[str, Any]]) -> Record:
    """To save memory, records share their names, and vectors become arrays at once."""
    record = {sys.intern(name): value for name, value in pairs}
    if len(record) < len(pairs):
        twice = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise InputError(f"A record of the JSON has the name {quoted(twice)} twice.")
    for name, value in pairs:
        if type(value) is list and set(map(type, value)) == {float}:
            record[name] = np.array(value)
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_record, strict=False)


def _records(document: Any, limits: Limits) -> list[Any]:
    if isinstance(document, list):
        return document
    values = list(document.values())
    inner = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(inner) == 1:
        return inner[0]
    with suppress(TypeError, KeyError):
        if {"columns", "data"} <= set(document) <= {"columns", "data", "index"}:
            return _zipped(document["columns"], document["data"])
    if values and all(isinstance(value, dict) for value in values):
        if all(key.isdigit() for key in document):
            return values
        rows = dict.fromkeys(chain.from_iterable(values))
        limits.check_cells(len(rows), len(values))
        limits.check_objects(len(rows), "records")
        return [{name: cells.get(row) for name, cells in document.items()} for row in rows]
    if values and all(isinstance(value, list | np.ndarray) for value in values):
        if len(set(map(len, values))) > 1:
            raise InputError("The JSON's columns are lists of different lengths.")
        limits.check_cells(len(values[0]), len(values))
        limits.check_objects(len(values[0]), "records")
        return _zipped(list(document), zip(*values, strict=True))
    return [document]


def _zipped(names: list[Any], rows: Any) -> list[Record]:
    with refusing("A row of the JSON does not have one value for each of its columns.", ValueError):
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    if len(prefix) > _LONGEST_PREFIX:  # It is repeated in the name of each column below.
        raise InputError("The JSON is nested too deeply, or under too long a name, to be a table.")
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
