"""Comparisons by subject and forward in time, in any units, and with the four scores."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from separatrix import InputError, compare, read
from separatrix.core.classifiers.costs import cost_and_se
from separatrix.core.engine.metrics import METRICS

NEAREST = KNeighborsClassifier(1)
QUICK = {"folds": 3, "repeats": 1}


def visits(people=60, each=5, noise=0.01):
    """Each person's rows are alike, and the label is the person's, at random."""
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(people), each)
    cells = rng.normal(size=(people, 4))[person] + rng.normal(0, noise, (len(person), 4))
    X = pd.DataFrame(cells, columns=list("abcd")).assign(who=person, day=np.tile(np.arange(each), people))
    return X, np.where(person % 2, "ill", "well")


def test_subjects_stay_in_one_fold_and_count_once_in_the_standard_error():
    X, y = visits()
    X = X.drop(columns="day")
    assert (
        compare(X.drop(columns="who"), y, NEAREST, groups=False, time=False, **QUICK).table["cost"][0] < 0.05
    )
    named = compare(X, y, NEAREST, groups="who", **QUICK)
    given = compare(X.drop(columns="who"), y, NEAREST, groups=X["who"].map("p{}".format), **QUICK)
    cost, se = named.table.loc[0, ["cost", "se"]]
    assert given.table["cost"][0] == cost == pytest.approx(0.5, abs=0.15)
    assert se == pytest.approx(np.sqrt(cost * (1 - cost) / 60), rel=0.05)
    assert "60 independent subjects" in next(
        each.message for each in named.notices if each.code == "rows-split"
    )


def test_repeats_never_shrink_a_clustered_standard_error():
    costs, units = np.repeat([0.0, 1] * 10, 4), np.repeat(np.arange(20), 4)
    assert cost_and_se(np.tile(costs, (7, 1)), units) == pytest.approx(cost_and_se(costs, units))
    assert cost_and_se(costs, units)[1] == pytest.approx(0.5 / np.sqrt(19), rel=0.01)


def test_exact_copies_stay_in_one_fold():
    X, y = visits(noise=0)
    result = compare(X[list("abcd")], y, NEAREST, **QUICK)
    assert result.table["cost"][0] > 0.35
    assert result.table["se"][0] > 0.055


def test_with_time_only_later_rows_are_scored():
    day = np.arange(200)
    X = pd.DataFrame({"drift": day + 0.5, "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")})
    result = compare(X, day // 5 % 2, NEAREST, time="day")
    assert result.confusion["KNeighborsClassifier"].to_numpy().sum() == 100
    assert result.table["cost"][0] == 0.5
    assert "latest 100 of 200" in next(each.message for each in result.notices if each.code == "rows-split")


def test_a_class_that_no_later_row_has_leaves_the_scores_defined():
    y = np.r_[[2] * 10, np.arange(50) % 2]
    line = compare(y[:, None] + np.linspace(0, 0.1, 60)[:, None], y, NEAREST, time=range(60)).table.iloc[0]
    assert line[["balanced_accuracy", "auc"]].tolist() == [1, 1]


def test_a_reading_that_all_subjects_share_does_not_make_them_one():
    X, y = visits(people=10)
    X.loc[X["day"] == 0, list("abcd")] = np.repeat(np.arange(2.0), 5)[:, None] * np.ones(4)
    result = compare(X.drop(columns="day"), y, NEAREST, groups="who", **QUICK)
    assert "10 independent" in next(each.message for each in result.notices if each.code == "rows-split")


def test_one_subject_cannot_be_split():
    X, y = visits()
    with pytest.raises(InputError, match="by subject"):
        compare(X, y, NEAREST, groups=np.zeros(len(y)))


@pytest.mark.parametrize("by_name", [True, False])
@pytest.mark.parametrize(
    "roles", [{"groups": "who"}, {"time": "day"}, {"groups": "who", "time": "day"}], ids="+".join
)
@pytest.mark.slow
def test_the_snippet_leaves_the_roles_out_and_splits_by_them(roles, by_name):
    X, y = visits()
    table = X[[*"abcd", *(roles.values() if by_name else ())]]
    given = roles if by_name else {role: X[name].tolist() for role, name in roles.items()}
    scope = {"X": table, "y": y, **given}
    exec(compare(table, y, NEAREST, **given, **QUICK).snippet(), scope)
    assert scope["model"].n_features_in_ == 4
    assert len(scope["accuracy"]) == len(scope["folds"]) > 1
    for train, test in scope["folds"]:
        assert "groups" not in roles or not set(X["who"][train]) & set(X["who"][test])
        assert "time" not in roles or X["day"][train].max() < X["day"][test].min()


def test_pigs_of_dietox_are_told_apart_no_better_than_by_guessing(shared):
    data = read(shared / "field/dietox.csv", label="Evit")
    result = compare(data, models=[NEAREST, LogisticRegression()], groups="Pig", repeats=1)
    assert result.summary.startswith("No model beats the majority guess")


@pytest.mark.slow
def test_units_order_and_names_change_no_score():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"u": rng.normal(size=90), "v": rng.normal(size=90), "site": rng.choice(list("abc"), 90)}
    )
    y = X["u"] + X["v"] + (X["site"] == "b") + rng.normal(0, 0.5, 90) > 0
    X = X.mask(rng.random(X.shape) < 0.05)
    other = X.assign(u=X["u"] * 1e-9, v=X["v"] + 1.7e9, site=X["site"].map({"a": "z", "b": "a", "c": "m"}))
    one, two = (compare(*form, folds=2, repeats=1).table for form in [(X, y), (other[::-1], y[::-1])])
    assert two["cost"].tolist() == one["cost"].tolist()
    assert two["auc"].to_numpy() == pytest.approx(one["auc"], abs=0.001)


@pytest.mark.parametrize(("step", "rows"), [(0, "rows"), (1, "rows of each class")])
def test_equal_rows_get_a_sentence(step, rows):
    y = np.arange(20) % 2
    table = compare(np.ones((20, 2)) + step * y[:, None], y, [LinearDiscriminantAnalysis()], **QUICK).table
    assert table["failure"][0] == f"Its training {rows} are all equal, and it needs some that differ."


def test_the_four_scores_follow_the_released_columns_and_ignore_costs():
    rng, y = np.random.default_rng(0), np.arange(400) % 10 == 0
    X = rng.normal(size=(400, 1)) + 1.5 * y[:, None]
    equal, skewed = (compare(X, y, [GaussianNB(), SVC()], costs, **QUICK) for costs in ("equal", "balanced"))
    assert tuple(equal.table.columns[-5:]) == ("outcome", *METRICS)
    assert equal.table[list(METRICS)].equals(skewed.table[list(METRICS)])
    assert equal.table["error"].to_numpy() == pytest.approx(equal.table["cost"])
    assert equal.table["balanced_error"][0] == pytest.approx(skewed.table["cost"][0])
    assert equal.table["auc"][0] == pytest.approx(0.856, abs=0.05)
    assert equal.table["auc"][1] != pytest.approx(equal.table["balanced_accuracy"][1])  # from its margins
    assert list(equal.guess.values()) == pytest.approx([0.1, 0.5, 0.5, 0.1])
