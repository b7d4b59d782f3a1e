"""`separatrix measure`: its options."""

from pathlib import Path

import click

from ..core.measures.catalogue import resolve
from ..core.reading.choices import Choices, Limits
from .options import measuring_options, reading_options

INTERRUPTED = 130
_FORMAT_OF_SUFFIX = {".json": "json", ".txt": "table"}


@click.command("measure")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path)
)
@click.option(
    "--measures",
    metavar="NAMES",
    multiple=True,
    help="paper (the default), survey, all, or names such as F1,N3,survey_LSC.",
)
@measuring_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    help="By default a table; with --output, JSON for .json, a table for .txt, else CSV.",
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    help="Write here. The same command then resumes an interrupted run.",
)
@click.option("--overwrite", is_flag=True, help="Replace the output and measure everything again.")
@click.option("--jobs", type=click.IntRange(min=1), help="Cores to use.  [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Measure on the Dask cluster of this scheduler.")
@reading_options
def command(
    *,
    files: tuple[Path, ...],
    measures: tuple[str, ...],
    scale: str,
    categories: str,
    seed: int,
    max_rows: int | None,
    form: str | None,
    output: Path | None,
    overwrite: bool,
    jobs: int | None,
    scheduler: str | None,
    choices: Choices,
    limits: Limits,
) -> None:
    """Measure every pair of classes in files and folders.

    Results go to standard output or --output; notices and progress go to standard error. A file that fails
    gets one error row, the others go on, and the exit status is 1.
    """
    names = resolve(",".join(measures or ["paper"]))
    output = None if output == Path("-") else output
    form = form or (_FORMAT_OF_SUFFIX.get(output.suffix.lower(), "csv") if output else "table")
    try:
        from ..core.batch.task import BatchPlan
        from ..core.measures.profile import Settings
        from .measure_run import Run

        plan = BatchPlan(Settings(names, scale, seed, categories, max_rows), choices, limits)
        failures = Run(files, plan, form, output, overwrite, jobs, scheduler).execute()
    except KeyboardInterrupt:
        click.echo("Interrupted." + " The same command resumes the run." * bool(output), err=True)
        raise click.exceptions.Exit(INTERRUPTED) from None
    if failures:
        raise click.exceptions.Exit(1)
