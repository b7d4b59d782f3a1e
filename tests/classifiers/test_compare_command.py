import json

import pytest
from click.testing import CliRunner

from separatrix.cli import main
from separatrix.core.data.examples import example_file

QUICK = ["--model", "majority,small", "--repeats", "1", "--folds", "2"]
# The petals tell these two apart alone, and would be left out as suspected leaks.
PAIR = ["--classes", "setosa,virginica", "--trust", "petal length (cm),petal width (cm)"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "iris.csv").write_bytes(example_file("iris"))
    return lambda *arguments: CliRunner().invoke(main, ["compare", *arguments], catch_exceptions=False)


def test_the_table_shows_the_steps_and_the_choice(run):
    result = run("iris.csv", *QUICK)
    assert "Out: Majority guess." in " ".join(result.stdout.split())
    assert "Choose Small tree" in result.stdout
    assert "150 rows" in result.stderr


def test_costs_and_the_limit_reach_the_json(run):
    pair = [*PAIR, "--cost", "virginica", "setosa", "3", "--max-cost", "0.4"]
    found = json.loads(run("iris.csv", *QUICK, *pair, "--format", "json").stdout)
    assert [(row["cost"], row["outcome"]) for row in found["models"]] == [(0.5, "over limit"), (0, "chosen")]
    assert found["confusion"]["Majority guess"]["setosa"] == {"setosa": 0, "virginica": 50}


def test_its_own_csv_goes_back_through_the_rule(run, tmp_path):
    (tmp_path / "saved.csv").write_text(run("iris.csv", *QUICK, "--format", "csv").stdout, "utf-8")
    assert "Choose Small tree" in run("saved.csv", "--results").stdout
    assert "No model meets the cost limit" in run("saved.csv", "--results", "--max-cost", "0.001").stdout


def test_the_printed_python_reads_the_file_the_same_way(run):
    scope = {}
    exec(run("iris.csv", *QUICK, *PAIR, "--format", "python").stdout, scope)
    assert scope["predictions"].tolist() == ["setosa"] * 50 + ["virginica"] * 50


@pytest.mark.parametrize(
    "content",
    [
        b"model,cost,se,time\n007,0.125,0.01,1.5\nbig,0.12,0.01,20\n",
        "Model;Cost;SE;Time\r\n007;0,125;0,01;1,5\r\nbig;0,12;0,01;20\r\n".encode("utf-8-sig"),
        "model\tcost\tse\ttime\n007\t0.125\t0.01\t1.5\nbig\t0.12\t0.01\t20".encode("utf-16"),
    ],
)
def test_results_as_spreadsheets_save_them(run, tmp_path, content):
    (tmp_path / "results.csv").write_bytes(content)
    found = json.loads(run("results.csv", "--results", "--format", "json").stdout)
    assert found["models"][0] == {"model": "007", "cost": 0.125, "se": 0.01, "time": 1.5, "outcome": "chosen"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["iris.csv", "--results"], "lacks model, cost, se, time"),
        (["iris.csv", "--model", "oracle"], "No model is called 'oracle'"),
        (["iris.csv", "--cost", "rose", "setosa", "2"], "class 'rose'"),
        (["iris.csv", "--time-budget", "0"], "time budget"),
    ],
)
def test_bad_input_gets_one_sentence(run, arguments, said):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert said in result.stderr.splitlines()[-1]


@pytest.mark.slow
def test_subjects_and_the_four_scores_reach_every_format(run, tmp_path):
    rows = (f"{at // 4},{at // 4 % 7}.{at % 4},{'ab'[at // 4 % 2]}" for at in range(80))
    (tmp_path / "visits.csv").write_text("\n".join(["who,size,class", *rows]), "utf-8")
    words = ["visits.csv", "--group", "who", *QUICK]
    result = run(*words)
    assert "Without features 50% 50% 0.50 0.50" in " ".join(result.stdout.split())
    assert "20 independent subjects" in " ".join(result.stderr.split())
    found = json.loads(run(*words, "--format", "json").stdout)
    assert found["guess"]["auc"] == found["models"][0]["auc"] == 0.5
    scope = {}
    exec(run(*words, "--format", "python").stdout, scope)
    assert (list(scope["X"]), len(set(scope["subjects"])), len(scope["accuracy"])) == (["size"], 20, 2)
