"""Brushed rows, kept on the server so that an address can name them."""

import hashlib
import json
from typing import Any

from ...server.view import View


def checked(positions: Any) -> list[int] | None:
    """From the browser. None where nothing is brushed."""
    return (
        sorted({at for at in positions if type(at) is int and 0 <= at < 2**31})
        if isinstance(positions, list)
        else None
    )


def keep(view: View, positions: list[int]) -> str:
    name = hashlib.sha256(json.dumps(positions).encode()).hexdigest()[:12]
    view.store.keep(_key(view, name), positions, view.upload)
    return name


def named_by(view: View) -> list[int] | None:
    """The rows that the address names, if they were brushed in this reading of this file, and this pair.

    They are positions among all the rows that were read, which no pair, sample or scale changes.
    """
    name = view.params.text("brushed")
    positions: list[int] | None = view.store.get(_key(view, name)) if name else None
    return positions


def is_lapsed(view: View) -> bool:
    return "brushed" in view.params and named_by(view) is None


def _key(view: View, name: str) -> str:
    return f"brushed:{view.upload.token}:{view.pair_position}:{name}"
