import io
import os
import pickle
import random
import re
import subprocess
import sys
import tracemalloc
from collections import defaultdict

import expanding
import numpy as np
import pytest
from reading_tables import WRITERS, as_ods, as_xlsx, as_zip, read, sample, saved
from scipy import sparse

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
    ("[[1, 2], [3, 4]]", "Row 1 of the JSON is not a record"),
    ('{"x": 1}\n{"x": 2}\n{"x": ', "malformed at line 3"),
    ('[{"x": 1},\n{"x": 2,}]', "malformed at line 2"),
    ('[{"x": 1, "x": 2}]', "'x' twice"),
    ('{"x": [1, 2], "y": [1]}', "different lengths"),
    ('[{"x": "\\ud83d", "y": 1}]', "half of a Unicode"),
    ("[" * 100_000, "nested too deeply"),
    ("[]", "no rows"),
    ('{"format": "separatrix-results", "files": [{"file": "a"}]}', "saved results"),
    (saved(np.savez, X=np.ones((2, 3)), y=np.array(["a", "b"], object)), "'y' is a pickle"),
    (saved(sparse.save_npz, matrix=sparse.eye_array(3, format="csr")), "sparse matrix"),
    (as_zip({"x.npy": "x,y"}), "NumPy file is truncated"),
    (saved(sample().iloc[:, 1:3].to_stata, version=118)[:1500], "Stata file is truncated"),
    (as_ods([["x"]], lambda xml: xml[:-9]), "damaged"),
    ("<!DOCTYPE html><p>Sign in", "web page"),
    (as_zip({"train.csv": CLEAN, "test.csv": CLEAN}), "'train.csv' and 'test.csv'"),
    (as_xlsx(blank=[]), "empty"),
    *(
        (WRITERS[name](sample())[:-30], "truncated")
        for name in ("gzip", "zip", "xlsx", "parquet", "feather", "json", "ods")
    ),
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
    with pytest.raises(InputError, match=r"^The file cannot be opened: [a-z ]*file[a-z ]*\.$"):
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


@pytest.fixture(scope="module")
def outcomes():
    pytest.importorskip("resource")
    # The usual allocators reserve far more addresses than they use.
    plain = {"ARROW_DEFAULT_MEMORY_POOL": "system", "MALLOC_ARENA_MAX": "1", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, expanding.__file__]
    done = subprocess.run(command, env=os.environ | plain, capture_output=True, encoding="utf-8", timeout=300)
    return defaultdict(lambda: done.stderr, (line.split(": ", 1) for line in done.stdout.splitlines()))


@pytest.mark.parametrize("name", [*expanding.FILES, "one-hot"])
@pytest.mark.slow
def test_input_past_a_limit_is_refused_under_a_cap_on_memory(outcomes, name):
    assert re.match("InputError.* the limit ", outcomes[name]), outcomes[name]


@pytest.mark.parametrize("use", [separatrix.diagnose, separatrix.compare])
def test_the_models_refuse_a_one_hot_coding_past_the_limit(use, monkeypatch):
    monkeypatch.setattr("separatrix.core.data.encoding.MAX_EXPANDED_CELLS", 50)
    with pytest.raises(InputError, match="One-hot coding would fill"):
        use(read(WRITERS["comma"](sample())))


@pytest.mark.parametrize(("limit", "cause"), [("max_columns", "more columns"), ("max_classes", "30 classes")])
def test_a_test_file_has_the_limits_of_its_training_file(limit, cause):
    test = "x,w,a,b,class\n" + "".join(f"1,2,3,4,k{at}\n" for at in range(30))
    with pytest.raises(InputError, match=cause):
        separatrix.diagnose(io.BytesIO(CLEAN.encode()), test=io.BytesIO(test.encode()), **{limit: 4})


def test_a_large_file_with_too_many_columns_is_refused_by_its_start(tmp_path):
    (path := tmp_path / "wide.csv").write_bytes((b"1," * 200_000 + b"a\n") * 150)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 100,000"):
            separatrix.read(path)
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
    finally:
        tracemalloc.stop()
