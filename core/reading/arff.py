"""The rows of an ARFF or KEEL file, dense or sparse."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import listed, quoted
from .arff_header import QUOTED, Attribute, read_attributes, split_values, unquoted, without_comment
from .choices import Limits
from .spellings import fold
from .table import RawColumn, Table

_START = re.compile(rb"(?:\s*+[%#][^\n]*+)*+\s*+@(?:relation|attribute)\b", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b[^\n]*", re.IGNORECASE | re.MULTILINE)
_WEIGHT = re.compile(r",\s*\{\s*[\d.eE+-]+\s*\}$")
_SPARSE_ENTRY = re.compile(rf"\s*(\d{{1,9}})\s+({QUOTED}|[^,]+)\s*(?:,|$)")
_MISSING = ("?", "", "<null>")
# Decoding has removed every NUL, so one can stand between the values of a row.
_BETWEEN = "\0"


def is_arff(content: bytes) -> bool:
    return bool(_START.match(content))


def read_arff(content: bytes, limits: Limits) -> Table:
    data = _DATA.search(content)
    if not data:
        raise InputError("The ARFF file is truncated: it has no @data line.")
    header = content[: data.start()].decode()
    attributes = read_attributes(header, limits)
    lines = enumerate(content[data.end() :].decode().split("\n"), header.count("\n") + 1)
    rows = {number: text for number, line in lines if (text := without_comment(line))}
    if not rows:
        raise InputError("The file has a header but no rows of data.")
    if any(row[0] == "{" for row in rows.values()):
        limits.check_cells(len(rows), len(attributes))
    omitted = [_omitted_value(attribute) for attribute in attributes]
    joined = pa.array((_joined(row, number, omitted) for number, row in rows.items()), pa.large_string())
    values = pc.split_pattern(joined, _BETWEEN).flatten()
    starts = np.arange(len(rows)) * len(attributes)
    columns = [_column(a, values.take(starts + at).cast(pa.string())) for at, a in enumerate(attributes)]
    notices = _undeclared(attributes, columns) + _weights(rows)
    return Table("ARFF", columns, np.array(list(rows)), notices)


def _omitted_value(attribute: Attribute) -> str:
    if not attribute.categories:
        return "0" if attribute.declared == "number" else "?"
    return "'" + re.sub(r"(['\\])", r"\\\1", attribute.categories[0]) + "'"


def _joined(row: str, number: int, omitted: list[str]) -> str:
    if row[-1] == "}":
        row = _WEIGHT.sub("", row) or row
    if row[0] == "{":
        return _BETWEEN.join(_sparse_values(row, number, omitted))
    if row.count(",") == len(omitted) - 1:
        return row.replace(",", _BETWEEN)
    values = split_values(row)
    if len(values) != len(omitted):
        cause = "the file may be truncated" if len(values) < len(omitted) else "quote any that holds a comma"
        raise InputError(f"Row {number} has {len(values):,} values for {len(omitted):,} attributes; {cause}.")
    return _BETWEEN.join(values)


def _sparse_values(row: str, number: int, omitted: list[str]) -> list[str]:
    if row[-1] != "}" or _SPARSE_ENTRY.sub("", row[1:-1]).strip():
        raise InputError(f"The sparse row {number} is truncated or is not of the form {{index value, …}}.")
    values = omitted.copy()
    for index, value in _SPARSE_ENTRY.findall(row[1:-1]):
        if int(index) >= len(values):
            raise InputError(f"Row {number} has a value for attribute {index}, which is not declared.")
        values[int(index)] = value
    return values


def _column(attribute: Attribute, tokens: pa.Array) -> RawColumn:
    declared = "label" if attribute.is_output else attribute.declared
    if attribute.declared == "number":
        return RawColumn(attribute.name, pc.ascii_trim(tokens, " \t'\""), declared)
    encoded = tokens.dictionary_encode()
    values = [None if t.strip() in _MISSING else unquoted(t) for t in encoded.dictionary.to_pylist()]
    categories = attribute.categories
    if categories:
        known = {fold(name): name for name in categories}
        exact = set(categories)
        values = [v if v is None or v in exact else known.get(fold(v), v) for v in values]
        categories += tuple(sorted({value for value in values if value is not None} - exact))
    return RawColumn(
        attribute.name, pa.array(values, pa.string()).take(encoded.indices), declared, categories
    )


def _undeclared(attributes: list[Attribute], columns: list[RawColumn]) -> list[Notice]:
    extras = [
        f"{quoted(value)} in {quoted(column.name)}"
        for attribute, column in zip(attributes, columns, strict=True)
        for value in column.categories[len(attribute.categories) :]
    ]
    message = f"Values that the header does not declare became new categories: {listed(extras)}."
    return [Notice("undeclared-values", "warning", message, "Check them for typing slips.")] if extras else []


def _weights(rows: dict[int, str]) -> list[Notice]:
    if not any(row[-1] == "}" and _WEIGHT.search(row) for row in rows.values()):
        return []
    message = "The file gives its rows weights, which the measures do not use."
    return [Notice("weights-ignored", "warning", message, "Read the results as if every row counted once.")]
