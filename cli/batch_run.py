"""One run over files: results out, and the user kept informed."""

import sqlite3
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Protocol

from ..core.base.errors import InputError
from ..core.base.files import is_among, is_closed_pipe, reason_of
from ..core.base.notices import Notice
from ..core.base.options import CLASSIFICATION
from ..core.base.progress import Progress
from ..core.base.threads import thread_count
from ..core.base.wording import listed
from ..core.batch.inputs import find_inputs, shown
from ..core.batch.local import run_here
from ..core.batch.results import Format, Result
from ..core.batch.resumable import ResumableFile, is_earlier_copy, is_from_a_run
from ..core.batch.stream import Stream
from ..core.batch.task import Plan
from .options import Batch
from .terminal import PLAIN_WIDTH, output_width, paragraph, say, show_notices, terminal_progress

# Even an empty file takes about as long as this many bytes do.
_BYTES_OF_OVERHEAD = 10_000


class Presenter(Protocol):
    """How a result is put to a person."""

    def text(self, result: Result, width: int) -> str:
        """The whole of it, for the format called table."""

    def line(self, result: Result) -> str:
        """For the log."""

    def notices(self, result: Result, beside_text: bool) -> list[Notice]:
        """For the log. `beside_text` says that the whole text is on standard output."""


@dataclass(frozen=True)
class Run:
    batch: Batch
    plan: Plan
    view: Presenter

    def execute(self) -> list[Result]:
        """The result of each file, be it new or kept from an earlier run."""
        files, output = self._files(), self.batch.output
        with _write_errors_named(), self._sink(files) as sink:
            if sink.kept:
                say(f"Resuming: {len(sink.kept):,} of {len(files):,} files are done already.")
            results = sink.kept + self._work(sink)
        if not self.batch.is_one_file:
            failures = sum(result.error is not None for result in results)
            where = f"; the results are in {shown(output)}" if output else ""
            done = f"{len(files) - failures:,} of {len(files):,} files {self.plan.verb}d"
            say(f"{done}, {failures:,} failed{where}.")
        return results

    def _files(self) -> list[Path]:
        (files, skipped), output, verb = find_inputs(self.batch.files), self.batch.output, self.plan.verb
        if output:
            # On resuming, a folder or a pattern such as *.csv takes in the output too, and that is harmless.
            if is_among(output, files) and not is_from_a_run(output):
                raise InputError(f"The output is one of the files to {verb}; choose another --output.")
            files = [
                path for path in files if not (is_among(path, [output]) or is_earlier_copy(path, output))
            ]
        if skipped:
            say(f"Left out as not data: {listed(map(shown, skipped))}.")
        if not files:
            raise InputError(f"There is no data file to {verb} there.")
        return files

    def _format(self) -> Format:
        if self.batch.form == "json":
            return self.plan.json_format()
        if self.batch.form == "csv":
            # Where no file can be a regression, the header is known and the rows need not wait for it.
            form = self.plan.csv_format()
            return replace(form, widened=None) if self.plan.choices.task == CLASSIFICATION else form
        width = PLAIN_WIDTH if self.batch.output else output_width()

        def entry(result: Result) -> str:
            if result.error is not None:
                return paragraph(f"{result.file}: error: {result.error}", width)
            return self.view.text(result, width)

        return Format("table", "", entry, between="\n")

    @contextmanager
    def _sink(self, files: list[Path]) -> Iterator[Stream | ResumableFile]:
        output = self.batch.output
        # A device or a pipe cannot be resumed or replaced, only written to.
        if not output or (output.exists() and not output.is_file()):
            with output.open("w", encoding="utf-8", newline="") if output else nullcontext() as device:
                # Standard output is looked up at each write, since the progress bar redirects it.
                write = partial(print, end="", file=device, flush=True)
                with closing(Stream(write, self._format(), files)) as stream:
                    yield stream
            return
        with closing(ResumableFile(output, self._format(), self.plan, files, self.batch.overwrite)) as file:
            if file.dropped:
                say(f"Dropped the output's unfinished last line: {file.dropped}")
            if file.earlier_copy:
                say(
                    f"Another release wrote this output, so every file is {self.plan.verb}d again. "
                    f"Its results are kept in {shown(file.earlier_copy)}."
                )
            try:
                yield file
            except KeyboardInterrupt as interrupt:
                without = " without --overwrite" if self.batch.overwrite else ""
                interrupt.add_note(f"The same command{without} resumes the run.")
                raise

    def _results(self, files: list[Path], progress: Progress) -> Generator[tuple[Path, Result]]:
        if self.batch.scheduler is None:
            return run_here(files, self.plan, self.batch.jobs or thread_count(), progress)
        from ..core.batch.cluster import run_on_cluster

        return run_on_cluster(files, self.plan, self.batch.scheduler, say)

    def _work(self, sink: Stream | ResumableFile) -> list[Result]:
        done: dict[Path, Result] = {}
        with terminal_progress() as bar:
            tally = _Tally(sink.todo, bar)
            with closing(self._results(sink.todo, tally.within_file)) as results:
                for path, result in results:
                    if result.error is not None and self.batch.is_one_file:
                        raise InputError(f"{result.file}: {result.error}")
                    sink.add(path, result)
                    self._tell(result, tally.finish(path))
                    done[path] = result
        return [done[path] for path in sink.todo]

    def _tell(self, result: Result, count: str) -> None:
        is_alone = self.batch.is_one_file
        said = self.view.line(result) if result.error is None else f"error: {result.error}"
        # A table holds this line itself, so only a log of many files has it again.
        in_table = self.batch.form == "table" and not self.batch.output
        if not (in_table and (is_alone or sys.stdout.isatty())):
            say(f"{result.file}: {said}" if is_alone else f"[{count}] {result.file}: {said}")
        show_notices(self.view.notices(result, in_table), indent="" if is_alone else "  ")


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


@contextmanager
def _write_errors_named() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if is_closed_pipe(error):
            raise
        raise InputError(f"The results cannot be written: {reason_of(error)}.") from error
    except sqlite3.Error as error:
        raise InputError(f"The results cannot be written: {str(error).lower()}.") from error
