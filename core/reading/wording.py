"""Small pieces of the sentences in errors and notices."""

import re
from collections.abc import Iterable

_LONGEST = 40


def short(text: str) -> str:
    """A user's text on one line, without control characters, and short enough for a sentence."""
    line = "".join(c if c.isprintable() else " " for c in text[: _LONGEST + 1])
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"


def quoted(text: str) -> str:
    return f"'{short(text)}'"


def listed(items: Iterable[str], most: int = 4) -> str:
    """
    >>> listed("abc"), listed("abcdefg", most=2)
    ('a, b and c', 'a, b and 5 more')
    """
    shown = list(items)
    if len(shown) > most + 1:
        shown = [*shown[:most], f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def without_flags(sentence: str) -> str:
    """For the page, where the command's flags mean nothing."""
    return re.sub(r" \(--(?!max)[\w -]+\)", "", sentence)


def rows_named(numbers: Iterable[int]) -> str:
    shown = [str(number) for number in numbers]
    return f"{'row' if len(shown) == 1 else 'rows'} {listed(shown)}"
