"""`separatrix diagnose`: its options, and the files that it reads and writes beside the run's own."""

import math
import os
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..core.base.errors import InputError
from ..core.base.files import check_writable, is_among, replace_text, writing
from ..core.base.options import SAMPLED_ROWS
from ..core.base.wording import counted, quoted
from ..core.reading.choices import Choices, Limits
from .options import (
    DOUBTED,
    FAILED,
    OUTPUT_FILE,
    Batch,
    ListsColumns,
    assessing_options,
    batch_options,
    reading_options,
    seed_option,
)
from .terminal import say

if TYPE_CHECKING:
    import pandas as pd

    from ..core.batch.results import Result


def _codes(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    if not given:
        return ()
    from ..core.batch.gate import known_codes

    codes, known = tuple(code.strip() for each in given for code in each.split(",")), known_codes()
    for code in codes:
        if code not in known:
            hint = "".join(f" Did you mean {like}?" for like in get_close_matches(code, known, 1))
            raise click.BadParameter(f"no finding has the code {quoted(code)}.{hint}")
    return codes


def _finite(_context: click.Context, _option: click.Parameter, given: float | None) -> float | None:
    if given is not None and not math.isfinite(given):
        raise click.BadParameter("give a number, such as 0.8.")
    return given


@click.command("diagnose", cls=ListsColumns)
@assessing_options
@click.option(
    "--strict", is_flag=True, help=f"Exit with status {DOUBTED} on a warning that a score is too good."
)
@click.option(
    "--fail-on",
    metavar="CODE,...",
    multiple=True,
    callback=_codes,
    help=f"Exit with {DOUBTED} on any of these findings.",
)
@click.option(
    "--min-score",
    type=float,
    metavar="NUMBER",
    callback=_finite,
    help=f"Exit with {DOUBTED} if the leading score is worse: an AUC or R² lower, or an error higher.",
)
@click.option("--curve", is_flag=True, help="Also find out whether more rows would help.")
@click.option("--suspects", type=OUTPUT_FILE, help="Write a CSV of the rows, likeliest wrong labels first.")
@click.option("--save-predictions", type=OUTPUT_FILE, help="Write a CSV of our held-out probabilities.")
@click.option(
    "--embedding",
    metavar="MODEL",
    multiple=True,
    help="Know text by this sentence model, from the Hugging Face hub or a folder; repeatable.",
)
@click.option("--representations", is_flag=True, help="Also compare the ways to turn the data into numbers.")
@seed_option
@batch_options
@reading_options
def command(
    *,
    batch: Batch,
    test: Path | None,
    metric: str | None,
    effort: str,
    strict: bool,
    fail_on: tuple[str, ...],
    min_score: float | None,
    curve: bool,
    suspects: Path | None,
    save_predictions: Path | None,
    embedding: tuple[str, ...],
    representations: bool,
    seed: int,
    choices: Choices,
    limits: Limits,
) -> None:
    """Say what score a table gives, whether to trust it, and why.

    Takes files and folders. Results go to standard output or --output, and progress to standard error. A file
    that fails gets one error row, the others go on, and the exit status is 1.
    """
    if is_among(batch.output, [test]):
        raise InputError("The output is the test set; choose another --output.")
    if suspects:
        _check_new_file(suspects, "suspects", "--suspects", batch, test)
    if save_predictions:
        _check_new_file(save_predictions, "predictions", "--save-predictions", batch, test, suspects)
    from ..core.batch.diagnosing import Diagnosing
    from ..core.batch.gate import Gate
    from ..core.measures.profile import Settings
    from ..core.reading.cells.formats import stored_bytes
    from ..core.reading.second_file import about_the_test_set
    from .batch_run import Run
    from .diagnosis_table import DiagnosisView

    try:
        content = stored_bytes(test, choices, limits) if test else None
    except InputError as error:
        raise about_the_test_set(error) from error
    settings = Settings.of(seed=seed, max_rows=SAMPLED_ROWS)
    plan = Diagnosing(
        settings, choices, limits, content, metric, curve, bool(suspects), embedding, representations, effort
    )
    plan = replace(plan, predictions=bool(save_predictions))
    results = Run(batch, plan, DiagnosisView(choices)).execute()
    if suspects:
        _write_suspects(suspects, results[0])
    if save_predictions:
        _write_predictions(save_predictions, results[0])
    gate = Gate(strict, fail_on, min_score)
    failed = {each.file: why for each in results if each.error is None and (why := gate.failures(each.found))}
    for file, why in failed.items():
        say(f"The gate fails for {file} ({', '.join(why)}).")
    if any(result.error is not None for result in results):
        raise click.exceptions.Exit(FAILED)
    if failed:
        raise click.exceptions.Exit(DOUBTED)


def _check_new_file(path: Path, what: str, flag: str, batch: Batch, *others: Path | None) -> None:
    if not batch.is_one_file or path == Path("-"):
        raise click.UsageError(f"{flag} takes the name of a new file, and works on one data file at a time.")
    if is_among(path, [*batch.files, batch.output, *others]):
        raise InputError(f"The {what} would replace the data or the output; choose another {flag}.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
        raise InputError(f"The folder for {flag} does not exist.")
    # It may be a list that someone is working through, or a data file that slipped into this place.
    if os.path.isfile(path) and not batch.overwrite:  # noqa: PTH113 (never raises)
        raise InputError(f"The file for {flag} exists; choose another, or add --overwrite to replace it.")
    with writing(f"The {what}"):
        check_writable(path)


def _write_suspects(path: Path, result: "Result") -> None:
    table = _written(path, "suspects", result)
    likely = counted(int(table["likely_wrong"].sum()), "label is", "labels are")
    say(f"Wrote {click.format_filename(path)}: of {counted(len(table), 'row')}, {likely} likely to be wrong.")


def _write_predictions(path: Path, result: "Result") -> None:
    table = _written(path, "predictions", result)
    untested = int(table["predicted"].isna().sum())
    remark = f", of which {untested:,} are never tested and have no prediction" if untested else ""
    say(f"Wrote {click.format_filename(path)}: {counted(len(table), 'row')}{remark}.")


def _written(path: Path, what: str, result: "Result") -> "pd.DataFrame":
    from ..core.base.cells import to_csv

    if what not in result.attachments:
        raise InputError(f"There are too few rows to judge their labels, so no {what} were written.")
    with writing(f"The {what}"):
        replace_text(path, to_csv(result.attachments[what]))
    return result.attachments[what]
