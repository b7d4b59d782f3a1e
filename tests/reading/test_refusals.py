import gzip
import io
import pickle
import random
import tracemalloc

import openpyxl
import pandas as pd
import pytest
from reading_tables import WRITERS, as_xlsx, as_zip, read, sample

import separatrix
from separatrix import InputError

CLEAN = "x,w,class\n" + "".join(f"{at / 4},{at % 7},{'ab'[at % 2]}\n" for at in range(30))
ARFF = "@relation r\n@attribute x real\n@attribute w real\n@attribute k {a,b}\n@data\n1,2,a\n"
BAD = [
    ("", "is empty"),
    ("\ufeff \n\n", "is empty"),
    (",,\n,,\n", "is empty"),
    ("x,w,class\n", "no rows"),
    ("x,class\n1.5,a\n2.5,a\n", "only one class, 'a'"),
    ("class\na\nb\na\n", "no features"),
    ("id,class\n1,a\n2,b\n", "no features"),
    (CLEAN + "7.5,", "truncated"),
    (CLEAN + '1,"2,a\n3,4,b\n', "quote opened in row 32"),
    (CLEAN + "1,5,2,a\n3,4,b\n", "Row 32 has 4 cells"),
    ("x,w,class\n1,5,2,5,a\n3,5,4,5,b\n2,5,4,5,b\n", "3 names but the rows have 5 cells"),
    (ARFF + "3,4", "Row 7 .* truncated"),
    (ARFF + "{0 1, 2", "truncated"),
    (ARFF + "{7 1}", "attribute 7"),
    (ARFF[:30], "no @data"),
    (ARFF.replace("x real", "x relational"), "relational"),
    ("1 1:2 2:3\n0 1:2 2:", "Row 2 is truncated"),
    ("1,2 1:2 2:3\n0 1:2\n", "several labels"),
    (random.Random(0).randbytes(3000), "binary"),
    (pickle.dumps(sample()), "pickle"),
    ('[{"x": 1}]', "JSON"),
    ("<!DOCTYPE html><p>Sign in", "web page"),
    (as_zip({"train.csv": CLEAN, "test.csv": CLEAN}), "'train.csv' and 'test.csv'"),
    (as_xlsx(blank=[]), "empty"),
    *((WRITERS[name](sample())[:-30], "truncated") for name in ("gzip", "zip", "xlsx", "parquet")),
]


@pytest.mark.parametrize(("content", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_file_gets_one_sentence_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(content)
    assert ". " not in str(refusal.value)
    assert "--" not in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"label": "clas"}, "did you mean 'class'"),
        ({"ignore": ["zzz"]}, "the columns are 'x', 'w' and 'class'"),
        ({"label": "class", "ignore": ["class"]}, "both"),
        ({"group": "w", "time": "w"}, "both the time and the group"),
        ({"group": "class", "label": "class"}, "both the label and the group"),
        ({"group": "w", "roles": {"x": "group"}}, "Only one column"),
        ({"time": False, "roles": {"x": "time"}}, "there is to be none"),
        ({"label": "w", "time": "class"}, "neither numbers nor dates"),
        ({"trust": "zzz"}, "no column 'zzz'"),
        ({"classes": ["c"]}, "no class 'c'"),
        ({"label": "class", "split": 1}, "not numeric"),
        ({"label": "w", "roles": {"class": "number"}}, "neither numbers nor dates"),
        ({"encoding": "rot13"}, "no text encoding"),
        ({"skip": 99}, "No rows are left"),
    ],
)
def test_a_choice_that_cannot_be_followed(choices, cause):
    with pytest.raises(InputError, match=cause):
        read(CLEAN, **choices)


def test_a_missing_file_is_refused_without_its_path(tmp_path):
    with pytest.raises(InputError, match=r"^The file cannot be opened: no such file or directory\.$"):
        separatrix.read(tmp_path / "absent.csv")


@pytest.mark.parametrize("name", WRITERS)
def test_each_limit_holds_in_each_format_and_can_be_raised(name):
    content = WRITERS[name](sample())
    with pytest.raises(InputError, match=r"limit of 3\b"):
        read(content, max_columns=3)
    with pytest.raises(InputError, match="limit of 2;"):
        read(content, "town", max_classes=2)
    with pytest.raises(InputError, match=r"limit of 0\.001 MB"):
        read(content, max_megabytes=0.001)
    assert len(read(content, "town", max_columns=4, max_classes=3).X) == 40


def far_cell():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(content)
    return content.getvalue()


BOMBS = {
    "gzip": lambda: gzip.compress(bytes(40_000_000), 1),
    "zip": lambda: as_zip({"table.csv": bytes(40_000_000)}),
    "far cell": far_cell,
    "libsvm": lambda: "1 1:1 90000:1\n" * 100,
    "libsvm index": lambda: "1 99999999999:1\n",
    "sparse arff": lambda: "@relation r\n" + "@attribute x real\n" * 2000 + "@data\n" + "{}\n" * 5000,
    "parquet": lambda: pd.DataFrame({"x": [0] * 2_000_000, "class": 1}).to_parquet(),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_that_unpacks_past_a_limit_takes_little_memory(name):
    content = BOMBS[name]()
    read(CLEAN)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="the limit of"):
            read(content, max_megabytes=30)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_large_file_with_too_many_columns_is_refused_by_its_start(tmp_path):
    (path := tmp_path / "wide.csv").write_bytes((b"1," * 200_000 + b"a\n") * 150)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 100,000"):
            separatrix.read(path)
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
    finally:
        tracemalloc.stop()
