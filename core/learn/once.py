"""A cache for what a whole class asks for in the same second."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def once(compute: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Like functools.cache, but later callers wait for the first, and so stay out of its timings."""
    lock, cached = threading.Lock(), cast("Callable[Arguments, Result]", cache(compute))

    @wraps(compute)
    def waiting(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with lock:
            return cached(*arguments, **keywords)

    return waiting
