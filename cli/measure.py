"""`separatrix measure`: its options."""

import click

from ..core.measures.catalogue import resolve
from ..core.reading.choices import Choices, Limits
from .options import FAILED, Batch, batch_options, measuring_options, reading_options


@click.command("measure")
@click.option(
    "--measures",
    metavar="NAMES",
    multiple=True,
    help="paper (the default), survey, all, or names such as F1,N3,survey_LSC.",
)
@click.option("--summary", is_flag=True, help="One finite row for each data set, not one for each pair.")
@measuring_options
@batch_options
@reading_options
def command(
    *,
    batch: Batch,
    measures: tuple[str, ...],
    summary: bool,
    scale: str,
    categories: str,
    seed: int,
    max_rows: int | None,
    choices: Choices,
    limits: Limits,
) -> None:
    """Measure every pair of classes in files and folders.

    Results go to standard output or --output; notices and progress go to standard error. A file that fails
    gets one error row, the others go on, and the exit status is 1.
    """
    names = resolve(",".join(measures or ["paper"]))
    from ..core.batch.measuring import Measuring, Summarising
    from ..core.measures.profile import Settings
    from .batch_run import Run
    from .result_table import PairsView, SummaryView

    settings = Settings(names, scale, seed, categories, max_rows)
    plan = (Summarising if summary else Measuring)(settings, choices, limits)
    results = Run(batch, plan, (SummaryView if summary else PairsView)(settings)).execute()
    if any(result.error is not None for result in results):
        raise click.exceptions.Exit(FAILED)
