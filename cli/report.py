"""`separatrix report`: one HTML file about one data set."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..core.base.errors import InputError
from ..core.base.files import is_among
from ..core.base.options import SAMPLED_ROWS
from ..core.base.progress import Progress, within
from ..core.reading.choices import Choices, Limits
from .options import ListsColumns, assessing_options, measuring_options, reading_options
from .terminal import say, show_notices, terminal_progress

if TYPE_CHECKING:
    from ..components.report.document import Compared, Contents
    from ..core.diagnosis.study import Study


@click.command("report", cls=ListsColumns)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--output",
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    default="report.html",
    show_default=True,
    help="Write the report here; - for standard output.",
)
@click.option(
    "--pair", nargs=2, metavar="CLASS CLASS", help="The pair to profile.  [default: those confused most]"
)
@click.option(
    "--compare", "with_comparison", is_flag=True, help="Compare classifiers too, which takes longer."
)
@assessing_options
@measuring_options
@reading_options
def command(*, file: Path, output: Path, **options: Any) -> None:
    """Write one HTML file that opens offline: diagnosis, profile, maps, notices and settings."""
    if not output.parent.is_dir():
        raise InputError("The folder for --output does not exist.")
    if is_among(output, [file, options["test"]]):
        raise InputError("The report would replace the data: choose another --output.")
    from ..components.report.document import render, write

    with terminal_progress() as progress:
        contents = _gather(file, within(progress, 0, 0.95), **options)
        progress("Writing the report", 0.95)
        if is_piped := output == Path("-"):
            page = render(contents)
        else:
            write(contents, output)
    assert contents.results.assessment
    show_notices([*contents.results.assessment.doubts, *contents.results.notices])
    if is_piped:
        click.echo(page.encode(), nl=False)
    else:
        say(f"Wrote {output}")


def _gather(
    file: Path,
    progress: Progress,
    *,
    choices: Choices,
    limits: Limits,
    pair: tuple[str, str] | None,
    with_comparison: bool,
    test: Path | None,
    metric: str | None,
    effort: str,
    **settings: Any,
) -> "Contents":
    from ..components.report.document import Contents
    from ..core.data.problem import named_pair
    from ..core.diagnosis.diagnosis import Diagnosis, results_of
    from ..core.diagnosis.study import Study
    from ..core.measures.profile import Settings
    from ..core.reading.reader import read_with_checksum
    from ..core.reading.second_file import read_like

    progress("Reading the file", 0.0)
    dataset, checksum = read_with_checksum(file, choices, limits)
    if pair or with_comparison:
        dataset.require_classes("A pair" if pair else "Comparing classifiers")
    classes = pair and named_pair(dataset.encoded().classes, pair)
    second = read_like(dataset, test, limits) if test else None
    own = within(progress, 0, 0.5 if with_comparison else 1)
    study = Study(dataset, settings["seed"], test=second, metric=metric, effort=effort)
    # The same rows as in `diagnose`, so that the two give the same values.
    measuring = Settings.of(max_rows=settings.pop("max_rows") or SAMPLED_ROWS, **settings)
    results = results_of(Diagnosis(study, measuring), own)
    focus = results.measurement.pairs.position(
        classes or (results.assessment.pair if results.assessment else None)
    )
    compared = _compare(study, within(progress, 0.5, 1)) if with_comparison else None
    name, test_name = click.format_filename(file.name), click.format_filename(test.name) if test else None
    return Contents(name, checksum, choices, results, focus, compared, test_name)


def _compare(study: "Study", progress: Progress) -> "Compared":
    from ..components.report.document import Compared
    from ..components.report.parts import cost_cells
    from ..core.classifiers.comparison import compare
    from ..core.classifiers.costs import CostChoice, default_costs
    from ..core.classifiers.trials import TrialPlan
    from ..core.classifiers.wording import described

    counts, seed, metric = study.data.encoded().class_counts, study.seed, study.metric
    found = compare(study.data, TrialPlan(seed=seed), metric=metric, findings=study.doubts, progress=progress)
    costs = CostChoice(list(counts), default_costs(metric))
    return Compared(found, described(costs, counts, found.split, seed, "batch"), cost_cells(costs, counts))
