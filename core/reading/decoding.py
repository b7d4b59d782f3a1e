"""Bytes in any usual encoding become UTF-8 with one kind of line end."""

import chardet

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import quoted

# A table has too few words to tell the old single-byte encodings apart, so only the commonest is offered.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ASSUMED = Notice(
    "encoding-assumed",
    "info",
    "The file is not Unicode and was read as Windows-1252.",
    "If letters look wrong, name its encoding (--encoding).",
)


def decoded(content: bytes, chosen: str | None) -> tuple[bytes, list[Notice]]:
    encoding = (
        chosen or chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError("The file is binary, not a table; if it is text, name its encoding (--encoding).")
    try:
        text = content.decode(encoding).removeprefix("\ufeff").rstrip("\x1a\0")
        utf8 = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").encode()
    except UnicodeError as error:
        raise InputError(
            f"The file is truncated or is not {encoding} text; name its encoding (--encoding)."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"There is no text encoding called {quoted(encoding)}.") from error
    return utf8.replace(b"\0", b""), [_ASSUMED] if not chosen and "1252" in encoding else []
