"""Numbers and names as they are written for people."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

_LONGEST = 40


def number(value: float) -> str:
    """Three significant digits, without an exponent unless the value is tiny or huge."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞"
    return f"{value:,.0f}" if 999.5 <= abs(value) < 1e9 else f"{value:.3g}"


def percent(share: float) -> str:
    """With a decimal where rounding would hide the difference between a little and none."""
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 1 else f"{share:.0%}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def pair_name(pair: Any) -> str:
    """Of a row of a table of pairs. A regression's one row is named by its target."""
    if "target" in pair:
        return str(pair["target"])
    return f"{pair['class_a']} vs {pair['class_b']}"


def short(text: str) -> str:
    """A user's text on one line, without control characters, and short enough for a sentence."""
    line = "".join(c if c.isprintable() else " " for c in text[: _LONGEST + 1])
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"


def quoted(text: str) -> str:
    return f"'{short(text)}'"


def listed(items: Iterable[str], most: int = 4, joint: str = "and") -> str:
    """
    >>> listed("abc"), listed("abcdefg", most=2)
    ('a, b and c', 'a, b and 5 more')
    """
    shown = list(items)
    if len(shown) > most + 1:
        shown = [*shown[:most], f"{len(shown) - most:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def with_flags(sentence: str, settings: Sequence[str]) -> str:
    """For the command.

    >>> with_flags("Change a role.", ["roles", "max_classes"])
    'Change a role (--role, --max-classes).'
    """
    flags = ("--role" if name == "roles" else f"--{name.replace('_', '-')}" for name in settings)
    return f"{sentence.removesuffix('.')} ({', '.join(flags)})." if settings else sentence


def with_arguments(sentence: str, settings: Sequence[str]) -> str:
    """For the library."""
    arguments = f"{'argument' if len(settings) == 1 else 'arguments'} {listed(settings)}"
    return f"{sentence.removesuffix('.')} ({arguments})." if settings else sentence


def rows_named(numbers: Iterable[int]) -> str:
    shown = [str(number) for number in numbers]
    return f"{'row' if len(shown) == 1 else 'rows'} {listed(shown)}"
