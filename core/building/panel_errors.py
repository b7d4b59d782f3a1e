"""Builds the panel's errors on the reference problems. An interrupted build goes on where it stopped."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from ..base.files import checksum
from ..base.progress import Progress, silent
from ..base.version import VERSION
from ..classifiers.costs import cost_and_se, cost_matrix, least_cost_decisions
from ..classifiers.names import ERRORS_FILE, PROBLEM, se_column
from ..classifiers.panel import Estimator, default_panel
from ..classifiers.sample import Sample
from ..classifiers.validation import CrossValidation, quietly_on_one_thread
from ..data.folds import make_folds
from .resuming import GrowingTable
from .sources import ROWS_PER_CLASS, ReferenceSource, load_sources, source_files

FOLDS = 5
SEED = 0

Task = tuple[ReferenceSource, str, str]


def problem_errors(source: ReferenceSource, class_a: str, class_b: str) -> dict[str, Any]:
    """One row of the table. A model that fails on the problem has no entry."""
    in_pair = source.y.isin([class_a, class_b]).to_numpy()
    sample = _sample(source.X[in_pair], source.y.to_numpy()[in_pair])
    # A pipeline is given its features in their own units, which is how the table's trees were given them.
    panel = {
        name: make_pipeline(model)
        if isinstance(model, DecisionTreeClassifier | RandomForestClassifier)
        else model
        for name, model in default_panel(SEED).items()
    }
    key = dict(zip(PROBLEM, (source.name, class_a, class_b), strict=True))
    return key | sample_errors(sample, panel)


def sample_errors(sample: Sample, panel: Mapping[str, Estimator]) -> dict[str, Any]:
    """The majority guess's exact error, and each model's with its standard error."""
    matrix = cost_matrix("equal", dict(zip(sample.classes, sample.counts, strict=True)))
    row = {"majority": sample.counts.min() / len(sample.labels)}
    with quietly_on_one_thread(), config_context(skip_parameter_validation=True):
        validation = CrossValidation(
            sample, make_folds(sample.strata, FOLDS, 1, SEED, sample.units), panel.values()
        )
        for name, model in panel.items():
            with suppress(ValueError, IndexError, ArithmeticError):
                beliefs = validation.assemble(result.beliefs for result in validation.run(model))
                row_costs = matrix[sample.labels, least_cost_decisions(beliefs, matrix)]
                row[name], row[se_column(name)] = cost_and_se(row_costs, sample.units)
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
    return {name: " ".join(repr(model).split()) for name, model in default_panel(SEED).items()}


def _sample(table: pd.DataFrame, names: np.ndarray) -> Sample:
    """Ordered by class and by a hash of the cells. The shipped table's folds follow from this order."""
    classes, labels = np.unique(names.astype(str), return_inverse=True)
    order = np.lexsort((pd.util.hash_pandas_object(table, index=False).to_numpy(), labels))
    table, labels = table.iloc[order].reset_index(drop=True), labels[order]
    return Sample(table, table, labels, labels, tuple(classes.tolist()), classes)


def error_columns() -> list[str]:
    return ["majority", *(column for name in default_panel() for column in (name, se_column(name)))]


def _interleaved(sources: Iterable[ReferenceSource]) -> list[Task]:
    """Every source advances at the same relative pace, so that a partial table is a fair sample."""
    by_name: dict[str, list[Task]] = defaultdict(list)
    for source in sources:
        by_name[source.name] += [(source, *pair) for pair in source.pairs_with(ROWS_PER_CLASS)]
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
