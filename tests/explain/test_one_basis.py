"""The explanations go by the diagnosis's metric and leaks, and see gaps and categories as the models do."""

import numpy as np
import pandas as pd
import pytest

import separatrix
from separatrix.core.base.notices import Notice
from separatrix.core.data.dataset import Dataset
from separatrix.core.explain.class_pair import ClassPair
from separatrix.core.explain.explanation import Explanation
from separatrix.core.explain.gain import gain_in_words
from separatrix.core.measures.catalogue import PAPER


def explained(X, y, categories="codes", **basis):
    encoded = Dataset.of(X, y).measured(categories)
    return Explanation(ClassPair(encoded, encoded.classes[:2], "none", 0, None, **basis), lambda: (0.2, 0.3))


def noise(rows, seed=0):
    rng = np.random.default_rng(seed)
    return rng, pd.DataFrame(rng.normal(size=(rows, 4)), columns=["n0", "n1", "n2", "n3"])


def kept(why):
    return why.search().query("chosen").iloc[0]


@pytest.mark.parametrize("metric", ["auc", "balanced_error", "average_precision"])
@pytest.mark.slow
def test_a_rare_class_blinds_nothing(metric):
    (rng, X), y = noise(2_000), np.arange(2_000) < 59
    why = explained(X.assign(signal=rng.normal(size=2_000) + 1.8 * y), y, metric=metric)
    best = why.features().iloc[0]
    low, high = {"auc": (0.84, 0.93), "balanced_error": (0.12, 0.25), "average_precision": (0.12, 0.5)}[
        metric
    ]
    assert (best.name, best["metric"]) == ("signal", metric)
    assert low < best["score"] < high
    assert best["error"] == pytest.approx(59 / 2_000, abs=0.006)
    assert "signal" in kept(why)["features"]
    assert gain_in_words(why.what_if(features=list(X))).startswith("It does harm")
    assert why.subproblems(depth=1)["rule"].str.startswith("signal").all()
    hardness = why.rows()["hardness"]
    assert hardness[hardness.index < 59].median() < 0.4


@pytest.mark.parametrize("categories", ["codes", "one-hot"])
def test_the_search_passes_over_a_leak(categories):
    (_, X), leak = noise(300), Notice("possible-leak", "warning", "It leaks.", "Leave it out.", "trust")
    y = X["n2"] > 0
    X = X.assign(n2=X["n2"] + X["n0"] / 3, stay=np.where(y, "long", "short"))
    why = explained(X, y, categories, leaks=("stay",), findings=(leak,))
    found = why.search()
    assert not any("stay" in name for names in found["features"] for name in names)
    assert {name.split("=")[0] for name in found["passed_over"][0]} == {"stay"}
    assert leak in why.notices
    assert gain_in_words(why.what_if(features=["n2"])).startswith("A suspected leak is gone")
    with pytest.raises(separatrix.InputError, match="suspected leak"):
        explained(X[["stay"]], y, categories, leaks=("stay",)).search()


TELLING = {
    "gaps in a number": lambda rng, y: np.where(y, np.nan, rng.normal(size=len(y))),
    "a tick box": lambda rng, y: np.where(y, "yes", None),
    "90 products": lambda rng, y: [f"p{at}" for at in 2 * rng.integers(45, size=len(y)) + y],
    "the middle of a range": lambda rng, y: (rng.random(len(y)) + ~y) * rng.choice([-1, 1], len(y)),
}


@pytest.mark.parametrize("kind", TELLING)
@pytest.mark.slow
def test_every_answer_finds_the_telling_column(kind):
    (rng, X), y = noise(900), np.arange(900) % 2 == 0
    why = explained(X.assign(telling=TELLING[kind](rng, y)), y ^ (rng.random(900) < 0.05))
    features = why.features()
    assert features.index[0] == "telling"
    assert features["score"].iloc[0] < 0.1
    assert features["score"].is_monotonic_increasing
    assert kept(why)["features"] == ["telling"]
    assert kept(why)["held_out_score"] < 0.12
    before, after = why.what_if(features=list(X))["held_out_score"]
    assert before < 0.2 < 0.4 < after
    branches = why.subproblems()
    assert branches[["rows_a", "rows_b"]].min(axis=1).sum() < 70


def test_missing_cells_are_counted_and_named_apart():
    X, y = pd.DataFrame({"lab": np.r_[np.arange(30.0), np.full(30, np.nan)]}), np.arange(60) >= 30
    line = explained(X, y).features().loc["lab"]
    assert (sum(line["histogram_b"]), line["missing_a"], line["missing_b"]) == (0, 0, 30)
    assert sorted(explained(X, y).subproblems()["rule"]) == ["lab is known", "lab is unknown"]


@pytest.mark.parametrize("categories", ["codes", "one-hot"])
def test_a_confined_table_is_filled_and_numbered_as_its_own_file_would_be(categories):
    (rng, X), y = noise(300), np.arange(300) % 3
    site = np.where(X["n0"] < 0, "m", rng.choice(["a", "n", "z"], 300))
    X = X.assign(n1=(X["n1"] + 5 * X["n0"] + y).mask(rng.random(300) < 0.25), site=site)
    after = explained(X, y, categories).what_if(within={"n0": (0, None)}).loc["after", list(PAPER)]
    own = separatrix.measure(X[X["n0"] >= 0], y[X["n0"] >= 0], categories=categories).pairs.iloc[0]
    assert after.tolist() == pytest.approx(own[list(PAPER)].tolist())


def test_branches_do_not_depend_on_what_the_categories_are_called():
    rng, X = noise(400)
    kind = rng.integers(6, size=400)
    y = rng.random(400) < np.array([0.1, 0.9, 0.2, 0.8, 0.3, 0.7])[kind]
    one, other = (
        explained(X.assign(kind=np.array(list(names))[kind]), y).subproblems()
        for names in ("abcdef", "azbycx")
    )
    assert list(map(list, one["positions"])) == list(map(list, other["positions"]))
    assert one["held_out_score"].equals(other["held_out_score"])


def test_the_verdicts_on_chance_are_the_diagnosiss():
    chance = explained(noise(40)[1], np.arange(40) % 2).chance()
    assert (chance.p_value, chance.whole.p_value) == (0.2, 0.3)
