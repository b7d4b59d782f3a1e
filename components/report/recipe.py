"""The settings behind a report, and the command and Python that give its values again."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

from ...core.base.options import STANDARD
from ...core.diagnosis.assessment import Assessment
from ...core.measures.profile import Settings
from ...core.reading.choices import Choices

# What a data set calls a role that was given as one value for each row.
BY_VALUE = ("(group)", "(time)")


def choices_made(choices: Choices) -> dict[str, Any]:
    """What the user decided about reading the file, as opposed to what was guessed."""
    guessed, made = Choices().to_dict(), choices.to_dict()
    return {each.name: made[each.name] for each in fields(choices) if made[each.name] != guessed[each.name]}


@dataclass(frozen=True, eq=False)
class Reproduction:
    """`file` and `test` are empty for data that was in memory."""

    file: str
    test: str | None
    choices: Choices
    settings: Settings
    assessment: Assessment | None

    def command_line(self, extra: list[str]) -> str | None:
        """None where the command has no way to say it: for data in memory, or a column given by position."""
        choices, settings = self.choices, self.settings
        columns = (choices.label, choices.group, choices.time, *choices.ignore, *choices.trust)
        if (
            not self.file
            or self.test == ""
            or int in map(type, columns)
            or self._roles_by_value
            or self._embeddings
        ):
            return None
        given = _reading(choices) | {"scale": settings.scale, "categories": settings.categories}
        given |= {"seed": settings.seed, "max-rows": settings.max_rows, "test": self.test}
        given["metric"] = self.assessment and self.assessment.metric
        given |= self._effort
        flags = [word for name, value in given.items() if value is not None for word in _flags(name, value)]
        path = f"./{self.file}" if self.file.startswith("-") else self.file
        return shlex.join(["separatrix", "report", path, *flags, *extra, "--output", "report.html"])

    def python_lines(self) -> str:
        reading, lines = _reading(self.choices), ["import separatrix"]
        # Detected roles are named too, so that the call says how the rows were split.
        roles = self.assessment.basis.roles if self.assessment else {}
        given: dict[str, Any] = {
            role: column for role, column in roles.items() if column and role not in reading
        }
        if self.file or "label" in reading:
            lines.append(
                f"data = separatrix.read({repr(self.file) if self.file else 'table'}{_passed(reading)})"
            )
            data = "data"
        else:
            data, given = "X, y", reading | given
        given = {"groups" if name == "group" else name: value for name, value in given.items()}
        given |= {"metric": self.assessment.metric} if self.assessment else {}
        given |= self._effort
        given |= {"embedding": self._embeddings} if self._embeddings else {}
        given |= {"test": self.test} if self.test is not None else {}
        measuring = {name: value for name, value in vars(self.settings).items() if name != "measures"}
        lines.append(f"found = separatrix.diagnose({data}{_passed(given)}, seed={self.settings.seed})")
        return "\n".join([*lines, f"profile = separatrix.measure(found.data{_passed(measuring)})"])

    @property
    def _effort(self) -> dict[str, str]:
        effort = self.assessment.effort if self.assessment else STANDARD
        return {} if effort == STANDARD else {"effort": effort}

    @property
    def _embeddings(self) -> list[str]:
        return list(self.assessment.embeddings) if self.assessment else []

    @property
    def _roles_by_value(self) -> bool:
        return self.assessment is not None and any(
            column in BY_VALUE for column in self.assessment.basis.roles.values()
        )


def _passed(arguments: dict[str, Any]) -> str:
    """What only the caller has stands as a variable of the argument's name."""
    return "".join(
        f", {name}={name if value in BY_VALUE or (name, value) == ('test', '') else repr(value)}"
        for name, value in arguments.items()
    )


def _reading(choices: Choices) -> dict[str, Any]:
    """The choices that the command and the library offer."""
    return {name: value for name, value in choices_made(choices).items() if name != "guess_roles"}


def _flags(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, bool):
        yield (f"--{name}" if value else f"--no-{name}").replace("_", "-")
    elif name == "roles":
        for column, role in value.items():
            yield from ("--role", f"{column}={role}")
    else:
        for each in value if isinstance(value, list) else [value]:
            yield from (f"--{name}", str(each))
