"""What the shell needs to know of a page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from dash import Dash

from ..server.queue import Queue
from ..server.view import View


@dataclass(frozen=True)
class Page:
    """A page answers for its path and all below it.

    `needs` says what it draws: nothing of the user's, the file as it is (even if it cannot be read),
    the measured pairs, or the rows and their assessment too (which a table of results does not have).
    """

    path: str
    title: str
    layout: Callable[[View], Any]
    register: Callable[[Dash, Queue], None]
    needs: Literal["nothing", "file", "pairs", "rows"] = "rows"
    needs_classes: bool = False
