"""Compare codes, scores and warns as the diagnosis does, and its snippet agrees with what was measured."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline

from separatrix import compare
from separatrix.core.base.notices import Notice
from separatrix.core.classifiers import comparison
from separatrix.core.classifiers.trials import TrialPlan
from separatrix.core.classifiers.wording import metric_table
from separatrix.core.data.dataset import Dataset
from separatrix.core.engine.catalogue import PANEL
from separatrix.core.engine.table import make_table
from separatrix.core.engine.whole_coding import Scaled, Unscaled

PLAN = TrialPlan(3, 1, timing_rounds=1)
pytestmark = pytest.mark.slow


def decided_by(kind, rows=1200):
    """One column decides the label, but for a tenth of the rows."""
    rng = np.random.default_rng(0)
    product = rng.integers(90, size=rows)
    is_odd = product % 2 == 1
    cells = {
        "gap": np.where(is_odd, np.nan, rng.normal(size=rows)),
        "tick": np.where(is_odd, "yes", None),
        "product": [f"p{at}" for at in product],
    }
    return pd.DataFrame({"noise": rng.normal(size=rows), kind: cells[kind]}), is_odd ^ (
        rng.random(rows) < 0.1
    )


@pytest.mark.parametrize("kind", ["gap", "tick", "product"])
def test_gaps_and_rare_categories_count_in_the_comparison_and_in_its_snippet(kind):
    X, y = decided_by(kind)
    found = compare(X, y, [LogisticRegression(), GaussianNB()], folds=3, repeats=1)
    assert found.table["cost"][0] == pytest.approx(0.1, abs=0.025)
    about_cells = [each.code for each in found.notices if each.code.startswith(("cells", "categories"))]
    assert about_cells == ([] if kind == "product" else ["cells-missing"])
    scope = {"X": X, "y": y}
    exec(found.snippet("LogisticRegression"), scope)
    accuracy = cross_val_score(scope["model"], X, y, cv=StratifiedKFold(3)).mean()
    assert 1 - accuracy == pytest.approx(found.table["cost"][0], abs=0.02)


@pytest.mark.parametrize("coding", [Scaled, Unscaled])
def test_the_steps_of_a_coding_give_its_inputs(coding):
    X, y = decided_by("gap", 60)
    X = X.assign(tick=decided_by("tick", 60)[0]["tick"], site=np.resize(["a", "b", "c", np.nan], 60))
    table = make_table(Dataset.of(X, y))
    ours = coding.of(table)(table)
    theirs = make_pipeline(*coding.steps(table, pd.DataFrame())).fit_transform(X)[table.places]
    assert ours.shape == theirs.shape
    # The columns may come in another order, and a mark may stand for the other of two categories.
    matches = [min(np.abs(own - each).max() for each in [*theirs.T, *(1 - theirs.T)]) for own in ours.T]
    assert max(matches) < 1e-9


def test_a_model_of_counts_gets_no_negative_input():
    X, y = decided_by("product")
    assert compare(X.assign(noise=X["noise"].abs()), y, MultinomialNB(), repeats=1).table["failure"][0] == ""


@pytest.mark.parametrize("strays", [0, 1])
def test_a_rare_class_is_judged_by_balanced_costs_unless_others_are_given(strays):
    y = np.repeat(["fraud", "typo", "usual"], [59, strays, 1941])
    data = Dataset.of(np.random.default_rng(0).normal(size=(len(y), 1)) + 1.6 * (y == "fraud")[:, None], y)
    found, plain = (
        comparison.compare(data, PLAN, [LogisticRegression()], costs, metric="auc")
        for costs in (None, "equal")
    )
    line = found.table.iloc[0]
    assert line["cost"] == pytest.approx(line["balanced_error"]) == plain.table["balanced_error"][0]
    assert line["cost"] == pytest.approx(0.21, abs=0.05)
    assert found.summary.startswith("Choose LogisticRegression")
    assert f"The AUC of LogisticRegression is {line['auc']:.2f}" in found.summary
    assert list(metric_table(found.table, found.guess, found.metric))[:2] == ["Model", "AUC"]
    assert plain.table["cost"][0] == pytest.approx(plain.table["error"][0])


def test_a_leak_is_told_and_left_out_of_the_snippet():
    X, y = decided_by("gap", 90)
    leak = Notice("possible-leak", "warning", "It gives the label away.", "", columns=["refund"])
    found = comparison.compare(Dataset.of(X, y), PLAN, [GaussianNB()], findings=[leak])
    assert found.notices[0] == leak
    scope = {"X": X.assign(refund=y * 1.0), "y": y}
    exec(found.snippet(), scope)
    assert list(scope["model"].feature_names_in_) == ["noise", "gap"]


@pytest.mark.parametrize("as_array", [False, True])
def test_the_library_finds_the_rare_class_and_the_leak_by_itself(as_array, monkeypatch):
    monkeypatch.setattr("separatrix.core.classifiers.panel.PANEL", PANEL[3:5])
    rng, y = np.random.default_rng(0), np.arange(400) % 10 == 0
    X = pd.DataFrame({"size": rng.normal(size=400) + 1.6 * y, "refund": y + rng.normal(0, 0.01, 400)})
    scope = {"X": X.to_numpy() if as_array else X, "y": y}
    found = compare(scope["X"], y, folds=3, repeats=1)
    assert found.metric == "auc"
    assert found.table["cost"].to_numpy() == pytest.approx(found.table["balanced_error"])
    assert "possible-leak" in [each.code for each in found.notices]
    exec(found.snippet(), scope)
    assert scope["model"].n_features_in_ == 1


@pytest.mark.parametrize("form", ["units", "array", "polars", "gaps", "index", "spellings", "plain"])
def test_the_snippet_reads_the_table_as_the_comparison_did(form, monkeypatch):
    monkeypatch.setattr("separatrix.core.classifiers.panel.PANEL", PANEL[3:4])
    rng, y = np.random.default_rng(0), np.resize([10, 2], 200)
    weight = (70 + 10 * rng.normal(size=200) + 20 * (y == 2)).round(2)
    plain = pd.DataFrame({"y": rng.normal(size=200), "weight": weight, "ok": rng.random(200) < 0.5})
    units = plain.assign(weight=plain["weight"].map("{} kg".format))
    X, labels = {
        "units": (units, y),
        "array": (units.to_numpy(), list(y)),
        "polars": (pl.from_pandas(units), pl.Series(y)),
        "gaps": (plain.assign(weight=["?", *map(str, weight[1:])]), y),
        "index": (plain.assign(weight=weight.round(-1)).set_index("weight"), y),
        "spellings": (plain, np.resize(["no", "yes", "no", "Yes"], 200)),
        "plain": (plain, y),
    }[form]
    found, scope = compare(X, labels, folds=3, repeats=1), {"X": X, "y": labels}
    exec(found.snippet(), scope)
    assert ("separatrix.read" in found.snippet()) == (form != "plain")
    accuracy = cross_val_score(scope["model"], scope["X"], scope["y"]).mean()
    assert 1 - accuracy == pytest.approx(found.table["cost"][0], abs=0.03)
    assert set(scope["predictions"]) == {2, 10} or form == "spellings"
