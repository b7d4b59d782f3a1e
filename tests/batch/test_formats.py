"""The samples are what users have on disk: add one for a new version, and never edit the old."""

import csv
import io
import json
from math import inf, nan
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from separatrix import InputError, measure, read
from separatrix.core.base.cells import to_csv, to_latex, unguarded
from separatrix.core.base.version import VERSION
from separatrix.core.batch import saved
from separatrix.core.batch.diagnosing import Diagnosing
from separatrix.core.batch.measuring import Measuring, Summarising, profile_csv, profile_json
from separatrix.core.batch.results import Result
from separatrix.core.batch.saved import START_BYTES, holds_results, read_results
from separatrix.core.measures.profile import Settings
from separatrix.core.reading.choices import Choices, Limits

SAMPLES = Path(__file__).with_name("samples")
CSV, JSON = ((SAMPLES / f"version-1.{suffix}").read_bytes() for suffix in ("csv", "json"))
EXPECTED = pd.DataFrame(
    [
        ["apart.csv", "-1", "=1+1", 4, 1, True, inf, 0.0, 1.0],
        ["twins.csv", "007", "NA", 4, 1, False, 0.0, nan, 1.0],
    ],
    columns=["file", "class_a", "class_b", "rows", "features", "separable", "F1", "N2", "survey_C1"],
)
FROM_A_SPREADSHEET = b"\xef\xbb\xbf" + (
    CSV.replace(b",", b";").replace(b".0", b",0").replace(b"True", b"TRUE").replace(b"\n", b"\r\n")
)


@pytest.mark.parametrize(
    "content", [CSV, JSON, FROM_A_SPREADSHEET, json.dumps(json.loads(JSON), indent=2).encode()]
)
def test_version_1_still_opens(content):
    found = read_results(content)
    pd.testing.assert_frame_equal(found.pairs.table, EXPECTED)
    assert (found.pairs.scale, found.errors, found.sampled) == ("range", {"bad.csv": "The file is empty."}, 1)


def test_what_is_written_is_the_current_sample():
    sample = SAMPLES / f"version-{Measuring.format_version}.json"
    document = json.loads(sample.read_text("utf-8"))
    settings, results = Settings(**document["settings"]), [Result.from_json(f) for f in document["files"]]
    plan = Measuring(settings, Choices(), Limits())
    assert plan.json_format().text(results) == sample.read_text("utf-8").replace(
        document["separatrix"], VERSION
    )
    assert_extends(plan.csv_format().text(results), sample.with_suffix(".csv"))


def assert_extends(written, sample):
    """The sample's columns come first and are unchanged, and the task follows."""
    old, new = (list(csv.reader(io.StringIO(text))) for text in (sample.read_text("utf-8"), written))
    assert [line[: len(old[0])] for line in new] == old
    assert new[0][len(old[0]) :] == ["task"]


ROW_PLANS = {
    "summary": Summarising(Settings(("F1", "N2")), Choices(), Limits()),
    "diagnosis": Diagnosing(Settings(), Choices(), Limits(), curve=True),
}


def shape(value):
    """The keys in their order and the types, without the values. Of a list, only the first item's."""
    if isinstance(value, dict):
        return [(key, shape(each)) for key, each in value.items()]
    return [shape(each) for each in value[:1]] if isinstance(value, list) else type(value)


@pytest.mark.parametrize("kind", ROW_PLANS)
@pytest.mark.slow
def test_a_row_for_each_data_set_is_written_as_its_sample_is(kind, run, diagnose, visits, two_folds):
    plan = ROW_PLANS[kind]
    sample = SAMPLES / f"{kind}-{plan.format_version}.json"
    document = json.loads(sample.read_text("utf-8"))
    results = list(map(Result.from_json, document["files"]))
    assert_extends(plan.csv_format().text(results), sample.with_suffix(".csv"))
    command, words = {
        "summary": (run, ["--summary", "--measures", "F1,N2"]),
        "diagnosis": (diagnose, ["--test", "later.csv", "--curve"]),
    }[kind]
    written = command("visits.csv", "absent.csv", *words, "--format", "json").stdout
    newer = json.loads(written)
    assert newer["files"][0].pop("task") == "classification"
    newer["files"][0] = {key: newer["files"][0][key] for key in document["files"][0]}
    assert shape(newer) == shape(document)
    assert [json.loads(written)[key] for key in ("format", "version")] == [
        document["format"],
        document["version"],
    ]


@pytest.mark.parametrize("name", ["summary-1.csv", "summary-1.json", "diagnosis-1.csv", "diagnosis-1.json"])
@pytest.mark.parametrize("resaved", [False, True])
def test_a_row_for_each_data_set_is_taken_neither_for_pairs_nor_for_data(name, resaved):
    content = (SAMPLES / name).read_bytes()
    if resaved:
        is_json = name.endswith("json")
        content = (
            json.dumps(json.loads(content), indent=2).encode() if is_json else content.replace(b",", b";")
        )
        content = b"\xef\xbb\xbf" + content
    assert holds_results(content[:START_BYTES])
    with pytest.raises(InputError, match="summaries or diagnoses, which have no pairs"):
        read_results(content)
    with pytest.raises(InputError, match="summaries or diagnoses and not data"):
        read(io.BytesIO(content))


@pytest.mark.parametrize("write", [profile_csv, profile_json])
def test_a_profile_comes_back_to_the_last_digit(write):
    profile = measure([[0.1], [0.7], [0.3], [1.9], [0.2], [5.0]], ["a,\n1", "a,\n1", '"b', '"b', "é", "é"])
    pairs = read_results(write("mine.csv", profile).encode()).pairs
    pd.testing.assert_frame_equal(pairs.table.drop(columns="file"), profile.pairs, check_exact=True)
    assert pairs.scale == "none"


def test_tables_joined_end_to_end_open():
    assert len(read_results(CSV + CSV).pairs) == 4


@pytest.mark.parametrize("content", [b"", b"file,x,label\na,1,b\n", b'{"format": "other"}', b"\xff\xfe\x00"])
def test_other_content_is_not_results(content):
    assert read_results(content) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (JSON.replace(b'"version": 1', b'"version": 2'), "newer format"),
        (JSON[:-20], "cut short"),
        (JSON.replace(b'"rows": 4', b'"rows": [4]'), "damaged"),
        (CSV[:-25], "Line 4"),
        (CSV.replace(b"inf", b"big"), "F1 of these results holds something other"),
        (CSV.replace(b"1.0", b"7.0"), "survey_C1 cannot take"),
        (CSV.replace(b"range,6", b"standard,6"), "one scale"),
        (CSV.replace(b"NA", b"\xe9"), "UTF-8"),
        (CSV.splitlines()[0], "no measured problem"),
        (CSV * 3, "limit of 6 problems"),
    ],
)
def test_damaged_results_name_the_cause(content, cause, monkeypatch):
    monkeypatch.setattr(saved, "MAX_PROBLEMS", 6)
    with pytest.raises(InputError, match=cause):
        read_results(content)


def test_formulas_become_text_and_numbers_stay_numbers():
    frame = pd.DataFrame(
        {"=h": pd.Categorical(["@SUM(A1)", "-1+2", "-1", "+", None]), "n": [-1.5, 0, 1, 2, nan]}
    )
    assert to_csv(frame) == "'=h,n\n'@SUM(A1),-1.5\n'-1+2,0.0\n-1,1.0\n+,2.0\n,\n"


@given(st.lists(st.text("=+-@'\",\r\n\t 1a"), min_size=1))
def test_any_text_survives_and_none_starts_a_formula(texts):
    written = to_csv(pd.DataFrame({"text": texts, "n": 1}), header=False)
    cells = [row[0] for row in csv.reader(io.StringIO(written, newline=""))]
    assert list(map(unguarded, cells)) == texts
    assert not any(cell.startswith(("=", "@", "\t", "\r", "+a", "-a")) for cell in cells)


def test_latex_escapes_text_and_rounds_numbers():
    frame = pd.DataFrame(
        {"class_a": ["[\\x] & 5%", "b"], "ok": [True, False], "F": [5.68e-11, inf], "T": [1234.5, nan]}
    )
    assert to_latex(frame).splitlines() == [
        r"\begin{tabular}{llrr}",
        r"\toprule",
        r"class\_a & ok & F & T \\",
        r"\midrule",
        r"{[}\textbackslash{}x] \& 5\% & yes & $5.68 \times 10^{-11}$ & $1234$ \\",
        r"b & no & $\infty$ & -- \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.slow
def test_a_table_gets_a_regressions_columns_only_once_it_holds_one(run, data):
    folder, output = data(2), Path("all.csv")
    run("data", "--summary", "--output", "all.csv")
    narrow = output.read_bytes()
    assert pd.read_csv(output).drop(columns="failure").notna().all(axis=None)
    pd.read_csv(folder / "set0.csv").assign(label=lambda table: table["u"] + table["v"]).to_csv(
        folder / "set1a.csv", index=False
    )
    data(3)
    run("data", "--summary", "--output", "all.csv")
    wide = output.read_bytes()
    assert pd.read_csv(output)["regression_T2"].notna().tolist() == [False, False, True, False]
    output.write_bytes(narrow)  # as a kill just before the widening leaves it
    assert run("data", "--summary", "--output", "all.csv").exit_code == 0
    assert output.read_bytes() == wide
