"""Tell a file's format from its content, and read it into a table."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.errors import InputError
from . import workbook
from .arff import is_arff, read_arff
from .choices import Choices, Limits
from .decoding import decoded
from .delimited import read_delimited
from .libsvm import is_libsvm, read_libsvm
from .table import Table
from .typed import PARQUET, read_parquet
from .unpacking import unpacked

_READABLE = "save the table as CSV, xlsx, ARFF or Parquet"
_REFUSED = {
    rb"\x80[\x02-\x05]": "a pickle, which is never opened because it can run code",
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x93NUMPY|\x89HDF|MATLAB \d|SQLite format|ARROW1|RD[XA]\d\n|X\n\0\0|\$FL[23]": "binary",
    rb"(?s:.{257})ustar[\0 ]|7z\xbc\xaf|Rar!\x1a": "an archive other than zip or gzip",
    rb"(?i:\s*<(?:!doctype|html|\?xml|table))": "a web page or XML",
    rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[': "JSON",
    rb"version https://git-lfs": "a Git LFS pointer to the data",
}


def load(source: Path | bytes, choices: Choices, limits: Limits) -> bytes:
    """The unpacked content. A large file that its start rules out is never read in full."""
    if isinstance(source, Path) and source.is_file():
        with suppress(OSError), source.open("rb") as stream:
            _refuse_by_start(stream.read(limits.head_bytes), choices, limits)
    return unpacked(source, limits)


def _refuse_by_start(start: bytes, choices: Choices, limits: Limits) -> None:
    if start.startswith((*workbook.MAGIC, PARQUET)):
        return
    for magic, what in _REFUSED.items():
        if re.match(magic, start):
            raise InputError(f"The file is {what}; {_READABLE}.")
    if choices.separator is None and choices.skip is None:
        first_line = re.sub(rb'"[^"]*"', b"", re.split(rb"[\r\n]", start, maxsplit=1)[0])
        # A lower bound, whichever of these is the separator.
        limits.check_columns(min(filter(None, map(first_line.count, b"\t;|,")), default=0))


def read_table(content: bytes, choices: Choices, limits: Limits) -> Table:
    """`content` is already unpacked."""
    if not content or content.isspace():
        raise InputError("The file is empty.")
    if content.startswith(workbook.MAGIC):
        return workbook.read_workbook(content, choices, limits)
    if content.startswith(PARQUET):
        return read_parquet(content, limits)
    _refuse_by_start(content[: limits.head_bytes], choices, limits)
    text, notices = decoded(content, choices.encoding)
    table = _read_text(text, choices, limits)
    return replace(table, notices=notices + table.notices)


def _read_text(text: bytes, choices: Choices, limits: Limits) -> Table:
    if not text or text.isspace():
        raise InputError("The file is empty.")
    if is_arff(text):
        return read_arff(text, limits)
    if choices.separator is None and is_libsvm(text):
        return read_libsvm(text, limits)
    return read_delimited(text, choices, limits)
