import io
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import separatrix
from separatrix.cli.compare import command as compare
from separatrix.core.diagnosis.diagnosis import Diagnosis

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("two_folds")]

TINY = "x,label\n1,a\n2,b\n3,a\n5,b\n"


def leaky(path="leaky.csv"):
    values = np.random.default_rng(0).normal(size=(40, 2)).round(3)
    table = pd.DataFrame(values, columns=["u", "v"]).assign(
        **{"paid out": [0, 7] * 20}, label=["a", "b"] * 20
    )
    table.to_csv(path, index=False)


def only(result):
    (entry,) = json.loads(result.stdout, parse_constant=pytest.fail)["files"]
    return entry


def test_json_is_the_librarys_diagnosis(diagnose, visits):
    words = ["--test", "later.csv", "--metric", "auc", "--seed", "3", "--curve", "--format", "json"]
    result = diagnose("visits.csv", *words)
    entry, found = only(result), separatrix.diagnose("visits.csv", test="later.csv", metric="auc", seed=3)
    assert (result.exit_code, entry["headline"], entry["metric"]) == (0, found.headline, "auc")
    assert entry["scores"] == found.scores.to_dict("index")
    assert entry["curve"]["points"] == found.curve().to_dict("records")
    assert [
        (each["code"], each["severity"], each["message"], each["columns"]) for each in entry["findings"]
    ] == [(each.code, each.severity, each.message, each.columns) for each in found.findings]
    by_code = {each["code"]: each for each in entry["findings"]}
    assert by_code["shared-rows"]["rows"] == [2, 3, 4]
    assert "--no-group" in by_code["repeated-subjects"]["advice"]
    assert entry["roles"] == {"label": "label", "group": "person", "time": None}
    assert entry["shuffled"]["auc"]["value"] > entry["scores"]["auc"]["value"] + 0.2


def test_the_text_fits_80_columns_in_the_order_of_the_questions_and_measures_nothing(
    diagnose, visits, monkeypatch
):
    for unprinted in ("profile", "curve", "suspects"):
        monkeypatch.setattr(Diagnosis, unprinted, property(lambda _: pytest.fail("It is not printed.")))
    text = diagnose("visits.csv", "--test", "later.csv").stdout
    marks = [
        "Expect",
        "Guessing  Shuffled  Test set",
        "trusted?",
        "[repeated-subjects]",
        "Why\n",
        "What next",
    ]
    assert (places := list(map(text.index, marks))) == sorted(places)
    assert max(map(len, text.splitlines())) <= 80


def test_the_command_that_it_suggests_keeps_the_reading(diagnose):
    leaky("my data.csv")
    words = ["--ignore", "paid out", "--role", "v=number", "--header", "--no-time", "--label", "label"]
    line = re.search("separatrix compare (.*)", diagnose("my data.csv", *words).stdout)[1]
    suggested, typed = (
        compare.make_context("", each).params for each in (shlex.split(line), ["my data.csv", *words])
    )
    assert suggested == typed


def test_a_guessed_label_is_said_before_the_headline(diagnose):
    Path("pets.csv").write_text(
        "weight,barks,colour\n" + "1,yes,red\n2,no,tan\n4,no,red\n7,yes,tan\n", "utf-8"
    )
    text = " ".join(diagnose("pets.csv").stdout.split())
    before = text[: text.index("Too few rows")]
    assert all(words in before for words in ("only a guess", "'barks'", "'colour'", "--label"))
    assert "guess" not in diagnose("pets.csv", "--label", "barks").stdout


def test_strict_has_its_own_status_and_the_advice_can_be_typed(diagnose):
    leaky()
    doubted = diagnose("leaky.csv", "--strict", "--format", "json")
    assert (doubted.exit_code, diagnose("leaky.csv").exit_code) == (3, 0)
    assert "leaky.csv (possible-leak)" in doubted.stderr
    for flags in re.search(r"Add (.*) or (.*)\.$", only(doubted)["findings"][0]["advice"]).groups():
        assert diagnose("leaky.csv", "--strict", *shlex.split(flags)).exit_code == 0
    assert diagnose("leaky.csv", "absent.csv", "--strict").exit_code == 1


def test_strict_passes_subjects_that_were_named(diagnose, visits):
    result = diagnose("visits.csv", "--group", "person", "--strict")
    assert (result.exit_code, "[repeated-subjects]" in result.stdout) == (0, True)


@pytest.mark.parametrize("output", ["out.csv", "out.json", "out.txt"])
def test_a_resumed_run_is_whole_and_strict_counts_the_kept_files(diagnose, output):
    leaky()
    Path("tiny.csv").write_text(TINY, "utf-8")
    diagnose("leaky.csv", "--output", output)
    resumed = diagnose("leaky.csv", "tiny.csv", "--output", output, "--strict")
    assert (resumed.exit_code, "1 of 2 files are done already" in resumed.stderr) == (3, True)
    written = Path(output).read_bytes()
    Path(output).write_bytes(written[:-25])
    assert diagnose("tiny.csv", "--output", output, "--strict").exit_code == 0
    assert Path(output).read_bytes() == written


def test_another_test_set_option_or_command_does_not_resume(diagnose, run):
    for name in ("tiny.csv", "test.csv"):
        Path(name).write_text(TINY, "utf-8")
    words = ["tiny.csv", "--output", "out.csv", "--test", "test.csv"]
    diagnose(*words)
    before = Path("out.csv").read_bytes()
    assert "done already" in diagnose(*words).stderr
    changes = ["--metric", "auc", "--seed", "1", "--curve", "--no-group", "--trust", "x"]
    assert "other settings (seed, metric, curve, group, trust)" in diagnose(*words, *changes).stderr
    Path("test.csv").write_text(TINY + "9,a\n", "utf-8")
    assert "other settings (effort, test)" in diagnose(*words, "--effort", "quick").stderr
    assert "other settings (test)" in diagnose(*words).stderr
    assert "another kind of result" in run("tiny.csv", "--output", "out.csv").stderr
    assert Path("out.csv").read_bytes() == before


def test_csv_has_one_row_for_each_file(diagnose):
    leaky("=leaky.csv")
    Path("tiny.csv").write_text(TINY, "utf-8")
    Path("empty.csv").touch()
    result = diagnose("=leaky.csv", "empty.csv", "tiny.csv", "--format", "csv")
    table = pd.read_csv(io.StringIO(result.stdout), index_col="file")
    assert (result.exit_code, list(table.index)) == (1, ["'=leaky.csv", "empty.csv", "tiny.csv"])
    first = table.iloc[0][["doubts", "rows", "features", "error", "error_guess"]]
    assert first.tolist() == ["possible-leak", 40, 3, 0, 0.5]
    assert table["failure"].dropna().to_dict() == {"empty.csv": "The file is empty."}
    assert "2 of 3 files diagnosed, 1 failed" in result.stderr


def test_suspects_have_the_files_row_numbers_and_no_formulas(diagnose):
    """Below a header and two rows without a label, row n has x = n². Row 10 has the other class's label."""
    labels = {n: "=low" if n < 30 and n != 10 else "high" for n in range(4, 56)}
    Path("line.csv").write_text(
        "x,label\n1,\n2,\n" + "".join(f"{n * n},{name}\n" for n, name in labels.items()), "utf-8"
    )
    diagnose("line.csv", "--output", "out.json")
    result = diagnose("line.csv", "--output", "out.json", "--suspects", "suspects.csv")
    table = pd.read_csv("suspects.csv")
    assert (result.exit_code, sorted(table["row"])) == (0, list(labels))
    assert table.iloc[0][["row", "label", "suggested", "friend", "enemy"]].tolist() == [
        10,
        "high",
        "'=low",
        30,
        9,
    ]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--suspects", "tiny.csv", "--overwrite"], 1, "would replace"),
        (["--suspects", "link.csv", "--overwrite"], 1, "would replace"),
        (["--suspects", "other.csv", "--test", "other.csv", "--overwrite"], 1, "would replace"),
        (["--suspects", "new.csv", "--output", "new.csv"], 1, "would replace"),
        (["--suspects", "other.csv"], 1, "add --overwrite"),
        (["--suspects", "nowhere/new.csv"], 1, "does not exist"),
        (["--suspects", "new.csv", "other.csv"], 2, "one data file at a time"),
        (["--suspects", "new.csv"], 1, "too few rows"),
        (["--test", "other.csv", "--output", "other.csv", "--overwrite"], 1, "output is the test set"),
        (["--test", "absent.csv"], 1, "test set cannot be used: the file cannot be opened"),
        (["--test", "other.csv"], 1, "test set lacks"),
        (["--metric", "f1"], 2, "--metric"),
    ],
)
def test_bad_input_names_its_cause_and_changes_no_file(diagnose, tmp_path, symlink, words, status, cause):
    Path("tiny.csv").write_text(TINY, "utf-8")
    Path("other.csv").write_text(TINY.replace("x", "z"), "utf-8")
    if "link.csv" in words:
        symlink(Path("link.csv"), "tiny.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = diagnose("tiny.csv", *words)
    assert (result.exit_code, cause in result.stderr) == (status, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_gate_takes_codes_and_a_score_also_from_kept_files(diagnose):
    leaky()

    def status(*words):
        return diagnose("leaky.csv", "--trust", "paid out", "--output", "out.csv", *words).exit_code

    assert status("--fail-on", "shift,possible-leak", "--min-score", "0.1") == 0
    assert status("--fail-on", "shift", "--fail-on", "label-guessed,classes-apart") == 3
    assert [status("--fail-on", "shfit"), status("--min-score", "nan"), status("--min-score", "80")] == [
        2,
        2,
        3,
    ]


def test_the_least_score_is_held_against_the_test_set(diagnose):
    leaky()
    table = pd.read_csv("leaky.csv")
    table.assign(u=-table["u"], label=table["label"][::-1].to_numpy()).to_csv("swapped.csv", index=False)
    words = ["leaky.csv", "--trust", "paid out", "--min-score", "0.5"]
    assert diagnose(*words, "--metric", "auc").exit_code == 0
    for metric, said in {"auc": "test AUC 0 is below 0.5", "error": "test error 1 is above 0.5"}.items():
        result = diagnose(*words, "--metric", metric, "--test", "swapped.csv")
        assert (result.exit_code, said in result.stderr) == (3, True)
