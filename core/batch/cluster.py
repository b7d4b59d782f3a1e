"""Work through files on a Dask cluster. A task carries its file's bytes, so workers need no shared disk."""

import logging
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from ..base.errors import InputError, refusing
from ..base.version import VERSION
from ..reading.cells.formats import stored_bytes
from .inputs import shown
from .results import Result
from .task import Plan, cause_of, work_on

try:
    import distributed
except ImportError:
    raise InputError("--scheduler needs Dask: install separatrix[cluster].") from None

_CONNECT_SECONDS = 10
_POLL_SECONDS = 2
# Enough to keep every thread busy, and few enough that the scheduler never holds all the files at once.
_TASKS_PER_THREAD = 2
_KILLED = "Every worker that tried this file died, perhaps for its memory; try {}."
_LOST = "The connection to the scheduler was lost."


def run_on_cluster(
    paths: Sequence[Path], plan: Plan, address: str, say: Callable[[str], None]
) -> Generator[tuple[Path, Result]]:
    """Each file with its result as it finishes. The scheduler gives a dead worker's files to the others."""
    if not paths:
        return
    # Every failure is reported in one sentence here, where Dask would log a traceback.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    with refusing(f"No Dask scheduler answers at {address}.", OSError, ValueError, TypeError):
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    with client, refusing(_LOST, OSError, CancelledError):
        yield from _results(client, deque(paths), plan, say)


def _results(
    client: Any, waiting: deque[Path], plan: Plan, say: Callable[[str], None]
) -> Generator[tuple[Path, Result]]:
    running: dict[Any, Path] = {}
    had_workers = True
    while waiting or running:
        if client.status != "running":
            raise InputError(_LOST)
        threads = sum(client.nthreads().values())
        if had_workers and not threads:
            say("The cluster has no worker; waiting for one.")
        had_workers = threads > 0
        while waiting and len(running) < _TASKS_PER_THREAD * max(threads, 1):
            path = waiting.popleft()
            try:
                content = stored_bytes(path, plan.choices, plan.limits)
            except InputError as error:
                yield path, Result(shown(path), error=cause_of(error, plan))
            else:
                running[_submit(client, shown(path), content, plan)] = path
        for future in _finished(list(running)):
            path = running.pop(future)
            yield path, _outcome(future, shown(path), plan)


def _submit(client: Any, name: str, content: bytes, plan: Plan) -> Any:
    # Dask suggests scattering large data, but scattered data dies with the worker that holds it.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(work_on_worker, name, content, plan, VERSION, pure=False)


def _finished(futures: list[Any]) -> list[Any]:
    if futures:
        with suppress(TimeoutError):
            distributed.wait(futures, timeout=_POLL_SECONDS, return_when="FIRST_COMPLETED")
    return [future for future in futures if future.done()]


def _outcome(future: Any, name: str, plan: Plan) -> Result:
    try:
        return cast(Result, future.result())
    except distributed.KilledWorker:
        return Result(name, error=_KILLED.format(plan.less_memory))
    except (OSError, CancelledError, InputError):
        raise
    except Exception as error:
        # Faults in a file come back as results, so this one is the cluster's and would meet every file.
        raise InputError(
            f"The cluster could not run the work ({type(error).__name__}); "
            f"its scheduler and workers all need Separatrix {VERSION}."
        ) from error


def work_on_worker(name: str, content: bytes, plan: Plan, version: str) -> Result:
    if version != VERSION:
        raise InputError(f"A worker has Separatrix {VERSION} and this machine {version}; install the same.")
    return work_on(name, content, plan)
