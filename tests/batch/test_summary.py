import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import separatrix


def test_the_row_has_the_size_the_balance_and_plain_statistics():
    X, y = np.random.default_rng(0).normal(size=(40, 2)), np.repeat(list("abc"), [20, 12, 8])
    profile = separatrix.measure(X, y, "N1", max_rows=30)
    values = profile.pairs["N1"]
    assert profile.summary.to_dict("records") == [
        {"rows": 40, "features": 2, "classes": 3, "largest_share": 0.5, "smallest_share": 0.2}
        | {"pairs": 3, "separable_pairs": 0, "sampled_pairs": 1}
        | {
            "N1_mean": values.mean(),
            "N1_median": values.median(),
            "N1_min": values.min(),
            "N1_max": values.max(),
        }
    ]


def test_an_infinite_f1_counts_as_the_largest_finite_ratio():
    """The first feature sets c apart. The second has means 1, 3 and 1, and the same spread in each class."""
    X = [[0, 0], [0, 2], [0, 2], [0, 4], [1, 0], [1, 2]]
    profile = separatrix.measure(X, list("aabbcc"), "F1")
    finite, *infinite = profile.pairs["F1"]
    assert (infinite, finite > 0) == ([np.inf] * 2, True)
    assert profile.summary.filter(like="F1").iloc[0].tolist() == pytest.approx([finite] * 4 + [2])


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (
            [5, 5, 5, 5],
            {"L1_max": 1, "L1_infinite": 1, "N2_mean": 1, "N2_undefined": 1, "survey_N2_min": 0.5},
        ),
        ([0, 1, 0, 1], {"N2_median": 1, "N2_infinite": 1, "N2_undefined": 0, "L1_infinite": 0}),
        ([0, 0, 1, 1], {"F1_mean": 0, "F1_infinite": 1, "separable_pairs": 1}),
    ],
)
def test_values_that_are_not_finite_get_their_stand_in_and_are_counted(x, expected):
    row = separatrix.measure(np.c_[x], list("aabb"), "all").summary.iloc[0]
    assert row[list(expected)].to_dict() == expected


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 2)), min_size=2, max_size=7))
@pytest.mark.slow
def test_every_summary_is_finite(rows):
    summary = separatrix.measure(rows, np.resize(list("abc"), len(rows)), "all").summary
    assert np.isfinite(summary.to_numpy(float)).all()


def test_every_format_has_the_librarys_row(run, data):
    expected = separatrix.measure(separatrix.read(data(2) / "set1.csv"), scale="range").summary
    words = ["data", "absent.csv", "--summary", "--scale", "range", "--format"]
    table = pd.read_csv(io.StringIO(run(*words, "csv").stdout))
    assert table["failure"].notna().tolist() == [False, False, True]
    # pandas 2 reads the last digit of a number inexactly.
    assert table.loc[1, list(expected)].tolist() == pytest.approx(expected.iloc[0].tolist(), rel=1e-13)
    assert table["scale"][1] == "range"
    assert json.loads(run(*words, "json").stdout)["files"][1]["values"] == expected.iloc[0].to_dict()
    text = run(*words, "table").stdout
    assert (f"{expected['N1_median'][0]:.3f}" in text, max(map(len, text.splitlines())) <= 80) == (True, True)


@pytest.mark.parametrize(("output", "form"), [("out.csv", "csv"), ("out.json", "json"), ("out.txt", "table")])
def test_summaries_resume_but_not_as_pairs(run, data, output, form):
    data(2)
    run("data/set0.csv", "--summary", "--output", output)
    assert "another kind of result" in run("data", "--output", output).stderr
    assert "1 of 2 files are done already" in run("data", "--summary", "--output", output).stderr
    assert Path(output).read_text(encoding="utf-8") == run("data", "--summary", "--format", form).stdout
