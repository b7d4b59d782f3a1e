"""The record that lets a run resume: every finished file, with the checksum of what was measured.

It is SQLite, which gives writes that a kill cannot tear and a lock that dies with its process.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..export.results import Result

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS run (settings TEXT);
CREATE TABLE IF NOT EXISTS entries (key BLOB, checksum TEXT, result TEXT);
COMMIT;
"""


class Entry(NamedTuple):
    key: bytes
    checksum: str | None
    result: Result


def journal_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.journal")


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        # Touched first, since SQLite does not say why a file cannot be opened.
        path.touch()
        self._database = sqlite3.connect(path, timeout=0)
        try:
            self._database.executescript(_SCHEMA)
        except sqlite3.Error as error:
            self._database.close()
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise InputError("Another run is writing to this output.") from error
            raise InputError(f"The hidden file {path.name} cannot be used ({error}); remove it.") from error

    def settings(self) -> dict[str, Any] | None:
        saved = self._database.execute("SELECT settings FROM run").fetchone()
        return dict(json.loads(saved[0])) if saved else None

    def entries(self) -> Iterator[Entry]:
        """Oldest first. A file that was measured again has several."""
        for key, checksum, result in self._database.execute("SELECT * FROM entries ORDER BY rowid"):
            yield Entry(key, checksum, Result.from_json(json.loads(result)))

    def restart(self, settings: Mapping[str, Any]) -> None:
        with self._database:
            self._database.execute("DELETE FROM entries")
            self._database.execute("DELETE FROM run")
            self._database.execute("INSERT INTO run VALUES (?)", [json.dumps(settings)])

    def add(self, entry: Entry) -> None:
        row = entry.key, entry.checksum, json.dumps(entry.result.to_json())
        with self._database:
            self._database.execute("INSERT INTO entries VALUES (?, ?, ?)", row)

    def close(self) -> None:
        unused = self.settings() is None
        self._database.close()
        if unused:
            self._path.unlink(missing_ok=True)
