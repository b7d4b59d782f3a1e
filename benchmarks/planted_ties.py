"""Copies, subjects inside ids and an order in time, planted in the everyday tables."""

import sys

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

import separatrix
from separatrix.core.diagnosis.checks import near_copies, row_order, subjects
from separatrix.core.diagnosis.study import Study

MOST_ORDERED_ROWS = 600


def splits_found(table, label, checks):
    runs = Study(separatrix.read(table.reset_index(drop=True), label), effort="quick").runs
    basis = runs.given
    for module in checks:
        basis = module.CHECK.settle(runs, basis)
    return basis.splits


def measurements(table, label):
    return [
        name
        for name, cells in table.drop(columns=label).select_dtypes("number").items()
        if cells.nunique() >= 20
    ]


def with_noise(table, label, share, rng):
    names = measurements(table, label)
    noise = rng.normal(size=(len(table), len(names))) * table[names].std().to_numpy() * share
    return table.assign(**(table[names] + noise).round(4))


def jittered(table, label, rng):
    return pd.concat([table, with_noise(table, label, 0.03, rng)]).sample(frac=1, random_state=0)


def oversampled(table, label, rng, keeps_types=False):
    """As SMOTE does it, until the smallest class of more than ten rows has three times its size."""
    counts, names = table[label].value_counts(), measurements(table, label)
    table = table.fillna(table[names].median())
    rare = table[table[label] == counts[counts > 10].index[-1]]
    values, rows = rare[names].to_numpy(float), rng.integers(len(rare), size=2 * len(rare))
    others = NearestNeighbors().fit(values).kneighbors()[1][rows, rng.integers(5, size=len(rows))]
    between = values[rows] + rng.random((len(rows), 1)) * (values[others] - values[rows])
    made_up = rare.iloc[rows].assign(**dict(zip(names, between.round(4).T, strict=True)))
    made_up = made_up.astype(table.dtypes) if keeps_types else made_up
    return pd.concat([table, made_up]).sample(frac=1, random_state=0)


def oversampled_whole(table, label, rng):
    """Columns of whole numbers stay so."""
    return oversampled(table, label, rng, keeps_types=True)


def subject_in_id(table, label, rng):
    people = table.sample(min(len(table), 100), random_state=0)
    visits = with_noise(pd.concat([people] * 4), label, 0.2, rng)
    return visits.assign(v7=[f"P{who}_{visit}" for visit in range(4) for who in range(len(people))])


def in_time_order(table, label, rng):
    """Labels come in runs of twenty, and three sensors wander."""
    table = table.sample(frac=1, random_state=0).head(MOST_ORDERED_ROWS).sort_values(label, kind="stable")
    runs = np.arange(len(table)) // 20
    table = table.iloc[np.argsort(rng.permutation(runs.max() + 1)[runs], kind="stable")]
    return table.assign(**{f"sensor{at}": rng.normal(size=len(table)).cumsum().round(3) for at in range(3)})


PLANTED = {
    jittered: near_copies,
    oversampled: near_copies,
    oversampled_whole: near_copies,
    subject_in_id: subjects,
    in_time_order: row_order,
}
# This check fits many models, so its trap is planted only in tables of at most so many rows.
MOST_SUBJECT_ROWS = 350


def ties(folder):
    """Catches in the sound tables with three columns of measurements."""
    lines = {}
    for line in (
        pd.read_csv(folder / "field.csv").fillna("").query("group == '' and leaks == ''").itertuples()
    ):
        table = pd.read_csv(
            folder / "field" / f"{line.name}.csv", keep_default_na=False, na_values=["", "NA"]
        )
        found = {}
        if len(measurements(table, line.label)) >= 3:
            for plant, check in PLANTED.items():
                if check is not subjects or len(table) <= MOST_SUBJECT_ROWS:
                    planted = plant(table, line.label, np.random.default_rng(0))
                    found[plant.__name__] = bool(splits_found(planted, line.label, [check]))
        lines[line.name] = found
        print(line.name, [name for name, is_found in found.items() if is_found], file=sys.stderr, flush=True)
    return pd.DataFrame(lines).T.astype(float), ["sum", "count"]
