"""Runs one job in a process of its own, and watches its time, its memory and its end."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from ...core.base.errors import InputError
from ...core.base.progress import Progress
from ...core.base.threads import thread_budget
from ...core.reading.choices import MEGABYTE
from .config import Config

Work = Callable[[Progress], None]

WATCH_SECONDS = 0.1
FAILED = "Something went wrong while working on this; the server's log has the details."
KILLED = "The job was killed before it finished, perhaps because the machine ran out of memory."

# A plain fork hangs once the server has run OpenMP code, and a fresh interpreter takes seconds to start.
_CONTEXT = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")


def warm_up(*modules: str) -> None:
    """Starts the process from which jobs are forked, with these modules already imported."""
    if os.name == "posix":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(list(modules))
        forkserver.ensure_running()


def supervise(work: Work, config: Config, progress: Progress, stop: threading.Event) -> str | None:
    """Returns why the work failed, or None if it finished or was stopped."""
    receiver, sender = _CONTEXT.Pipe(duplex=False)
    process = _CONTEXT.Process(target=_run, args=(work, sender, config.threads_per_job))  # type: ignore[attr-defined]
    with sender:
        process.start()
    try:
        return _watch(process.pid, receiver, config, progress, stop)
    finally:
        if process.is_alive():
            _kill_family(process.pid)
        process.join()
        receiver.close()


def _watch(
    pid: int, receiver: Connection, config: Config, progress: Progress, stop: threading.Event
) -> str | None:
    started = checked = time.monotonic()
    while not stop.is_set():
        if receiver.poll(WATCH_SECONDS):
            try:
                message = receiver.recv()
            except EOFError:
                return KILLED
            if not isinstance(message, tuple):
                return str(message) if message else None
            progress(*message)
        if time.monotonic() - started > config.job_minutes * 60:
            return f"The job passed this server's time limit of {config.job_minutes:g} minutes."
        if time.monotonic() - checked > 3 * WATCH_SECONDS:
            checked = time.monotonic()
            if _memory(pid) > config.job_megabytes * MEGABYTE:
                return f"The job passed this server's memory limit of {config.job_megabytes:,} MB."
    return None


def _run(work: Work, sender: Connection, threads: int) -> None:
    """In the job's process. Sends (step, done) as it goes, then a failure's message or None."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    threading.Thread(target=_die_with_server, daemon=True).start()
    sending = threading.Lock()

    def progress(step: str, done: float) -> None:
        with sending:
            sender.send((step, done))

    failure = None
    try:
        with thread_budget(threads):
            work(progress)
    except InputError as error:
        failure = str(error)
    except MemoryError:
        failure = "The job needs more memory than this machine has."
    except Exception:
        logging.getLogger(__name__).exception("A job failed")
        failure = FAILED
    with sending:
        sender.send(failure)


def _die_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        _kill_family(os.getpid())


def _family(pid: int) -> list[psutil.Process]:
    """The process's descendants, then the process itself."""
    try:
        process = psutil.Process(pid)
        return [*process.children(recursive=True), process]
    except psutil.NoSuchProcess:
        return []


def _kill_family(pid: int) -> None:
    for process in _family(pid):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _memory(pid: int) -> int:
    """The largest member's: forked members share most pages, which a sum would count twice."""
    sizes = [0]
    for process in _family(pid):
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_info().rss)
    return max(sizes)
