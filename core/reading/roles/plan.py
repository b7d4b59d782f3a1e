"""Settle each column's role from the user's choices and the guesses."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, cast

from ...base.errors import InputError
from ...base.notices import Notice
from ...base.options import REGRESSION
from ...base.wording import counted, listed, quoted, short
from ..cells.table import Table
from ..choices import SINGLE_ROLES, Choices, Limits
from ..columns.column import ParsedColumn
from ..columns.levels import Levels
from ..columns.parsing import Finder, parsed_columns, without_values
from .guess import FEATURES, Guess, Role, guess_role, plain_role
from .label_guess import MOST_CANDIDATES, LabelGuess, guess_label, guess_quantity
from .labels import choose_classes, label_levels
from .targets import is_target

# The roles of the columns that nothing uses unless the user or the diagnosis gives them another.
LEFT_OUT_AS = {
    "id": "an id",
    "names": "names or codes",
    "date": "dates",
    "nested": "nested",
    "ignore": "as the file asks",
    "empty": "empty",
    "constant": "constant",
}


@dataclass(frozen=True, eq=False)
class ColumnRoles:
    table: Table
    columns: list[ParsedColumn]
    guesses: dict[str, Guess]
    # The roles that the user gave, by the columns' exact names.
    chosen: dict[str, str]

    def with_role(self, *roles: str) -> list[ParsedColumn]:
        return [column for column in self.columns if self.guesses[column.name].role in roles]

    def names(self, *roles: str) -> list[str]:
        return [column.name for column in self.with_role(*roles)]


@dataclass(frozen=True, eq=False)
class ReadingPlan(ColumnRoles):
    label: ParsedColumn
    label_candidates: tuple[str, ...]
    notices: list[Notice]

    @property
    def is_verbatim(self) -> bool:
        """Whether each spelling of the label is a class of its own."""
        is_declared = self.table.format == "ARFF" and bool(self.label.raw.categories)
        return is_declared or self.chosen.get(self.label.name) == "category"

    def class_levels(self, choices: Choices, limits: Limits) -> Levels:
        return label_levels(self.label, choices, limits, verbatim=self.is_verbatim)

    def single(self, role: str, choices: Choices) -> str | Literal[False] | None:
        """The column that is the group or the time."""
        return next(iter(self.names(role)), False if getattr(choices, role) is False else None)


def make_plan(table: Table, choices: Choices, limits: Limits) -> ReadingPlan:
    as_given = parsed_columns(table, choices)
    columns = without_values(as_given, choices.missing)
    chosen, label_name = _chosen(columns, choices)
    guesses = _guesses(columns, table, choices)
    texts = [name for name, guess in guesses.items() if guess.role == "text"]
    if label_name is None:
        label = _guessed_label(table, as_given, guesses, chosen, choices, limits)
    else:
        label = LabelGuess(label_name, "you chose this")
    guesses |= {name: Guess(cast(Role, role), "you chose this") for name, role in chosen.items()}
    guesses[label.name] = Guess("label", label.reason)
    _keep_a_lone_feature(columns, guesses)
    notices = _about_label(label) + _left_out(guesses, chosen) + _about_text(guesses, texts)
    label_column = next(column for column in as_given if column.name == label.name)
    return ReadingPlan(table, columns, guesses, chosen, label_column, label.candidates, notices)


def _guessed_label(
    table: Table,
    columns: list[ParsedColumn],
    guesses: dict[str, Guess],
    chosen: dict[str, str],
    choices: Choices,
    limits: Limits,
) -> LabelGuess:
    """The roles that the user gave other columns have no say, so changing one never changes the label."""

    unsaid = replace(choices, task=None)

    def is_refused(column: ParsedColumn) -> bool:
        try:
            choose_classes(column, label_levels(column, unsaid, limits), table.row_numbers, unsaid, limits)
        except InputError:
            return True
        return False

    # Predictions were added to the table, so the label is where it was without them.
    columns = [column for column in columns if chosen.get(column.name) != "prediction"] or columns
    aside = {column.name for column in columns if chosen.get(column.name, "category") != "category"}
    if len(aside) == len(columns):
        aside = set()
    for attempt in count(1):
        label = guess_quantity(columns, guesses)
        if choices.split is None and choices.task != REGRESSION:
            usual = guess_label(columns, guesses, is_refused, is_arff=table.format == "ARFF")
            column = next(column for column in columns if column.name == usual.name)
            # A last column of numeric ids is no target.
            if guesses[usual.name].role != "id" or not is_target(column, unsaid, limits):
                label = usual
        if label.name not in aside:
            break
        # One by one, thousands of ignored columns would take too long.
        passed = {label.name} if attempt < MOST_CANDIDATES else aside
        columns = [column for column in columns if column.name not in passed]
    candidates, rivals = (
        tuple(n for n in names if n not in aside) for names in (label.candidates, label.rivals)
    )
    return replace(label, candidates=candidates, rivals=rivals)


def _chosen(columns: list[ParsedColumn], choices: Choices) -> tuple[dict[str, str], str | None]:
    finder = Finder.of(columns)
    chosen = {
        name: role
        for given, role in choices.roles.items()
        for name in (finder.many([given]) if role == "prediction" else [finder.one(given)])
    }
    chosen |= dict.fromkeys(finder.many(choices.ignore), "ignore")
    label = None if choices.label is None else finder.one(choices.label)
    for role in SINGLE_ROLES:
        wanted = getattr(choices, role)
        if wanted is not None and wanted is not False:
            name = finder.one(wanted)
            if chosen.get(name) in ("ignore", "prediction", *SINGLE_ROLES) and chosen[name] != role:
                raise _clash(name, role, chosen[name])
            chosen[name] = role
        holders = [quoted(name) for name in chosen if chosen[name] == role]
        if len(holders) > 1:
            raise InputError(f"Only one column can be the {role}, not {listed(holders)}.", role, "roles")
        if any(chosen.get(column.name) == role and not column.filled_count for column in columns):
            raise InputError(f"The column {holders[0]} is empty, so it cannot be the {role}.", role)
        if holders and wanted is False:
            raise InputError(
                f"The column {holders[0]} cannot be the {role} if there is to be none.", role, "roles"
            )
    if label is not None and chosen.get(label) in ("ignore", "prediction", *SINGLE_ROLES):
        raise _clash(label, "label", chosen[label])
    return chosen, label


def _clash(name: str, role: str, other: str) -> InputError:
    second = "ignored" if other == "ignore" else f"the {other}"
    setting = "predictions" if other == "prediction" else other
    return InputError(f"The column {quoted(name)} cannot be both the {role} and {second}.", role, setting)


def _guesses(columns: list[ParsedColumn], table: Table, choices: Choices) -> dict[str, Guess]:
    if not choices.guess_roles:
        return {
            c.name: plain_role(c) if c.raw.vectors is None else guess_role(c, is_first=False, is_named=True)
            for c in columns
        }
    is_named = table.header is not False
    return {c.name: guess_role(c, is_first=c is columns[0], is_named=is_named) for c in columns}


def _keep_a_lone_feature(columns: list[ParsedColumn], guesses: dict[str, Guess]) -> None:
    """Evenly spaced values only look like a row count when there is something else to measure."""
    first = columns[0]
    if guesses[first.name].counts_rows and not any(guess.role in FEATURES for guess in guesses.values()):
        guesses[first.name] = plain_role(first)


def _about_label(label: LabelGuess) -> list[Notice]:
    if not label.candidates and not label.by_convention:
        return []
    message = f"The label was guessed to be {quoted(label.name)}, because {label.reason}"
    if others := listed(map(quoted, label.rivals or label.candidates[1:]), joint="or"):
        message += f", but it could {'as well' if label.rivals else 'also'} be {others}"
    advice = "Choose the label if this is not the one."
    notice = Notice("label-guessed", "info", f"{message}.", advice, settings=("label",), columns=[label.name])
    return [replace(notice, severity="warning", columns=[*label.candidates]) if label.candidates else notice]


def _left_out(guesses: dict[str, Guess], chosen: dict[str, str]) -> list[Notice]:
    dropped = {
        name: f"{short(name)} ({LEFT_OUT_AS[guess.role]})"
        for name, guess in guesses.items()
        if guess.role in LEFT_OUT_AS and name not in chosen
    }
    if not dropped:
        return []
    message = f"The features leave out {counted(len(dropped), 'column')}: {listed(dropped.values(), most=8)}."
    advice = "To measure one, give it another role."
    return [Notice("columns-ignored", "info", message, advice, settings=("roles",), columns=list(dropped))]


def _about_text(guesses: dict[str, Guess], guessed_texts: list[str]) -> list[Notice]:
    notices, has_features = [], any(guess.role in FEATURES for guess in guesses.values())
    for role, (code, message, advice) in _KEPT_BESIDE.items():
        if has_features and (names := [name for name, guess in guesses.items() if guess.role == role]):
            said = message.format(listed(map(quoted, names)))
            notices.append(
                Notice(code, "info", said, advice, settings=("roles",), columns=names, of_measures=True)
            )
    if names := [name for name in guessed_texts if guesses[name].role in ("ignore", "id")]:
        message = f"The text in {listed(map(quoted, names))} is left out, so no result rests on it."
        advice = "To use it, give it the role text."
        notices.append(
            Notice("text-left-out", "warning", message, advice, settings=("roles",), columns=names)
        )
    return notices


_KEPT_BESIDE = {
    "text": (
        "text-beside",
        "The text in {} is kept beside the features: a diagnosis uses it, but it is left out of the "
        "measures.",
        "To leave it out everywhere, give it the role ignore.",
    ),
    "vector": (
        "vectors-beside",
        "The vectors in {} are kept beside the features: a diagnosis uses them, but they are left out "
        "of the measures.",
        "To leave them out everywhere, give them the role ignore.",
    ),
}
