"""The regression collection: numeric columns of ordinary tables as targets, and shuffled ones as noise."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.files import checksum
from ..base.options import REGRESSION
from ..base.progress import Progress, silent
from ..base.version import VERSION
from ..base.wording import listed
from ..data.dataset import Dataset
from ..geometry.surface import Surface
from ..measures.catalogue import REGRESSION_MEASURES
from ..measures.compute import Row
from ..measures.regression import regression_row
from ..reading.choices import Choices, Limits
from ..reading.reader import read_dataset
from ..reference.layout import NOISE, REGRESSION_TABLE
from ..reference.tables import REGRESSION_DESCRIPTION, regression_catalogue
from .measures import record_table
from .resuming import GrowingTable
from .sources import SEED

LEAST_VALUES = 20  # a column with fewer is a rating or a small count
MOST_TARGETS = 5  # of one table, so that a wide one does not shape the map
NEARLY_LINEAR = 0.8  # the least adjusted R² of the plane
_STAND_IN = "(label)"


def read_columns(path: Path) -> pd.DataFrame:
    """What the reader takes for features, with the table's own label and without its subjects and leaks."""
    facts = regression_catalogue().loc[path.stem]
    frame = pd.read_csv(path, keep_default_na=False, na_values=["", "NA"])
    # The reader keeps one column as its label, and any of the table's may be a target here.
    frame = frame.join(pd.Series(np.arange(len(frame)) % 2, name=_STAND_IN))
    ignored = tuple(
        name for name in frame.columns if name in (facts["subjects"], *str(facts["leaks"]).split(";"))
    )
    return read_dataset(frame, Choices(_STAND_IN, ignored), Limits()).X


def problems_of(source: str, columns: pd.DataFrame) -> list[tuple[str, bool]]:
    """Each target and whether it is shuffled: a numeric label, columns drawn by lot, and one as noise."""
    numbers = columns.select_dtypes("number")
    drawn = (
        np.random.default_rng(SEED).permutation(numbers.columns[numbers.nunique() >= LEAST_VALUES]).tolist()
    )
    label = regression_catalogue().at[source, "label"]
    targets = sorted(drawn, key=lambda name: name != label)[:MOST_TARGETS]
    return [(name, False) for name in targets] + [(name, True) for name in targets[:1]]


def problem_row(source: str, columns: pd.DataFrame, target: str, shuffled: bool) -> Row:
    y = columns[target].to_numpy()
    data = Dataset.of(
        columns.drop(columns=target), np.random.default_rng(SEED).permutation(y) if shuffled else y
    )
    surface = Surface(replace(data, task=REGRESSION).encoded(), SEED)
    rows, features = surface.points.shape
    unexplained = surface.residuals.var() / surface.targets.var() * (rows - 1) / max(rows - features - 1, 1)
    kind = NOISE if shuffled else "linear" if 1 - unexplained >= NEARLY_LINEAR else "other"
    return {"source": source, "kind": kind, "target": target, **regression_row(surface, REGRESSION_MEASURES)}


def regression_files(folders: Sequence[Path]) -> list[Path]:
    found = {path.stem: path for folder in folders for path in folder.glob("*.csv")}
    if missing := [f"{name}.csv" for name in regression_catalogue().index if name not in found]:
        raise InputError(f"The folders of the regression tables lack {listed(missing)}.")
    return [found[name] for name in regression_catalogue().index]


def build_regression(files: Sequence[Path], output: Path, progress: Progress = silent) -> Path:
    """The table grows under another name, so an interrupted build resumes and a finished one starts anew."""
    path = output / REGRESSION_TABLE
    unfinished = path.with_suffix(".unfinished.csv")
    made_from = {"version": VERSION, "inputs": {file.name: checksum(file) for file in files}}
    keys, others = REGRESSION_DESCRIPTION[:3], [*REGRESSION_DESCRIPTION[3:], *REGRESSION_MEASURES]
    table = GrowingTable(unfinished, keys, others, made_from)
    done = {(source, target, kind == NOISE) for source, kind, target in table.done}
    for at, file in enumerate(files):
        progress(f"{file.stem} ({REGRESSION})", at / len(files))
        columns = read_columns(file)
        for problem in problems_of(file.stem, columns):
            if (file.stem, *problem) not in done:
                # As text, which keeps every digit.
                table.add(
                    {name: str(cell) for name, cell in problem_row(file.stem, columns, *problem).items()}
                )
    problems = table.finish()
    unfinished.replace(path)
    unfinished.with_suffix(".json").unlink()
    record_table(path, problems, REGRESSION, files)
    return path
