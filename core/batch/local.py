"""Measure files on this machine's cores. A worker has one file at a time, so a death costs one row."""

from collections import deque
from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path

from ..base.processes import FRESH, Child, Died, Parent, first_to_answer
from ..base.progress import Progress, silent
from .inputs import shown
from .results import Result
from .task import BatchPlan, measure_file

_KILLED = (
    "The process measuring this file was killed, perhaps for its memory; try --max-rows or fewer --jobs."
)


def run_here(
    paths: Sequence[Path], plan: BatchPlan, cores: int, progress: Progress = silent
) -> Generator[tuple[Path, Result]]:
    """Each file with its result as it finishes. `progress` follows a file measured in this process."""
    workers = min(cores, len(paths))
    if workers > 1:
        yield from _in_workers(deque(paths), plan, workers, cores // workers)
        return
    for path in paths:
        yield path, measure_file(shown(path), path, plan, cores, progress)


def _in_workers(
    waiting: deque[Path], plan: BatchPlan, count: int, threads: int
) -> Generator[tuple[Path, Result]]:
    busy: dict[Child, Path] = {}

    def assign(worker: Child) -> None:
        busy[worker] = waiting.popleft()
        worker.send(busy[worker])

    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                assign(Child(partial(_serve, plan, threads), FRESH))
            worker = first_to_answer(busy)
            try:
                result = worker.receive()
            except Died:
                result = None
            path = busy.pop(worker)
            if result and waiting:
                assign(worker)
            else:
                worker.close()
            yield path, result or Result(shown(path), error=_KILLED)
    finally:
        for worker in busy:
            worker.close()


def _serve(plan: BatchPlan, threads: int, parent: Parent) -> None:
    while path := parent.receive():
        parent.send(measure_file(shown(path), path, plan, threads))
