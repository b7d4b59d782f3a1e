"""One piece of work on one upload, and the keys under which it is found again."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from ...core.base.errors import InputError
from ...core.base.progress import Progress
from ...core.base.version import VERSION
from ...core.data.dataset import Dataset
from ...core.reading.reader import read_dataset
from .store import Store, Upload

Value = TypeVar("Value")


@dataclass(frozen=True)
class Source:
    """An upload as a task sees it."""

    store: Store
    upload: Upload

    def dataset(self) -> Dataset:
        """The upload as read with its choices. It is read once, for all the tasks that follow."""
        key = f"dataset:{_digest(self.upload.content, self.upload.choices.to_dict())}"
        limits = self.store.config.limits
        return self.cached(
            key, lambda: read_dataset(self.store.source(self.upload), self.upload.choices, limits)
        )

    def cached(self, key: str, compute: Callable[[], Value]) -> Value:
        """A full disk only means that it will be computed again."""
        value: Value | None = self.store.get(key)
        if value is None:
            value = compute()
            with suppress(InputError):
                self.store.keep(key, value, self.upload)
        return value


@dataclass(frozen=True)
class Job:
    """`task(source, progress, **arguments)`, for a module's function and arguments that are JSON."""

    task: Callable[..., Any]
    upload: Upload
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def result_key(self) -> str:
        """From content and settings, so the same file is not measured twice. It never leaves the server."""
        task = f"{self.task.__module__}.{self.task.__qualname__}"
        return f"result:{_digest(task, self.upload.content, self.upload.choices.to_dict(), self.arguments)}"

    @cached_property
    def ticket(self) -> str:
        """The page's handle on the job. Only those who have the upload's token can derive it."""
        return _digest(self.upload.token, self.result_key)

    def run(self, store: Store, progress: Progress) -> None:
        if self.result_key in store:
            return
        result = self.task(Source(store, self.upload), progress, **self.arguments)
        # The upload may have been deleted meanwhile, and then nothing of it may stay.
        if store.find(self.upload.token):
            store.keep(self.result_key, result, self.upload)


def _digest(*parts: Any) -> str:
    # With the version in every key, no release opens another's pickles.
    return hashlib.sha256(json.dumps([VERSION, *parts], sort_keys=True).encode()).hexdigest()[:32]
