"""Checksums, writes that leave either the old file or the new one, and why a write failed."""

import errno
import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_among(path: Path | None, others: Iterable[Path | None]) -> bool:
    """Whether it is one of these files, by any link or spelling. It need not exist yet."""
    return path is not None and _identity(path) in map(_identity, filter(None, others))


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def replace_text(path: Path, text: str) -> None:
    """A symbolic link stays one, and a device or a pipe is only written to."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8", newline="")
        return
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Raises now what replacing an existing file would raise after the work."""
    if path.is_file():
        path.open("r+b").close()


@contextmanager
def writing(what: str) -> Iterator[None]:
    """Words a failure to write `what`, which begins a sentence."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{what} cannot be written: {reason_of(error)}.") from error


def reason_of(error: OSError) -> str:
    """The end of a sentence. Windows denies access to a file that is open elsewhere, whatever its rights."""
    file = error.filename2 or error.filename
    if isinstance(error, PermissionError) and file and os.access(file, os.W_OK) and Path(file).is_file():
        return f"{Path(file).name} seems to be open in another program, such as Excel; close it and try again"
    return str(error.strerror or error).lower()


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader has left, as `head` does. Windows calls that an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)
