"""Values from an address or a browser, checked before anything uses them."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from .errors import InputError

Number = TypeVar("Number", int, float)
LARGEST = 1e308


def typed_number(
    text: object, what: str, low: float = -LARGEST, high: float = LARGEST, whole: bool = False
) -> float:
    """As people type a number, with a point or a comma."""
    typed = str(text).strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", typed):
        raise InputError(f"{typed} is ambiguous; write it with a decimal point or without the comma.")
    with suppress(ValueError):
        if low <= (value := float(typed.replace(",", "."))) <= high and (value.is_integer() or not whole):
            return value
    least = f", {low:g} or more" if low > -LARGEST else ""
    span = f" from {low:,.10g} to {high:,.10g}" if high < LARGEST else least
    raise InputError(f"{what} must be a {'whole number' if whole else 'number'}{span}.")


class Params:
    """A value that is not allowed gives the default, and its name is noted in `rejected`.

    What the user typed into a box is no fault of the address. Its sentence goes to `problems`, for that box.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = {name: value for name, value in values.items() if value not in (None, "")}
        self.rejected: set[str] = set()
        self.problems: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def choice(self, name: str, options: Collection[str], default: str) -> str:
        value = self.values.get(name, default)
        if isinstance(value, str) and (value in options or value == default):
            return value
        self.rejected.add(name)
        return default

    def several(self, name: str, options: Collection[str], default: Sequence[str]) -> list[str]:
        """From a list, or from an address's comma-separated text."""
        chosen = self.words(name) if name in self else list(default)
        known = [word for word in chosen if word in options]
        if known != chosen:
            self.rejected.add(name)
        return known or list(default)

    def words(self, name: str) -> list[str]:
        value = self.values.get(name, [])
        words = value if isinstance(value, list) else str(value).split(",")
        return list(dict.fromkeys(map(str, words)))

    def number(self, name: str, low: Number, high: Number, default: Number) -> Number:
        """A whole number if the default is one."""
        try:
            value = float(self.values.get(name, default))
        except (TypeError, ValueError, OverflowError):
            value = float("nan")
        if low <= value <= high and type(default)(value) == value:
            return type(default)(value)
        self.rejected.add(name)
        return default

    def typed(
        self, name: str, what: str, low: float = -LARGEST, high: float = LARGEST, whole: bool = False
    ) -> float | None:
        """None for an empty box, and for one with a problem."""
        try:
            return typed_number(self.text(name), what, low, high, whole) if self.text(name) else None
        except InputError as error:
            self.problems[name] = str(error)
            return None

    def text(self, name: str) -> str:
        return str(self.values.get(name, "")).strip()

    def flag(self, name: str) -> bool:
        return self.choice(name, ("0", "1"), "0") == "1"
