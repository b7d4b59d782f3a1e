"""The tasks behind the first screen."""

from pathlib import Path
from typing import Any

from ..explain.chance import Chance
from ..export.saved import read_results
from ..measured import Measured, chance_of, from_results, measure_dataset
from ..profile import Settings
from ..progress import Progress
from .job import Source


def measure_upload(source: Source, progress: Progress, **settings: Any) -> Measured:
    progress("Reading the file", 0.0)
    return measure_dataset(source.dataset(), progress, **settings)


def open_results(source: Source, progress: Progress) -> Measured:
    progress("Reading the results", 0.0)
    file = source.store.source(source.upload)
    table = read_results(file.read_bytes() if isinstance(file, Path) else file)
    assert table is not None  # The upload was recognised by the same first bytes.
    return from_results(table)


def shuffle_pair(source: Source, progress: Progress, classes: list[str], settings: dict[str, Any]) -> Chance:
    return chance_of(source.dataset(), classes, Settings(**settings))
