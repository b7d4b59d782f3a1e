"""`separatrix reference forecast`: fits the forecast, and validates it on sources it has not seen."""

import json
from pathlib import Path

import click

from ...core.errors import InputError
from ...core.options import SCALES
from .options import EXISTING_FOLDER


@click.command("forecast")
@click.option(
    "--output",
    type=EXISTING_FOLDER,
    help="Also write the fitted numbers into this folder.",
)
def command(output: Path | None) -> None:
    """Fit and validate the forecast, from the shipped measures and errors."""
    import pandas as pd

    from ...core.files import replace_text
    from ...core.forecast.fitting import fitted_record, known_problems
    from ...core.forecast.picking import picking_trial
    from ...core.forecast.prediction import RECORD
    from .terminal import print_table, terminal_progress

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
