"""`separatrix reference`: print the reference problems, or compute them anew."""

import json
from pathlib import Path

import click

from ..core.base.errors import InputError
from ..core.base.options import SCALES
from ..core.reference.layout import COLLECTIONS, PARTS
from .options import EXISTING_FOLDER
from .terminal import print_table, say, terminal_progress


@click.group("reference")
def command() -> None:
    """Print or rebuild the reference problems."""


@command.command()
@click.option("--uci", type=EXISTING_FOLDER, required=True, help="The folder of the paper's 14 ARFF files.")
@click.option("--wider", type=EXISTING_FOLDER, help="The folder of the wider collection's ARFF files.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to write to.",
)
@click.option("--jobs", type=click.IntRange(min=1), default=1, show_default=True, help="Worker processes.")
def panel(uci: Path, wider: Path | None, output: Path, jobs: int) -> None:
    """Cross-validate the default classifiers on every reference problem. Run it again to resume."""
    from ..core.building.panel_errors import build_errors
    from ..core.classifiers.names import ERRORS_FILE

    try:
        with terminal_progress() as progress:
            count = build_errors(uci, wider, output, jobs, progress)
    except OSError as error:
        raise InputError(f"The table cannot be written: {str(error.strerror).lower()}.") from error
    say(f"{ERRORS_FILE} holds {count:,} problems.")


@command.command()
@click.option(
    "--output",
    type=EXISTING_FOLDER,
    help="Also write the fitted numbers into this folder.",
)
def forecast(output: Path | None) -> None:
    """Fit and validate the forecast, from the shipped measures and errors."""
    import pandas as pd

    from ..core.base.files import replace_text
    from ..core.building.forecast import fitted_record, known_problems, picking_trial
    from ..core.reference.forecast import RECORD

    records = {scale: fitted_record(scale) for scale in SCALES}
    if output:
        try:
            replace_text(output / RECORD, json.dumps(records, indent=1) + "\n")
        except OSError as error:
            raise InputError(f"{RECORD} cannot be written: {str(error.strerror).lower()}.") from error
    print("The fitted numbers:")
    print_table(pd.DataFrame({"scale": scale, **record["formula"]} for scale, record in records.items()))
    print("\nMean miss in points, leaving one source out; then the 80% interval:")
    scores = (
        {"scale": scale, "on": group, **found}
        for scale, record in records.items()
        for group, found in record["validation"].items()
    )
    print_table(pd.DataFrame(scores), keys=2)
    with terminal_progress() as progress:
        trial = picking_trial(known_problems("standard"), progress)
    print("\nPicking a classifier, in points above the best:")
    print_table(trial)


_scale = click.option("--scale", type=click.Choice(SCALES), default="none", show_default=True)


@command.command()
@click.option("--collection", type=click.Choice(COLLECTIONS), default="paper", show_default=True)
@_scale
@click.option("--measures", default="paper", show_default=True, help="paper, survey, all, or names.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv"]),
    default="table",
    show_default=True,
    help="The table counts each source's problems; CSV lists them all with their measures.",
)
def show(collection: str, scale: str, measures: str, form: str) -> None:
    """Print a collection."""
    from ..core.base.cells import to_csv
    from ..core.reference.tables import counts, reference

    table = reference(collection, scale, measures=measures)
    if form == "csv":
        print(to_csv(table), end="")
    else:
        print_table(counts(table))


@command.command()
@_scale
def pca(scale: str) -> None:
    """Print the map's components beside the paper's."""
    from ..core.reference.projection import projection

    print_table(projection(scale).beside_paper().reset_index(names=""))


@command.command()
@click.option("--uci", type=EXISTING_FOLDER, required=True, help="The folder of the paper's 14 ARFF files.")
@click.option("--wider", type=EXISTING_FOLDER, help="A folder of more ARFF files, each with its label last.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write.  [default: over the installed tables]",
)
@click.option(
    "--only", type=click.Choice(PARTS), multiple=True, help="Only this scale, or the survey's table."
)
def build(uci: Path, wider: Path | None, output: Path | None, only: tuple[str, ...]) -> None:
    """Compute the tables of measures from the data sets."""
    from ..core.building.measures import build as build_tables
    from ..core.reference.tables import FOLDER

    try:
        with terminal_progress() as progress:
            for table in build_tables(uci, wider, output or FOLDER, only or PARTS, progress):
                say(f"Wrote {table}")
    except OSError as error:
        raise InputError(f"The tables cannot be written: {str(error.strerror).lower()}.") from error
