"""A text file's bytes become UTF-8, with one kind of line end."""

import codecs
import re

import chardet

from ...base.errors import InputError
from ...base.notices import Notice
from ...base.wording import quoted

# What spreadsheets save. Each further candidate costs accuracy on a table, which has few words.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("gb18030", "big5", "cp932", "euc_kr"),
)
_SAMPLED_BYTES = 1 << 16
_NUMBER_CELL = re.compile(rb"(?<![^,;\t| \r\n])[-\d.]++(?![^,;\t| \r\n])")
# The library takes a file with these for a binary one.
_RARE_SEPARATORS = bytes.maketrans(b"\x01\x1a\x1c\x1d\x1e\x1f", b",,,,,,")
_PADDING = re.compile(rb"(?<!\0)\0{4,}+\Z")


def decoded(content: bytes, chosen: str | None) -> tuple[bytes, list[Notice]]:
    encoding = chosen or chardet.detect(_wording(content), include_encodings=_ENCODINGS)["encoding"]
    if not encoding:
        raise InputError("The file is binary, not a table; if it is text, name its encoding.", "encoding")
    try:
        utf8 = content.decode(encoding).encode()
    except UnicodeError as error:
        raise InputError(
            f"The file is truncated or is not {encoding} text; name its encoding.", "encoding"
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"There is no text encoding called {quoted(encoding)}.") from error
    is_sure = chosen or encoding.lower().startswith("utf") or content.isascii()
    message = f"The file is not Unicode, and its letters look most like {encoding}."
    advice = "If letters look wrong, name its encoding."
    notices = [] if is_sure else [Notice("encoding-assumed", "info", message, advice, settings=("encoding",))]
    utf8 = utf8.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a\0")
    for line_end in (b"\r\r\n", b"\r\n", b"\r"):
        utf8 = utf8.replace(line_end, b"\n")
    return utf8.replace(b"\0", b""), notices


def _wording(content: bytes) -> bytes:
    """The different lines around the first letter beyond ASCII, without the numbers that would drown it."""
    blocks = range(0, len(content), _SAMPLED_BYTES)
    start = next((at for at in blocks if not content[at : at + _SAMPLED_BYTES].isascii()), 0)
    sample = _PADDING.sub(b"", content[start : start + 2 * _SAMPLED_BYTES]).translate(_RARE_SEPARATORS)
    # UTF-16 has a zero byte at each line end and each separator, so far fewer are strays.
    if 2 * sample.count(b"\0") <= len(sample.splitlines()):
        sample = sample.replace(b"\0", b"")
    if sample.isascii():
        return sample
    return b"".join(dict.fromkeys(_NUMBER_CELL.sub(b"", sample).splitlines(keepends=True)))
