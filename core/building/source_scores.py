"""Builds each source's scores and signature as a whole, and the panel's errors on the everyday pairs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..base.files import replace_text
from ..base.options import QUICK
from ..base.progress import Progress, silent, within
from ..classifiers.comparison import Comparison, decide
from ..classifiers.names import PROBLEM, se_column
from ..classifiers.scores import score
from ..classifiers.trials import TrialPlan, run_trials, table_and_folds
from ..data.dataset import Dataset
from ..data.problem import stratified
from ..diagnosis import signature
from ..diagnosis.study import Study
from ..engine.catalogue import PANEL
from ..engine.metrics import METRICS
from ..engine.scores import value_of
from ..engine.table import make_table
from ..reference.layout import EVERYDAY, EVERYDAY_ERRORS_FILE, SCORES_FILE, SIGNATURES_FILE
from ..reference.tables import catalogue, read_table
from .panel_errors import FOLDS, error_columns, panel_record, table_errors
from .resuming import GrowingTable
from .sources import SEED, ReferenceSource, read_source, source_files

# The SVM's time grows with the square of the rows.
COMPARED_ROWS = 3_000
TIMING_ROUNDS = 3
_PLAN = TrialPlan(FOLDS, 1, SEED, timing_rounds=TIMING_ROUNDS)
_FACTS = ["rows", "features", "classes", "shares"]
_SCORES = [name for metric in METRICS for name in (metric, f"{metric}_guess")]
_ENOUGH = {"enough": "equal", "enough_balanced": "balanced"}


def diagnosed(source: ReferenceSource) -> dict[str, Any]:
    """The source's size, its classes' shares from the largest down, and the diagnosis's scores."""
    data = source.data
    counts, scores = data.y.value_counts(), Study(data, SEED, effort=QUICK).blend.scores
    shares = " ".join(f"{share:.4f}" for share in counts / counts.sum())
    facts = (counts.sum(), len(data.encoded().features), len(counts), shares)
    reached = (value_of(scores, metric, column) for metric in METRICS for column in ("value", "guess"))
    return dict(zip(_FACTS, facts, strict=True)) | dict(zip(_SCORES, reached, strict=True))


def compared(data: Dataset) -> dict[str, Any]:
    """Each model's error and its standard error, and the choice of Compare under two kinds of costs."""
    trials = run_trials(_sample(data), _PLAN, PANEL, ["batch"])
    found = {name: decide(score(trials, costs, "batch")) for name, costs in _ENOUGH.items()}
    majority = 1 - max(trials.class_counts.values()) / trials.split.rows
    return {"majority": majority, **_errors(found["enough"])} | {name: found[name].choice for name in found}


def build_scores(
    uci: Path | None, wider: Path | None, everyday: Path | None, folder: Path, progress: Progress = silent
) -> int:
    """Writes the tables and their records into the folder, and returns how many sources there are."""
    files = source_files(uci, wider, everyday)
    columns = [*_FACTS, *_SCORES, *_ENOUGH, *error_columns()]
    table = GrowingTable(folder / SCORES_FILE, ["source"], columns, _record(list(files)))
    for done, (path, collection) in enumerate(files.items()):
        if (path.stem,) not in table.done:
            progress(path.stem, 0.8 * done / len(files))
            source = read_source(path, collection)
            table.add({"source": source.name} | diagnosed(source) | compared(source.data))
    count = table.finish()
    build_signatures(files, folder)
    _build_pairs([path for path in files if files[path] == EVERYDAY], folder, within(progress, 0.8, 1))
    return count


def source_signature(source: ReferenceSource) -> dict[str, float]:
    data = source.data
    return signature.signature(data, make_table(data, signature.SEED))


def build_signatures(files: Mapping[Path, str], folder: Path) -> None:
    """These take seconds, so they are always computed anew."""
    lines = [{"source": path.stem, **source_signature(read_source(path, files[path]))} for path in files]
    table = pd.DataFrame(lines).to_csv(index=False, float_format="%.5f", lineterminator="\n")
    replace_text(folder / SIGNATURES_FILE, table)


def _build_pairs(files: Sequence[Path], folder: Path, progress: Progress) -> None:
    table = GrowingTable(folder / EVERYDAY_ERRORS_FILE, PROBLEM, error_columns(), _record(files))
    wholes = read_table(folder / SCORES_FILE).set_index("source").to_dict("index")
    for done, path in enumerate(files):
        progress(f"The pairs of {path.stem}", done / len(files))
        source, whole = read_source(path, EVERYDAY), wholes[path.stem]
        for pair in source.pairs:
            if (key := (source.name, *pair)) not in table.done:
                in_pair = source.y.isin(pair).to_numpy()
                errors: Any = (
                    whole
                    if in_pair.all()
                    else table_errors(*table_and_folds(_sample(source.data.take(in_pair)), _PLAN), PANEL)
                )
                table.add(dict(zip(PROBLEM, key, strict=True)) | errors)
    table.finish()


def _sample(data: Dataset) -> Dataset:
    shuffled = np.random.default_rng(SEED).permutation(len(data.y))
    chosen = shuffled[stratified(data.y.to_numpy(str)[shuffled], COMPARED_ROWS)]
    return data.take(np.sort(chosen))


def _errors(comparison: Comparison) -> dict[str, float]:
    table: pd.DataFrame = comparison.table.set_index("model")
    return {**dict(table["cost"]), **dict(table["se"].rename(se_column))}


def _record(files: Sequence[Path]) -> dict[str, Any]:
    roles = catalogue().reindex([path.stem for path in files if path.suffix == ".csv"])
    written = {name: ", ".join(cells) for name, *cells in roles[["label", "subjects", "leaks"]].itertuples()}
    limits = {"most_rows": COMPARED_ROWS, "timing_rounds": TIMING_ROUNDS}
    return panel_record(files) | limits | {"label, subjects, leaks": written}
