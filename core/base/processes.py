"""Work in a child process, which is the only way to stop compiled code or to outlive its crash.

The standard pools cannot stream a task's progress, and lose every task when one worker is killed. Here each
child has a pipe of its own, and neither it nor anything that it starts outlives the parent.
"""

import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

import cloudpickle
import psutil
from joblib.externals.loky.backend import get_context as loky_context

# The ways to start a child. A fresh interpreter is always safe, and takes seconds.
FRESH = "spawn"
# A copy of a clean process that `preload` has prepared. A plain fork may hang once OpenMP has run.
PRELOADED = "forkserver" if os.name == "posix" else FRESH
# For work that keeps to one thread, and so never wakes a copied OpenMP pool. Neither runs the user's script
# again, and both take the classes that it defines.
COPIED = "fork" if sys.platform == "linux" else "loky"

_WATCH_SECONDS = 0.1
_CENSUS_SECONDS = 0.3


class Died(Exception):
    """The child crashed or was killed."""


class PastDeadline(Exception):
    pass


class PastMemory(Exception):
    pass


class Stopped(Exception):
    pass


class Parent:
    """The child's end of the pipe. Any of its threads may send."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._sending = pipe, threading.Lock()

    def send(self, message: object) -> None:
        with self._sending:
            self._pipe.send_bytes(cloudpickle.dumps(message))

    def receive(self) -> Any:
        return self._pipe.recv()


class Child:
    """Starts `work(parent)` in a new process. Closing it kills the process and all its descendants."""

    def __init__(self, work: Callable[[Parent], None], method: str) -> None:
        context: Any = loky_context(method) if method == "loky" else multiprocessing.get_context(method)
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(work, far_end, os.getpid()))
        with far_end, ExitStack() as stack:
            if method == FRESH and threading.current_thread() is threading.main_thread():
                # The child inherits this, and so leaves Ctrl-C to its parent even while it is importing.
                stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
            self._process.start()
        self._family: list[psutil.Process] = []
        self._counted = time.monotonic()

    def send(self, message: object) -> None:
        with suppress(OSError):  # A death shows itself when the answer is read.
            self._pipe.send(message)

    def receive(
        self, deadline: float = math.inf, max_bytes: float = math.inf, stop: threading.Event | None = None
    ) -> Any:
        """The next message, or else one of this module's exceptions. `deadline` is in `time.monotonic`."""
        while not (stop and stop.is_set()):
            if (now := time.monotonic()) >= deadline:
                raise PastDeadline
            # A descendant may hold the pipe open after the child's death, so its end is not enough to go by.
            alive = self._process.is_alive()
            if alive and now - self._counted > _CENSUS_SECONDS:
                # Remembered, because orphans can no longer be found through their parent.
                self._family, self._counted = _family(self._process.pid) or self._family, now
                if _memory(self._family) > max_bytes:
                    raise PastMemory
            try:
                ready = self._pipe.poll(min(_WATCH_SECONDS, deadline - now))
                message = self._pipe.recv_bytes() if ready else None
            except (EOFError, OSError):
                raise Died from None
            if message:
                return cloudpickle.loads(message)
            if not alive:
                raise Died
        raise Stopped

    def close(self) -> None:
        _kill(self._family + (_family(self._process.pid) if self._process.is_alive() else []))
        self._process.join()
        self._pipe.close()


def first_to_answer(children: Iterable[Child]) -> Child:
    """Waits until one of them has sent something or has closed its pipe by dying."""
    by_pipe = {child._pipe: child for child in children}
    return by_pipe[wait(list(by_pipe))[0]]


def preload(*modules: str) -> None:
    """Starts the process that PRELOADED children are copied from, with these modules imported."""
    if PRELOADED == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(list(modules))
        forkserver.ensure_running()


def _serve(work: Callable[[Parent], None], pipe: Connection, parent_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with, args=(parent_pid,), daemon=True).start()
    with suppress(EOFError, ConnectionError):
        work(Parent(pipe))


def _end_with(parent_pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_CENSUS_SECONDS)
    _kill(_family(os.getpid()))


def _family(pid: int) -> list[psutil.Process]:
    """The process's descendants, then the process itself."""
    try:
        process = psutil.Process(pid)
        return [*process.children(recursive=True), process]
    except psutil.NoSuchProcess:
        return []


def _kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _memory(family: Iterable[psutil.Process]) -> int:
    """The largest member's: forked members share most pages, which a sum would count twice."""
    sizes = [0]
    for process in family:
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_info().rss)
    return max(sizes)
