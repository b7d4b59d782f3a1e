"""How long work tells its caller where it is."""

from collections.abc import Callable

# Called with the step's name and the share of the whole work that is done, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(step: str, done: float) -> None:
    """Progress that nobody watches."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a part of the work that runs from `start` to `end` of the whole."""
    return lambda step, done: progress(step, start + done * (end - start))
