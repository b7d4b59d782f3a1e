"""Work through files on this machine's cores. A worker has one file at a time, so a death costs one row."""

from collections import deque
from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path

from ..base.processes import FRESH, Child, Died, Parent, first_to_answer
from ..base.progress import Progress, silent
from .inputs import shown
from .results import Result
from .task import Plan, work_on

_KILLED = "The process measuring this file was killed, perhaps for its memory; try {} or fewer --jobs."


def run_here(
    paths: Sequence[Path], plan: Plan, cores: int, progress: Progress = silent
) -> Generator[tuple[Path, Result]]:
    """Each file with its result as it finishes. `progress` follows a file read in this process."""
    workers = min(cores, len(paths))
    if workers > 1:
        yield from _in_workers(deque(paths), plan, workers, cores // workers)
        return
    for path in paths:
        yield path, work_on(shown(path), path, plan, cores, progress)


def _in_workers(waiting: deque[Path], plan: Plan, count: int, threads: int) -> Generator[tuple[Path, Result]]:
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
            yield path, result or Result(shown(path), error=_KILLED.format(plan.less_memory))
    finally:
        for worker in busy:
            worker.close()


def _serve(plan: Plan, threads: int, parent: Parent) -> None:
    while path := parent.receive():
        parent.send(work_on(shown(path), path, plan, threads))
