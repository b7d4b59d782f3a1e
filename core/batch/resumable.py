"""Results written to a file as they come, with a journal from which a later run can resume.

The journal is SQLite, which gives writes that a kill cannot tear and a lock that dies with its process.
"""

import json
import os
import re
import shutil
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.files import check_writable, checksum, reason_of, replace_text
from ..base.version import VERSION
from .results import Format, Result
from .saved import START_BYTES, holds_results
from .task import Plan

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS run (settings TEXT);
CREATE TABLE IF NOT EXISTS entries (key BLOB, checksum TEXT, result TEXT);
COMMIT;
"""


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

    def entries(self) -> list[tuple[bytes, Result]]:
        """Each with its file's key, oldest first. A file that was measured again has several."""
        rows = self._database.execute("SELECT * FROM entries ORDER BY rowid")
        return [(key, Result.from_json(json.loads(result), digest)) for key, digest, result in rows]

    def restart(self, settings: Mapping[str, Any]) -> None:
        with self._database:
            self._database.execute("DELETE FROM entries")
            self._database.execute("DELETE FROM run")
            self._database.execute("INSERT INTO run VALUES (?)", [json.dumps(settings)])

    def add(self, key: bytes, result: Result) -> None:
        row = key, result.checksum, json.dumps(result.to_json())
        with self._database:
            self._database.execute("INSERT INTO entries VALUES (?, ?, ?)", row)

    def close(self) -> None:
        unused = self.settings() is None
        self._database.close()
        if unused:
            self._path.unlink(missing_ok=True)


def is_from_a_run(output: Path) -> bool:
    """Whether it holds results, or nothing. A journal is no proof, since it may outlive its output."""
    if not os.path.isfile(output):  # noqa: PTH113 (never raises)
        return False
    with output.open("rb") as file:
        start = file.read(START_BYTES)
    if not start or holds_results(start):
        return True
    if not (path := journal_path(output.resolve())).exists():
        return False
    # A table for reading has no mark of its format, but it opens with the name of a file, perhaps wrapped.
    opening = start.decode(errors="replace").split()
    with closing(Journal(path)) as journal:
        names = [result.file for _, result in journal.entries()]
    return any("".join(opening).startswith("".join(name.split())) for name in names)


def is_earlier_copy(path: Path, output: Path) -> bool:
    """Whether it is where the results of another release were put."""
    real = Path(os.path.realpath(output))
    pattern = rf"{re.escape(real.stem)}\.release-\d[\w.-]*{re.escape(real.suffix)}"
    return bool(re.fullmatch(pattern, path.name)) and path.parent.resolve() == real.parent


def _free_name(output: Path, release: str) -> Path:
    marks = (release if number == 1 else f"{release}-{number}" for number in count(1))
    names = (output.with_name(f"{output.stem}.release-{mark}{output.suffix}") for mark in marks)
    return next(name for name in names if not os.path.lexists(name))


_WAY_OUT = "choose another --output, or add --overwrite to replace it"


class ResumableFile:
    """The journal is the truth and the file is written from it, so a torn or missing line costs nothing.

    A file with a line that the journal cannot account for is someone's work, and is left alone. The
    output of another release is copied to `earlier_copy` and begun anew, since its values may differ.
    """

    def __init__(
        self, output: Path, form: Format, plan: Plan, paths: Sequence[Path], overwrite: bool
    ) -> None:
        self._output, self._form, self._plan = Path(os.path.realpath(output)), form, plan
        self._keys = {path: self._key(path) for path in paths}
        self.dropped = ""  # an unfinished last line that no run wrote, for the user to be shown
        self.earlier_copy: Path | None = None
        check_writable(self._output)
        self._journal = Journal(journal_path(self._output))
        try:
            self._resuming = not overwrite and self._output.exists() and self._output.stat().st_size > 0
            saved = self._journal.settings()
            if self._resuming and saved and saved["version"] != VERSION:
                self._resuming, self.earlier_copy = False, _free_name(self._output, saved["version"])
            self._entries = self._recover(saved) if self._resuming else {}
            done = {path: self._entries[self._keys[path]] for path in paths if self._is_done(path)}
        except BaseException:
            self._journal.close()
            raise
        self.todo = [path for path in paths if path not in done]
        self.kept = list(done.values())
        self._started = self._is_behind = False

    def add(self, path: Path, result: Result) -> None:
        key = self._keys[path]
        if not (self._started or self._resuming):
            if self.earlier_copy:
                shutil.copy2(self._output, self.earlier_copy)
            # Emptied first: a kill in between must not leave lines that no journal accounts for.
            replace_text(self._output, "")
            self._journal.restart(self._settings() | {"version": VERSION})
        self._journal.add(key, result)
        appends = self._started and not self._is_behind and key not in self._entries
        form = self._form.fitting(self._entries.values())
        self._entries[key], self._started = result, True
        try:
            if appends and form is form.fitting([result]):
                with self._output.open("a", encoding="utf-8", newline="") as file:
                    file.write(form.between + form.entry(result))
            else:
                replace_text(self._output, self._text().removesuffix(self._form.tail))
            self._is_behind = False
        except PermissionError:  # On Windows, someone is looking at the file. It catches up later.
            self._is_behind = True

    def close(self) -> None:
        try:
            if self._entries:
                replace_text(self._output, self._text())
        except PermissionError as error:
            raise InputError(
                f"The results cannot be written: {reason_of(error)}. "
                "They are kept, and the same command without --overwrite writes them."
            ) from error
        finally:
            self._journal.close()

    def _text(self) -> str:
        """Earlier runs' other files stay, ahead of this run's in the order given."""
        place = {key: at for at, key in enumerate(self._keys.values())}
        ordered = sorted(self._entries, key=lambda key: place.get(key, -1))
        return self._form.text([self._entries[key] for key in ordered])

    def _key(self, path: Path) -> bytes:
        """The same from any working folder, and after data and output have moved together."""
        real = Path(os.path.realpath(path))
        same_drive = real.drive == self._output.drive
        key = os.path.relpath(real, self._output.parent) if same_drive else str(real)
        # With slashes, so that Windows resumes a run from another system, and the other way round.
        return os.fsencode(key.replace(os.sep, "/"))

    def _checksum(self, path: Path) -> str | None:
        try:
            is_readable = path.is_file() and path.stat().st_size <= self._plan.limits.max_bytes
            return checksum(path) if is_readable else None
        except OSError:
            return None

    def _is_done(self, path: Path) -> bool:
        """A file that has since gone keeps its result; one that failed is tried again."""
        result = self._entries.get(self._keys[path])
        if result is None or result.error is not None or self._plan.has_attachment:
            return False
        return not os.path.lexists(path) or (result.checksum or "") == self._checksum(path)

    def _settings(self) -> dict[str, Any]:
        named = self._plan.stated() | self._plan.choices.to_dict() | {"kind": self._plan.format_name}
        return dict(json.loads(json.dumps(named | {"format": self._form.name})))

    def _recover(self, saved: Mapping[str, Any] | None) -> dict[bytes, Result]:
        if saved is None:
            raise InputError(f"The output file exists and is not from a run that can be resumed; {_WAY_OUT}.")
        if saved["kind"] != self._plan.format_name:
            raise InputError(f"The output file holds another kind of result ({saved['kind']}); {_WAY_OUT}.")
        if changed := [name for name, value in self._settings().items() if saved.get(name) != value]:
            raise InputError(
                f"The output file was made with other settings ({', '.join(changed)}); {_WAY_OUT}."
            )
        entries = self._journal.entries()
        results = [result for _, result in entries]
        # The file may be from before or after a regression widened it.
        texts = map(self._form.text, (results, [each for each in results if not each.is_regression]))
        known = _lines("".join(texts).encode())
        *whole, last = _lines(self._output.read_bytes())
        torn = any(line.startswith(last) for line in known)
        if not (set(whole) <= set(known) and (whole or torn)):
            raise InputError(f"The output file has been edited or replaced since it was written; {_WAY_OUT}.")
        self.dropped = "" if torn else last.decode(errors="replace")
        return dict(entries)


def _lines(content: bytes) -> list[bytes]:
    """Without JSON's joining commas, or the zeros that a crash can leave at a file's end."""
    return [line.rstrip(b",\r\0") for line in content.split(b"\n")]
