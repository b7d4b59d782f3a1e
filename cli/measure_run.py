"""One run of `separatrix measure`: files in, results out, and the user kept informed."""

import os
import sqlite3
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..core.base.errors import InputError
from ..core.base.progress import Progress
from ..core.base.threads import thread_count
from ..core.base.wording import listed
from ..core.batch.inputs import find_inputs, shown
from ..core.batch.local import run_here
from ..core.batch.results import Format, Result, csv_format, json_format
from ..core.batch.resumable import ResumableFile, journal_path
from ..core.batch.stream import Stream
from ..core.batch.task import BatchPlan
from .result_table import table_format
from .terminal import PLAIN_WIDTH, output_width, say, show_notices, terminal_progress

# Even an empty file takes about as long as this many bytes do.
_BYTES_OF_OVERHEAD = 10_000


@dataclass(frozen=True)
class Run:
    given: Sequence[Path]
    plan: BatchPlan
    form: str
    output: Path | None
    overwrite: bool
    jobs: int | None
    scheduler: str | None

    def execute(self) -> int:
        """Returns the number of files that failed."""
        files = self._files()
        with _write_errors_named(), self._sink(files) as sink:
            if kept := len(files) - len(sink.todo):
                say(f"Resuming: {kept:,} of {len(files):,} files are done already.")
            failures = self._measure(sink)
        if not self._is_one_file():
            where = f"; the results are in {shown(self.output)}" if self.output else ""
            say(f"{len(files) - failures:,} of {len(files):,} files measured, {failures:,} failed{where}.")
        return failures

    def _is_one_file(self) -> bool:
        return len(self.given) == 1 and not os.path.isdir(self.given[0])  # noqa: PTH112 (never raises)

    def _files(self) -> list[Path]:
        # On resuming, a pattern such as *.csv takes in the output too, and that is harmless.
        output = self.output and Path(os.path.realpath(self.output))
        if output and str(output) in map(os.path.realpath, self.given) and not journal_path(output).exists():
            raise InputError("The output is one of the files to measure; choose another --output.")
        inputs = find_inputs(self.given, output)
        if inputs.skipped:
            say(f"Left out as not data: {listed([shown(path) for path in inputs.skipped])}.")
        if not inputs.files:
            raise InputError("There is no data file to measure there.")
        return inputs.files

    def _format(self) -> Format:
        if self.form == "table":
            return table_format(self.plan.settings, PLAIN_WIDTH if self.output else output_width())
        return (csv_format if self.form == "csv" else json_format)(self.plan.settings)

    @contextmanager
    def _sink(self, files: list[Path]) -> Iterator[Stream | ResumableFile]:
        with ExitStack() as stack:
            if self.output and (self.output.is_file() or not self.output.exists()):
                file = ResumableFile(self.output, self._format(), self.plan, files, self.overwrite)
                if file.dropped:
                    say(f"Dropped the output's unfinished last line: {file.dropped}")
                yield stack.enter_context(closing(file))
                return
            # A device or a pipe cannot be resumed or replaced, only written to.
            device = stack.enter_context(self.output.open("w", encoding="utf-8")) if self.output else None
            yield stack.enter_context(closing(Stream(lambda text: _put(text, device), self._format(), files)))

    def _results(self, files: list[Path], progress: Progress) -> Generator[tuple[Path, Result]]:
        if self.scheduler is None:
            return run_here(files, self.plan, self.jobs or thread_count(), progress)
        from ..core.batch.cluster import run_on_cluster

        return run_on_cluster(files, self.plan, self.scheduler, say)

    def _measure(self, sink: Stream | ResumableFile) -> int:
        failures = 0
        with terminal_progress() as bar:
            tally = _Tally(sink.todo, bar)
            with closing(self._results(sink.todo, tally.within_file)) as results:
                for path, result in results:
                    if result.error is not None and self._is_one_file():
                        raise InputError(f"{result.file}: {result.error}")
                    sink.add(path, result)
                    self._tell(result, tally.finish(path))
                    failures += result.error is not None
        return failures

    def _tell(self, result: Result, count: str) -> None:
        line = f"{result.file}: {result.summary if result.error is None else f'error: {result.error}'}"
        # A table starts with this line itself, so only a log of many files has it again.
        in_table = self.form == "table" and not self.output
        if not (in_table and (self._is_one_file() or sys.stdout.isatty())):
            say(line if self._is_one_file() else f"[{count}] {line}")
        show_notices(result.notices, indent="" if self._is_one_file() else "  ")


class _Tally:
    """Progress over files, each weighted by its size so that the time left is about right."""

    def __init__(self, files: Sequence[Path], bar: Progress) -> None:
        sizes = {path: _size(path) + _BYTES_OF_OVERHEAD for path in files}
        total = sum(sizes.values())
        self._left = {path: size / total for path, size in sizes.items()}
        self._files, self._done, self._bar = len(files), 0.0, bar
        bar(f"{self._count()} files", 0.0)

    def within_file(self, step: str, done: float) -> None:
        current = next(iter(self._left.values()))
        self._bar(step if self._files == 1 else f"{self._count()} files", self._done + done * current)

    def finish(self, path: Path) -> str:
        self._done += self._left.pop(path)
        self._bar(f"{self._count()} files", self._done)
        return self._count()

    def _count(self) -> str:
        return f"{self._files - len(self._left)}/{self._files}"


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _put(text: str, device: TextIO | None) -> None:
    print(text, end="", file=device or sys.stdout, flush=True)


@contextmanager
def _write_errors_named() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.Error) as error:
        cause = str(getattr(error, "strerror", None) or error).lower()
        raise InputError(f"The results cannot be written: {cause}.") from error
