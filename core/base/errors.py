"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The input cannot be used. The message is one sentence that names the cause, and holds no path.

    `settings` names the arguments that could set it right; each front end words them in its own way.
    """

    def __init__(self, message: str, *settings: str) -> None:
        super().__init__(message)
        self.settings = settings


@contextmanager
def refusing(message: str, *kinds: type[BaseException]) -> Iterator[None]:
    """Errors of these kinds become an InputError with the message. One that is an InputError says more."""
    try:
        yield
    except InputError:
        raise
    except kinds as error:
        raise InputError(message) from error
