"""Progress, notices and tables on the terminal. Only results go to standard output."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from ..core.base.notices import Notice
from ..core.base.progress import Progress, silent
from ..core.base.wording import with_flags

if TYPE_CHECKING:
    import pandas as pd

PLAIN_WIDTH = 80
GAP = "  "
_LONGEST_STEP = 40
# The bar vanishes when the work ends, so while it shows, 100% would be untrue.
_NEARLY_DONE = 0.99


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def shortened(text: str, width: int) -> str:
    """Cut in the middle, since names that share a long start differ at the end."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    tail = set_cell_size(text[::-1], width // 2)[::-1]
    return f"{set_cell_size(text, width - width // 2 - 1)}…{tail}"


def output_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else PLAIN_WIDTH


def say(message: str, indent: str = "") -> None:
    """A line on standard error, wrapped only on a terminal so that logs can be searched."""
    line = indent + printable(message)
    if sys.stderr.isatty():
        line = textwrap.fill(line, shutil.get_terminal_size().columns, subsequent_indent=indent + "  ")
    print(line, file=sys.stderr, flush=True)


def paragraph(text: str, width: int, first: str = "", indent: str = "") -> str:
    wrapper = textwrap.TextWrapper(width, first, indent, break_on_hyphens=False, break_long_words=False)
    return wrapper.fill(printable(text)) + "\n"


def show_notices(notices: Iterable[Notice], indent: str = "") -> None:
    for notice in notices:
        kind = "Warning" if notice.severity == "warning" else "Note"
        say(f"{kind}: {notice.message} {with_flags(notice.advice, notice.settings)} [{notice.code}]", indent)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A bar with the step's name and the time left, where standard error is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return

    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=20),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True),
        progress.TextColumn("left"),
        console=console.Console(stderr=True, soft_wrap=True),
        transient=True,
        speed_estimate_period=3600,
        # Redirected text goes to standard error, which is right only if both are the same screen.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, done: bar.update(
            task, description=shortened(step, _LONGEST_STEP), completed=min(done, _NEARLY_DONE)
        )


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        return _number_text(float(value))
    return printable(str(value))


def _number_text(value: float) -> str:
    size = abs(value)
    if value == 0:
        return "0"
    if size < 0.001 or size >= 1e6:
        return f"{value:.1e}"
    return f"{value:,.{3 if size < 10 else 1 if size < 1000 else 0}f}"


def _column(name: str, values: "pd.Series[Any]") -> list[str]:
    to_the_right = values.dtype.kind in "iuf"
    cells = [printable(name), *map(cell_text, values.astype(object).where(values.notna(), "-"))]
    width = max(map(cell_len, cells))
    padded = ((cell, " " * (width - cell_len(cell))) for cell in cells)
    return [padding + cell if to_the_right else cell + padding for cell, padding in padded]


def table_text(frame: "pd.DataFrame", width: int = PLAIN_WIDTH, keys: int = 1) -> str:
    """Columns that do not fit continue in a block below, which repeats the first `keys` columns."""
    columns = [_column(str(name), values) for name, values in frame.items()]
    blocks = [columns[:keys]]
    for column in columns[keys:]:
        widened = cell_len(GAP.join(cells[0] for cells in (*blocks[-1], column)))
        if widened > width and len(blocks[-1]) > keys:
            blocks.append(columns[:keys])
        blocks[-1].append(column)
    return "\n".join(
        "".join(GAP.join(row).rstrip() + "\n" for row in zip(*block, strict=True)) for block in blocks
    )


def print_table(frame: "pd.DataFrame", keys: int = 1) -> None:
    print(table_text(frame, output_width(), keys), end="")
