"""Uploads and results on disk, reached by tokens and gone after a while."""

import hashlib
import math
import re
import secrets
import shutil
import sqlite3
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from errno import EDQUOT, ENOSPC
from pathlib import Path
from typing import IO, Any

from diskcache import Cache

from ...core.base.errors import InputError
from ...core.batch.saved import START_BYTES, holds_results
from ...core.data.examples import EXAMPLES, example_file
from ...core.learn.studies import gaussian_results
from ...core.reading.choices import MEGABYTE, Choices
from .config import Config
from .entries import Entry, WholeFiles, entries_of

# Uploads leave this much of the disk free, so that the jobs under way can still save their results.
RESERVE_BYTES = 50 * MEGABYTE
# Results leave this much, so that the database can still list them.
DATABASE_BYTES = MEGABYTE
LONGEST_NAME = 80
# The paper's Figure 11 leads to it. It is a table of results, so it is not among the data sets on offer.
GAUSSIANS = "gaussians"
BUILT_IN = (*EXAMPLES, GAUSSIANS)
GONE = "This upload has expired or was deleted; drop the file again."
DISK_FULL = "The server's disk is full; delete an upload, or try again later."
# Keys of what cannot be computed again, and so goes only with its upload. All else is a result.
_LASTING = ("file:", "upload:", "tested:", "job:", "note:", "brushed:")


@dataclass(frozen=True)
class Upload:
    """A file and one way of reading it. Other choices give another token, so Back undoes a change."""

    token: str
    name: str
    content: str
    file: str
    size: int = 0
    expires: float | None = None
    holds_results: bool = False
    choices: Choices = field(default_factory=Choices)

    @property
    def is_example(self) -> bool:
        return self.file in BUILT_IN

    @property
    def key(self) -> str:
        """Names it as the token does, but opens nothing."""
        return hashlib.sha256(self.token.encode()).hexdigest()[:8]

    @property
    def file_name(self) -> str:
        """What a download of the file is called: its own name, if a browser saves that unchanged."""
        if self.is_example:
            return f"{self.file}.csv"
        if re.fullmatch(r'\w[^\\/:*?"<>|%~]*\.[A-Za-z]\w*', self.name):
            return self.name
        return f"table-{self.content[:6]}.data"


def example_upload(name: str) -> Upload:
    if name == GAUSSIANS:
        return Upload(name, "Gaussians", content=name, file=name, holds_results=True)
    return Upload(name, EXAMPLES[name].title, content=name, file=name)


@contextmanager
def reporting_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (ENOSPC, EDQUOT):
            raise InputError(DISK_FULL) from error
        raise
    except sqlite3.OperationalError as error:
        # The cache answers a failed write with a rollback, which may fail in its turn.
        codes = {getattr(each, "sqlite_errorcode", 0) & 0xFF for each in (error, error.__context__)}
        if codes & {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}:
            raise InputError(DISK_FULL) from error
        raise


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """A server knows only its own jobs, so no second one may start. The lock dies with its process."""
    with _opening(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / "separatrix-store.lock", timeout=0)
    with closing(lock):
        with _opening(folder):
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield


@contextmanager
def _opening(folder: Path) -> Iterator[None]:
    try:
        with reporting_full_disk():
            yield
    except InputError as error:
        raise InputError(
            f"The disk that holds {folder} is full; free some space, or choose another --cache-dir."
        ) from error
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(
                f"Another server is using {folder}; stop it, or give this one another --cache-dir."
            ) from error
        reason = getattr(error, "strerror", error)
        raise InputError(
            f"Cannot keep uploads in {folder} ({reason}); choose another --cache-dir."
        ) from error


class _Hashing:
    """A stream that is hashed and counted as it is read, and whose start is kept."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.hash, self.size = stream, hashlib.sha256(), 0
        self.start = b""

    def read(self, size: int) -> bytes:
        chunk = self.stream.read(size)
        self.start += chunk[: START_BYTES - len(self.start)]
        self.hash.update(chunk)
        self.size += len(chunk)
        return chunk


class Store:
    def __init__(self, config: Config) -> None:
        self.config = config
        # A folder of its own, since tidying removes every file that the cache does not know.
        self.folder = config.cache_dir / "separatrix-store"
        self._undeleted: set[Path] = set()
        with _opening(config.cache_dir):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.cache = Cache(
                self.folder,
                disk=WholeFiles,
                tag_index=True,
                # The cache would evict entries with no regard to whose they are, so `sweep` does that.
                eviction_policy="none",
                cull_limit=0,
                # Every value in a file: what is deleted from the database lingers in its log.
                disk_min_file_size=0,
            )

    def add(self, name: str, stream: IO[bytes], size: int) -> Upload:
        self.config.limits.check_bytes(size)
        if size > self.config.cache_megabytes * MEGABYTE / 2:
            raise InputError(
                f"This file would fill the {self.config.cache_megabytes:,} MB that this server stores."
            )
        self._need(size + RESERVE_BYTES)
        token, hashing, seconds = _new_token(), _Hashing(stream), self.config.keep_hours * 3600
        with reporting_full_disk():
            self.cache.set(f"file:{token}", hashing, read=True, expire=seconds, tag=token)
        name = "".join(filter(str.isprintable, name))[:LONGEST_NAME].strip() or "Untitled"
        content, expires = hashing.hash.hexdigest(), time.time() + seconds
        return self._record(
            Upload(token, name, content, token, hashing.size, expires, holds_results(hashing.start))
        )

    def revise(self, upload: Upload, choices: Choices) -> Upload:
        """The same file under a new token, to be read with other choices."""
        return self._record(replace(upload, token=_new_token(), choices=choices))

    def find(self, token: str) -> Upload | None:
        if token in BUILT_IN:
            return example_upload(token)
        record = self.cache.get(f"upload:{token}")
        if record is None or not self._holds(record["file"]):
            return None
        return Upload(**record | {"choices": Choices.from_dict(record["choices"])})

    def source(self, upload: Upload) -> Path | bytes:
        """What to give the reader."""
        if upload.is_example:
            return gaussian_results() if upload.file == GAUSSIANS else example_file(upload.file)
        if (path := self._path(upload.file)) is None:
            raise InputError(GONE)
        return path

    def delete(self, upload: Upload) -> None:
        """Removes the file, every way of reading it, and all that was computed from it."""
        if not upload.is_example:
            with suppress(InputError), reporting_full_disk():
                self._erase({upload.file})

    def keep(self, key: str, value: Any, upload: Upload, test: Upload | None = None) -> None:
        """Stores something derived from an upload and perhaps its test set, for no longer than either."""
        if test:
            # An entry has one tag, so the test set lists its entries, for as long as any of them may live.
            with reporting_full_disk(), self.cache.transact():
                keys = {*self.cache.get(_tested_key(test.file), ()), key}
                self._set(_tested_key(test.file), keys, replace(test, expires=None), tag=test.file)
        first = min(upload, test or upload, key=lambda each: each.expires or math.inf)
        self._set(key, value, first, tag=upload.file)
        # Asked after the write, so that a deletion at any moment leaves nothing behind.
        if gone := {each.file for each in (upload, test) if each and not self._holds(each.file)}:
            with reporting_full_disk():
                self.cache.delete(key)
                self._erase(gone)

    def get(self, key: str) -> Any:
        return self.cache.get(key)

    def __contains__(self, key: str) -> bool:
        return key in self.cache

    def sweep(self) -> None:
        """Removes what is past its age or has lost its upload, then what is past the store's size."""
        for path in self._undeleted.copy():
            self._remove(path)
        self.cache.expire()
        owners = {entry.owner for entry in entries_of(self.cache)}
        if gone := {owner for owner in owners if not self._holds(owner)}:
            self._erase(gone)
        if self._excess() > 0:
            self._shrink()

    def tidy(self) -> None:
        """Removes the half-written files that a killed process leaves. That can wait if the disk is full."""
        with warnings.catch_warnings(action="ignore"), suppress(InputError), reporting_full_disk():
            self.cache.check(fix=True)

    def _record(self, upload: Upload) -> Upload:
        # Plain values, so that a later version can read them whatever became of the classes.
        record = asdict(upload) | {"choices": upload.choices.to_dict()}
        self._set(f"upload:{upload.token}", record, upload, tag=upload.file)
        return upload

    def _set(self, key: str, value: Any, upload: Upload, tag: str) -> None:
        seconds = upload.expires - time.time() if upload.expires else self.config.keep_hours * 3600
        self._need(DATABASE_BYTES)
        with reporting_full_disk():
            self.cache.set(key, value, expire=seconds, tag=tag)

    def _need(self, size: int) -> None:
        if shutil.disk_usage(self.folder).free < size:
            raise InputError(DISK_FULL)

    def _path(self, file: str) -> Path | None:
        path: Path | None = self.cache.get(f"file:{file}", read=True)
        return path if path and path not in self._undeleted and path.exists() else None

    def _holds(self, file: str) -> bool:
        return file in BUILT_IN or self._path(file) is not None

    def _excess(self) -> int:
        return int(self.cache.volume() - self.config.cache_megabytes * MEGABYTE)

    def _shrink(self) -> None:
        """Results can be computed again, so an upload goes only if all of them would not make the room."""
        entries = entries_of(self.cache)
        results = [entry for entry in entries if not entry.key.startswith(_LASTING)]
        for oldest in (entry.owner for entry in entries if entry.key.startswith("file:")):
            if self._excess() <= sum(entry.size for entry in results):
                break
            self._erase({oldest})
        for entry in results:
            if self._excess() <= 0:
                break
            self._drop([entry])

    def _erase(self, files: set[str]) -> None:
        # From here on, `keep` takes back whatever a job still writes.
        for path in filter(None, map(self._path, files)):
            self._remove(path)
        tested = {key for file in files for key in self.cache.get(_tested_key(file), ())}
        self._drop([entry for entry in entries_of(self.cache) if entry.owner in files or entry.key in tested])
        for file in files:
            self.cache.evict(file)  # The entries that have expired are not listed.

    def _drop(self, entries: Sequence[Entry]) -> None:
        """The files go first, since on a full disk the database has no room to note a deletion."""
        for entry in entries:
            if entry.path:
                self._remove(entry.path)
        for entry in entries:
            self.cache.delete(entry.key)

    def _remove(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
            self._undeleted.discard(path)
        except PermissionError:  # Windows keeps a file that a job still has open, so the sweep tries again.
            self._undeleted.add(path)


def _tested_key(file: str) -> str:
    return f"tested:{file}"


def _new_token() -> str:
    return secrets.token_urlsafe(16)
