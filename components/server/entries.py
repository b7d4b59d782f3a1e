"""The cache's entries as files, so that they can be weighed and removed without being opened."""

from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from diskcache import UNKNOWN, Cache, Disk

_being_written: ContextVar[str | None] = ContextVar("being_written")


class Entry(NamedTuple):
    """`owner` is the uploaded file or the example that it belongs to. A bare number has no `path`."""

    key: str
    owner: str
    path: Path | None

    @property
    def size(self) -> int:
        try:
            return self.path.stat().st_size if self.path else 0
        except FileNotFoundError:
            return 0


class WholeFiles(Disk):  # type: ignore[misc]
    def __init__(self, directory: str, **settings: Any) -> None:
        super().__init__(directory, **settings)
        self._folder = Path(directory)

    def filename(self, key: Any = UNKNOWN, value: Any = UNKNOWN) -> tuple[str, str]:
        name, path = super().filename(key, value)
        _being_written.set(path)
        return name, path

    def store(self, value: Any, read: bool, key: Any = UNKNOWN) -> Any:
        """A file that could not be finished is in no entry, so Delete would never find it."""
        _being_written.set(None)
        try:
            return super().store(value, read, key)
        except BaseException:
            if path := _being_written.get():
                Path(path).unlink(missing_ok=True)
            raise

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> Any:
        """With `read`, gives the path of any entry's file, and leaves a pickle shut."""
        if read:
            return self._folder / filename if filename else None
        return super().fetch(mode, filename, value, read)


def entries_of(cache: Cache) -> list[Entry]:
    """Oldest first. What has expired or has no owner, such as Dash's own, is left out."""
    found = ((key, *cache.get(key, read=True, tag=True)) for key in cache)
    return [Entry(key, owner, path) for key, path, owner in found if owner]
