"""A table that grows a line at a time, so that an interrupted build goes on where it stopped."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..base.errors import InputError
from ..base.files import replace_text


class GrowingTable:
    """`keys` are the columns that identify a line. `record` says what the lines are made from."""

    def __init__(
        self, path: Path, keys: Sequence[str], columns: Sequence[str], record: Mapping[str, Any]
    ) -> None:
        self._path, self._keys, self._columns = path, list(keys), [*keys, *columns]
        path.parent.mkdir(parents=True, exist_ok=True)
        self._claim(record)
        # A build that was killed may have left half a line.
        whole_lines = path.read_bytes().rpartition(b"\n")[0] if path.exists() else b""
        path.write_bytes((whole_lines or ",".join(self._columns).encode()) + b"\n")
        self.done = set(self._read()[self._keys].itertuples(index=False, name=None))

    def add(self, line: Mapping[str, Any]) -> None:
        pd.DataFrame([line], columns=self._columns).to_csv(
            self._path, mode="a", header=False, index=False, float_format="%.5g", lineterminator="\n"
        )

    def finish(self) -> int:
        """Sorts the lines, and returns how many there are."""
        table = self._read().sort_values(self._keys)
        replace_text(self._path, table.to_csv(index=False, lineterminator="\n"))
        return len(table)

    def _read(self) -> pd.DataFrame:
        return pd.read_csv(self._path, dtype=str, keep_default_na=False)

    def _claim(self, record: Mapping[str, Any]) -> None:
        """Lines made from other inputs or settings must not mix with new ones."""
        beside = self._path.with_suffix(".json")
        if self._path.exists() and not (beside.exists() and json.loads(beside.read_text("utf-8")) == record):
            raise InputError(
                f"The folder's {self._path.name} was made from other inputs or versions; "
                "delete it or choose another folder."
            )
        replace_text(beside, json.dumps(record, indent=2) + "\n")
