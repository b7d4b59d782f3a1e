"""Put the labels, features and ids of a planned table together."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..base.errors import InputError
from ..base.notices import merged
from ..base.wording import counted, listed, short
from ..data.dataset import Dataset
from .choices import Choices, Limits
from .features import Features
from .labels import choose_classes, label_levels
from .plan import Plan
from .roles import FEATURES
from .spellings import Levels
from .table import Integers


def class_levels(plan: Plan, choices: Choices, limits: Limits) -> Levels:
    verbatim = plan.chosen.get(plan.label.name) == "category"
    return label_levels(plan.label, choices, limits, verbatim=verbatim)


def assemble(plan: Plan, choices: Choices, limits: Limits) -> Dataset:
    if len(plan.columns) == 1:
        raise InputError(
            "The table has one column and so no features; if it has more, name the separator (--separator)."
        )
    rows = plan.table.row_numbers
    classes = choose_classes(plan.label, class_levels(plan, choices, limits), rows, choices, limits)
    kept = np.flatnonzero(classes.codes >= 0)
    features = Features(plan, kept)
    X = features.frame()
    y = _text_series(pa.array(classes.names, pa.string()).take(classes.codes[kept]), plan.label.name)
    notices = merged(plan.table.notices, plan.notices, classes.notices, features.notices())
    return Dataset(X, y, notices, rows[kept], _ids(plan, kept), _summary(plan, X))


def _text_series(cells: pa.Array, name: str) -> "pd.Series[str]":
    return pd.Series(pd.array(cells, dtype="str"), name=name)


def _ids(plan: Plan, kept: Integers) -> "pd.Series[str] | None":
    columns = sorted(plan.with_role("id"), key=lambda column: column.name not in plan.chosen)
    if not columns:
        return None
    return _text_series(pc.utf8_trim_whitespace(columns[0].text.take(kept).fill_null("")), columns[0].name)


def _summary(plan: Plan, X: pd.DataFrame) -> str:
    ignored = [short(name) for name, guess in plan.guesses.items() if guess.role not in (*FEATURES, "label")]
    parts = [counted(len(X), "row"), counted(X.shape[1], "feature"), f"label {short(plan.label.name)}"]
    if not ignored:
        return ", ".join(parts)
    return f"{', '.join(parts)}{';' if len(ignored) > 1 else ','} {listed(ignored, most=3)} ignored"
