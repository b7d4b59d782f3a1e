"""Measure files on this machine's cores.

The standard pools lose every task when one worker is killed, say for its memory. Here each worker has a pipe
of its own and one file at a time, so a death costs one error row.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import cast

from ..base.progress import Progress, silent
from .inputs import shown
from .results import Result
from .task import Plan, measure_file

_KILLED = (
    "The process measuring this file was killed, perhaps for its memory; try --max-rows or fewer --jobs."
)


def run_here(
    paths: Sequence[Path], plan: Plan, cores: int, progress: Progress = silent
) -> Generator[tuple[Path, Result]]:
    """Each file with its result as it finishes. `progress` follows a file measured in this process."""
    workers = min(cores, len(paths))
    if workers > 1:
        yield from _in_workers(deque(paths), plan, workers, cores // workers)
        return
    for path in paths:
        yield path, measure_file(shown(path), path, plan, cores, progress)


class _Worker:
    def __init__(self, plan: Plan, threads: int) -> None:
        # Spawned, because a fork after OpenMP has run may hang.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, plan, threads), daemon=True)
        # The child inherits this, and leaves Ctrl-C to its parent even while it is still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        far_end.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _in_workers(waiting: deque[Path], plan: Plan, count: int, threads: int) -> Generator[tuple[Path, Result]]:
    busy: dict[Connection, tuple[_Worker, Path]] = {}

    def assign(worker: _Worker) -> None:
        busy[worker.pipe] = worker, waiting[0]
        # A worker that has just died shows itself when its answer is read.
        with suppress(OSError):
            worker.pipe.send(waiting.popleft())

    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                assign(_Worker(plan, threads))
            worker, path = busy[cast(Connection, wait(list(busy))[0])]
            result = _answer(worker)
            del busy[worker.pipe]
            if result and waiting:
                assign(worker)
            else:
                worker.stop()
            yield path, result or Result(shown(path), error=_KILLED)
    finally:
        for worker, _ in busy.values():
            worker.stop()


def _answer(worker: _Worker) -> Result | None:
    try:
        return cast(Result, worker.pipe.recv())
    except (EOFError, OSError):
        return None


def _serve(pipe: Connection, plan: Plan, threads: int) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while path := pipe.recv():
            pipe.send(measure_file(shown(path), path, plan, threads))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
