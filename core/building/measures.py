"""Compute the reference tables, with the code that measures users' data, and record how they were made."""

import json
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from ..base.files import checksum, replace_text
from ..base.progress import Progress, silent, within
from ..base.version import VERSION
from ..data.encoding import Encoded
from ..data.problem import make_problem
from ..geometry.geometry import Geometry
from ..measures.catalogue import SURVEY
from ..measures.compute import Row, compute, pair_row
from ..reference.layout import EVERYDAY, NOISE, PARTS, RECORD, SURVEY_PART, table_name
from .sources import NOISE_FEATURES, NOISE_ROWS_PER_CLASS, SEED, ReferenceSource, load_sources, source_files

# The survey compares every row with every other.
EVERYDAY_SURVEY_ROWS = 3_000
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")


def problem_row(source: ReferenceSource, encoded: Encoded, pair: tuple[str, str], part: str) -> Row:
    """One line of a table; `part` is a scale or the survey."""
    if part == SURVEY_PART:
        most = EVERYDAY_SURVEY_ROWS if source.collection == EVERYDAY else None
        values = compute(Geometry(make_problem(encoded, *pair, seed=SEED, max_rows=most)), SURVEY)
        return {"source": source.name, "class_a": pair[0], "class_b": pair[1], **values}
    geometry = Geometry(make_problem(encoded, *pair, part, SEED))
    row = pair_row(geometry)
    kind = NOISE if source.name == NOISE else "separable" if row["separable"] else "nonseparable"
    return {"source": source.name, "kind": kind, "class_a": pair[0], "class_b": pair[1], **row}


def build(
    uci: Path | None,
    wider: Path | None,
    everyday: Path | None,
    output: Path,
    parts: Sequence[str] = PARTS,
    progress: Progress = silent,
) -> Iterator[Path]:
    """Write and yield each table as soon as it is whole, so that an interruption loses one at most."""
    files = source_files(uci, wider, everyday)
    output.mkdir(parents=True, exist_ok=True)
    progress("Reading the data sets", 0.0)
    sources = list(load_sources(uci, wider, everyday))
    todo = [(collection, part) for collection in dict.fromkeys(files.values()) for part in parts]
    for at, (collection, part) in enumerate(todo):
        members = [source for source in sources if source.collection == collection]
        table = _table(members, part, within(progress, at / len(todo), (at + 1) / len(todo)))
        path = output / table_name(collection, part)
        replace_text(path, table.to_csv(index=False, lineterminator="\n"))
        record_table(path, len(table), collection, [file for file in files if files[file] == collection])
        yield path


def _table(sources: Sequence[ReferenceSource], part: str, progress: Progress) -> pd.DataFrame:
    total = sum(len(source.pairs) for source in sources)
    rows: list[Row] = []
    for source in sources:
        encoded = source.data.encoded()
        for pair in source.pairs:
            progress(f"{source.name} ({part})", len(rows) / total)
            rows.append(problem_row(source, encoded, pair, part))
    return pd.DataFrame(rows)


def record_table(table: Path, problems: int, collection: str, inputs: Iterable[Path]) -> None:
    path = table.with_name(RECORD)
    record: dict[str, Any] = json.loads(path.read_text("utf-8")) if path.exists() else {}
    record[table.name] = {
        "problems": problems,
        "sha256": checksum(table),
        "seed": SEED,
        "version": VERSION,
        "libraries": {name: version(name) for name in _LIBRARIES},
        "inputs": {file.name: checksum(file) for file in inputs},
    }
    if collection == "paper":
        record[table.name]["noise"] = {"sets": len(NOISE_FEATURES), "rows_per_class": NOISE_ROWS_PER_CLASS}
    if table.name == table_name(EVERYDAY, SURVEY_PART):
        record[table.name]["most_rows"] = EVERYDAY_SURVEY_ROWS
    replace_text(path, json.dumps(dict(sorted(record.items())), indent=1) + "\n")
