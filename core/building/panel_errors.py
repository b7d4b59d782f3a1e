"""Builds the panel's errors on the reference problems. An interrupted build goes on where it stopped."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ..base.files import checksum
from ..base.progress import Progress, silent
from ..base.version import VERSION
from ..classifiers.costs import cost_and_se
from ..classifiers.named_classes import with_named_classes
from ..classifiers.names import ERRORS_FILE, PROBLEM, se_column
from ..classifiers.panel import panel_names
from ..data.dataset import Dataset
from ..data.folds import Fold, make_folds
from ..engine.catalogue import PANEL
from ..engine.holding_out import answer, assembled
from ..engine.learner import Learner, Size, quickly
from ..engine.table import Table, plain_table
from ..engine.whole_coding import Unscaled
from .resuming import GrowingTable
from .sources import ROWS_PER_CLASS, ReferenceSource, load_sources, source_files

FOLDS = 5
SEED = 0

Task = tuple[ReferenceSource, str, str]


def problem_errors(source: ReferenceSource, class_a: str, class_b: str) -> dict[str, Any]:
    """One row of the table. A model that fails on the problem has no entry."""
    in_pair = source.y.isin([class_a, class_b]).to_numpy()
    data = Dataset.of(source.X[in_pair], source.y[in_pair])
    table = with_named_classes(replace(plain_table(data.encoded()), copies=None), data)
    # The shipped table's folds follow from this order, and its trees had the features in their own units.
    hashes = pd.util.hash_pandas_object(data.X, index=False).to_numpy()[table.places]
    table = table.take(np.lexsort((table.places, hashes, table.labels)))
    panel = [replace(each, inputs=Unscaled) if each.family == "trees" else each for each in PANEL]
    key = dict(zip(PROBLEM, (source.name, class_a, class_b), strict=True))
    return key | table_errors(table, make_folds(table.labels, FOLDS, 1, SEED), panel)


def table_errors(table: Table, folds: Sequence[Fold], panel: Sequence[Learner]) -> dict[str, Any]:
    """The majority guess's exact error, and each model's with its standard error."""
    row = {"majority": table.counts.min() / len(table)}
    parts = [(table.take(fold.train), table.take(fold.test)) for fold in folds]
    for learner in (each for each in panel if each.suits(table)):
        with quickly(), suppress(ValueError, IndexError, ArithmeticError):
            held = assembled(table, folds, [answer(learner, *part, table, SEED)[0] for part in parts])
            wrong = held.predictions.argmax(axis=2) != table.labels
            row[learner.name], row[se_column(learner.name)] = cost_and_se(wrong.astype(float), table.units)
    return row


def build_errors(
    uci: Path | None, wider: Path | None, folder: Path, jobs: int = 1, progress: Progress = silent
) -> int:
    """Writes the table and its record into the folder, and returns how many problems it holds."""
    table = GrowingTable(
        folder / ERRORS_FILE, PROBLEM, error_columns(), panel_record(source_files(uci, wider))
    )
    tasks = _interleaved(load_sources(uci, wider))
    waiting = [task for task in tasks if (task[0].name, *task[1:]) not in table.done]
    rows = Parallel(jobs, return_as="generator_unordered", batch_size=1)(
        delayed(problem_errors)(*task) for task in waiting
    )
    for count, row in enumerate(rows, len(tasks) - len(waiting) + 1):
        table.add(row)
        progress(f"Problem {count} of {len(tasks)}", count / len(tasks))
    return table.finish()


def describe_panel() -> dict[str, str]:
    """Of two learners with one name, the first is for tables such as the reference problems."""
    described: dict[str, str] = {}
    for learner in PANEL:
        described.setdefault(learner.name, " ".join(repr(learner.build(Size(1, 1, 2, SEED))).split()))
    return described


def error_columns() -> list[str]:
    return ["majority", *(column for name in panel_names() for column in (name, se_column(name)))]


def _interleaved(sources: Iterable[ReferenceSource]) -> list[Task]:
    """Every source advances at the same relative pace, so that a partial table is a fair sample."""
    by_name: dict[str, list[Task]] = {}
    for source in sources:
        by_name.setdefault(source.name, []).extend(
            (source, *pair) for pair in source.pairs_with(ROWS_PER_CLASS)
        )
    paced = [(place / len(tasks), task) for tasks in by_name.values() for place, task in enumerate(tasks)]
    return [task for _, task in sorted(paced, key=lambda entry: entry[0])]


def panel_record(files: Iterable[Path]) -> dict[str, Any]:
    return {
        "versions": {"separatrix": VERSION} | {name: version(name) for name in ("scikit-learn", "numpy")},
        "seed": SEED,
        "folds": FOLDS,
        "repeats": 1,
        "rows_per_class": ROWS_PER_CLASS,
        "panel": describe_panel(),
        "sha256": {path.name: checksum(path) for path in files},
    }
