"""The jobs behind the first screen and the Data page."""

from pathlib import Path
from typing import Any

from ...core.base.progress import Progress
from ...core.batch.saved import read_results
from ...core.diagnosis.diagnosis import Measured, chance_of, from_results, measure_dataset
from ...core.explain.chance import Chance
from ...core.measures.profile import Settings
from ...core.reading.inspection import Inspection, inspect
from .job import Job, Source
from .store import Upload


def inspection_job(upload: Upload) -> Job:
    return Job(inspect_upload, upload)


def inspect_upload(source: Source, progress: Progress) -> Inspection:
    progress("Looking at the columns", 0.0)
    return inspect(source.store.source(source.upload), source.upload.choices, source.store.config.limits)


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
