"""Values from an address or a browser, checked before anything uses them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

Number = TypeVar("Number", int, float)


class Params:
    """A value that is not allowed gives the default, and its name is noted in `rejected`."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = {name: value for name, value in values.items() if value not in (None, "")}
        self.rejected: set[str] = set()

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

    def flag(self, name: str) -> bool:
        return self.choice(name, ("0", "1"), "0") == "1"
