"""Read a file into a data set."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from .choices import Choices, Limits
from .dataset import Dataset

_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^,\s][^,]*""")
_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""")


def _bare(token: str) -> str:
    return token[1:-1] if token[0] in "'\"" else token.strip()


def _arff(text: str) -> pd.DataFrame:
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "%"]
    declared = [found.groups() for found in map(_ATTRIBUTE.match, lines) if found]
    rows = [_TOKEN.findall(line) for line in lines if line[0] != "@"]
    columns = {}
    for (name, kind), tokens in zip(declared, zip(*rows, strict=True), strict=True):
        cells = pd.Series([None if t.strip() == "?" else _bare(t) for t in tokens])
        name = _bare(name) + (".1" if _bare(name) in columns else "")
        if kind.startswith("{"):
            order = dict.fromkeys(map(_bare, _TOKEN.findall(kind[1 : kind.rindex("}")])))
            columns[name] = cells.astype(pd.CategoricalDtype(list(order)))
        else:
            columns[name] = cells.astype(float)
    return pd.DataFrame(columns)


def read_dataset(source: Path | bytes, choices: Choices, limits: Limits) -> Dataset:
    content = source if isinstance(source, bytes) else source.read_bytes()
    if re.search(rb"(?im)^@attribute", content):
        frame = _arff(content.decode("latin-1"))
    else:
        frame = pd.read_csv(io.BytesIO(content))
        frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
    label = frame.columns[-1] if choices.label in (None, "last") else choices.label
    X = frame.drop(columns=[label, *choices.ignore])
    summary = f"{len(X):,} rows, {X.shape[1]:,} features, label {label}"
    return Dataset(X, frame[label].astype(str), [], np.arange(len(X)) + 1, None, summary)


def read(file: str | Path, label: str | None = None, ignore: Iterable[str] = ()) -> Dataset:
    return read_dataset(Path(file), Choices(label, tuple(ignore)), Limits())
