"""Tell a file's format from its content, and read it into a table."""

import re
from dataclasses import replace

from ..errors import InputError
from . import workbook
from .arff import is_arff, read_arff
from .choices import Choices, Limits
from .decoding import decoded
from .delimited import read_delimited
from .libsvm import is_libsvm, read_libsvm
from .table import Table
from .typed import PARQUET, read_parquet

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


def read_table(content: bytes, choices: Choices, limits: Limits) -> Table:
    """`content` is already unpacked."""
    if not content or content.isspace():
        raise InputError("The file is empty.")
    if content.startswith(workbook.MAGIC):
        return workbook.read_workbook(content, choices, limits)
    if content.startswith(PARQUET) and not content[4:5].isalnum() and content[4:5] not in b",;\t| _":
        return read_parquet(content, limits)
    for magic, what in _REFUSED.items():
        if re.match(magic, content):
            raise InputError(f"The file is {what}; {_READABLE}.")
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
