import json
import pickle
import shlex
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from reports import Document
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

import separatrix
from separatrix.cli import main
from separatrix.components.report.document import Contents, render
from separatrix.core.base.wording import number
from separatrix.core.diagnosis.measurement import measurement_of
from separatrix.core.diagnosis.results import Results
from separatrix.core.measures.profile import Settings
from separatrix.core.reading.choices import Choices

pytestmark = pytest.mark.usefixtures("two_folds")
MARKUP = ["</script><img src=x>", "<!--<script>", "<a href='x'>{{ 7*7 }}</a>"]


@pytest.fixture
def iris(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = load_iris(as_frame=True)
    table = data.data.assign(species=data.target_names[data.target])
    table.to_csv("my iris.csv", index=False)
    return table


def run(*arguments):
    return CliRunner().invoke(main, ["report", *arguments])


def report(*arguments):
    result = run(*arguments, "--output", "-")
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.slow
def test_the_report_holds_the_verdict_values_and_figures(iris, tmp_path):
    assert run(str(tmp_path / "my iris.csv"), "--output", "out.html").exit_code == 0
    text = (tmp_path / "out.html").read_text(encoding="utf-8")
    document, hardest = Document(text), separatrix.measure(iris.iloc[:, :4], iris["species"]).pairs.iloc[-1]
    assert document.texts["subject"] == "versicolor vs virginica, the most confused of 3 pairs"
    assert document.texts["verdict"] in ("Easy", "Moderate")
    assert number(hardest["N2"]) in document.texts["measure-N2"]
    assert set(json.loads(document.texts["figures"])) == {
        "profile",
        "map",
        "errors",
        "classes",
        "curve",
        "confusion",
    }
    assert separatrix.diagnose(iris).similar()["description"][0] in text
    assert document.addresses == []
    assert str(tmp_path) not in text


@pytest.mark.slow
def test_the_reports_own_command_and_python_reproduce_it(iris):
    settings = ["--seed", "7", "--max-rows", "60", "--ignore", "sepal width (cm)", "--label", "species"]
    iris[::3].to_csv("test.csv", index=False)
    settings += ["--test", "test.csv", "--metric", "auc"]
    first = report("my iris.csv", *settings, "--pair", "virginica", "setosa")
    texts = Document(first).texts
    assert texts["subject"] == "setosa vs virginica, one of 3 pairs"
    assert 'data-code="sampled"' in first
    assert "test rows of 50" in texts["finding-shared-rows"]
    assert "an AUC of" in texts["outlook"]
    assert Document(report(*shlex.split(texts["command"])[2:-2])).texts == texts
    names = {}
    exec(texts["python"], names)
    assert names["found"].assessment.outlook == texts["outlook"]
    assert number(names["profile"].pairs["N2"][1]) in texts["measure-N2"]
    assert (names["profile"].settings.seed, names["profile"].pairs["features"][0]) == (7, 3)


@pytest.mark.slow
def test_a_comparison_is_included_when_asked_for(iris, monkeypatch):
    monkeypatch.setattr("separatrix.core.classifiers.trials.default_repeats", lambda *_: 1)
    texts = Document(report("my iris.csv", "--compare", "--classes", "setosa,virginica")).texts
    assert "Chosen" in texts["comparison"]
    assert "1 × 2 folds" in texts["comparison"]
    assert "trade-off" in json.loads(texts["figures"])
    assert "--compare" in texts["command"]
    assert "setosa01virginica10" in "".join(texts["costs"].split())


@pytest.mark.slow
def test_users_text_stays_text(iris):
    iris.assign(species=np.repeat(MARKUP, 50)).rename(columns={"species": "<i>"}).to_csv(
        "<b>.csv", index=False
    )
    document = Document(report("<b>.csv", "--label", "<i>"))
    assert document.tags.count("script") == 3
    assert not {"img", "a", "i"} & set(document.tags)
    assert "<b>.csv" in document.texts["command"]
    assert all(name in document.texts["pairs"] for name in MARKUP)
    assert "<" not in document.texts["figures"]
    plotted = str(json.loads(document.texts["figures"]))
    assert "&lt;a href" in plotted
    assert "<a href" not in plotted


@pytest.mark.slow
def test_two_hundred_classes_with_long_names_stay_under_ten_megabytes(iris):
    found = measurement_of(separatrix.read("my iris.csv"), Settings())
    names = [f"{at:03}" + "<&\N{GRINNING FACE}" * 60 for at in range(200)]
    classes = pd.DataFrame(combinations(names, 2), columns=["class_a", "class_b"])
    lines = np.arange(len(classes)) % 3
    pairs = found.profile.pairs.iloc[lines].reset_index(drop=True).assign(**classes)
    pairs["N1"] = np.random.default_rng(0).random(len(pairs))
    profile = replace(
        found.profile, pairs=pairs, class_counts=dict.fromkeys(names, 50), _finite_f1=pairs["F1"]
    )
    text = render(Contents("wide.csv", "0" * 64, Choices(), Results(replace(found, profile=profile)), 2))
    assert len(text.encode()) < 10_000_000
    assert "The hardest 45 of 19,900 pairs" in text
    assert "Hardest 500 of 19,900 pairs" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--output", "my iris.csv"], "replace the data"),
        (["--output", "nowhere/out.html"], "does not exist"),
        (["--pair", "setosa", "rose"], "two of the classes"),
        (["--label", "colour"], "colour"),
        (["--test", "absent.csv"], "test set"),
    ],
)
def test_bad_input_gets_one_sentence_and_loses_nothing(iris, tmp_path, arguments, cause):
    (tmp_path / "report.html").write_text("earlier", "utf-8")
    result = run("my iris.csv", *arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
    assert (tmp_path / "report.html").read_text("utf-8") == "earlier"
    assert len(pd.read_csv("my iris.csv")) == 150


def test_a_profile_shows_as_a_table_and_gives_its_figures(iris):
    profile = pickle.loads(pickle.dumps(separatrix.measure(iris.iloc[:, :4], np.repeat(MARKUP, 50))))
    tags = Document(profile._repr_html_()).tags
    assert tags.count("tr") == 4
    assert not {"script", "img", "a"} & set(tags)
    figures = profile.figures(pair=MARKUP[:2])
    assert list(figures) == ["profile", "map", "errors", "classes"]
    assert len(figures["map"].data[-1].x) == 3


@pytest.mark.slow
def test_a_diagnosis_of_arrays_is_displayed_and_saved_with_its_names_as_text(iris, tmp_path):
    X = iris.iloc[::3, :4].set_axis([*MARKUP, "<img>"], axis=1)
    y, people = np.repeat(MARKUP, 50)[::3], np.arange(50) // 2
    found = separatrix.diagnose(X, y, people)
    for shown, words in ((found, found.assessment.outlook), (separatrix.explain(X, y), "The hardest rows")):
        document = Document(f'<div id="all">{shown._repr_html_()}</div>')
        assert not {"script", "img", "a"} & set(document.tags)
        assert words in document.texts["all"]
        assert MARKUP[2] in document.texts["all"]
    found.save(tmp_path / "saved.html")
    texts = Document((tmp_path / "saved.html").read_text(encoding="utf-8")).texts
    assert texts["verdict"] == found.headline
    assert "separatrix.diagnose(X, y, groups=groups," in texts["python"]
    assert "command" not in texts
    with pytest.raises(separatrix.InputError, match="does not exist"):
        found.save(tmp_path / "nowhere" / "saved.html")


@pytest.mark.slow
def test_a_saved_report_spares_the_very_files_that_were_read(iris, tmp_path, monkeypatch, two_folds):
    monkeypatch.setattr("separatrix.components.report.document.plotly_script", str)
    train, test, elsewhere = tmp_path / "train.csv", tmp_path / "test.csv", tmp_path / "elsewhere"
    iris[::3].to_csv(train, index=False)
    iris[1::3].to_csv(test, index=False)
    elsewhere.mkdir()
    (tmp_path / "link.csv").hardlink_to(train)
    monkeypatch.chdir(tmp_path)
    found = separatrix.diagnose("link.csv", test="test.csv", effort="quick")
    monkeypatch.chdir(elsewhere)
    for file in (train, test, "../link.csv"):
        with pytest.raises(separatrix.InputError, match="replace the data"):
            found.save(file)
    (namesake := elsewhere / "test.csv").write_text("an old report", "utf-8")
    found.save("test.csv")
    assert Document(namesake.read_text("utf-8")).texts["verdict"] == found.headline


@pytest.mark.slow
def test_a_comparison_is_displayed_with_its_names_as_text(iris):
    models = {MARKUP[0]: GaussianNB()}
    comparison = separatrix.compare(iris.iloc[:, :4], iris["species"], models, repeats=1, folds=2)
    document = Document(f'<div id="all">{comparison._repr_html_()}</div>')
    assert not {"script", "img"} & set(document.tags)
    assert comparison.summary in document.texts["all"]
    assert repr(comparison).startswith("<Comparison: ")


def test_a_profile_of_few_measures_gives_the_figures_it_can(iris):
    profile = separatrix.measure(iris.iloc[:100, :4], iris["species"][:100], measures=["F1", "N3"])
    assert list(profile.figures()) == ["profile"]


@pytest.mark.slow
def test_the_library_loads_no_plotting_until_asked():
    code = "import separatrix, sys; separatrix.measure, separatrix.explain; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True
    ).stdout
    assert not {"plotly", "dash"} & set(loaded.split())
