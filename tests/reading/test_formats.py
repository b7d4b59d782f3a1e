import io
import json
import pickle

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from reading_tables import (
    WRITERS,
    as_ods,
    as_text,
    as_xls,
    as_xlsx,
    assert_holds,
    notice,
    read,
    records_of,
    rows_of,
    sample,
    saved,
)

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
    (path := tmp_path / "table.csv").write_text("x,class\n1.5,a\n2.5,b\n", "utf-8")
    pickled = pickle.dumps(separatrix.read(path))
    assert tmp_path.name.encode() not in pickled
    assert pickle.loads(pickled).summary == "2 rows, 1 feature, label class"


def test_keel_may_name_only_its_inputs():
    assert read(KEEL.replace("@outputs kind\n", "")).y.name == "kind"


def test_libsvm_and_times_of_day_are_told_apart():
    times = read("".join(f"{'ab'[at % 2]} 12:{10 + at} {at / 8}\n" for at in range(20)))
    assert (times.X.shape, times.X.iloc[1, 0], times.y.iloc[0]) == ((20, 1), 0.125, "a")
    np.testing.assert_array_equal(read("1 1:Infinity 2:3\n0 1:2\n").X, [[np.nan, 3], [2, 0]])


@pytest.mark.parametrize("orient", ["records", "split", "columns", "index", "table"])
def test_json_as_pandas_writes_it(orient):
    assert_holds(read(sample().to_json(orient=orient)), sample())


def test_json_may_be_columns_or_nested_records_with_gaps():
    assert_holds(read(json.dumps(sample().to_dict("list"))), sample())
    data = read('{"a": {"b": 1, "c": "2"}, "y": true}\n\n{"y": false, "a": {"b": 2.5}}\n')
    assert (list(data.X), data.row_numbers.tolist(), data.y.tolist()) == (
        ["a.b", "a.c"],
        [1, 3],
        ["True", "False"],
    )
    np.testing.assert_array_equal(data.X, [[1, 2], [2.5, np.nan]])


def test_json_on_one_line_is_not_taken_for_a_wide_table():
    assert len(read(json.dumps(records_of(sample())), max_columns=4).X) == 40


@pytest.mark.parametrize("version", [114, 118])
def test_stata_with_labels_on_all_values_or_on_some(version):
    frame = pd.DataFrame(
        {"age": [99, *range(20, 39)], "town": pd.Categorical(["b", "a"] * 10, ["b", "a"]), "y": [0, 1] * 10}
    )
    data = read(saved(frame.to_stata, version=version, value_labels={"age": {99: "refused"}}))
    np.testing.assert_array_equal(data.X["age"], [np.nan, *range(20, 39)])
    assert (list(data.X), list(data.X["town"].cat.categories)) == (["age", "town"], ["b", "a"])


def test_orange_declares_types_and_roles():
    rows = [
        ["kind", "size", "zone", "w", "who", "old"],
        ["d", "small very\\ large", "discrete", "continuous", "string", "c"],
        ["class", "", "", "unit=kg", "meta", "i"],
        *([at % 2, ["very large", "small"][at % 2], at % 3, at or "~", f"p{at % 4}", 1] for at in range(12)),
    ]
    data = read(as_text(rows, "\t"))
    assert (data.y.name, data.label_candidates, list(data.beside)) == ("kind", (), ["who"])
    assert [list(data.X[name].cat.categories) for name in ("size", "zone")] == [
        ["small", "very large"],
        ["0", "1", "2"],
    ]
    np.testing.assert_array_equal(data.X["w"], [np.nan, *range(1, 12)])
    prefixed = read(as_text([["cD#kind", "size", "D#zone", "C#w", "mS#who", "i#old"], *rows[3:]]))
    assert (prefixed.y.name, list(prefixed.X)) == ("kind", list(data.X))


@pytest.mark.parametrize("form", ["quotes", "some quotes", "cells"])
def test_rows_that_a_spreadsheet_put_in_one_cell(form):
    frame = sample().replace("Köln", "Köln, Rhein")
    lines = frame.to_csv(index=False, sep=";" if form == "cells" else ",").splitlines()
    cells = [[line] for line in lines]
    data = read(as_xlsx(data=cells) if form == "cells" else as_text(cells, "," if form == "quotes" else ";"))
    assert_holds(data, frame)
    assert data.row_numbers[0] == 2


@pytest.mark.parametrize("form", ["xlsx", "ods"])
def test_a_label_merged_down_its_rows(form):
    frame = sample().sort_values("class", ignore_index=True)
    rows = rows_of(frame.assign(**{"class": frame["class"].mask(frame["class"].duplicated())}))
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(data=rows)))
    book.active.merge_cells("D2:D21")
    book.active.merge_cells("D22:D41")

    def spanning(xml):
        for name in frame["class"].unique():
            xml = xml.replace(f"><text:p>{name}", f' table:number-rows-spanned="20"><text:p>{name}')
        return xml

    data = read(saved(book.save) if form == "xlsx" else as_ods(rows, spanning))
    assert_holds(data, frame)
    assert "38 cells" in notice(data, "merged-cells").message


@pytest.mark.parametrize("write", ["to_parquet", "to_feather"])
def test_a_named_index_is_an_id(write):
    data = read(saved(getattr(sample().set_index(pd.Index(np.arange(40) ** 2, name="crate")), write)))
    assert_holds(data, sample())
    assert data.ids.tolist()[:3] == ["0", "1", "4"]


def test_periods_and_an_index_of_dates_are_dates():
    days = pd.date_range("2020-01-01", periods=40, freq="MS", name="day")
    data = separatrix.read(sample().assign(month=days.to_period("M")).set_index(days))
    assert_holds(data, sample())
    assert data.beside["day"].tolist() == data.beside["month"].tolist() == days.tolist()


def test_any_table_that_speaks_arrow_can_be_read():
    class Foreign:
        __arrow_c_stream__ = pa.table(sample()).__arrow_c_stream__

    assert_holds(separatrix.read(Foreign()), sample())
    with pytest.raises(separatrix.InputError, match=r"not pyarrow\.ChunkedArray"):
        separatrix.read(pa.chunked_array([[1]]))


VECTORS = np.arange(240, dtype=np.float32).reshape(40, 6) / 4
WITH_VECTORS = {
    "frame": lambda frame: frame.assign(e=list(VECTORS.reshape(40, 2, 3))),
    "parquet": lambda frame: io.BytesIO(frame.assign(e=list(VECTORS)).to_parquet()),
    "json": lambda frame: frame.assign(e=list(VECTORS)).to_json(orient="records", lines=True).encode(),
    "json of images": lambda frame: (
        frame.assign(e=VECTORS.reshape(40, 2, 3).tolist()).to_json(orient="records").encode()
    ),
    "npz": lambda frame: saved(
        np.savez, e=VECTORS.reshape(40, 3, 2), **{name: cells.tolist() for name, cells in frame.items()}
    ),
}


@pytest.mark.parametrize("form", WITH_VECTORS)
def test_vectors_stand_beside_the_features(form):
    data = separatrix.read(WITH_VECTORS[form](sample()))
    assert_holds(data, sample())
    np.testing.assert_array_equal(data.vectors["e"], VECTORS, strict=True)


def test_gaps_in_vectors_are_filled_and_ragged_lists_left_out():
    frame = pd.DataFrame({"e": [[1, 2], None, [3, 6]], "tags": [[1, 2], [1], [3]], "y": list("aba")})
    data = separatrix.read(frame)
    assert {name: each.tolist() for name, each in data.vectors.items()} == {"e": [[1, 2], [2, 4], [3, 6]]}
    assert "row 2" in notice(data, "vectors-filled").message
    assert notice(data, "columns-ignored").columns == ["tags"]


def test_arrays_of_another_length_are_named():
    data = read(saved(np.savez_compressed, names=["a", "b"], X=VECTORS, y=np.arange(40)[:, None] % 2, seed=1))
    assert (data.summary, data.X.shape) == ("40 rows, vectors in X, label y", (40, 0))
    assert "'names' and 'seed'" in notice(data, "arrays-left-out").message


@pytest.mark.parametrize("name", ["json", "json lines", "orange"])
def test_a_table_copied_from_a_document(name):
    lines = WRITERS[name](sample()).decode("utf-8-sig").splitlines()
    assert_holds(read("\n".join(["```", *lines[:2], "", *lines[2:], "```"])), sample())


def test_orange_without_flags_and_with_a_label_spelled_twice():
    text = WRITERS["orange"](sample()).decode().replace("\t\t\tclass", "").replace("malin", "Malin", 1)
    assert_holds(read(text), sample())


def test_arrow_categories_do_not_follow_the_order_of_the_rows():
    table = pa.table({"town": pa.array(list("baab")).dictionary_encode(), "y": [0, 0, 1, 1]})
    assert list(separatrix.read(table).X["town"].cat.categories) == ["a", "b"]


def test_an_xls_workbook():
    cells = {(row, at): cell for row, own in enumerate(rows_of(sample())) for at, cell in enumerate(own)}
    assert_holds(read(as_xls(cells)), sample())


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY", "PLAIN"])
def test_parquet_may_store_its_text_in_any_way(encoding):
    options = {"use_dictionary": False, "column_encoding": {"town": encoding}, "row_group_size": 15}
    assert_holds(read(sample().to_parquet(**options)), sample())


@pytest.mark.parametrize(("row", "words", "count"), [(0, "some, words ", 700_000), (3, "a line\n", 1000)])
def test_a_cell_may_be_megabytes_or_many_lines_long(row, words, count):
    frame = sample().assign(note=[f"This is note number {at} of the table" for at in range(40)])
    frame.loc[row, "note"] = words * count + "end"
    data = read(frame.to_csv(index=False), "class", roles={"note": "id"})
    assert_holds(data, sample())
    assert data.ids.tolist() == frame["note"].tolist()
