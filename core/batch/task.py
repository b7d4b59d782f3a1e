"""Measuring one file: the unit of work, here, in a worker process or on a cluster."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import InputError
from ..base.notices import merged
from ..base.progress import Progress, silent, within
from ..base.threads import thread_budget
from ..base.wording import with_flags
from ..measures.profile import Settings, measure
from ..reading.choices import Choices, Limits
from ..reading.reader import read_dataset
from .results import Result

_READING_SHARE = 0.05


@dataclass(frozen=True)
class BatchPlan:
    """What is done to every file of a run."""

    settings: Settings
    choices: Choices
    limits: Limits


def measure_file(
    name: str, source: Path | bytes, plan: BatchPlan, threads: int = 1, progress: Progress = silent
) -> Result:
    """Whatever goes wrong with this file becomes its result, so that the other files go on."""
    try:
        with thread_budget(threads):
            progress("Reading", 0.0)
            data = read_dataset(source, plan.choices, plan.limits)
            measuring = within(progress, _READING_SHARE, 1.0)
            profile = measure(data, plan.settings, measuring)
    except Exception as error:
        return failure(name, error)
    return replace(Result.of(name, profile, data.summary), notices=merged(data.notices, profile.notices))


def failure(name: str, error: Exception) -> Result:
    if isinstance(error, InputError):
        return Result(name, error=with_flags(str(error), error.settings))
    if isinstance(error, OSError) and error.strerror:
        return Result(name, error=f"The file cannot be read: {error.strerror.lower()}.")
    if isinstance(error, MemoryError):
        return Result(name, error="There is not enough memory for this file; try --max-rows or fewer --jobs.")
    detail = " ".join(str(error).split()).rstrip(".")
    return Result(name, error=f"A fault in Separatrix stopped this file ({type(error).__name__}: {detail}).")
