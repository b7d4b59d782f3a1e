"""Puts Dash's background callbacks behind the job queue.

Dash's own manager starts a process for every call, without limit, forgets it on a reload, and
says nothing when it is killed. This one names a job by its ticket, so every tab finds the same one.
"""

import secrets
import time
from dataclasses import asdict
from typing import Any

from dash import DiskcacheManager
from flask import g

from .queue import Queue, Runner

HOLD_SECONDS = 0.5


class QueuedManager(DiskcacheManager):
    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        super().__init__(queue.store.cache)  # type: ignore[no-untyped-call]

    def make_job_fn(self, fn: Runner, progress: bool, key: str | None = None) -> Runner:
        return fn

    def build_cache_key(self, fn: Runner, args: list[Any], *_: Any, **__: Any) -> str:
        return str(args[0]["ticket"])

    def call_job_fn(self, key: str, job_fn: Runner, args: list[Any], context: Any) -> str:
        self.queue.start(key, job_fn, again=bool(args[0].get("again")))
        # The browser tells calls apart by this name, so two calls for one ticket need two.
        return secrets.token_hex(8)

    def get_progress(self, key: str) -> list[dict[str, Any]]:
        self.queue.wait(key, HOLD_SECONDS)
        g.job_report = asdict(self.queue.status(key)) | {"ticket": key, "at": time.time()}
        return [g.job_report]

    def get_result(self, key: str, job: str) -> Any:
        # Dash asks for the progress first, in the same request; a second look could disagree with it.
        return self.UNDEFINED if g.job_report["state"] in ("waiting", "running") else g.job_report

    def get_updated_props(self, key: str) -> dict[str, Any]:
        return {}

    def job_running(self, job: str) -> bool:
        return "job_report" in g

    def terminate_job(self, job: str) -> None:
        """A job outlives the page that started it. Only Cancel ends it early."""
