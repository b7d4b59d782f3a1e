"""Results written to a stream as they come."""

from collections.abc import Callable, Sequence
from pathlib import Path

from .results import Format, Result


class Stream:
    """Writes in the order of the inputs, each result as soon as those before it are in.

    A header that depends on the results waits for the first regression, or else for all of them.
    """

    def __init__(self, write: Callable[[str], None], form: Format, paths: Sequence[Path]) -> None:
        self.todo = list(paths)
        self.kept: list[Result] = []
        self._write, self._form = write, form
        self._held: dict[Path, Result] = {}
        self._written = 0

    def add(self, path: Path, result: Result) -> None:
        self._held[path] = result
        self._form = self._form.fitting([result])
        while not self._form.widened and self._held and self.todo[self._written] in self._held:
            self._put(self._held.pop(self.todo[self._written]))

    def close(self) -> None:
        for path in self.todo:
            if path in self._held:
                self._put(self._held.pop(path))
        if self._written:
            self._write(self._form.tail)

    def _put(self, result: Result) -> None:
        self._write((self._form.between if self._written else self._form.head) + self._form.entry(result))
        self._written += 1
