"""`separatrix reference`: print the reference problems, or compute them anew."""

from pathlib import Path

import click

from ...core.errors import InputError
from ...core.options import SCALES
from ...core.reference.layout import COLLECTIONS, PARTS
from . import forecast, panel
from .options import EXISTING_FOLDER
from .terminal import print_table, say, terminal_progress

_scale = click.option("--scale", type=click.Choice(SCALES), default="none", show_default=True)


@click.group("reference")
def command() -> None:
    """Print or rebuild the reference problems."""


command.add_command(panel.command)
command.add_command(forecast.command)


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
    from ...core.export.cells import to_csv
    from ...core.reference.tables import counts, reference

    table = reference(collection, scale, measures=measures)
    if form == "csv":
        print(to_csv(table), end="")
    else:
        print_table(counts(table))


@command.command()
@_scale
def pca(scale: str) -> None:
    """Print the map's components beside the paper's."""
    from ...core.reference.projection import projection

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
    from ...core.reference.build import build as build_tables
    from ...core.reference.tables import FOLDER

    try:
        with terminal_progress() as progress:
            for table in build_tables(uci, wider, output or FOLDER, only or PARTS, progress):
                say(f"Wrote {table}")
    except OSError as error:
        raise InputError(f"The tables cannot be written: {str(error.strerror).lower()}.") from error
