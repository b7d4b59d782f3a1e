"""`separatrix report`: one HTML file about one data set."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..core.base.errors import InputError
from ..core.base.files import replace_text
from ..core.base.progress import Progress, within
from ..core.reading.choices import Choices, Limits
from .options import measuring_options, reading_options
from .terminal import say, show_notices, terminal_progress

if TYPE_CHECKING:
    from ..components.report.document import Compared, Contents
    from ..core.data.dataset import Dataset


@click.command("report")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--output",
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    default="report.html",
    show_default=True,
    help="Write the report here; - for standard output.",
)
@click.option("--pair", nargs=2, metavar="CLASS CLASS", help="The pair to judge.  [default: the hardest]")
@click.option(
    "--compare", "with_comparison", is_flag=True, help="Compare classifiers too, which takes longer."
)
@measuring_options
@reading_options
def command(*, file: Path, output: Path, **options: Any) -> None:
    """Write one HTML file that opens offline: verdict, profile, maps, notices and settings."""
    if not output.parent.is_dir():
        raise InputError("The folder for --output does not exist.")
    if output.exists() and output.samefile(file):
        raise InputError("The report would replace the data: choose another --output.")
    from ..components.report.document import render

    with terminal_progress() as progress:
        contents = _gather(file, progress, **options)
        text = render(contents)
    show_notices(contents.found.notices)
    if output == Path("-"):
        click.echo(text.encode(), nl=False)
        return
    try:
        replace_text(output, text)
    except OSError as error:
        raise InputError(f"The report could not be written: {error.strerror}.") from error
    say(f"Wrote {output}")


def _gather(
    file: Path,
    progress: Progress,
    *,
    choices: Choices,
    limits: Limits,
    pair: tuple[str, str] | None,
    with_comparison: bool,
    **settings: Any,
) -> "Contents":
    from ..components.report.document import Contents
    from ..core.data.problem import named_pair
    from ..core.diagnosis.diagnosis import Diagnosis
    from ..core.measures.profile import Settings
    from ..core.reading.reader import read_with_checksum

    progress("Reading the file", 0.0)
    dataset, checksum = read_with_checksum(file, choices, limits)
    classes = pair and named_pair(dataset.encoded().classes, pair)
    found = Diagnosis(
        dataset, Settings.of(**settings), progress=within(progress, 0, 0.3 if with_comparison else 1)
    )
    focus = found.pairs.position(classes)
    compared = _compare(dataset, settings["seed"], within(progress, 0.3, 1)) if with_comparison else None
    name = click.format_filename(file.name)
    return Contents(name, checksum, choices, found, focus, compared)


def _compare(dataset: "Dataset", seed: int, progress: Progress) -> "Compared":
    from ..components.report.document import Compared
    from ..core.classifiers.comparison import compare
    from ..core.classifiers.trials import TrialPlan, default_repeats

    repeats = default_repeats(len(dataset.y))
    settings = {
        "Classes": f"all {dataset.y.nunique()} classes",
        "Cross-validation": f"{repeats} × {TrialPlan.folds} folds, seed {seed}",
        "Costs": "equal",
        "Response time": "per row of a batch",
    }
    return Compared(compare(dataset, repeats=repeats, seed=seed, progress=progress), settings)
