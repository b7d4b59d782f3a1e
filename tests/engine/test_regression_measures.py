from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from obvious_regression import obvious_measures, removed_share

from separatrix import InputError, measure
from separatrix.core.data.dataset import Dataset
from separatrix.core.geometry.surface import Surface
from separatrix.core.measures.catalogue import CATALOGUE, REGRESSION_MEASURES


def wavy(rows, features):
    rng = np.random.default_rng(0)
    X = rng.random((rows, features))
    return X, X[:, 0] + np.sin(6 * X[:, -1]) / 2 + rng.normal(0, 0.2, rows)


def rounded(rows, features, steps):
    X, y = wavy(rows, features)
    return (X * steps).round(), (y * 4).round()


def profile(X, y, **settings):
    return measure(X, y, task="regression", **settings)


def values(X, y, **settings):
    return profile(X, y, **settings).summary.iloc[0].to_dict()


def codes(X, y, **settings):
    return {notice.code for notice in profile(X, y, **settings).notices}


def encoded(X, y):
    return replace(Dataset.of(X, y), task="regression").encoded()


TABLES = {
    "smooth": wavy(150, 3),
    "falling, in several leaves": (wavy(420, 2)[0], -wavy(420, 2)[1]),
    "copies and ties": rounded(120, 2, 3),
    "ties of many rows": rounded(90, 7, 1),
    "more columns than rows": wavy(12, 60),
    "a column twice": (wavy(40, 2)[0][:, [0, 1, 1]], wavy(40, 2)[1]),
    "one yes-or-no column": rounded(30, 1, 1),
    "two rows": wavy(2, 1),
    "three rows": wavy(3, 2),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_measures_are_those_of_the_definitions(name):
    surface, found = Surface(encoded(*TABLES[name]), seed=3), values(*TABLES[name], seed=3)
    for measure_name, value in obvious_measures(surface.points, surface.targets, seed=3).items():
        assert found[measure_name] == pytest.approx(value, abs=1e-10), measure_name
        assert CATALOGUE[measure_name].low <= found[measure_name] <= CATALOGUE[measure_name].high


def test_nine_measures_equal_those_of_problexity():
    """Of its version 0.5.11. The manual says why C3, L3 and S4 differ."""
    theirs = {
        "C1": 0.6543133578, "C2": 0.3121566789, "C4": 0.28, "L1": 0.1004947805, "L2": 0.0160411197,
        "S1": 0.1214411781, "S2": 0.6939736728, "S3": 0.0272114567, "T2": 50,
    }  # fmt: skip
    found = values(*wavy(200, 4))
    assert {name: found[f"regression_{name}"] for name in theirs} == pytest.approx(theirs, abs=1e-9)


def test_removing_rows_in_steps_stays_close_to_removing_one_at_a_time():
    X, y = wavy(1500, 1)
    y = y + np.random.default_rng(1).normal(0, 0.5, len(y))
    assert values(X, y)["regression_C3"] == pytest.approx(removed_share(X[:, 0], y, 1), abs=0.006)


@pytest.mark.parametrize("name", ["smooth", "copies and ties"])
@pytest.mark.parametrize("max_rows", [None, 50])
def test_neither_the_rows_order_nor_units_matter(name, max_rows):
    X, y = TABLES[name]
    order, found = np.random.default_rng(1).permutation(len(y)), values(X, y, max_rows=max_rows)
    assert values(X[order], y[order], max_rows=max_rows) == found
    assert values(X * 1000 + 7, y / 30 - 2, max_rows=max_rows) == pytest.approx(found)


def test_tied_targets_do_not_bring_near_rows_together():
    """Sorted by their features, equal targets would make noise look smooth."""
    rng = np.random.default_rng(0)
    assert values(rng.random((900, 1)), rng.integers(3, size=900))["regression_S2"] == pytest.approx(
        1 / 3, abs=0.03
    )


def test_a_line_is_as_easy_as_can_be():
    found = values(np.arange(50.0)[:, None], 3 - np.arange(50) / 7)
    assert [found[name] for name in REGRESSION_MEASURES[:7]] == [1, 1, 0, 0, 0, 0, 0]


def test_what_is_left_out_or_would_mislead_is_told():
    X, y = wavy(100, 3)
    assert codes(X, y) == set()
    padded = np.column_stack([X, np.ones(100)])
    assert (values(padded, y), codes(padded, y)) == (values(X, y), {"constant-feature"})
    gappy = [None, *y[1:]]
    assert (values(X, gappy), codes(X, gappy)) == (values(X[1:], y[1:]), {"unlabelled-rows"})
    assert (values(X, y, max_rows=40)["rows"], codes(X, y, max_rows=40)) == (40, {"sampled"})
    assert codes(X, [1000, *y[1:]]) == {"long-tailed-target"}
    assert codes(*wavy(12, 60)) == {"few-rows"}
    assert codes(np.vstack([X, X[:1]]), [*y, y[0]]) == {"duplicate-rows"}
    assert codes(np.vstack([X, X[:1]]), [*y, y[0] + 1e-6]) == set()


@pytest.mark.parametrize(
    ("X", "y", "settings", "cause"),
    [
        ([[1], [2], [3]], list("abc"), {}, "not numeric"),
        ([[1], [2], [3]], [1, 1, np.inf], {}, "two different numbers"),
        ([[1], [2], [3]], [4, 4, None], {}, "two different numbers"),
        ([[1], [1], [1]], [1, 2, 3], {}, "must vary"),
        ([[1], [2], [3]], [1, 2, 3], {"measures": "survey"}, "not a measure of regression"),
        ([[1], [2], [3]], [1, 2, 3], {"scale": "standard"}, "scaled to the range"),
        ([[1], [2], [3]], [1, 2, 3], {"task": "ranking"}, "task must be"),
        ([[1], [2], [3]], [1, 2, 2], {"task": None, "measures": "regression_C1"}, "of classification"),
    ],
)
def test_bad_input_is_refused(X, y, settings, cause):
    with pytest.raises(InputError, match=cause):
        measure(X, y, **{"task": "regression"} | settings)


def test_numbers_held_as_text_or_categories_are_numbers():
    X, y = TABLES["copies and ties"]
    assert values(X, y.astype(str)) == values(X, pd.Series(y, dtype="category")) == values(X, y)


@pytest.mark.parametrize(
    ("y", "counts"), [(range(100), [20] * 5), ([0] * 99 + [5], [99, 1]), ([0] + [5] * 99, [1, 99])]
)
def test_the_labels_are_bins_of_the_target(y, counts):
    found = encoded(np.zeros((100, 1)), list(y))
    assert (list(found.class_counts.values()), found.targets.tolist()) == (counts, list(y))
    assert (np.diff(found.labels) >= 0).all()


def test_a_profile_shows_itself():
    X, y = wavy(100, 3)
    found = profile(X, pd.Series(y, name="<b>price"))
    assert list(found.summary) == ["rows", "features", *REGRESSION_MEASURES]
    assert found.pairs["target"].tolist() == ["<b>price"]
    assert "&lt;b&gt;price" in found._repr_html_()
    figures = found.figures()
    assert list(figures) == ["profile", "map", "errors"]
    assert [trace.name for trace in figures["map"].data[:4]] == [
        "Nearly linear",
        "Other real",
        "Noise",
        "Your data",
    ]
    assert figures["map"].layout.annotations[-1].text == "&lt;b&gt;price"
    assert list(profile(X, y, measures="regression_S3").figures()) == ["profile"]
    with pytest.raises(InputError, match="no pairs"):
        found.figures(("a", "b"))
