import csv

import numpy as np
import pytest

import separatrix
from separatrix.core.reading.choices import Choices, Limits
from separatrix.core.reading.reader import read_dataset

LABELS = {"processed.cleveland.data": "column14", "colon.csv": "column2001", "heart_scale": "label"}
MANY_LABELS = "Corel5k-test-sparse.arff"


def test_every_sample_reads_as_expected(shared):
    with (shared / "files" / "expected.csv").open(encoding="utf-8") as listing:
        expectations = list(csv.DictReader(listing))
    assert len(expectations) == 12
    for expected in expectations:
        name = expected["file"]
        data = separatrix.read(shared / "files" / name, "sky" if name == MANY_LABELS else None)
        classes = dict(part.split("=") for part in expected["classes"].split("; "))
        assert data.y.name == LABELS.get(name, expected["label"].split()[0]), name
        assert data.y.value_counts().astype(str).to_dict() == classes, name
        empty_columns = 6 if name == "anneal.orig.arff" else 0
        assert data.X.shape == (int(expected["rows"]), int(expected["features_at_most"]) - empty_columns), (
            name
        )
        assert not set(expected["ignored"].split("; ")) & set(data.X), name


@pytest.mark.slow
def test_every_uci_set_opens(shared):
    paths = sorted(shared.glob("uci*/*.arff"))
    assert len(paths) == 34
    for path in paths:
        data = read_dataset(path, Choices(), Limits())
        declared = [
            line for line in path.read_text("latin-1").split("\n") if line.lower().startswith("@attr")
        ]
        assert data.y.name in declared[1 if path.stem == "lrs" else -1], path.name
        assert data.X.shape[1] >= len(declared) - 2, path.name


def test_the_kaggle_copy_of_wdbc_is_wdbc(shared):
    copy, original = (
        separatrix.read(shared / name) for name in ("files/wdbc_kaggle_data.csv", "uci/wdbc.arff")
    )
    np.testing.assert_array_equal(copy.X, original.X)
    assert copy.y.tolist() == original.y.tolist()
    assert copy.summary == "569 rows, 30 features, label diagnosis, id ignored"


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("keel_abalone9-18.dat", "imbalance", "scores 94%"),
        ("colon.csv", "few-rows", "any labelling"),
        ("zoo.arff", "small-class", "'amphibian' (4 rows)"),
        ("winequality-red.csv", "duplicate-rows", "240 rows"),
        (MANY_LABELS, "label-guessed", "could as well be"),
    ],
)
def test_what_is_awkward_is_noticed(shared, name, code, words):
    notices = separatrix.read(shared / "files" / name).notices
    assert any(each.code == code and words in each.message for each in notices)


@pytest.mark.slow
def test_no_everyday_table_gets_a_wrong_label_in_silence(shared):
    with (shared / "field.csv").open(encoding="utf-8") as listing:
        labels = {row["name"]: row["label"] for row in csv.DictReader(listing)}
    assert len(labels) == 59
    missed = []
    for name, label in labels.items():
        data = read_dataset(shared / "field" / f"{name}.csv", Choices(), Limits())
        assert data.y.name == label or data.label_candidates, name
        missed += [name] * (label not in (data.y.name, *data.label_candidates))
    assert len(missed) <= 2, missed


@pytest.mark.parametrize(
    "name",
    [
        "three-header-lines.tab",
        "rows-in-quotes.csv",
        "rows-in-one-cell.xlsx",
        "named-index.parquet",
        "merged-labels.xlsx",
        "inputs-only.dat",
    ],
)
def test_an_awkward_file_reads_as_the_clean_one(shared, name):
    clean, data = (separatrix.read(shared / "faults" / each) for each in ("clean.csv", name))
    assert data.X.drop(columns="shop", errors="ignore").equals(clean.X)
    assert data.y.equals(clean.y)
