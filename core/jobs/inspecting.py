"""The task behind the Data page."""

from ..progress import Progress
from ..reading.inspection import Inspection, inspect
from .job import Job, Source
from .store import Upload


def inspection_job(upload: Upload) -> Job:
    return Job(inspect_upload, upload)


def inspect_upload(source: Source, progress: Progress) -> Inspection:
    progress("Looking at the columns", 0.0)
    return inspect(source.store.source(source.upload), source.upload.choices, source.store.config.limits)
