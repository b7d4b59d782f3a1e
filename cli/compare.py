"""`separatrix compare`: its options."""

from pathlib import Path
from typing import Any

import click

from .options import reading_options

_POSITIVE = click.FloatRange(min=0)


@click.command("compare")
@click.argument("file", type=click.Path(readable=False, path_type=Path))
@click.option(
    "--results", is_flag=True, help="FILE is a table of model, cost, se and time: only apply the rule."
)
@click.option("--t", type=_POSITIVE, help="Width of the band in standard errors.  [default: about 1.65]")
@click.option("--max-cost", type=_POSITIVE, help="Drop models that cost more.")
@click.option(
    "--costs",
    type=click.Choice(["equal", "balanced"]),
    help="[default: balanced if a class is rare, else equal]",
)
@click.option(
    "--cost",
    "edits",
    type=(str, str, _POSITIVE),
    metavar="TRUE PREDICTED COST",
    multiple=True,
    help="Set the cost of one mistake; repeat it for more.",
)
@click.option(
    "--model", "models", metavar="NAME", multiple=True, help="Only this model of the panel; repeat it."
)
@click.option(
    "--timing",
    type=click.Choice(["batch", "single"]),
    default="batch",
    show_default=True,
    help="How rows will arrive.",
)
@click.option("--folds", type=click.IntRange(min=2), default=5, show_default=True)
@click.option("--repeats", type=click.IntRange(min=1), help="[default: 5; fewer above 2,000 rows]")
@click.option("--time-budget", type=float, default=120, show_default=True, help="Seconds for each model.")
@click.option("--seed", type=int, default=0, show_default=True, help="Seed of the folds and the models.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json", "python"]),
    default="table",
    show_default=True,
    help="python prints code that fits the chosen pipeline.",
)
@reading_options
def command(*, results: bool, form: str, **options: Any) -> None:
    """Find the fastest classifier that is about as good as the best.

    Results go to standard output; notices and progress go to standard error.
    """
    if results and form == "python":
        raise click.UsageError("Results measured elsewhere have no pipeline to print.")
    from . import compare_run

    if results:
        compare_run.choose_from_file(form, **options)
    else:
        compare_run.compare_file(form, **options)
