"""Get at a file's bytes, through any compression, without ever holding more than the limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ...base.errors import InputError, refusing
from ...base.wording import listed, quoted
from ..choices import Limits

_CHUNK = 1 << 20
_DEEPEST = 3
_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError, ValueError)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
ZIP = b"PK\x03\x04"


def unpacked(source: Path | bytes, limits: Limits) -> bytes:
    content = source if isinstance(source, bytes) else read_path(source, limits)
    limits.check_bytes(len(content))
    for _ in range(_DEEPEST + 1):
        with refusing("The compressed file or workbook is truncated or damaged.", *_DAMAGE):
            inner = _unpack_once(content, limits)
        if inner is None:
            return content
        content = inner
    raise InputError(f"The file is packed more than {_DEEPEST} times over; unpack it first.")


def read_stream(stream: IO[bytes], limits: Limits) -> bytes:
    """Read a stream of unknown length, such as a pipe, giving up once it passes the limit."""
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        content.write(chunk.encode() if isinstance(chunk, str) else chunk)
        limits.check_bytes(content.tell())
    return content.getvalue()


def read_path(path: Path, limits: Limits) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as stream:
            return read_stream(stream, limits)
    except OSError as error:
        raise InputError(f"The file cannot be opened: {(error.strerror or 'no reason').lower()}.") from error


def _unpack_once(content: bytes, limits: Limits) -> bytes | None:
    for magic, opener in _STREAMS.items():
        if re.match(magic, content):
            with opener(io.BytesIO(content)) as stream:
                _count(stream, 0, limits)
                stream.seek(0)
                return read_stream(stream, limits)
    if not content.startswith((ZIP, b"PK\x05\x06")):
        return None
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return _only_member(archive, limits)


def _only_member(archive: zipfile.ZipFile, limits: Limits) -> bytes | None:
    """The one file in a zip, or None for a workbook or .npz, which are zips that stay packed."""
    members = [m for m in archive.infolist() if not m.is_dir() and not _is_clutter(m.filename)]
    limits.check_unpacked(sum(member.file_size for member in members))
    if any(member.flag_bits & 1 for member in members):
        raise InputError("The zip is protected by a password; unpack it first.")
    are_arrays = bool(members) and all(name.endswith(".npy") for name in archive.namelist())
    stays_packed = are_arrays or not _WORKBOOK_PARTS.isdisjoint(archive.namelist())
    if not stays_packed and len(members) != 1:
        names = listed(quoted(PurePosixPath(member.filename).name) for member in members) or "no file"
        raise InputError(f"A zip must hold exactly one table, and this one holds {names}.")
    # Reading each member through checks it against its stated size and checksum.
    total = 0
    for member in members:
        with archive.open(member) as stream:
            total = _count(stream, total, limits)
    return None if stays_packed else archive.read(members[0])


def _is_clutter(name: str) -> bool:
    return bool(re.search(r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)", name))


def _count(stream: IO[bytes], total: int, limits: Limits) -> int:
    """Measure before keeping anything, so that a refusal takes no memory."""
    while chunk := stream.read(_CHUNK):
        total += len(chunk)
        limits.check_unpacked(total)
    return total
