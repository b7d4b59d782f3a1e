import re

import numpy as np
import pandas as pd
import pytest
from made_up import clouds, drifting, finding, named, visits
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from separatrix import InputError, compare, diagnose, measure, read
from separatrix.core.diagnosis.checks import TRUST_CODES

pytestmark = pytest.mark.slow


def doubts(found):
    return [each.code for each in found.findings if each.code in TRUST_CODES]


def error(found):
    return found.scores["value"]["error"]


@pytest.mark.parametrize(
    "dress",
    [
        lambda table: table,
        lambda table: table.rename(columns={"tag": "patient_id"}),
        lambda table: table.assign(tag=table["tag"].str[1:].astype(int)),
    ],
    ids=["a category", "set aside as an id", "a number"],
)
def test_subjects_are_found_under_any_name(dress):
    table = dress(visits())
    found = diagnose(table, label="class")
    assert doubts(found) == ["repeated-subjects"]
    assert re.fullmatch(
        r"No better than chance on new subjects \(error \d\d%; \d(\.\d)?% with shuffled rows\)",
        found.headline,
    )
    assert found.findings[0].columns == [table.columns[-1]]
    assert found.findings[0].evidence.bars["Shuffled rows"] < 0.15 < 0.35 < error(found)


def test_subjects_can_be_set_or_denied(two_folds):
    table = visits()
    detected, denied = diagnose(table), diagnose(table, group=False)
    given = diagnose(table[["x0", "x1", "x2", "x3"]], table["class"], groups=table["tag"])
    pd.testing.assert_frame_equal(given.scores, detected.scores)
    assert finding(given, "repeated-subjects").severity == "info"
    assert "repeated-subjects" not in doubts(denied)
    assert error(denied) < 0.15
    assert detected.curve()["error"].min() > 0.35
    suspects = detected.suspects()
    assert (table["tag"][suspects["friend"]].to_numpy() != table["tag"][suspects.index].to_numpy()).all()


def test_subjects_with_every_class_are_found_by_their_own_rules():
    rng, who = np.random.default_rng(0), np.repeat(np.arange(30), 30)
    y = np.arange(900) % 2
    X = (
        2 * rng.normal(size=(30, 4))[who]
        + rng.normal(size=(30, 2, 4))[who, y]
        + rng.normal(size=(900, 4)) / 3
    )
    assert finding(diagnose(named(X, y).assign(wearer=who)), "repeated-subjects").columns == ["wearer"]


def mixtures():
    """Each mixture is tried several times. Its dose, which marks it, tells the class in part."""
    rng = np.random.default_rng(0)
    which = np.repeat(np.arange(90), rng.integers(3, 9, 90))
    dose = rng.normal(size=90).round(3)
    X = rng.normal(size=(90, 3))[which] + rng.normal(size=(len(which), 3)) / 6
    table = named(X, (dose + rng.normal(size=90) / 1.5 > 0)[which]).assign(dose=dose[which])
    return table.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.mark.slow
def test_a_measurement_that_marks_the_subjects_stays_a_feature():
    table = mixtures()
    X, y = table.drop(columns="class"), table["class"]
    found = diagnose(X, y, effort="quick")
    subjects = finding(found, "repeated-subjects")
    assert subjects.columns == ["dose"]
    assert "kept as a feature" in subjects.advice
    assert list(found.data.X) == list(X)
    assert all(set(X["dose"][train]).isdisjoint(X["dose"][test]) for train, test in found.splits())
    by_value = diagnose(X, y, groups=X["dose"].to_numpy(), effort="quick")
    pd.testing.assert_frame_equal(found.scores, by_value.scores)
    assert found.scores["value"]["auc"] > 0.75


@pytest.mark.slow
def test_the_code_that_we_hand_over_keeps_a_marking_measurement(tmp_path, two_folds):
    table = mixtures()
    table.to_csv(path := tmp_path / "mixtures.csv", index=False)
    scope = {"X": table.drop(columns="class"), "y": table["class"]}
    compared = compare(scope["X"], scope["y"], LogisticRegression(), folds=2, repeats=1)
    assert "by subject" in compared.split
    exec(compared.snippet(), scope)
    assert "dose" in scope["model"].feature_names_in_
    train, test = scope["folds"][0]
    assert set(table["dose"][train]).isdisjoint(table["dose"][test])
    diagnose(path, label="class", effort="quick").save(report := tmp_path / "report.html")
    assert "groups=" not in report.read_text("utf-8").partition("separatrix.diagnose(")[2][:200]


@pytest.mark.parametrize(("make", "column"), [(visits, "tag"), (mixtures, "dose")])
def test_a_test_set_of_known_subjects_is_said_to_flatter(make, column, two_folds):
    table = make()
    is_new = table[column].isin(table[column].unique()[:12])
    train, known, new = table[~is_new][40:], table[~is_new][:40], table[is_new]
    shared = known[column].isin(train[column]).sum()
    for test, is_said in ((pd.concat([known, new]), True), (new, False)):
        found = diagnose(train, label="class", test=test, effort="quick")
        message = finding(found, "repeated-subjects").message
        assert ("shares subjects" in message) == is_said
        assert (f"in {shared} of its {len(test)} rows" in message) == is_said
        assert "near copies" not in found.assessment.checked


def test_an_honest_category_and_an_age_are_no_subjects():
    rng = np.random.default_rng(0)
    town, age = rng.integers(25, size=1000), rng.integers(18, 80, size=1000)
    y = rng.normal(size=25)[town] + np.sin(age / 8) + rng.normal(size=1000) > 0
    X = pd.DataFrame({"town": town.astype(str), "age": age, "pay": age + rng.normal(size=1000)})
    assert doubts(diagnose(X.assign(town="t" + X["town"]), y)) == []


def test_a_common_category_is_no_subject(shared):
    assert doubts(diagnose(shared / "uci-wider" / "mushroom.arff")) == []


def test_measure_keeps_its_values_and_warns():
    data = read(visits())
    profile = measure(data.X, data.y)
    assert [each.columns for each in profile.notices if each.code == "repeated-subjects"] == [["tag"]]
    pd.testing.assert_frame_equal(profile.pairs, measure(visits().drop(columns="class"), data.y).pairs)
    assert "repeated-subjects" not in [each.code for each in read(visits(), group=False).notices]


def test_compare_detects_subjects_too():
    data = read(visits())
    assert compare(data.X, data.y, folds=3, repeats=1).table["cost"].min() > 0.3


def test_drift_is_found_in_a_shuffled_file():
    found, denied = diagnose(drifting(), label="class"), diagnose(drifting(), label="class", time=False)
    assert (doubts(found), found.findings[0].columns, doubts(denied)) == (["time-order"], ["seen"], [])
    assert error(found) > error(denied) + 0.1
    assert found.suspects()["doubt"].notna().all()


def test_a_date_without_drift_is_no_finding():
    days = np.random.default_rng(0).permutation(pd.date_range("2020-01-01", periods=400))
    assert doubts(diagnose(clouds(2).assign(seen=days))) == []


def is_b(table):
    return (table["class"] == "b").to_numpy()


LEAKS = {
    "a near copy": lambda table: np.where(is_b(table) ^ (table.index % 40 == 0), "yes", "no"),
    "a threshold": lambda table: is_b(table) + np.random.default_rng(1).random(len(table)),
    "a band": lambda table: np.where(is_b(table), 0, np.sign(table["x2"])) + table["x2"] / 10,
    "filled for one class": lambda table: table["x2"].where(is_b(table)),
    "filled for half of one": lambda table: table["x2"].where(is_b(table) & (table.index % 2 == 0)),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_asked_about_and_the_score_without_it_comes_first(name):
    table = clouds(1.5)
    found = diagnose(table.assign(later=LEAKS[name](table)), label="class")
    leak = found.findings[0]
    assert (leak.code, leak.columns, "?" in leak.message) == ("possible-leak", ["later"], True)
    assert "leak" in found.headline
    pd.testing.assert_frame_equal(found.scores, diagnose(table).scores)
    pd.testing.assert_frame_equal(found.profile.pairs, diagnose(table).profile.pairs)
    assert "Without 'later', expect an error of 2" in repr(found)


def test_subjects_are_found_behind_a_leak(two_folds):
    table = visits()
    found = diagnose(table.assign(later=LEAKS["filled for one class"](table)), label="class")
    assert doubts(found) == ["possible-leak", "repeated-subjects"]
    assert found.headline.startswith("No better than chance on new subjects")


def test_a_number_that_is_the_only_signal_stays_in_and_the_headline_gives_both(two_folds):
    table = clouds(0)
    found = diagnose(table.assign(later=LEAKS["a threshold"](table)), label="class")
    assert found.headline == "No better than chance without 'later' (easy with it), but check for a leak"
    assert error(found) < 0.02


def test_a_trusted_column_is_no_leak(two_folds):
    table = clouds(1.5)
    found = diagnose(table.assign(later=LEAKS["a threshold"](table)), label="class", trust="later")
    assert (found.headline, doubts(found)) == ("Easy", [])


def test_a_strong_feature_among_its_equals_is_no_leak():
    X, y = load_iris(return_X_y=True)
    assert doubts(diagnose(X, y)) == doubts(diagnose(X[:, [0, 2, 3]], y)) == []


@pytest.mark.parametrize("absent", range(3))
def test_two_kinds_of_iris_are_just_easy(absent):
    X, y = load_iris(return_X_y=True)
    assert doubts(diagnose(X[y != absent], y[y != absent], effort="quick")) == []


def test_two_strong_columns_that_are_all_the_signal_are_no_leak(two_folds):
    assert doubts(diagnose(clouds(5), effort="quick")) == []


def test_a_like_test_set_is_scored_and_raises_nothing(tmp_path):
    clouds(2, seed=1).to_csv(tmp_path / "test.csv", index=False)
    found = diagnose(read(clouds(2)), tmp_path / "test.csv")
    assert doubts(found) == []
    assert found.test_scores["value"]["error"] == pytest.approx(0.16, abs=0.04)


def test_a_test_set_with_other_shares_keeps_the_training_sets_threshold():
    scores = diagnose(clouds(5), test=clouds(9, (40, 1), seed=1)).test_scores
    assert scores["value"][["error", "balanced_error"]].tolist() == [0, 0]


@pytest.mark.parametrize("has_labels", [True, False])
def test_a_shift_names_the_column_that_moved(has_labels, two_folds):
    test = clouds(2, seed=1).assign(x2=lambda table: table["x2"] + 1.5)
    test = test if has_labels else test.drop(columns="class")
    shift = finding(diagnose(clouds(2), test=test), "shift")
    assert shift.columns == ["x2"]
    assert ("The test rows get" in shift.message) == has_labels
    assert doubts(diagnose(clouds(2), test=test, trust="x2")) == []


def test_shared_rows_are_counted_and_numbered(two_folds):
    train = clouds(2)
    test = pd.concat([clouds(2, (50, 50), seed=1), train.iloc[[5, 300]]])
    X, y = train.drop(columns="class").to_numpy(), train["class"]
    found = diagnose(X, y, test=(test.drop(columns="class").to_numpy(), test["class"]))
    assert (doubts(found), found.findings[0].rows) == (["shared-rows"], [101, 102])


def test_every_shared_row_of_rounded_numbers_counts(two_folds):
    train = clouds(2).round(1).drop_duplicates(["x0", "x1", "x2"])
    assert finding(diagnose(train, test=train.iloc[::4]), "shared-rows").rows == list(
        range(1, len(train[::4]) + 1)
    )


def test_a_test_set_with_other_columns_gets_one_sentence():
    train = clouds(2, (20, 20))
    with pytest.raises(InputError, match="'x1'"):
        diagnose(train, test=train.drop(columns="x1"))
    with pytest.raises(InputError, match="'x1'"):
        diagnose(train[["x0", "x1"]], train["class"], test=train[["x0"]])


def test_flipped_labels_of_every_class_come_first():
    table = clouds(7, [60] * 10)
    flipped, truth = np.arange(15, 600, 30), table["class"].copy()
    table.loc[flipped, "class"] = truth.to_numpy()[(flipped + 300) % 600]
    suspects = diagnose(table).suspects()
    assert sorted(suspects.index[:20]) == flipped.tolist()
    assert (suspects["suggested"][flipped] == truth[flipped]).all()
    assert (suspects["row"] == suspects.index + 1).all()
    assert suspects["likely_wrong"].sum() == 20
    assert (table["class"][suspects["enemy"][flipped]].to_numpy() == truth[flipped]).all()


def test_the_ranking_is_not_simply_the_rare_class():
    table = clouds(5, (700, 70))
    flipped = np.r_[0:10, 700:710]
    table.loc[flipped, "class"] = ["b"] * 10 + ["a"] * 10
    assert len(set(diagnose(table).suspects().index[:20]) & set(flipped)) >= 18
