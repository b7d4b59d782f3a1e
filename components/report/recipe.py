"""The settings behind a report, and the command and Python that give its values again."""

import shlex
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from ...core.measures.profile import Settings
from ...core.reading.choices import Choices


def choices_made(choices: Choices) -> dict[str, Any]:
    """What the user decided about reading the file, as opposed to what was guessed."""
    guessed, made = Choices().to_dict(), choices.to_dict()
    return {each.name: made[each.name] for each in fields(choices) if made[each.name] != guessed[each.name]}


def command_line(file: str, choices: Choices, settings: Settings, extra: list[str]) -> str | None:
    """None where a column was chosen by its position, which the command has no way to say."""
    if any(
        type(column) is int
        for column in (choices.label, choices.group, choices.time, *choices.ignore, *choices.trust)
    ):
        return None
    measuring = {"scale": settings.scale, "categories": settings.categories, "seed": settings.seed}
    given = _reading(choices) | measuring | ({"max-rows": settings.max_rows} if settings.max_rows else {})
    flags = [word for name, value in given.items() for word in _flags(name, value)]
    path = f"./{file}" if file.startswith("-") else file
    return shlex.join(["separatrix", "report", path, *flags, *extra, "--output", "report.html"])


def python_lines(file: str, choices: Choices, settings: Settings) -> str:
    reading = "".join(f", {name}={value!r}" for name, value in _reading(choices).items())
    measuring = "".join(f", {name}={value!r}" for name, value in vars(settings).items() if name != "measures")
    return (
        "import separatrix\n"
        f"data = separatrix.read({file!r}{reading})\n"
        f"profile = separatrix.measure(data.X, data.y{measuring})"
    )


def _reading(choices: Choices) -> dict[str, Any]:
    """The choices that the command and the library offer."""
    return {name: value for name, value in choices_made(choices).items() if name != "guess_roles"}


def _flags(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, bool):
        yield f"--{name}" if value else f"--no-{name}"
    elif name == "roles":
        for column, role in value.items():
            yield from ("--role", f"{column}={role}")
    else:
        for each in value if isinstance(value, list) else [value]:
            yield from (f"--{name}", str(each))
