"""Runs one job in a process of its own, within the server's limits, and words how it ended."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from ...core.base import processes
from ...core.base.errors import InputError
from ...core.base.progress import Progress
from ...core.base.threads import thread_budget
from ...core.reading.choices import MEGABYTE
from .config import Config

Work = Callable[[Progress], None]

FAILED = "Something went wrong while working on this; the server's log has the details."
KILLED = "The job was killed before it finished, perhaps because the machine ran out of memory."


def run_job(
    workers: processes.Workers,
    work: Work,
    config: Config,
    threads: int,
    progress: Progress,
    stop: threading.Event,
) -> str | None:
    """Returns why the work failed, or None if it finished or was stopped."""
    try:
        with workers.running(partial(_run, work, threads)) as child:
            limits = time.monotonic() + config.job_minutes * 60, config.job_megabytes * MEGABYTE
            while isinstance(message := child.receive(*limits, stop), tuple):
                progress(*message)
    except processes.Stopped:
        return None
    except processes.Died:
        return KILLED
    except processes.PastDeadline:
        return f"The job passed this server's time limit of {config.job_minutes:g} minutes."
    except processes.PastMemory:
        return f"The job passed this server's memory limit of {config.job_megabytes:,} MB."
    return str(message) if message else None


def _run(work: Work, threads: int, parent: processes.Parent) -> None:
    """In the job's process. Sends (step, done) as it goes, then a failure's message or None."""
    failure = None
    processes.give_way()
    try:
        with thread_budget(threads):
            work(lambda step, done: parent.send((step, done)))
    except InputError as error:
        failure = str(error)
    except MemoryError:
        failure = "The job needs more memory than this machine has."
    except Exception:
        logging.getLogger(__name__).exception("A job failed")
        failure = FAILED
    parent.send(failure)
