import io
import json
import os
import subprocess
import sys
from os.path import normpath as native
from pathlib import Path

import pandas as pd
import pytest

import separatrix
from separatrix.cli.terminal import table_text, terminal_progress
from separatrix.core.batch import measuring
from separatrix.core.batch.saved import read_results


def test_csv_is_a_file_column_and_the_librarys_pairs(run, data):
    dataset = separatrix.read(data(1) / "set0.csv")
    expected = separatrix.measure(dataset.X, dataset.y, seed=3).pairs
    result = run("data/set0.csv", "--format", "csv", "--seed", "3")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert (result.exit_code, set(table.pop("file")), result.stdout[:5]) == (
        0,
        {native("data/set0.csv")},
        "file,",
    )
    assert set(table.pop("task")) == {"classification"}
    pd.testing.assert_frame_equal(table.dropna(axis=1, how="all"), expected, check_dtype=False)
    assert "60 rows, 3 features" in result.stderr


@pytest.mark.parametrize("task", [("classification", "label"), ("regression", "w")])
def test_with_a_task_the_csv_comes_file_by_file(run, data, task):
    data(2)
    said = run("data", "--format", "csv", "--task", task[0], "--label", task[1]).output
    assert said.index("set0.csv,") < said.index("[1/2]") < said.index("set1.csv,")


def test_a_scale_and_a_sample_travel_with_the_csv(run, data):
    data(1)
    result = run(
        "data", "--format", "csv", "--scale", "range", "--max-rows", "20", "--measures", "N1,survey_F4"
    )
    assert result.stdout.startswith(
        "file,class_a,class_b,rows,features,separable,N1,survey_F4,scale,all_rows,task\n"
    )
    saved = read_results(result.stdout_bytes)
    assert (saved.pairs.scale, saved.errors, saved.sampled) == ("range", {}, 3)
    assert "[sampled]" in result.stderr


def test_json_is_strict_with_infinite_and_undefined_values(run):
    Path("apart.csv").write_text("x,label\n" + "0,a\n1,b\n" * 3, "utf-8")
    Path("twins.csv").write_text("x,label\n" + "0,a\n0,b\n1,a\n1,b\n" * 2, "utf-8")
    saved = json.loads(run("apart.csv", "twins.csv", "--format", "json").stdout, parse_constant=pytest.fail)
    apart, twins = (entry["pairs"][0] for entry in saved["files"])
    assert (apart["F1"], apart["separable"], twins["N2"]) == ("Infinity", True, None)
    assert "infinite-f1" in [notice["code"] for notice in saved["files"][0]["notices"]]


def test_the_table_fits_80_columns_and_names_the_hardest_pair(run):
    long = "a class with a very long name indeed"
    rows = [f"{x},{name}" for x in range(8) for name in (f"{long} 1", f"{long} 2")]
    file = "t.csv" if os.name == "nt" else "t\x1b[2J.csv"  # Windows allows no such name.
    Path(file).write_text("\n".join(["x,label", *rows, *(f"{x},far" for x in range(50, 58))]), "utf-8")
    result = run(file, "--label", "label")
    text = result.stdout
    assert result.exit_code == 0, result.stderr
    assert max(map(len, text.splitlines())) <= 80
    assert f"Hardest: {long} 1 vs {long} 2 (16 rows, not linearly separable)" in " ".join(text.split())
    assert "\x1b" not in text


def test_wide_tables_continue_below_with_their_keys():
    frame = pd.DataFrame(
        {"name": ["漢字", "x"], "a": [0.5, float("inf")], "b": [12345, 0], "c": [True, False]}
    )
    assert table_text(frame, width=19).splitlines() == [
        "name      a       b", "漢字  0.500  12,345", "x       inf       0", "",
        "name  c", "漢字  yes", "x     no"
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.csv"], "absent.csv: "),
        (["data/set0.csv", "--label", "nope"], "nope"),
        (["data/set0.csv", "--measures", "F9"], "no measure 'F9'"),
        (["data/set0.csv", "--output", "data/set0.csv", "--overwrite"], "one of the files to measure"),
        (["data/set0.csv", "--output", "nowhere/out.csv"], "cannot be written: no such file"),
        (["absent.csv", "--output", "out.csv"], "absent.csv: "),
        (["empty"], "no data file"),
    ],
)
def test_bad_input_is_one_sentence_and_leaves_nothing_behind(run, data, tmp_path, words, cause):
    data(1)
    Path("empty").mkdir()
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    result = run(*words)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_a_bad_file_is_one_error_row_and_the_rest_go_on(run, data):
    (data(3) / "set1.csv").write_text("x,label\n1,a\n2,a\n", "utf-8")
    result = run("data", "absent.csv", "--format", "csv")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert result.exit_code == 1
    assert table.groupby("file", sort=False).size().tolist() == [3, 1, 3, 1]
    assert table["class_a"][table["rows"].isna()].str.startswith("error: ").tolist() == [True, True]
    assert list(read_results(result.stdout_bytes).errors) == [native("data/set1.csv"), "absent.csv"]
    assert "2 of 4 files measured, 2 failed" in result.stderr


def test_a_fault_of_ours_costs_one_file_too(run, data, monkeypatch):
    data(2)
    faults, measure = [ZeroDivisionError("oops")], measuring.measure

    def faulty(*args, **settings):
        if faults:
            raise faults.pop()
        return measure(*args, **settings)

    monkeypatch.setattr(measuring, "measure", faulty)
    first, second = json.loads(run("data", "--format", "json").stdout)["files"]
    assert "ZeroDivisionError: oops" in first["error"]
    assert len(second["pairs"]) == 3


def test_folders_give_each_data_file_once_and_say_what_was_left_out(run, data, symlink):
    folder = data(2)
    (folder / "deep").mkdir()
    (folder / "set1.csv").rename(folder / "deep" / "no-suffix")
    symlink(folder / "deep" / "loop", folder)
    for name in ("README.md", ".DS_Store"):
        (folder / name).write_text("words", "utf-8")
    result = run("data", "data/../data/set0.csv", "--format", "csv")
    assert (
        read_results(result.stdout_bytes).pairs.table["file"].tolist()
        == [native("data/set0.csv")] * 3 + [native("data/deep/no-suffix")] * 3
    )
    assert result.exit_code == 0
    assert "README.md" in result.stderr


def test_help_does_not_wait_for_the_numerical_stack():
    code = (
        "import sys, separatrix.cli.measure, separatrix.cli.diagnose, separatrix.cli.reference;"
        "print(sorted({'numpy', 'pandas', 'dash'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8") == "[]\n"


def test_the_bar_never_shows_all_as_done_while_work_goes_on(capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with terminal_progress() as progress:
        progress("The last step", 1.0)
    assert "99%" in capsys.readouterr().err
