"""Leaks, planted in a sample of each large sound table, and an honest column that looks like one."""

import numpy as np
import pandas as pd

from separatrix import read
from separatrix.core.diagnosis.checks import leaks
from separatrix.core.diagnosis.study import Study

MOST_ROWS, FEWEST_ROWS = 600, 1_500


def planted(y, rng):
    """For each leak, its columns. `y` numbers the classes from the commonest."""
    rows, classes = len(y), y.max() + 1
    is_first, noise, kind = pd.Series(y == 0), rng.normal(size=rows), rng.integers(2, size=rows)
    yield "flags", {f"kind_{c}_{k}": 1 * ((y == c) & (kind == k)) for c in range(1, classes) for k in (0, 1)}
    yield "difference", {"before": 3 * noise, "after": 3 * noise + y + rng.normal(size=rows) / 20}
    small, large = (is_first.groupby(rng.integers(rows // size, size=rows)) for size in (4, 80))
    yield "mean label", {"rate": small.transform("mean")}
    yield "mean of the others", {"rate": (large.transform("sum") - is_first) / (large.transform("size") - 1)}
    slipped = np.where(rng.random(rows) < 0.03, (y + 1) % classes, y)
    yield "second leak", {"first": y + rng.random(rows) / 2, "second": [f"code {each}" for each in slipped]}
    yield "two noisy leaks", {name: y + rng.normal(0, 0.25, rows) for name in ("first", "second")}
    yield "weights", {"sample_weight": rng.lognormal(0, 0.3, rows) / np.bincount(y)[y] * rows}


def named(table, label):
    study = Study(read(table, label), effort="quick")
    return set(leaks.CHECK.settle(study.runs, study.runs.given).leaks)


def caught(table, label, seed=0):
    line, rng = {}, np.random.default_rng(seed)
    if len(table) < FEWEST_ROWS:
        return line
    table = table.iloc[rng.permutation(len(table))[:MOST_ROWS]].reset_index(drop=True)
    y = table[label].value_counts().index.get_indexer(table[label])
    for leak, columns in planted(y, rng):
        line[leak] = named(table.assign(**columns), label) == set(columns)
    slipped = np.where(rng.random(len(y)) < 0.04, rng.permutation(y), y)
    products = [f"product {each}" for each in 30 * slipped + rng.integers(30, size=len(y))]
    return line | {"alarm for products": bool(named(table.assign(product=products), label))}
