import json

import numpy as np
import pandas as pd
import pytest

from separatrix import InputError, reference
from separatrix.core.building import panel_errors as building
from separatrix.core.building.sources import ReferenceSource, read_source
from separatrix.core.classifiers import competence
from separatrix.core.classifiers.competence import colouring, panel_errors, panel_models, region_report
from separatrix.core.classifiers.names import ERRORS_FILE, PROBLEM
from separatrix.core.classifiers.panel import panel_names
from separatrix.core.reference.tables import FOLDER


def test_the_table_was_made_by_todays_panel_and_is_whole():
    record = json.loads((FOLDER / ERRORS_FILE).with_suffix(".json").read_text("utf-8"))
    assert record["panel"] == building.describe_panel()
    assert panel_models() == panel_names()
    problems = pd.concat([reference("wider"), reference("everyday")]).merge(
        panel_errors(), how="outer", on=list(PROBLEM), indicator=True
    )
    assert set(problems["_merge"]) == {"both", "left_only"}
    # Only the paper's sets with rare classes have problems without errors.
    lacking = problems.loc[problems["_merge"] == "left_only", "source"]
    assert set(lacking) == {"abalone", "lrs", "nursery", "yeast"}
    assert len(panel_errors()) == 1082 + 177


@pytest.mark.parametrize("file", ["uci-wider/column3C.arff", "uci-wider/ecoli.arff"])
@pytest.mark.slow
def test_shipped_errors_can_be_computed_again(shared, file):
    source = read_source(shared / file, "wider")
    pair = source.pairs[0]
    shipped = panel_errors().set_index(list(PROBLEM)).loc[source.name, *pair]
    found = pd.Series(building.problem_errors(source, *pair))
    differences = (found[panel_models()] - shipped[panel_models()]).abs()
    # Another processor may tip a close call or two.
    assert differences.median() < 1e-4
    assert differences.max() < 0.04


@pytest.fixture
def small_build(monkeypatch, tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(45, 2)))
    source = ReferenceSource(
        "toy", X, pd.Series(np.repeat(["01", "NA", "c", "rare"], [12, 12, 12, 9])), "wider"
    )
    monkeypatch.setattr(building, "load_sources", lambda *_: [source])
    monkeypatch.setattr(building, "PANEL", building.PANEL[1:2])
    return lambda name, **options: building.build_errors(None, None, tmp_path / name, **options)


def test_an_interrupted_build_resumes_to_the_same_table(small_build, tmp_path):
    def interrupt(step, done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        small_build("resumed", progress=interrupt)
    with (tmp_path / "resumed" / ERRORS_FILE).open("a", encoding="utf-8") as table:
        table.write("toy,01,c,0.")
    steps = []
    assert small_build("resumed", progress=lambda step, _: steps.append(step)) == small_build("whole") == 3
    assert steps == ["Problem 2 of 3", "Problem 3 of 3"]
    assert (tmp_path / "resumed" / ERRORS_FILE).read_text("utf-8") == (
        tmp_path / "whole" / ERRORS_FILE
    ).read_text("utf-8")


def test_a_build_with_other_settings_does_not_touch_the_table(small_build, monkeypatch):
    small_build("table")
    monkeypatch.setattr(building, "SEED", 1)
    with pytest.raises(InputError, match="other inputs"):
        small_build("table")


@pytest.fixture
def problems(monkeypatch):
    keys = pd.DataFrame(
        {"source": ["s", "s", "t", "mine"], "class_a": "a", "class_b": list("bcbb")}, index=[9, 7, 5, 3]
    )
    errors = {"A": [0.1, 0.1, 0.4], "A se": 0.02, "B": [0.11, 0.13, 0.2], "B se": 0.3}
    monkeypatch.setattr(competence, "panel_errors", lambda: keys[:3].assign(**errors))
    return keys


def test_colourings_follow_the_problems_asked_about(problems):
    def values(*arguments):
        return colouring(problems, *arguments).values.round(9).fillna(-1).to_dict()

    assert values("error", "B") == {9: 0.11, 7: 0.13, 5: 0.2, 3: -1}
    assert values("competence", "B") == {9: 1, 7: 0, 5: 1, 3: -1}
    assert values("difference", "A", "B") == {9: -0.01, 7: -0.03, 5: 0.2, 3: -1}
    with pytest.raises(InputError):
        values("error", "source")


def test_a_region_is_reported_with_sources_counting_equally(problems):
    best = region_report(problems).iloc[0].to_dict()
    assert best == pytest.approx(
        {"model": "B", "error": 0.16, "regret": 0.01, "competent": 0.75, "problems": 3, "sources": 2}
    )
    assert region_report(problems[3:]).empty
    assert region_report(problems[:0]).empty
