"""Writes the signatures and docstrings of the public interface into library.md. `make manual` runs it."""

import inspect
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import separatrix
from separatrix import api
from separatrix.components.report.notebook import ShownDiagnosis

PAGE = Path(__file__).with_name("library.md")
# What stands before the first of these headings, and from the second on, is written by hand.
_FIRST, _AFTER = "## Functions\n", "## What stays stable\n"
# The front ends need this member, but programs may not rely on it.
_INTERNAL = ("assessment",)
_WIDTH = 110


def current_page() -> str:
    page = PAGE.read_text("utf-8")
    functions = [part for name in _function_names() for part in _function(name)]
    parts = [*functions, "## A diagnosis", "\n".join(_members())]
    return (
        page[: page.index(_FIRST)] + _FIRST + "\n" + "\n\n".join(parts) + "\n\n" + page[page.index(_AFTER) :]
    )


def _function_names() -> list[str]:
    """As api.py defines them, the most used first; then those that it only passes on."""
    names = [name for name in separatrix.__all__ if inspect.isfunction(getattr(separatrix, name))]
    own = [name for name in vars(api) if name in names and getattr(api, name).__module__ == api.__name__]
    return list(dict.fromkeys([*own, *names]))


def _function(name: str) -> list[str]:
    function = getattr(separatrix, name)
    call = textwrap.fill(name + _arguments(function), _WIDTH, subsequent_indent="    ")
    paragraphs = (textwrap.fill(each, _WIDTH, break_on_hyphens=False) for each in _paragraphs(function))
    return [f"### {name}", f"```text\n{call}\n```", *paragraphs]


def _members() -> Iterator[str]:
    for name in dict.fromkeys(name for kind in reversed(ShownDiagnosis.__mro__) for name in vars(kind)):
        if not name.startswith("_") and name not in _INTERNAL:
            member = getattr(ShownDiagnosis, name)
            call = name + (_arguments(member) if callable(member) else "")
            line = f"- `.{call}`: {' '.join(_paragraphs(member))}"
            yield textwrap.fill(line, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _arguments(function: Callable[..., Any]) -> str:
    """Without the types, which an editor shows."""
    plain = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    written = str(inspect.Signature(plain))
    for each in plain:
        if inspect.isfunction(each.default):
            written = written.replace(repr(each.default), each.default.__name__)
    return written.replace("'", '"')


def _paragraphs(thing: object) -> list[str]:
    """Without the examples, which `help` shows."""
    if not (docstring := inspect.getdoc(thing)):
        raise ValueError(f"{thing} is public, and needs a docstring.")
    return [" ".join(each.split()) for each in docstring.split("\n\n") if not each.startswith(">>>")]


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8", newline="\n")
