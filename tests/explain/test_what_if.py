import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA

import separatrix
from separatrix.core.explain.gain import gain_in_words
from separatrix.core.explain.what_if import Change
from separatrix.core.measures.catalogue import PAPER

COLUMNS = ["rows", "features", *PAPER]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(160, 3)) * [1, 1, 50], columns=["u", "v", "loud"])
    X["site"] = pd.Categorical(rng.choice(["north", "south", "east"], 160), ["south", "north", "east"])
    return X, np.where(X["u"] + X["v"] + rng.normal(0, 0.5, 160) > 0, "yes", "no")


def values(line):
    return line[COLUMNS].astype(float).tolist()


def measured(X, y, **settings):
    return pytest.approx(values(separatrix.measure(X, y, **settings).pairs.iloc[0]))


def test_each_change_gives_what_measuring_the_changed_data_gives(table):
    X, y = table
    what_if = separatrix.explain(X, y).what_if
    kept = (X["u"] <= 1) & (X["site"] != "east")
    assert values(what_if(scale="range").loc["before"]) == measured(X, y)
    assert values(what_if(scale="range").loc["after"]) == measured(X, y, scale="range")
    assert values(what_if(features=["v", "u"]).loc["after"]) == measured(X[["u", "v"]], y)
    assert values(what_if(rows=range(20, 90)).loc["after"]) == measured(X[20:90], y[20:90])
    confined = what_if(within={"u": (None, 1), "site": ["north", "south"]})
    assert values(confined.loc["after"]) == measured(X[kept], y[kept])


def test_components_are_the_principal_ones(table):
    X, y = table[0][["u", "v", "loud"]], table[1]
    after = separatrix.explain(X, y).what_if(components=2).loc["after"]
    assert values(after) == measured(PCA(2).fit_transform(X), y)


def test_dropping_a_loud_feature_moves_toward_the_easy_end(table):
    moved = separatrix.explain(*table).what_if(features=["u", "v"])
    assert moved.loc["after", "PC1"] < moved.loc["before", "PC1"]


def test_ends_that_are_scaled_differently_stand_on_the_unscaled_map():
    assert Change(features=["u"]).map_scale("range") == "range"
    assert Change(scale="standard").map_scale("range") == "none"
    assert Change(components=2).map_scale("range") == "none"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"features": []}, "at least one feature"),
        ({"features": ["w"]}, "no feature 'w'"),
        ({"rows": []}, "No rows"),
        ({"rows": [3]}, "Only rows of class"),
        ({"rows": [True, False]}, "positions"),
        ({"within": {"u": (2, 1)}}, "low end first"),
        ({"within": {"u": ("a", 1)}}, "two numbers"),
        ({"within": {"site": ["west"]}}, "no category 'west'"),
        ({"within": ("u", 0, 1)}, "must map"),
        ({"scale": "log"}, "scale must be"),
        ({"components": 5}, "from 1 to 4"),
    ],
)
def test_an_impossible_change_names_its_cause(table, change, cause):
    with pytest.raises(separatrix.InputError, match=cause):
        separatrix.explain(*table).what_if(**change)


@pytest.mark.slow
def test_the_search_finds_p1_and_p2_in_gametes(shared):
    table = pd.read_csv(shared / "files/GAMETES_2way.tsv.gz", sep="\t")
    found = separatrix.explain(table.drop(columns="class"), table["class"]).search()
    chosen, everything = found[found["chosen"]].iloc[0], found.iloc[-1]
    assert sorted(chosen["features"]) == ["P1", "P2"]
    assert chosen["held_out_error"] < 0.25 < 0.3 < everything["held_out_error"]
    assert (chosen["search_rows"], chosen["held_out_rows"]) == (1068, 532)  # a copy follows its row


def test_held_out_rows_expose_what_the_search_finds_in_noise():
    y = np.arange(90) % 2
    found = [separatrix.explain(np.random.default_rng(s).random((90, 300)), y).search() for s in range(6)]
    chosen = pd.concat(found).query("chosen")
    assert chosen["search_error"].mean() < 0.3
    assert chosen["held_out_error"].mean() > 0.42


def test_the_search_needs_rows_to_hold_out():
    with pytest.raises(separatrix.InputError, match="6 rows of each class"):
        separatrix.explain(np.eye(8), np.arange(8) % 2).search()


def test_branches_share_out_the_rows_and_are_measured_alone(table):
    X, y = table
    branches = separatrix.explain(X, y, scale="standard").subproblems()
    assert sorted(np.concatenate(branches["positions"].tolist())) == list(range(160))
    for _, branch in branches.dropna(subset="N1").iterrows():
        rows = branch["positions"]
        assert (
            X.query(
                branch["rule"].replace("≤", "<= 1e-9 +").replace(">", "> 1e-9 +").replace("< ", "+ 1e-9 < ")
            ).index.tolist()
            == rows.tolist()
        )
        assert values(branch) == measured(X.iloc[rows], y[rows], scale="standard")
    assert branches["N1"].count() >= 2


def test_a_branch_of_one_class_has_no_measures_and_no_place():
    X, y = load_iris(return_X_y=True)
    branches = separatrix.explain(X + 1e8, y, pair=(0, 1)).subproblems()
    assert branches[["rows_a", "rows_b"]].to_numpy().tolist() == [[50, 0], [0, 50]]
    assert branches[["N1", "PC1"]].isna().all(axis=None)


def test_a_rule_names_categories(table):
    X, _ = table
    rules = separatrix.explain(X, X["site"] == "south").subproblems()["rule"]
    assert rules.tolist() == ["site is north or east", "site is south"]


def test_a_missing_cell_is_in_no_range_and_of_no_category(table):
    X, y = table
    X = X.assign(u=X["u"].mask(X.index < 20), site=X["site"].mask(X.index >= 150))
    ends = separatrix.explain(X, y).what_if(within={"u": (-9, 9), "site": ["north", "south", "east"]})
    assert ends.loc["after", ["rows", "unknown", "held_out_rows"]].tolist() == [130, 30, 130]
    assert "30 rows were left out" in gain_in_words(ends)
    rules = separatrix.explain(X[["u"]], y).subproblems(depth=1)["rule"]
    assert rules.str.endswith("(or unknown)").sum() == 1


def test_titanic_has_451_rows_known_to_be_from_18_to_40(shared):
    why = separatrix.explain(separatrix.read(shared / "files/titanic.csv", label="Survived"))
    assert why.what_if(within={"Age": (18, 40)}).loc["after", ["rows", "unknown"]].tolist() == [451, 177]


def test_removing_the_hardest_rows_of_noise_gains_nothing_on_held_out_rows():
    changes = []
    for seed in range(5):
        why = separatrix.explain(np.random.default_rng(seed).normal(size=(400, 3)), np.arange(400) % 2)
        ends = why.what_if(rows=why.rows().index[120:])
        assert ends["held_out_rows"].tolist() == [400, 400]
        changes.append(ends[["N3", "held_out_error"]].diff().iloc[1])
    measure, held_out = np.mean(changes, axis=0)
    assert measure < -0.1
    assert abs(held_out) < 0.025


def test_held_out_rows_show_a_real_gain_and_a_real_loss():
    X = np.random.default_rng(0).normal(size=(300, 3)) * [1, 1, 500]
    why = separatrix.explain(X, X[:, 0] * X[:, 1] > 0)
    assert "cannot tell" in gain_in_words(why.what_if(features=["x1", "x2"]))
    assert gain_in_words(why.what_if(features=["x0", "x1"])).startswith("It helps")
    why = separatrix.explain(X, X[:, 0] > 0)
    assert gain_in_words(why.what_if(features=["x1", "x2"])).startswith("It does harm")
    assert gain_in_words(why.what_if(rows=range(290))).startswith("No gain is shown")
