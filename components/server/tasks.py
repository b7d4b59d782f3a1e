"""The jobs behind the first screen and the Data page."""

from pathlib import Path
from typing import Any

from ...core.base.progress import Progress
from ...core.batch.saved import SavedResults, read_results
from ...core.diagnosis.diagnosis import Answers, Diagnosis
from ...core.measures.profile import Settings
from ...core.reading.inspection import Inspection, inspect
from .job import Job, Source
from .store import Upload


def inspection_job(upload: Upload) -> Job:
    return Job(inspect_upload, upload)


def inspect_upload(source: Source, progress: Progress) -> Inspection:
    progress("Looking at the columns", 0.0)
    return inspect(source.store.source(source.upload), source.upload.choices, source.store.config.limits)


def measure_upload(source: Source, progress: Progress, **settings: Any) -> Answers:
    progress("Reading the file", 0.0)
    return first_screen(Diagnosis(source.dataset, Settings.of(**settings), progress=progress))


def first_screen(found: Diagnosis) -> Answers:
    _ = found.summary, found.notices, found.exact_seconds, found.findings
    return found.answers


def open_results(source: Source, progress: Progress) -> SavedResults | None:
    progress("Reading the results", 0.0)
    file = source.store.source(source.upload)
    return read_results(file.read_bytes() if isinstance(file, Path) else file)
