"""One piece of work on one upload, and the keys under which it is found again."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

from ...core.base.errors import InputError
from ...core.base.progress import Progress
from ...core.base.version import VERSION
from ...core.data.dataset import Dataset
from ...core.reading.reader import read_dataset
from ...core.reading.second_file import read_like
from .store import Store, Upload

Value = TypeVar("Value")


@dataclass(frozen=True)
class Source:
    """An upload, and perhaps its test set, as a task sees them."""

    store: Store
    upload: Upload
    test: Upload | None = None

    def dataset(self) -> Dataset:
        """The upload as read with its choices. It is read once, for all the tasks that follow."""
        limits = self.store.config.limits
        return self.alone.cached(
            self.key("dataset"),
            lambda: read_dataset(self.store.source(self.upload), self.upload.choices, limits),
        )

    def test_set(self) -> Dataset | None:
        if self.test is None:
            return None
        return read_like(self.dataset(), self.store.source(self.test), self.store.config.limits)

    @property
    def alone(self) -> "Source":
        return replace(self, test=None)

    def key(self, kind: str, *settings: Any) -> str:
        """For something that depends only on the upload as it is read, and on these settings."""
        return _key(kind, [self.upload], *settings)

    def get(self, key: str) -> Any:
        """What another upload of the same bytes has is copied, so that each can be deleted alone."""
        value = self.store.get(key)
        if value is None and (twin := self.store.get(_twin_key(key))):
            value = self.store.get(twin)
            if value is not None:
                with suppress(InputError):
                    self.keep(key, value)
        return value

    def cached(self, key: str, compute: Callable[[], Value]) -> Value:
        """A full disk only means that it will be computed again."""
        value: Value | None = self.get(key)
        if value is None:
            value = compute()
            with suppress(InputError):
                self.keep(key, value)
        return value

    def keep(self, key: str, value: Any) -> None:
        self.store.keep(key, value, self.upload, self.test)
        self.store.keep(_twin_key(key), key, self.upload, self.test)


class Urgency(IntEnum):
    """A job never waits for one of a later kind."""

    PAGE = 0  # a short job without which its page is empty
    ANSWER = 1  # a data set's first scores
    ORDINARY = 2


@dataclass(frozen=True)
class Job:
    """`task(source, progress, **arguments)`, for a module's function and arguments that are JSON."""

    task: Callable[..., Any]
    upload: Upload
    arguments: Mapping[str, Any] = field(default_factory=dict)
    test: Upload | None = None
    urgency: Urgency = Urgency.ORDINARY

    @cached_property
    def result_key(self) -> str:
        """It never leaves the server."""
        task = f"{self.task.__module__}.{self.task.__qualname__}"
        return _key("result", self.uploads, task, self.arguments)

    @cached_property
    def ticket(self) -> str:
        """The page's handle on the job. Only those who have the uploads' tokens can derive it."""
        return _digest(*(each.token for each in self.uploads), self.result_key)

    @property
    def uploads(self) -> list[Upload]:
        return [self.upload, self.test] if self.test else [self.upload]

    def stored(self, store: Store) -> Any:
        """The result, or None if there is none yet."""
        return Source(store, self.upload, self.test).get(self.result_key)

    def run(self, store: Store, progress: Progress) -> None:
        if self.result_key not in store:
            source = Source(store, self.upload, self.test)
            source.keep(self.result_key, self.task(source, progress, **self.arguments))

    def result(self, store: Store, progress: Progress) -> Any:
        """Computed in this process, unless it is stored."""
        source = Source(store, self.upload, self.test)
        return source.cached(self.result_key, lambda: self.task(source, progress, **self.arguments))


def _key(kind: str, uploads: list[Upload], *settings: Any) -> str:
    """What it is, which depends on content and settings alone, and then whose it is."""
    choices = uploads[0].choices  # The order of the roles says which prediction is of which class.
    what = _digest([each.content for each in uploads], choices.to_dict(), list(choices.roles), *settings)
    return f"{kind}:{what}@{_digest(*(each.file for each in uploads))}"


def _twin_key(key: str) -> str:
    """Holds the key of the latest copy, whoever's that is."""
    return f"twin:{key.partition('@')[0]}"


def _digest(*parts: Any) -> str:
    # With the version in every key, no release opens another's pickles.
    return hashlib.sha256(json.dumps([VERSION, *parts], sort_keys=True).encode()).hexdigest()[:32]
