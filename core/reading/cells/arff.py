"""Weka's ARFF, dense or sparse, and KEEL, which is a dialect of it."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...base.errors import InputError
from ...base.notices import Notice
from ...base.wording import listed, quoted
from ..choices import Limits
from ..spellings import fold
from .table import Declared, RawColumn, Table

QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_COMMA_SEPARATED = re.compile(rf"\s*+({QUOTED}(?=\s*(?:,|$))|[^,]*+)\s*+,?")
_SPACE_SEPARATED = re.compile(rf"{QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|[^%]|(?<=[^\s,'\"}}])%)*+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_TYPE = re.compile(r"(.*?)(?:(?:^|\s)(numeric|real|integer|string|date|relational)\b|\{(.*)\})", re.I)
_KINDS: dict[str, Declared | None] = {"date": "date", "string": None}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass(frozen=True)
class Attribute:
    name: str
    declared: Declared | None
    categories: tuple[str, ...] = ()
    is_output: bool = False


def unquoted(token: str) -> str:
    token = token.strip()
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def without_comment(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def split_values(text: str) -> Iterator[str]:
    """Values with their quotes still on. Commas separate them, or spaces where there is no comma."""
    if "," not in re.sub(QUOTED, "", text):
        return (found[0] for found in _SPACE_SEPARATED.finditer(text))
    return (found[1] for found in _COMMA_SEPARATED.finditer(text) if found[0])


def read_attributes(header: str, limits: Limits) -> list[Attribute]:
    limits.check_objects(header.count("\n"), "lines of header")
    limits.check_columns(len(re.findall(r"(?im)^[ \t]*@attribute", header)))
    # A long list of categories may run over several lines.
    lines = "\n".join(map(without_comment, header.split("\n")))
    declarations = [" ".join(text.split("\n")).strip() for text in re.split(r"\n(?=@)", lines)]
    attributes = [_attribute(text) for text in declarations if text.lower().startswith("@attribute")]
    if not attributes:
        raise InputError("The ARFF file declares no attributes.")
    inputs, outputs = _named_after("@input", declarations), _named_after("@output", declarations)
    names = {attribute.name for attribute in attributes}
    if inputs & names and not outputs:
        outputs = names - inputs
    return [replace(attribute, is_output=attribute.name in outputs) for attribute in attributes]


def _named_after(keyword: str, declarations: list[str]) -> set[str]:
    lists = (re.match(rf"(?i){keyword}s?\s+(.*)", text) for text in declarations)
    return {unquoted(name) for found in lists if found for name in found[1].split(",")}


def _attribute(declaration: str) -> Attribute:
    named = _ATTRIBUTE.match(declaration)
    typed = _TYPE.match(named[2]) if named else None
    if not named or not typed:
        raise InputError(f"The ARFF declaration {quoted(declaration)} has no known type.")
    name = f"{unquoted(named[1])} {typed[1]}".strip()
    if typed[2] is None:
        categories = dict.fromkeys(map(unquoted, split_values(typed[3].strip())))
        return Attribute(name, "category", tuple(categories))
    if typed[2].lower() == "relational":
        raise InputError(f"The attribute {quoted(name)} is relational, and only flat tables can be read.")
    return Attribute(name, _KINDS.get(typed[2].lower(), "number"))


_START = re.compile(rb"(?:\s*+[%#][^\n]*+)*+\s*+@(?:relation|attribute)\b", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b[^\n]*", re.IGNORECASE | re.MULTILINE)
_WEIGHT = re.compile(r",\s*\{\s*[\d.eE+-]+\s*\}$")
_SPARSE_ROW = re.compile(rb"\n[^\S\n]*+\{")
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
    omitted = [_omitted_value(attribute) for attribute in attributes]
    if sparse_rows := sum(1 for _ in _SPARSE_ROW.finditer(content, data.end())):
        limits.check_cells(sparse_rows, len(attributes))
        limits.check_unpacked(sparse_rows * sum(map(len, omitted)))
    lines = enumerate(io.BytesIO(content[data.end() :]), header.count("\n") + 1)
    rows = {number: text for number, line in lines if (text := without_comment(line.decode()))}
    if not rows:
        raise InputError("The file has a header but no rows of data.")
    joined = (_joined(row, number, omitted, limits) for number, row in rows.items())
    values = pc.split_pattern(pa.array(joined, pa.large_string()), _BETWEEN).flatten()
    starts = np.arange(len(rows)) * len(attributes)
    columns = [_column(a, values.take(starts + at).cast(pa.string())) for at, a in enumerate(attributes)]
    notices = _undeclared(attributes, columns) + _weights(rows)
    return Table("ARFF", columns, np.array(list(rows)), notices)


def _omitted_value(attribute: Attribute) -> str:
    if not attribute.categories:
        return "0" if attribute.declared == "number" else "?"
    return "'" + re.sub(r"(['\\])", r"\\\1", attribute.categories[0]) + "'"


def _joined(row: str, number: int, omitted: list[str], limits: Limits) -> str:
    if row[-1] == "}":
        row = _WEIGHT.sub("", row) or row
    if row[0] == "{":
        return _BETWEEN.join(_sparse_values(row, number, omitted))
    if row.count(",") == len(omitted) - 1:
        return row.replace(",", _BETWEEN)
    values = list(islice(split_values(row), limits.max_columns + 1))
    limits.check_columns(len(values))
    if len(values) != len(omitted):
        cause = "the file may be truncated" if len(values) < len(omitted) else "quote any that holds a comma"
        raise InputError(f"Row {number} has {len(values):,} values for {len(omitted):,} attributes; {cause}.")
    return _BETWEEN.join(values)


def _sparse_values(row: str, number: int, omitted: list[str]) -> list[str]:
    if row[-1] != "}" or _SPARSE_ENTRY.sub("", row[1:-1]).strip():
        raise InputError(f"The sparse row {number} is truncated or is not of the form {{index value, …}}.")
    values = omitted.copy()
    for index, value in map(re.Match.groups, _SPARSE_ENTRY.finditer(row[1:-1])):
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
    cells = pa.array(values, pa.string()).take(encoded.indices)
    return RawColumn(attribute.name, cells, declared, categories)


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
