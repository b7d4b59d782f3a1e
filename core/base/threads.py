"""How many threads the engine uses, and how it spreads work over them.

The engine runs its own threads over kernels that release the interpreter lock, and keeps BLAS to one thread
meanwhile. No sum then depends on the number of threads, and a later fork is safe.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController, threadpool_limits

from .progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")

_budget: ContextVar[int | None] = ContextVar("thread_budget", default=None)
_shared_pool: ContextVar[ThreadPoolExecutor | None] = ContextVar("shared_pool", default=None)


def thread_count() -> int:
    """The budget in force, else OMP_NUM_THREADS, else the cores that this process may use."""
    if budget := _budget.get():
        return budget
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def thread_budget(threads: int) -> Iterator[None]:
    """Bound the threads of the engine, BLAS and OpenMP."""
    token = _budget.set(max(threads, 1))
    try:
        with threadpool_limits(max(threads, 1)):
            yield
    finally:
        _budget.reset(token)


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which must be loaded to be found)

    return ThreadpoolController().select(user_api="blas")


class _SerialBlas:
    """BLAS's thread count belongs to the process: the first caller in sets it, the last out restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit.enter_context(_blas().limit(limits=1))
            self._callers += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.close()


serial_blas = _SerialBlas()


def in_threads(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """Each task's result, in order. Keep tasks short: an interrupt waits for those that have begun."""
    threads = min(thread_count(), len(tasks))
    if threads < 2:
        yield from map(work, tasks)
        return
    with ExitStack() as stack:
        pool = _shared_pool.get() or stack.enter_context(_new_pool(threads))
        yield from pool.map(work, tasks)


@contextmanager
def alongside(work: Callable[[Progress], Result]) -> Iterator[Future[Result]]:
    """Give `work` one thread while the block's tasks share the others, and wait for it at the end.

    If the block is interrupted, `work` ends when it next reports progress.
    """
    abandoned = threading.Event()

    def stop_if_abandoned(step: str, done: float) -> None:
        if abandoned.is_set():
            raise CancelledError

    with _new_pool(thread_count()) as pool:
        token = _shared_pool.set(pool)
        try:
            future = pool.submit(work, stop_if_abandoned)
            yield future
            future.result()
        finally:
            abandoned.set()
            _shared_pool.reset(token)


@contextmanager
def _new_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(threads, initializer=_budget.set, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
