import pickle

import numpy as np
import pandas as pd
import pytest
from reading_tables import notice, read

import separatrix

ARFF = r"""% A comment
@RELATION 'a b'
@attribute 'sepal length' NUMERIC
@attribute legs integer [0,9]
@attribute remark string
@attribute seen date "yyyy-MM-dd"
@attribute grade {z, '?', 'x, y',
    'it\'s'}
@attribute grade{p,q}
@data
1.5, 2, 'a', 2020-01-01, '?', p % a comment
?,4,"b",2020-01-02,'x, y',q,{2}
% another
3 0 b 2020-01-03 ? p
{0 2, 2 a, 5 q}
4,4,a,?,'it\'s',p
"""
KEEL = """@relation r
@attribute kind {yes, no}
@attribute x real[0.0, 9.0]
@attribute colour {red, blue}
@inputs x, colour
@outputs kind
@data
yes, 1.5, red
no , <null>, Blue
no, 2.5, green
"""


def test_arff_in_all_its_forms():
    data = read(ARFF)
    assert list(data.X) == ["sepal length", "legs", "remark", "grade"]
    np.testing.assert_array_equal(data.X.iloc[:, :2].T, [[1.5, np.nan, 3, 2, 4], [2, 4, 0, 0, 4]])
    assert list(data.X["grade"].cat.categories) == ["z", "?", "x, y", "it's"]
    assert data.X["grade"].cat.codes.tolist() == [1, 2, -1, 0, 3]
    assert (data.y.name, data.y.tolist()) == ("grade.1", list("pqpqp"))
    assert data.row_numbers.tolist() == [11, 12, 14, 15, 16]
    assert notice(data, "weights-ignored")


def test_keel_names_its_label():
    data = read(KEEL)
    assert data.y.tolist() == ["yes", "no", "no"]
    assert data.X["x"].isna().tolist() == [False, True, False]
    assert data.X["colour"].tolist() == ["red", "blue", "green"]
    assert "'green' in 'colour'" in notice(data, "undeclared-values").message


@pytest.mark.parametrize("first", [0, 1])
def test_libsvm_leaves_out_zeros(first):
    data = read(f"# made by hand\n-1\n+1 {first + 2}:4 {first}:2 # unsorted\n-1 qid:3 {first + 1}:1e-3")
    np.testing.assert_array_equal(data.X, [[0, 0, 0], [2, 0, 4], [0, 0.001, 0]])
    assert data.y.tolist() == ["-1", "+1", "-1"]


def typed_frame():
    return pd.DataFrame(
        {
            "size": pd.Categorical(["small", "large", None, "small"], ["small", "large"]),
            "count": pd.array([1, None, 7, 3], "Int64"),
            "when": pd.date_range("2020-01-01", periods=4),
            "tags": [[1], [], [2], [3]],
            "y": [True, False, True, False],
        },
        index=list("abcd"),
    )


@pytest.mark.parametrize("form", ["frame", "parquet"])
def test_types_are_kept(form):
    data = separatrix.read(typed_frame()) if form == "frame" else read(typed_frame().to_parquet())
    assert list(data.X) == ["size", "count"]
    assert data.X["size"].cat.codes.tolist() == [0, 1, -1, 0]
    np.testing.assert_array_equal(data.X["count"], [1, np.nan, 7, 3])
    assert (data.y.tolist(), data.ids.tolist()) == (["True", "False"] * 2, list("abcd"))


def test_a_frame_may_mix_types_and_number_its_columns():
    data = separatrix.read(pd.DataFrame({5: ["a", "b", "a"], 0: [1.5, "2", None]}), label=5)
    np.testing.assert_array_equal(data.X["0"], [1.5, 2, np.nan])


def test_a_data_set_can_be_pickled_and_holds_no_path(tmp_path):
    (path := tmp_path / "private-name.csv").write_text("x,class\n1.5,a\n2.5,b\n")
    pickled = pickle.dumps(separatrix.read(path))
    assert b"private-name" not in pickled
    assert pickle.loads(pickled).summary == "2 rows, 1 feature, label class"
