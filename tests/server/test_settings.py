"""What is typed gets its answer at its control, settings stay with their file, and the snippet runs."""

import numpy as np
import pandas as pd
import pytest
from reports import Document

from separatrix.components.report.parts import cost_cells
from separatrix.core.classifiers.costs import CostChoice
from separatrix.core.learn.studies import places

pytestmark = pytest.mark.slow
QUICK = {"folds": 2, "repeats": 1}


def patients(rows=72):
    """Where the dose is low, `ward` is constant."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"patient": [f"P{at // 2}" for at in range(rows)], "dose": rng.normal(size=rows).round(3)}
    )
    table["ward"] = np.where(table["dose"] < 0.6, 0, rng.integers(1, 4, rows))
    table["site"] = rng.choice(["north", "south"], rows)
    is_ill = rng.random(rows) < np.where(table["dose"] < 0, 0.25, 0.85)
    return table.assign(outcome=np.where(is_ill, "ill", "well"))


def show(tab, path, /, **params):
    tab.go(path, **params)
    tab.settle()
    assert "not understood" not in tab.text()


def run_snippet(tab, folder, monkeypatch):
    """As the card says: the file goes beside the code."""
    show(tab, "/compare", **QUICK, inspect="Naive Bayes")
    file = tab["compare-file"]
    with tab.client.get(file["href"]) as response:
        assert response.headers["Content-Disposition"].startswith("attachment")
        (folder / file["download"]).write_bytes(response.data)
    monkeypatch.chdir(folder)
    exec(tab.text("compare-snippet"), scope := {})
    assert len(scope["predictions"]) == len(scope["y"])
    return scope


def test_the_snippet_runs_for_an_example_a_pair_a_pasted_table_and_a_subproblem(tab, tmp_path, monkeypatch):
    show(tab, "/compare", **QUICK)
    tab.edit_cost(0, 1, "9")
    scope = run_snippet(tab, tmp_path, monkeypatch)
    assert scope["costs"] == [[0, 9, 1], [1, 0, 1], [1, 1, 0]]
    assert (scope["predictions"] == scope["y"]).mean() > 0.9
    tab.go(classes="pair", pair=0)
    assert set(run_snippet(tab, tmp_path, monkeypatch)["y"]) == {"setosa", "versicolor"}

    tab.upload("Pasted table", patients().to_csv(index=False, sep="\t").encode())
    show(tab, "/data")
    tab.set({"type": "data-choice", "name": "group"}, "value", "patient")
    assert run_snippet(tab, tmp_path, monkeypatch)["X"].shape == (72, 3)

    show(tab, "/why", tab="subproblems", depth=1)
    tab.click({"type": "why-send", "branch": 0})
    assert not {"folds", "inspect", "compared"} & tab.params.keys()
    scope = run_snippet(tab, tmp_path, monkeypatch)
    assert list(scope["X"].nunique().items())[1:] == [("ward", 1), ("site", 2)]
    assert tab.text("reading").startswith(f"{len(scope['X'])} rows, 3 features")
    assert "by subject" in tab.text("compare-verdict")
    assert tab.client.get("/file/no-such-token").status_code == 404


def test_an_address_of_the_release_is_compared_as_it_says_and_reported_without_its_token(tab):
    tab.upload("patients.csv", patients().to_csv(index=False).encode())
    show(tab, "/compare", **QUICK, t=2.5, limit=7, costs="equal,0_1_9", timing="single")
    assert (tab["compare-t"]["value"], tab["compare-limit"]["value"]) == ("2.5", "7")
    show(tab, "/")
    text = tab.download("html")
    report = Document(text).texts
    assert "".join(report["costs"].split()).endswith("ill09well10")
    assert "Within 2.5 standard errors" in report["comparison"]
    assert "for a single row" in report["comparison"]
    assert "folds=2&repeats=1&costs=equal,0_1_9,of-" in report["settings"]
    assert tab.params["data"] not in text
    show(tab, None, seed=1)
    assert tab["overview-report"]["disabled"]
    tab.follow("Leave it out")
    assert "comparison" not in Document(tab.download("html")).texts


def test_the_costs_of_very_many_classes_are_listed():
    counts = {f"c{at}": 5 for at in range(40)}
    cells = cost_cells(CostChoice(list(counts)).edited("c3", "c1", 7), counts).to_numpy().tolist()
    assert cells == [["c3", "c1", "7"], *([name, "any other class", "1"] for name in counts)]


def test_compare_answers_a_bad_value_at_its_control_and_shows_no_result_for_it(tab):
    show(tab, "/compare", **QUICK)
    tab.set_rule(t="6")
    assert tab.text("compare-rule-problem") == "t = 6 applies, though the slider ends at 4."
    assert "Within 6 standard errors" in tab.text("compare-verdict")
    tab.set_rule(t="101", limit="-1")
    show(tab, None)
    assert tab["compare-t"]["value"] == "101"
    assert tab.text("compare-rule-problem") == (
        "t must be a number from 0 to 100. The cost limit must be a number, 0 or more."
    )
    assert (tab["compare-plot"]["figure"]["data"], tab.text("compare-table")) == ([], "")
    tab["compare-folds"]["value"] = "21"
    tab.click("compare-run")
    assert tab.text("compare-plan-problem") == "Folds must be a whole number from 2 to 20."
    assert tab.params["folds"] == "2"
    show(tab, "/compare", classes="pair", pair=0, costs="equal,0_1_0,1_0_0")
    assert "No mistake between these classes" in tab.text("compare-costs-problem")


def test_what_if_takes_an_empty_end_as_open_and_answers_a_bad_value_at_its_control(tab):
    table = patients().drop(columns="patient")
    tab.upload("patients.csv", table.to_csv(index=False).encode())
    show(tab, "/why", tab="what-if", column=0, low="", high="0,5")
    assert f"72 × 3{(table['dose'] <= 0.5).sum()} × 3" in tab.text()
    for typed, line, said in [
        ({"components": 9}, "components", "Principal components must be a whole number from 1 to 3."),
        ({"components": 3, "keep": "0,1"}, "components", "from 1 to 2."),
        ({"column": 0, "low": "few"}, "range", "From must be a number."),
        ({"column": 0, "low": 2, "high": 1}, "range", "To must not be less than From."),
    ]:
        show(tab, "/why", tab="what-if", **typed)
        assert tab.text(f"why-{line}-problem").endswith(said)
        assert "Measure by measure" not in tab.text()
    assert (tab["why-low"]["value"], tab["why-high"]["value"]) == ("2", "1")


def test_a_picked_row_and_feature_come_back_and_stay_with_their_file(tab):
    tab.upload("patients.csv", patients().to_csv(index=False).encode())
    show(tab, "/why", data=f"iris,{tab.params['data']}", row=5)
    assert [line["id"] for line in tab["why-table"]["selectedRows"]] == [5]
    show(tab, None, tab="features", feature=3, keep=1)
    assert [line["c0"] for line in tab["why-features-table"]["selectedRows"]] == ["site"]
    assert "north" in str(tab["why-features-plot"]["figure"])
    tab.follow("Iris", "data-sets")
    assert tab.params.keys() == {"data", "focus", "tab"}


def test_data_answers_a_bad_value_at_its_control_and_changes_nothing(tab):
    show(tab, "/data", seed=3)
    tab.set("data-seed", "value", "-1")
    tab.set({"type": "data-choice", "name": "skip"}, "value", "1.5")
    assert tab.text("data-seed-problem").endswith("from 0 to 4,294,967,295. It is still 3.")
    assert tab.text("data-skip-problem").startswith("Lines to skip must be a whole number")
    assert tab.params == {"seed": "3"}


def test_uploads_of_one_name_are_told_apart_and_keep_their_places_when_a_role_changes(tab):
    for rows in (40, 50):
        tab.upload("visits.csv", patients(rows).to_csv(index=False).encode())

    def symbols():
        show(tab, "/")
        own = [trace for trace in tab["overview-map"]["figure"]["data"] if trace.get("meta")]
        return {trace["name"]: trace["marker"]["symbol"] for trace in own}

    assert symbols() == {"visits.csv": "star", "visits.csv (2)": "circle"}
    assert "\nvisits.csv (2),ill,well,50,4," in tab.download("csv")
    tab.follow("visits.csv", "data-sets")
    show(tab, "/data")
    tab.set({"type": "data-role", "name": 2}, "value", "ignore")
    assert symbols() == {"visits.csv": "star", "visits.csv (2)": "circle"}
    assert "\nvisits.csv,ill,well,40,3," in tab.download("csv")


def test_the_papers_case_studies_go_along_into_the_linked_views(tab):
    tab.go("/learn/paper/11")
    tab.follow("Brush it in the linked views")
    tab.settle()
    drawn = {trace.get("name"): trace for trace in reversed(tab["pca-plot"]["figure"]["data"])}
    assert drawn["Gaussians"]["x"] == pytest.approx(places("gaussians")["PC1"].tolist(), abs=1e-4)
    assert "Iris" in drawn
