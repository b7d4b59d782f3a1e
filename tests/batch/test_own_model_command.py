import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from separatrix import diagnose
from separatrix.cli import main

pytestmark = [pytest.mark.usefixtures("two_folds"), pytest.mark.slow]


@pytest.fixture
def churn(tmp_path):
    """The model guesses in one region. The first row has no label."""
    draw = np.random.default_rng(0)
    score, region = draw.normal(size=600), draw.choice(["<b>north</b>", "south", "east", "west"], 600)
    chance = np.where(region == "<b>north</b>", draw.random(600), 1 / (1 + np.exp(-9 * score))).round(3)
    labels = pd.Series(np.where(score + draw.normal(size=600) / 5 > 0, "yes", "=no")).mask(
        lambda y: y.index == 0
    )
    columns = {"score": score, "region": region, "left": labels, "first": 1 - chance, "second": chance}
    pd.DataFrame({"id": [f"=c{at}" for at in range(600)], **columns}).to_csv(
        tmp_path / "churn.csv", index=False
    )
    return tmp_path / "churn.csv"


def run(*words):
    return CliRunner().invoke(main, ["diagnose", "--jobs", "1", *map(str, words)])


def test_the_command_judges_the_predictions_and_saves_ours(churn):
    saved = churn.with_name("ours.csv")
    said = run("--predictions", "first", "second", churn, "--save-predictions", saved).stdout
    assert "There is room" in said
    assert "- region = <b>north</b>" in said
    assert "Flagging 'yes' by your probabilities" in said
    lines = pd.read_csv(saved)
    assert list(lines) == ["row", "id", "label", "predicted", "probability_=no", "probability_yes"]
    assert lines.loc[0, ["row", "id"]].tolist() == [3, "'=c1"]
    assert (lines["label"] == lines["predicted"]).mean() > 0.85


def test_the_saved_result_has_the_same(churn):
    said = run(churn, "--predictions", "first,second", "--format", "json").stdout
    model = json.loads(said)["files"][0]["model"]
    assert model["headroom"]["scores"]["error"]["low"] > 0
    assert model["segments"]["lines"][0]["hard_for"] == "yours"


def test_the_predictions_never_replace_an_input(churn):
    before, ran = churn.read_bytes(), run(churn, "--save-predictions", churn, "--overwrite")
    assert "would replace the data" in ran.output
    assert churn.read_bytes() == before


def test_the_report_folds_it_and_keeps_a_rule_as_text(churn):
    diagnose(churn, predictions=["first", "second"]).save(report := churn.with_name("report.html"))
    folded = (
        report.read_text("utf-8")
        .partition('<details class="frame" id="model">')[2]
        .partition("</details>")[0]
    )
    assert "region = &lt;b&gt;north&lt;/b&gt;" in folded
    assert "Room" in folded
