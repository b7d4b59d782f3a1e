"""Whatever form X and y take."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from encoded import encode
from scipy import sparse

from separatrix import InputError, measure

ROWS = [[0, 5], [1, 0], [3, 2], [0, 7]]
Y = ["a", "b", "a", "b"]


@pytest.mark.parametrize(
    "form",
    [
        list,
        np.array,
        np.asfortranarray,
        sparse.csr_array,
        sparse.coo_matrix,
        pd.DataFrame,
        lambda rows: np.array(rows, dtype=np.uint8),
        lambda rows: np.array(rows).astype(str),
        lambda rows: [np.array(row) for row in rows],
        lambda rows: [[Decimal(cell) for cell in row] for row in rows],
        lambda rows: pd.DataFrame(rows, columns=["same", "same"], index=[9, 9, 1, 0], dtype="Int64"),
        lambda rows: pd.DataFrame(rows, dtype="double[pyarrow]"),
        lambda rows: pd.DataFrame(rows).astype(pd.SparseDtype(float, 0)),
    ],
)
def test_every_form_of_x_gives_the_same_values(form):
    assert encode(form(ROWS), Y).matrix.tolist() == ROWS
    pd.testing.assert_frame_equal(measure(form(ROWS), Y).pairs, measure(ROWS, Y).pairs)


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        ([10, 2, 10, 2], ("10", "2")),
        (np.array([[0.5], [1.5], [0.5], [1.5]]), ("0.5", "1.5")),
        (pd.Series([False, True, False, True], dtype="boolean"), ("False", "True")),
        (pd.Categorical(Y, categories=["unused", "b", "a"]), ("a", "b")),
        (pd.DataFrame({"label": Y}), ("a", "b")),
        (np.array(Y, dtype=bytes), ("a", "b")),
        ([1, "x", "1", "x"], ("1", "x")),
    ],
)
def test_labels_are_sorted_as_text(y, classes):
    encoded = encode(ROWS, y)
    assert (encoded.classes, encoded.labels.tolist()) == (classes, [0, 1, 0, 1])


def mixed():
    return pd.DataFrame(
        {
            "text": ["pear", "apple", None, "pear"],
            "declared": pd.Categorical(["low", "high", "high", None], categories=["low", "mid", "high"]),
            "flag": pd.array([True, False, None, False], dtype="boolean"),
            "number": [1, np.nan, 2, 9],
        }
    )


def test_categories_are_coded_and_gaps_filled_and_reported():
    encoded = encode(mixed(), Y)
    assert encoded.matrix.T.tolist() == [[1, 0, 1, 1], [0, 2, 2, 2], [1, 0, 0, 0], [1, 2, 2, 9]]
    assert encoded.is_category.tolist() == [True, True, True, False]
    assert [(notice.code, notice.message[:15]) for notice in encoded.notices] == [
        ("cells-filled", "4 missing cells")
    ]


def test_one_hot_coding_has_a_column_for_each_category_that_occurs():
    encoded = encode(mixed()[["declared", "number"]], Y, "one-hot")
    assert encoded.features == ("declared=low", "declared=high", "number")
    assert encoded.matrix.T.tolist() == [[1, 0, 0, 0], [0, 1, 1, 1], [1, 2, 2, 9]]


def test_unlabelled_rows_and_empty_features_are_left_out_and_reported():
    encoded = encode([[0, None], [50, 1], [None, None], [2, None]], ["a", None, "b", "b"])
    assert (encoded.rows.tolist(), encoded.matrix.tolist()) == ([0, 2, 3], [[0], [1], [2]])
    assert [notice.code for notice in encoded.notices] == ["unlabelled-rows", "empty-feature", "cells-filled"]


def test_masked_cells_are_missing():
    assert encode(np.ma.masked_equal([[1.0], [-99], [3], [5]], -99), Y).matrix.tolist() == [
        [1],
        [3],
        [3],
        [5],
    ]


def test_the_callers_data_is_left_as_it_was():
    X = np.array(ROWS, dtype=float)
    X.flags.writeable = False
    measure(X, Y, scale="standard")
    assert X.tolist() == ROWS


@pytest.mark.parametrize(
    ("X", "y", "settings", "words"),
    [
        ([1, 2, 3, 4], Y, {}, "must be a table"),
        ([[1], [2, 3], [4], [5]], Y, {}, "same length"),
        (None, Y, {}, "must be a table"),
        (np.empty((0, 2)), [], {}, "no rows"),
        (np.empty((4, 0)), Y, {}, "no features"),
        (np.full((4, 2), np.nan), Y, {}, "Every cell"),
        ([[1], [np.inf], [2], [3]], Y, {}, "'x0' holds a value that is infinite"),
        ([[1], [-1e300], [2], [3]], Y, {}, "beyond"),
        ([[1], [10**400], [2], [3]], Y, {}, "beyond"),
        (np.array(ROWS) * 1j, Y, {}, "complex"),
        (pd.DataFrame({"span": pd.interval_range(0, 4)}), Y, {}, "'span' holds interval"),
        (pd.DataFrame({"tags": [[1], [2], [3], []]}), Y, {}, "'tags' holds lists"),
        (sparse.csr_array((10**5, 10**5)), Y, {}, "the limit is"),
        (ROWS, Y[:3], {}, "4 rows but y has 3"),
        (ROWS, ROWS, {}, "one column"),
        (ROWS, "abab", {}, "one column"),
        (ROWS, ["a"] * 4, {}, "every label is 'a'"),
        (ROWS, [None] * 4, {}, "no row has a label"),
        (np.zeros((1001, 1)), [f"c{at}" for at in range(1001)], {}, "1,001 different values"),
        (ROWS, Y, {"scale": "minmax"}, "scale must be"),
        (ROWS, Y, {"categories": "dummy"}, "categories must be"),
        (ROWS, Y, {"seed": -1}, "seed must be"),
        (ROWS, Y, {"max_rows": 1}, "row limit"),
        (ROWS, Y, {"measures": ["F9"]}, "no measure 'F9'"),
        (ROWS, Y, {"measures": []}, "No measure"),
    ],
)
def test_bad_input_names_its_cause(X, y, settings, words):
    with pytest.raises(InputError, match=re.escape(words)):
        measure(X, y, **settings)


DAYS = pd.Series(pd.date_range("1970-01-02", periods=4))


@pytest.mark.parametrize(
    "cells", [DAYS, DAYS.dt.date, DAYS.dt.to_period("D"), DAYS.dt.tz_localize("UTC"), DAYS - DAYS[0]]
)
def test_dates_of_every_type_are_measured_as_days(cells):
    profile = measure(pd.DataFrame({"when": cells}), Y)
    pd.testing.assert_frame_equal(profile.pairs, measure([[1.0], [2], [3], [4]], Y).pairs)
    assert [each.columns for each in profile.notices if each.code == "dates-as-days"] == [["when"]]


def test_sentences_as_categories_get_a_warning():
    X = pd.DataFrame({"note": [f"seen on day {at}" for at in range(30)], "ward": list("abc") * 10})
    notices = measure(X, [0, 1] * 15).notices
    assert [each.columns for each in notices if each.code == "text-as-categories"] == [["note"]]
