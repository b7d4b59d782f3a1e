"""Options that several commands share."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..core.base.options import (
    CATEGORY_CODINGS,
    EFFORTS,
    METRICS,
    REGRESSION_METRICS,
    SCALES,
    STANDARD,
    TASKS,
)
from ..core.reading.choices import MEGABYTE, ROLES, SEPARATORS, SINGLE_ROLES, Choices, Limits

Command = Callable[..., Any]
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
FAILED, DOUBTED, INTERRUPTED = 1, 3, 130
_DEFAULTS = Limits()
_FORMAT_OF_SUFFIX = {".json": "json", ".txt": "table"}


def _roles(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    roles = {name: role for name, _, role in (pair.rpartition("=") for pair in given)}
    if "" in roles or not set(roles.values()) <= set(ROLES):
        raise click.BadParameter(f"write COLUMN=ROLE, where ROLE is one of {', '.join(ROLES)}.")
    return roles


def _split(_context: click.Context, _option: click.Parameter, given: str | None) -> float | str | None:
    try:
        return given if given in (None, "median") else float(str(given))
    except ValueError:
        raise click.BadParameter("give a number or the word median.") from None


def _limit(flag: str, default: int, meaning: str) -> Callable[[Command], Command]:
    return click.option(flag, type=click.IntRange(min=1), default=default, show_default=True, help=meaning)


_CHOICES = {
    "label": click.option("--label", metavar="COLUMN", help="The column to predict: a name, first or last."),
    "ignore": click.option(
        "--ignore", metavar="COLUMN", multiple=True, help="Columns to leave out; repeat it or use commas."
    ),
    "roles": click.option(
        "--role",
        "roles",
        metavar="COLUMN=ROLE",
        multiple=True,
        callback=_roles,
        help=f"Overrule a guess: {', '.join(ROLES)}.",
    ),
    "group": click.option("--group", metavar="COLUMN", help="The column that tells whose row it is."),
    "no_group": click.option("--no-group", is_flag=True, help="No rows belong together; look for none."),
    "time": click.option("--time", metavar="COLUMN", help="The dates or numbers that put the rows in order."),
    "no_time": click.option("--no-time", is_flag=True, help="The rows have no order in time; look for none."),
    "trust": click.option(
        "--trust", metavar="COLUMN", multiple=True, help="Columns that are no leak; repeat it or use commas."
    ),
    "predictions": click.option(
        "--predictions",
        metavar="COLUMN...",
        multiple=True,
        help="Your model's held-out labels, or its probabilities for each class. They are no features.",
    ),
    "missing": click.option(
        "--missing", metavar="VALUE", multiple=True, help="Values that mean missing, such as -999."
    ),
    "classes": click.option(
        "--classes", metavar="CLASS", multiple=True, help="Keep only these classes; repeat it or use commas."
    ),
    "split": click.option(
        "--split", metavar="NUMBER|median", callback=_split, help="Cut a numeric label into two classes."
    ),
    "task": click.option(
        "--task", type=click.Choice(TASKS), help="Predict classes or a number.  [default: by the label]"
    ),
    "merge_labels": click.option(
        "--merge-labels/--no-merge-labels", default=None, help="Whether labels like Y and Yes are one class."
    ),
    "keep_shared": click.option(
        "--keep-shared/--no-keep-shared", default=None, help="Whether test rows may equal training rows."
    ),
    "header": click.option("--header/--no-header", default=None, help="Whether a row names the columns."),
    "skip": click.option("--skip", type=click.IntRange(min=0), help="Lines to skip above the table."),
    "separator": click.option("--separator", help=f"{', '.join(SEPARATORS)} or one character."),
    "decimal": click.option("--decimal", metavar="point|comma", help="The decimal mark."),
    "encoding": click.option("--encoding", help="The text's encoding, such as cp1250."),
    "sheet": click.option("--sheet", help="The sheet of a workbook."),
}
_LIMITS = (
    _limit("--max-megabytes", _DEFAULTS.max_bytes // MEGABYTE, "Largest file, also after unpacking."),
    _limit("--max-columns", _DEFAULTS.max_columns, "Most columns."),
    _limit("--max-classes", _DEFAULTS.max_classes, "Most classes."),
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True, help="Seed of all draws."
)
_MEASURING = (
    click.option(
        "--scale",
        type=click.Choice(SCALES),
        default="none",
        show_default=True,
        help="Rescale each feature first.",
    ),
    click.option(
        "--categories",
        type=click.Choice(CATEGORY_CODINGS),
        default="codes",
        show_default=True,
        help="How categories become numbers.",
    ),
    seed_option,
    click.option(
        "--max-rows", type=click.IntRange(min=2), help="Measure a seeded sample of any larger pair."
    ),
)

_ASSESSING = (
    click.option(
        "--test",
        metavar="FILE",
        type=click.Path(readable=False, path_type=Path),
        help="A test set, to be scored and held against the training rows.",
    ),
    click.option(
        "--metric",
        type=click.Choice([*METRICS, *REGRESSION_METRICS]),
        help="The score to lead with.  [default: by the label]",
    ),
    click.option(
        "--effort",
        type=click.Choice(EFFORTS),
        default=STANDARD,
        show_default=True,
        help="How hard to look for a good model.",
    ),
)

_BATCH = (
    click.argument(
        "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path)
    ),
    click.option(
        "--format",
        "form",
        type=click.Choice(["table", "csv", "json"]),
        help="By default a table; with --output, JSON for .json, a table for .txt, else CSV.",
    ),
    click.option(
        "--output", type=OUTPUT_FILE, help="Write here. The same command then resumes an interrupted run."
    ),
    click.option("--overwrite", is_flag=True, help="Replace the output and do every file again."),
    click.option("--jobs", type=click.IntRange(min=1), help="Cores to use.  [default: all]"),
    click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster of this scheduler."),
)


class ListsColumns(click.Command):
    """Takes the words after --predictions as its columns, up to the next option or file."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words: list[str] = []
        for word in args:
            if words[-2:-1] == ["--predictions"] and not (word.startswith("-") or os.path.exists(word)):  # noqa: PTH110
                words.append("--predictions")
            words.append(word)
        return super().parse_args(ctx, words)


@dataclass(frozen=True)
class Batch:
    """Which files a run takes, where it works, and where its results go."""

    files: tuple[Path, ...]
    form: str
    output: Path | None
    overwrite: bool
    jobs: int | None
    scheduler: str | None

    @property
    def is_one_file(self) -> bool:
        return len(self.files) == 1 and not os.path.isdir(self.files[0])  # noqa: PTH112 (never raises)


def _with_options(command: Command, *options: Callable[[Command], Command]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def limit_options(command: Command) -> Command:
    """Pass `limits` to the command."""

    @wraps(command)
    def with_limits(*args: Any, max_megabytes: int, max_columns: int, max_classes: int, **rest: Any) -> Any:
        return command(*args, limits=Limits(max_megabytes * MEGABYTE, max_columns, max_classes), **rest)

    return _with_options(with_limits, *_LIMITS)


def reading_options(command: Command) -> Command:
    """Pass `choices` and `limits` to the command."""

    @wraps(command)
    def with_choices(*args: Any, **given: Any) -> Any:
        chosen = {name: given.pop(name) for name in _CHOICES}
        chosen["roles"] |= dict.fromkeys(chosen.pop("predictions"), "prediction")
        for role in SINGLE_ROLES:
            if chosen.pop(f"no_{role}"):
                if chosen[role] is not None:
                    raise click.UsageError(f"--{role} and --no-{role} exclude each other.")
                chosen[role] = False
        return command(*args, choices=Choices(**chosen), **given)

    return _with_options(limit_options(with_choices), *_CHOICES.values())


def assessing_options(command: Command) -> Command:
    """Pass `test`, `metric` and `effort` to the command."""
    return _with_options(command, *_ASSESSING)


def measuring_options(command: Command) -> Command:
    """Pass `scale`, `categories`, `seed` and `max_rows` to the command."""
    return _with_options(command, *_MEASURING)


def batch_options(command: Command) -> Command:
    """Pass `batch` to the command."""

    @wraps(command)
    def with_batch(*args: Any, form: str | None, output: Path | None, **given: Any) -> Any:
        output = None if output == Path("-") else output
        form = form or (_FORMAT_OF_SUFFIX.get(output.suffix.lower(), "csv") if output else "table")
        batch = Batch(given.pop("files"), form, output, *map(given.pop, ("overwrite", "jobs", "scheduler")))
        return command(*args, batch=batch, **given)

    return _with_options(with_batch, *_BATCH)


def reading_flags(choices: Choices) -> Iterator[str]:
    """The words that make these choices."""
    for name in (name for name in _CHOICES if hasattr(choices, name)):
        value = getattr(choices, name)
        if isinstance(value, bool):
            yield (f"--{name}" if value else f"--no-{name}").replace("_", "-")
        elif name == "roles":
            for column, role in value.items():
                yield from ("--role", f"{column}={role}")
        elif value is not None:
            for each in value if isinstance(value, tuple) else [value]:
                yield from (f"--{name}", str(each))
