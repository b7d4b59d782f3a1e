"""Settle each column's role from the user's choices and the guesses."""

from dataclasses import dataclass
from typing import cast

from ..base.errors import InputError
from ..base.notices import Notice
from ..base.wording import counted, listed, quoted, short
from .choices import Choices
from .columns import Finder, parsed_columns
from .label_guess import LabelGuess, guess_label, guess_quantity
from .roles import FEATURES, Guess, Role, guess_role, plain_role
from .table import ParsedColumn, Table

_LEFT_OUT_AS = {"id": "an id", "text": "free text", "date": "dates", "ignore": "nested"}


@dataclass(frozen=True, eq=False)
class ReadingPlan:
    table: Table
    columns: list[ParsedColumn]
    label: ParsedColumn
    guesses: dict[str, Guess]
    # The roles that the user gave, by the columns' exact names.
    chosen: dict[str, str]
    notices: list[Notice]

    def with_role(self, *roles: str) -> list[ParsedColumn]:
        return [column for column in self.columns if self.guesses[column.name].role in roles]


def make_plan(table: Table, choices: Choices) -> ReadingPlan:
    columns = parsed_columns(table, choices)
    chosen, label_name = _chosen(columns, choices)
    guesses = _guesses(columns, table, choices)
    guesses |= {name: Guess(cast(Role, role), "you chose this") for name, role in chosen.items()}
    if label_name is None:
        candidates = [column for column in columns if chosen.get(column.name, "category") == "category"]
        if choices.split is None:
            label = guess_label(candidates or columns, guesses, is_arff=table.format == "ARFF")
        else:
            label = guess_quantity(candidates or columns, guesses)
    else:
        label = LabelGuess(label_name, "you chose this")
    guesses[label.name] = Guess("label", label.reason)
    _keep_a_lone_feature(columns, guesses)
    notices = _about_label(label) + _left_out(guesses, chosen)
    return ReadingPlan(
        table, columns, next(c for c in columns if c.name == label.name), guesses, chosen, notices
    )


def _chosen(columns: list[ParsedColumn], choices: Choices) -> tuple[dict[str, str], str | None]:
    if choices.label is None and not choices.ignore and not choices.roles:
        return {}, None
    finder = Finder(columns)
    chosen = {finder.one(name): role for name, role in choices.roles.items()}
    chosen |= dict.fromkeys(finder.many(choices.ignore), "ignore")
    label = None if choices.label is None else finder.one(choices.label)
    if label is not None and chosen.get(label) == "ignore":
        raise InputError(f"The column {quoted(label)} cannot be both the label and ignored.")
    return chosen, label


def _guesses(columns: list[ParsedColumn], table: Table, choices: Choices) -> dict[str, Guess]:
    if not choices.guess_roles:
        return {column.name: plain_role(column) for column in columns}
    is_named = table.header is not False
    return {c.name: guess_role(c, is_first=c is columns[0], is_named=is_named) for c in columns}


def _keep_a_lone_feature(columns: list[ParsedColumn], guesses: dict[str, Guess]) -> None:
    """Evenly spaced values only look like a row count when there is something else to measure."""
    first = columns[0]
    if guesses[first.name].counts_rows and not any(guess.role in FEATURES for guess in guesses.values()):
        guesses[first.name] = plain_role(first)


def _about_label(label: LabelGuess) -> list[Notice]:
    advice = "Choose the label if this is not the one."
    guessed = f"The label was guessed to be {quoted(label.name)}"
    if label.rivals:
        message = f"{guessed}, but it could as well be {listed(map(quoted, label.rivals))}."
        return [Notice("label-guessed", "warning", message, advice, settings=("label",))]
    if label.is_named:
        return []
    return [
        Notice("label-guessed", "info", f"{guessed}, because {label.reason}.", advice, settings=("label",))
    ]


def _left_out(guesses: dict[str, Guess], chosen: dict[str, str]) -> list[Notice]:
    dropped = {
        name: f"{short(name)} ({_LEFT_OUT_AS.get(guess.role, guess.role)})"
        for name, guess in guesses.items()
        if guess.role not in (*FEATURES, "label") and name not in chosen
    }
    if not dropped:
        return []
    message = f"The features leave out {counted(len(dropped), 'column')}: {listed(dropped.values(), most=8)}."
    advice = "To measure one, give it another role."
    return [Notice("columns-ignored", "info", message, advice, settings=("roles",), columns=list(dropped))]
