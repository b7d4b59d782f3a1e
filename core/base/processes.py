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
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.util import Finalize
from typing import Any

import cloudpickle
import psutil
from joblib.externals.loky.backend import get_context as loky_context

# The ways to start a child. A fresh interpreter is always safe, and takes seconds.
FRESH = "spawn"
# A copy of a clean process that `preload` has prepared. A plain fork may hang once OpenMP has run.
# On macOS no copy is safe: importing NumPy already calls Accelerate, which need not survive a fork.
PRELOADED = "forkserver" if sys.platform == "linux" else FRESH
# For work that keeps to one thread, and so never wakes a copied OpenMP pool. Neither runs the user's script
# again, and both take the classes that it defines.
COPIED = "fork" if sys.platform == "linux" else "loky"
_FORKED = ("fork", "forkserver")

# A child that has grown past this is not kept, since its size would count against the next work's limit.
_MOST_KEPT_BYTES = 600_000_000
# Windows waits for no more pipes than this at once.
_PIPES_AT_ONCE = 60
_NICENESS = 5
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
        if method not in _FORKED:
            # Unpickling imports for seconds, so it waits until the child leaves Ctrl-C to its parent.
            work = partial(_unpickle_and_run, cloudpickle.dumps(work))
        self._process = context.Process(target=_serve, args=(work, far_end, os.getpid()))
        with far_end, ExitStack() as stack:
            if method == FRESH and threading.current_thread() is threading.main_thread():
                # The child inherits this, except on Windows, and so ignores Ctrl-C from the start.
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

    def is_fit_to_keep(self) -> bool:
        return bool(self._process.is_alive()) and _memory(_family(self._process.pid)) <= _MOST_KEPT_BYTES

    def close(self) -> None:
        _kill(self._family + (_family(self._process.pid) if self._process.is_alive() else []))
        self._process.join()
        self._pipe.close()


class Workers:
    """Gives each piece of work a child to itself.

    A forked child costs nothing, so it is used once. Any other takes seconds to import the numerical
    libraries, so one that finished its work waits for the next.
    """

    def __init__(self, method: str) -> None:
        self._method, self._lock = method, threading.Lock()
        self._idle: list[Child] = []
        self._modules: tuple[str, ...] = ()
        self._busy = self._most = 0
        # At its exit Python waits for every child, which an idle one would make it do for ever.
        Finalize(self, _close_all, [self._idle], exitpriority=0)

    def keep_a_spare(self, most: int, *modules: str) -> None:
        """From now on one child waits with these modules imported, unless `most` are at work."""
        if self._method not in _FORKED:
            self._most, self._modules = most, modules
            self._restock()

    @contextmanager
    def running(self, work: Callable[[Parent], None]) -> Iterator[Child]:
        """The block must receive all that the work sends, or else raise, which kills the child."""
        if self._method in _FORKED:
            with closing(Child(work, self._method)) as child:
                yield child
            return
        pickled, child, is_finished = cloudpickle.dumps(work), self._take(), False
        try:
            self._restock()
            child.send(pickled)
            yield child
            is_finished = True
        finally:
            self._give_back(child, is_finished)

    def close(self) -> None:
        """Call it when no work is running."""
        with self._lock:
            self._most = 0
            _close_all(self._idle)

    def _take(self) -> Child:
        with self._lock:
            while self._idle and not self._idle[-1].is_fit_to_keep():
                self._idle.pop().close()
            child = self._idle.pop() if self._idle else self._new()
            self._busy += 1
            return child

    def _give_back(self, child: Child, is_finished: bool) -> None:
        if not (is_kept := is_finished and child.is_fit_to_keep()):
            child.close()
        with self._lock:
            self._busy -= 1
            if is_kept:
                self._idle.append(child)
        self._restock()

    def _restock(self) -> None:
        with self._lock:
            if not self._idle and self._busy < self._most:
                self._idle.append(self._new())

    def _new(self) -> Child:
        return Child(partial(_run_each, self._modules), self._method)


def first_to_answer(children: Iterable[Child]) -> Child:
    """Waits until one of them has sent something or has closed its pipe by dying."""
    by_pipe = {child._pipe: child for child in children}
    pipes = list(by_pipe)
    while True:
        for at in range(0, len(pipes), _PIPES_AT_ONCE):
            if ready := wait(pipes[at : at + _PIPES_AT_ONCE], _WATCH_SECONDS):
                return by_pipe[ready[0]]


def preload(*modules: str) -> None:
    """Starts the process that PRELOADED children are copied from, with these modules imported."""
    if PRELOADED == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(list(modules))
        forkserver.ensure_running()


def give_way() -> None:
    """Lowers this process's priority, so that a busy machine answers its pages first."""
    with suppress(psutil.Error):
        process = psutil.Process()
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(process.nice(), _NICENESS)))


def _serve(work: Callable[[Parent], None], pipe: Connection, parent_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with, args=(parent_pid,), daemon=True).start()
    with suppress(EOFError, ConnectionError):
        work(Parent(pipe))


def _unpickle_and_run(work: bytes, parent: Parent) -> None:
    cloudpickle.loads(work)(parent)


def _run_each(modules: Iterable[str], parent: Parent) -> None:
    for module in modules:
        import_module(module)
    while True:
        _unpickle_and_run(parent.receive(), parent)


def _close_all(children: list[Child]) -> None:
    while children:
        children.pop().close()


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
        with suppress(psutil.Error):  # Windows and macOS deny access to a process that is ending.
            process.kill()


def _memory(family: Iterable[psutil.Process]) -> int:
    """The largest member's: forked members share most pages, which a sum would count twice."""
    sizes = [0]
    for process in family:
        with suppress(psutil.Error):
            sizes.append(process.memory_info().rss)
    return max(sizes)
