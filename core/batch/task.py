"""The unit of work: one file, here, in a worker process or on a cluster."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import ClassVar

from ..base.errors import InputError
from ..base.progress import Progress, silent, within
from ..base.threads import thread_budget
from ..base.wording import with_flags
from ..data.dataset import Dataset
from ..measures.profile import Settings
from ..reading.choices import Choices, Limits
from ..reading.reader import read_with_checksum
from .results import Fields, Format, Result, json_format

_READING_SHARE = 0.05


@dataclass(frozen=True)
class Plan(ABC):
    """What is done to every file of a run, and how it is saved."""

    settings: Settings
    choices: Choices
    limits: Limits

    format_name: ClassVar[str]
    format_version: ClassVar[int]
    verb: ClassVar[str] = "measure"
    less_memory: ClassVar[str] = "--max-rows"

    @abstractmethod
    def result(self, file: str, data: Dataset, progress: Progress) -> Result: ...

    @abstractmethod
    def csv_format(self) -> Format: ...

    def json_format(self) -> Format:
        return json_format(self.format_name, self.format_version, self.stated())

    def stated(self) -> Fields:
        """With the choices, all that shapes a saved result. A run resumes only under the same."""
        return asdict(self.settings)

    @property
    def has_attachment(self) -> bool:
        """Then no saved result will do."""
        return False


def work_on(
    name: str, source: Path | bytes, plan: Plan, threads: int = 1, progress: Progress = silent
) -> Result:
    """Whatever goes wrong with this file becomes its result, so that the other files go on."""
    try:
        with thread_budget(threads):
            progress("Reading", 0.0)
            data, checksum = read_with_checksum(source, plan.choices, plan.limits)
            return replace(plan.result(name, data, within(progress, _READING_SHARE, 1.0)), checksum=checksum)
    except Exception as error:
        return Result(name, error=cause_of(error, plan))


def cause_of(error: Exception, plan: Plan) -> str:
    if isinstance(error, InputError):
        return with_flags(str(error), error.settings)
    if isinstance(error, MemoryError):
        return f"There is not enough memory for this file; try {plan.less_memory} or fewer --jobs."
    detail = " ".join(str(error).split()).rstrip(".")
    return f"A fault in Separatrix stopped this file ({type(error).__name__}: {detail})."
