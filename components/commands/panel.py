"""`separatrix reference panel`: the classifiers' errors on the reference problems."""

from pathlib import Path

import click

from ...core.errors import InputError
from .options import EXISTING_FOLDER


@click.command("panel")
@click.option("--uci", type=EXISTING_FOLDER, required=True, help="The folder of the paper's 14 ARFF files.")
@click.option("--wider", type=EXISTING_FOLDER, help="The folder of the wider collection's ARFF files.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to write to.",
)
@click.option("--jobs", type=click.IntRange(min=1), default=1, show_default=True, help="Worker processes.")
def command(uci: Path, wider: Path | None, output: Path, jobs: int) -> None:
    """Cross-validate the default classifiers on every reference problem. Run it again to resume."""
    from ...core.classifiers.building import build_errors
    from ...core.classifiers.names import ERRORS_FILE
    from .terminal import say, terminal_progress

    try:
        with terminal_progress() as progress:
            count = build_errors(uci, wider, output, jobs, progress)
    except OSError as error:
        raise InputError(f"The table cannot be written: {str(error.strerror).lower()}.") from error
    say(f"{ERRORS_FILE} holds {count:,} problems.")
