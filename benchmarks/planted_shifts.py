"""Faults of a test set, planted in a fifth of each sound table. The rest is the training set."""

import numpy as np
import pandas as pd

from separatrix import read
from separatrix.core.diagnosis.checks import other_labels, shared_rows, shift, worse_on_test
from separatrix.core.diagnosis.study import Study
from separatrix.core.reading.second_file import read_like

CHECKS = (other_labels, shared_rows, shift, worse_on_test)
FEWEST_ROWS = 500  # so that the test set has 100
MOST_ROWS = 2_000


def faulty(test, train, label, rng):
    """For each fault, the test set, the code that must be raised, and the column that it must name."""
    features = test.drop(columns=label)
    numbers, words = list(features.select_dtypes("number")), list(features.select_dtypes(exclude="number"))
    classes = train[label].value_counts().index
    swapped = test[label].map(dict(zip(classes, np.roll(classes, 1), strict=True)))
    yield "labels swapped", test.assign(**{label: swapped}), "worse-on-test", None
    renamed = test[label].astype(object).replace(classes[1], "renamed")
    yield "class renamed", test.assign(**{label: renamed}), "test-labels-differ", None
    yield "10% from training", pd.concat([test, train.head(len(test) // 9)]), "shared-rows", None
    scattered = pd.concat([test, train.head(len(test) // 9)]).sample(frac=1, random_state=0)
    yield "the same, shuffled", scattered, "shared-rows", None
    name = rng.choice(list(features))
    emptied = test[name].mask(rng.permutation(len(test)) < 0.15 * len(test))
    yield "15% missing", test.assign(**{name: emptied}), "shift", name
    if numbers:
        name = rng.choice(numbers)
        yield "zeroed", test.assign(**{name: 0}), "shift", name
        yield "times 100", test.assign(**{name: test[name] * 100}), "shift", name
    if words:
        name = rng.choice(words)
        renamed = test[name].astype(object).replace(train[name].mode()[0], "renamed")
        yield "category renamed", test.assign(**{name: renamed}), "shift", name


def warnings_about(study, test, checks):
    """The studies share the training set's cross-validations."""
    again = Study(study.given, test=read_like(study.given, test), basis=study.basis, effort="quick")
    vars(again)["runs"] = study.runs
    found = (finding for check in checks for finding in check.report(again))
    return {each.code: each.columns for each in found if each.severity == "warning"}


def caught(table, label, seed=0):
    rng = np.random.default_rng(seed)
    table = table.iloc[rng.permutation(len(table))[:MOST_ROWS]]
    test, train = table.iloc[: len(table) // 5], table.iloc[len(table) // 5 :]
    study, checks = Study(read(train, label), effort="quick"), [module.CHECK for module in CHECKS]
    line = {"false alarm": bool(warnings_about(study, test, checks))}
    for fault, changed, code, column in faulty(test, train, label, rng) if len(table) >= FEWEST_ROWS else ():
        if column is None or column in study.table.columns:
            raised = warnings_about(study, changed, [check for check in checks if code in check.codes])
            line[fault] = code in raised and (column is None or column in raised[code])
    return line
