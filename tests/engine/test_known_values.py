"""Values worked out by hand, and those of an independent program."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from separatrix import measure


def profile_of(a, b, **settings):
    X = np.array([*a, *b], dtype=float).reshape(len(a) + len(b), -1)
    return measure(X, ["a"] * len(a) + ["b"] * len(b), **settings)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ([0, 1, 2], [10, 11, 12], {"F1": 75, "F2": 0, "F3": 1, "L1": 0, "N1": 1 / 3, "N2": 1 / 9, "T2": 6}),
        ([0, 0, 0], [1, 1, 1], {"F1": math.inf, "N1": 1 / 3, "N2": 0, "N3": 0, "T1": 1}),
        ([0, 1, 2, 3, 4, 5], [100, 101], {"N4": 0, "L3": 0}),
        ([0, 1, 3], [2, 3, 4], {"F2": 1 / 4, "F3": 1 / 2}),
        ([0, 1], [1, 2], {"F2": 0, "F3": 1 / 2, "L1": 2 / 4 / 2, "separable": False}),
        ([0, 1], [2], {"N2": 1 / (4 / 3), "N3": (0 + 0.5 + 1) / 3, "N1": 2 / 3}),
        ([0], [5], {"N1": 1, "N2": 0, "N3": 1, "N4": 0, "L2": 0, "separable": True}),
        ([0, 1], [0, 1], {"F1": 0, "N2": math.inf, "N3": 1, "L2": 1 / 2, "L3": 1 / 2}),
        ([0, 0], [0, 0], {"F1": 0, "F2": 1, "F3": 0, "L1": math.inf, "N2": math.nan, "N3": 2 / 3, "T1": 1}),
        ([(0, 0), (1, 1)], [(0, 1), (1, 0)], {"L1": 1 / math.sqrt(2), "L2": 1 / 2, "N1": 1, "N3": 1}),
        # Orders 0, 2 and 4 at steps of 0.55: each ball lies 1 from one that is 1.1 larger.
        ([0], [1, 2, 3], {"T1": 2 / 4}),
        # The gap is between two rows that both have twins, so no row's nearest enemy shows it.
        ([0, 1, 4, 5], [0, 1], {"T1": 5 / 6}),
    ],
)
def test_small_cases(a, b, expected):
    row = profile_of(a, b).pairs.iloc[0]
    assert {name: row[name] for name in expected} == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("a", "b", "codes"),
    [
        ([0, 1, 2], [1.5, 3], set()),
        ([0.1, 0.1, 0.1], [0.7, 0.7, 0.7], {"infinite-f1"}),
        ([0, 1], [0, 1], {"infinite-n2"}),
        ([0, 0], [0, 0], {"infinite-l1", "undefined-n2"}),
    ],
)
def test_odd_values_come_with_their_reason(a, b, codes):
    notices = [notice for notice in profile_of(a, b).notices if notice.page == "measures"]
    assert {notice.code for notice in notices} == codes
    assert all("a vs b" in notice.message for notice in notices)


def test_the_largest_finite_ratio_is_kept_for_the_map():
    assert profile_of([(0, 0), (0, 2)], [(1, 4), (1, 6)])._finite_f1 == pytest.approx([8])
    assert profile_of([0, 0], [1, 1])._finite_f1 == [0]


def test_iris_has_one_pair_that_is_not_separable():
    assert measure(*datasets.load_iris(return_X_y=True)).pairs["separable"].tolist() == [True, True, False]


def test_breast_cancer_is_separable():
    row = measure(*datasets.load_breast_cancer(return_X_y=True)).pairs.iloc[0]
    assert (row["separable"], row["L1"], row["L2"], row["L3"]) == (True, 0, 0, 0)


def test_values_agree_with_dcol(shared):
    iris, cancer = datasets.load_iris(), datasets.load_breast_cancer()
    profiles = [
        measure(iris.data, iris.target_names[iris.target]),
        measure(cancer.data, np.array(["M", "B"])[cancer.target]),
    ]
    ours = pd.concat([profile.pairs for profile in profiles]).set_index(["class_a", "class_b"])
    theirs = pd.read_csv(shared / "peer-values.csv").query("peer.str.startswith('DCoL')")
    assert len(theirs) == 24
    for row in theirs.itertuples():
        assert ours.loc[(row.class_a, row.class_b), row.measure] == pytest.approx(row.value, rel=1e-4)
