"""A bounded queue of jobs, and what can be said about each."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from ...core.base import processes
from ...core.base.errors import InputError
from ...core.base.progress import Progress, silent
from ...core.base.version import VERSION
from .job import Job, Urgency
from .process import FAILED, run_job
from .store import GONE, Store

Runner = Callable[[Job, Store, Progress], None]

INTERRUPTED = "The server stopped while this was under way."
EVICTED = "The result is no longer stored."
CANCELLED = "Cancelled."
QUEUE_FULL = "The server is busy and its queue is full; try again in a minute."


@dataclass(frozen=True)
class Status:
    state: Literal["new", "waiting", "running", "done", "stopped"]
    message: str = ""
    done: float = 0.0
    seconds_left: float | None = None


@dataclass
class _Entry:
    job: Job
    runner: Runner = Job.run
    status: Status = field(default_factory=lambda: Status("waiting"))
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    first_move: tuple[float, float] = (0.0, 0.0)

    def advance(self, step: str, done: float) -> None:
        """Notes progress. The time left is judged by the pace since the work first moved."""
        now, left = time.monotonic(), None
        if self.status.done == 0:
            self.first_move = (now, done)
        began, done_then = self.first_move
        if now - began > 1 and done > done_then:
            left = (now - began) * (1 - done) / (done - done_then)
        self.status = Status("running", step, done, left)


class Queue:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._entries: dict[str, _Entry] = {}
        # Reasons that are not on disk: a full queue, and failures that a full disk would not take.
        self._stopped: dict[str, str] = {}
        self._lock = threading.RLock()
        # Each urgency can have a full set of jobs running, when the less urgent ones started first.
        self._most_running = len(Urgency) * store.config.workers
        self._watchers = ThreadPoolExecutor(self._most_running, thread_name_prefix="job")
        self._processes = processes.Workers(processes.PRELOADED)

    def warm_up(self) -> None:
        """Where jobs cannot be forked, keeps a process ready for the next one."""
        self._processes.keep_a_spare(self._most_running, f"{__package__}.preload", f"{__package__}.tasks")

    def offer(self, job: Job) -> str:
        """Makes a job known, without starting it, and returns the ticket that starts it."""
        key = _job_key(job.ticket)
        if key not in self.store:
            job.stored(self.store)  # Copies the result, if an upload of the same bytes has it.
            try:
                self.store.keep(key, job, *job.uploads)
                self._stopped.pop(job.ticket, None)
            except InputError as error:
                # The page is drawn all the same, since it holds the button that frees space.
                self._stopped[job.ticket] = str(error)
        return job.ticket

    def start(self, ticket: str, runner: Runner, again: bool = False) -> None:
        """Queues the job, unless it is under way, done, or was stopped and is not asked for again."""
        with self._lock:
            state = self.status(ticket).state
            if not (state == "new" or (state == "stopped" and again)) or not (job := self._job(ticket)):
                return
            waiting = len(self._rivals(job)) - self.store.config.workers
            if waiting >= self.store.config.queue_size:
                self._stopped[ticket] = QUEUE_FULL
                return
            self._stopped.pop(ticket, None)
            # Replaced when the job ends, so it is what remains if the server dies before then.
            self._note(job, INTERRUPTED)
            self._entries[ticket] = _Entry(job, runner)
            self._admit()

    def status(self, ticket: str) -> Status:
        with self._lock:
            if entry := self._entries.get(ticket):
                if entry.status.state == "running":
                    return entry.status
                place = next(at for at, each in enumerate(self._line(), 1) if each is entry)
                return replace(entry.status, message=f"Waiting: number {place} in the queue")
            job = self._job(ticket)
            if job is None:
                return Status("stopped", self._stopped.get(ticket, GONE))
            if job.result_key in self.store:
                return Status("done", done=1.0)
            reason = self._stopped.get(ticket) or self.store.get(_note_key(ticket))
            return Status("stopped", reason) if reason else Status("new")

    def wait(self, ticket: str, seconds: float) -> None:
        """Returns as soon as the job has ended, so that a poll reports it without delay."""
        if entry := self._entries.get(ticket):
            entry.ended.wait(seconds)

    def result(self, job: Job) -> Any:
        """The job's result, or None if there is none yet."""
        return job.stored(self.store)

    def run_here(self, job: Job) -> Any:
        """For work too small to be worth a process."""
        return job.result(self.store, silent)

    def cancel(self, ticket: str) -> None:
        with self._lock:
            if entry := self._entries.get(ticket):
                entry.stop.set()
                self._end(entry, CANCELLED)

    def cancel_all_of(self, file: str) -> None:
        with self._lock:
            for ticket, entry in list(self._entries.items()):
                if any(upload.file == file for upload in entry.job.uploads):
                    self.cancel(ticket)

    def close(self) -> None:
        """Kills every job. Each keeps its note that the server stopped."""
        with self._lock:
            for entry in self._entries.values():
                entry.stop.set()
        self._watchers.shutdown(cancel_futures=True)
        self._processes.close()

    def __len__(self) -> int:
        return len(self._entries)

    def _line(self) -> list[_Entry]:
        waiting = (each for each in self._entries.values() if each.status.state == "waiting")
        return sorted(waiting, key=lambda each: each.job.urgency)

    def _rivals(self, job: Job) -> list[_Entry]:
        """Only jobs that are at least as urgent can keep this one waiting, or fill the queue for it."""
        return [each for each in self._entries.values() if each.job.urgency <= job.urgency]

    def _admit(self) -> None:
        """Starts each waiting job for which fewer rivals are running than there are workers."""
        config = self.store.config
        for entry in self._line():
            if entry.stop.is_set() or _running(self._rivals(entry.job)) >= config.workers:
                continue
            # A job beyond the workers' number finds the cores shared out already.
            threads = config.threads_per_job if _running(self._entries.values()) < config.workers else 1
            entry.advance("Starting", 0.0)
            self._watchers.submit(self._work, entry, threads)

    def _work(self, entry: _Entry, threads: int) -> None:
        if entry.stop.is_set():
            return
        try:
            work = partial(entry.runner, entry.job, self.store)
            failure = run_job(self._processes, work, self.store.config, threads, entry.advance, entry.stop)
        except Exception:
            logging.getLogger(__name__).exception("A job could not be started")
            failure = FAILED
        with self._lock:
            if not entry.stop.is_set():
                self._end(entry, failure or EVICTED)

    def _end(self, entry: _Entry, reason: str) -> None:
        """The reason is shown only if the job has no result."""
        self._note(entry.job, reason)
        del self._entries[entry.job.ticket]
        entry.ended.set()
        self._admit()

    def _note(self, job: Job, reason: str) -> None:
        try:
            self.store.keep(_note_key(job.ticket), reason, *job.uploads)
        except InputError:
            self._stopped[job.ticket] = reason

    def _job(self, ticket: str) -> Job | None:
        job: Job | None = self.store.get(_job_key(ticket))
        return job


def _running(entries: Iterable[_Entry]) -> int:
    return sum(each.status.state == "running" for each in entries)


def _job_key(ticket: str) -> str:
    # A page left open across an upgrade still asks for its ticket, and that job's pickle must stay shut.
    return f"job:{VERSION}:{ticket}"


def _note_key(ticket: str) -> str:
    return f"note:{ticket}"
