"""`separatrix reference`: print the reference problems, or compute them anew."""

import json
from pathlib import Path

import click

from ..core.base.files import replace_text, writing
from ..core.base.options import REGRESSION, SCALES
from ..core.reference.layout import COLLECTIONS, PARTS, SCORES_FILE
from .options import EXISTING_FOLDER
from .terminal import print_table, say, terminal_progress

_FOLDER = click.Path(file_okay=False, path_type=Path)
_output = click.option("--output", type=_FOLDER, required=True, help="The folder to write to.")


@click.group("reference")
def command() -> None:
    """Print or rebuild the reference problems."""


@command.command()
@click.option("--uci", type=EXISTING_FOLDER, required=True, help="The folder of the paper's 14 ARFF files.")
@click.option("--wider", type=EXISTING_FOLDER, help="The folder of the wider collection's ARFF files.")
@_output
@click.option("--jobs", type=click.IntRange(min=1), default=1, show_default=True, help="Worker processes.")
def panel(uci: Path, wider: Path | None, output: Path, jobs: int) -> None:
    """Cross-validate the default classifiers on every reference problem. Run it again to resume."""
    from ..core.building.panel_errors import build_errors
    from ..core.classifiers.names import ERRORS_FILE

    with writing("The table"), terminal_progress() as progress:
        count = build_errors(uci, wider, output, jobs, progress)
    say(f"{ERRORS_FILE} holds {count:,} problems.")


@command.command()
@click.option("--output", type=EXISTING_FOLDER, help="Also write the fitted numbers into this folder.")
def forecast(output: Path | None) -> None:
    """Fit and validate the forecast, and test what else the shipped measures foretell."""
    import pandas as pd

    from ..core.building.forecast import fitted_record
    from ..core.building.trials import neighbours_trial, picking_trial
    from ..core.reference.forecast import RECORD
    from ..core.reference.similar import whole_problems

    records = {scale: fitted_record(scale) for scale in SCALES}
    if output:
        with writing(RECORD):
            replace_text(output / RECORD, json.dumps(records, indent=1) + "\n")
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
        trial = picking_trial(whole_problems(), progress)
    print("\nPicking a classifier, in points above the best:")
    print_table(trial)
    print("\nProblems like yours: the mean miss of a source's score, leaving that source out:")
    print_table(neighbours_trial(whole_problems()))


_scale = click.option("--scale", type=click.Choice(SCALES), default="none", show_default=True)


@command.command()
@click.option(
    "--collection", type=click.Choice([*COLLECTIONS, REGRESSION]), default="paper", show_default=True
)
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
@click.option(
    "--by",
    type=click.Choice(["pair", "source"]),
    default="pair",
    show_default=True,
    help="By source, it prints what each data set is and what was reached on it.",
)
def show(collection: str, scale: str, measures: str, form: str, by: str) -> None:
    """Print a collection."""
    from ..core.base.cells import to_csv
    from ..core.reference.similar import described, sources
    from ..core.reference.tables import counts, reference

    table = sources(collection) if by == "source" else reference(collection, scale, measures=measures)
    if form == "csv":
        print(to_csv(table), end="")
    elif by == "source" and collection == REGRESSION:
        print_table(table)
    elif by == "source":
        print("\n\n".join(map(described, table.to_dict("records"))))
    else:
        print_table(counts(table))


@command.command()
@_scale
def pca(scale: str) -> None:
    """Print the map's components beside the paper's."""
    from ..core.reference.projection import projection

    print_table(projection(scale).beside_paper().reset_index(names=""))


_uci = click.option("--uci", type=EXISTING_FOLDER, help="The folder of the paper's 14 ARFF files.")
_wider = click.option(
    "--wider", type=EXISTING_FOLDER, help="A folder of more ARFF files, each with its label last."
)
_everyday = click.option("--everyday", type=EXISTING_FOLDER, help="The folder of the everyday tables.")


@command.command()
@_uci
@_wider
@_everyday
@click.option(
    "--regression",
    type=EXISTING_FOLDER,
    multiple=True,
    help="A folder of the regression collection's tables; repeat it for several. Run it again to resume.",
)
@click.option("--output", type=_FOLDER, help="Where to write.  [default: over the installed tables]")
@click.option(
    "--only", type=click.Choice(PARTS), multiple=True, help="Only this scale, or the survey's table."
)
def build(
    uci: Path | None,
    wider: Path | None,
    everyday: Path | None,
    regression: tuple[Path, ...],
    output: Path | None,
    only: tuple[str, ...],
) -> None:
    """Compute the tables of measures from the data sets."""
    from ..core.building.measures import build as build_tables
    from ..core.building.regression import build_regression, regression_files
    from ..core.reference.tables import FOLDER

    if not any((uci, wider, everyday, regression)):
        raise click.UsageError("Name a folder of data sets with --uci, --wider, --everyday or --regression.")
    files = regression_files(regression) if regression else []
    with writing("The tables"), terminal_progress() as progress:
        for table in build_tables(uci, wider, everyday, output or FOLDER, only or PARTS, progress):
            say(f"Wrote {table}")
        if files:
            say(f"Wrote {build_regression(files, output or FOLDER, progress)}")


@command.command()
@_uci
@_wider
@_everyday
@_output
def scores(uci: Path | None, wider: Path | None, everyday: Path | None, output: Path) -> None:
    """Diagnose each source and compare the classifiers on it. Run it again to resume."""
    from ..core.building.source_scores import build_scores

    if not any((uci, wider, everyday)):
        raise click.UsageError("Name a folder of data sets with --uci, --wider or --everyday.")
    with writing("The tables"), terminal_progress() as progress:
        count = build_scores(uci, wider, everyday, output, progress)
    say(f"{SCORES_FILE} holds {count:,} sources.")
