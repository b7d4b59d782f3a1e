"""Tell a file's format from its content, and read it into a table."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...base.errors import InputError
from ..choices import Choices, Limits
from ..content.decoding import decoded
from ..content.unpacking import read_path, unpacked
from . import workbook
from .arff import is_arff, read_arff
from .delimited import QUOTATION, read_delimited
from .libsvm import is_libsvm, read_libsvm
from .records import is_json, read_json
from .table import Table
from .typed import read_typed, typed_format

RESULTS_NAME = "separatrix-results"
SUMMARY_NAME = "separatrix-summary"
DIAGNOSIS_NAME = "separatrix-diagnosis"
FORMAT_COLUMN = "separatrix_format"
JSON_RESULTS = re.compile(rb'\s*\{\s*"format"\s*:\s*"%b"' % RESULTS_NAME.encode())
# Saved results with one row for each data set, as JSON or CSV.
ROW_RESULTS = re.compile(
    rf'\s*\{{\s*"format"\s*:\s*"({SUMMARY_NAME}|{DIAGNOSIS_NAME})"|"?{FORMAT_COLUMN}"?[,;\t]'.encode()
)
_READABLE = "save the table as CSV, xlsx, ARFF or Parquet"
_REFUSED = {
    rb"\x80[\x02-\x05]": "a pickle, which is never opened because it can run code",
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x93NUMPY|\x89HDF|MATLAB \d|SQLite format|FEA1(?s:.{0,64})\0|RD[XA]\d\n|X\n\0\0|\$FL[23]": "binary",
    rb"(?s:.{257})ustar[\0 ]|7z\xbc\xaf|Rar!\x1a": "an archive other than zip or gzip",
    rb"(?i:\s*<(?:!doctype|html|\?xml|table))": "a web page or XML",
    rb"version https://git-lfs": "a Git LFS pointer to the data",
}


def load(source: Path | bytes, choices: Choices, limits: Limits) -> bytes:
    """The unpacked content."""
    return unpacked(stored_bytes(source, choices, limits), limits)


def stored_bytes(source: Path | bytes, choices: Choices, limits: Limits) -> bytes:
    """A large file that its start rules out is never read in full."""
    if isinstance(source, bytes):
        return source
    with suppress(OSError):
        if source.is_file():
            with source.open("rb") as stream:
                _refuse_by_start(stream.read(limits.head_bytes), choices, limits)
    return read_path(source, limits)


def _refuse_by_start(start: bytes, choices: Choices, limits: Limits) -> None:
    if start.startswith(workbook.MAGIC) or typed_format(start):
        return
    for magic, what in _REFUSED.items():
        if re.match(magic, start):
            raise InputError(f"The file is {what}; {_READABLE}.")
    # JSON may be one long line, in any encoding.
    may_be_json = start[:256].lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t").startswith((b"[", b"{"))
    if choices.separator is None and choices.skip is None and not may_be_json:
        first_line = QUOTATION.sub(b"", re.split(rb"[\r\n]", start, maxsplit=1)[0])
        # A lower bound, whichever of these is the separator.
        limits.check_columns(min(filter(None, map(first_line.count, b"\t;|,")), default=0))


def read_table(content: bytes, choices: Choices, limits: Limits) -> Table:
    """`content` is already unpacked."""
    if not content or content.isspace():
        raise InputError("The file is empty.")
    if format_name := typed_format(content):
        return read_typed(content, format_name, limits)
    if content.startswith(workbook.MAGIC):
        return workbook.read_workbook(content, choices, limits)
    _refuse_by_start(content[: limits.head_bytes], choices, limits)
    text, notices = decoded(content, choices.encoding)
    table = _read_text(text, choices, limits)
    return replace(table, notices=notices + table.notices)


def _read_text(text: bytes, choices: Choices, limits: Limits) -> Table:
    if not text or text.isspace():
        raise InputError("The file is empty.")
    if JSON_RESULTS.match(text):
        raise InputError("The file holds saved results and not data; drop it on the dashboard to see them.")
    if ROW_RESULTS.match(text):
        raise InputError(
            "The file holds saved summaries or diagnoses and not data; to use it as data, take its CSV "
            f"without the column {FORMAT_COLUMN}."
        )
    limits.check_cells(text.count(b"\n"), 1)
    if is_json(text):
        return read_json(text, limits)
    if is_arff(text):
        return read_arff(text, limits)
    if choices.separator is None and is_libsvm(text):
        return read_libsvm(text, limits)
    return read_delimited(text, choices, limits)
