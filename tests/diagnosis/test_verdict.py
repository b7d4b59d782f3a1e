"""No guess ruins the answer, and no sentence contradicts its figures."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import clouds, finding, visits

from separatrix import InputError, compare, diagnose, explain, measure
from separatrix.components.report.parts import feature_picture
from separatrix.core.data.dataset import Dataset
from separatrix.core.engine.blend import blend_of
from separatrix.core.engine.catalogue import LEARNERS
from separatrix.core.engine.chance import p_value
from separatrix.core.engine.table import make_table

pytestmark = pytest.mark.slow
LEVELS = {"Easy": (0, 0.12), "Moderate": (0.12, 0.35), "Hard": (0.35, 0.65), "Very hard": (0.65, 1.01)}


def codes(found):
    return [each.code for each in found.findings]


def percents(text):
    return [float(each) for each in re.findall(r"([\d.]+)%", text)]


@given(
    sizes=st.lists(st.integers(2, 30), min_size=2, max_size=3),
    features=st.integers(2, 12),
    gap=st.sampled_from([0, 0.5, 2, 4, 12]),
    digits=st.sampled_from([0, 3]),
    seed=st.integers(0, 99),
)
def test_on_small_and_odd_tables_the_words_agree_with_the_scores(sizes, features, gap, digits, seed):
    table = clouds(gap, sizes, features, seed).round(digits)
    X = table.drop(columns="class")
    found = diagnose(X, table["class"], trust=list(X))
    auc, loss, said = found.scores.loc["auc"], found.scores.loc["balanced_error"], codes(found)
    assert "undefined" not in repr(found) + "".join(each.message for each in found.findings)
    if found.headline == "No better than chance":
        assert auc["low"] <= 0.5 <= auc["high"] < 0.7
        assert not {"classes-apart", "overlap", "curved-boundary"} & set(said)
    elif found.headline == "Too few rows to judge":
        assert "too-few-rows" in said
        assert not {"no-signal", "classes-apart", "overlap"} & set(said)
    else:
        low, high = LEVELS[found.headline]
        assert auc["value"] > 0.5
        assert low <= loss["value"] / loss["guess"] < high
        assert "no-signal" not in said
    if (mixed := finding(found, "no-signal")) and mixed.message.startswith("No column"):
        assert percents(mixed.message)[0] >= 38
    if apart := finding(found, "classes-apart"):
        assert max(percents(apart.message), default=0) <= 6
        assert found.headline in ("Easy", "Moderate")


@pytest.mark.parametrize(("gap", "is_explained"), [(0, False), (0.6, True), (3, False)])
def test_an_error_like_guessings_is_explained_where_the_models_beat_chance(gap, is_explained):
    found = diagnose(clouds(gap, (600, 180)), effort="quick")
    error = found.scores.loc["error"]
    assert (error["high"] >= error["guess"]) == (gap < 3)
    assert ("rank the rows better than chance, with an AUC of 0.6" in repr(found)) == is_explained
    assert (feature_picture(found.assessment) is None) == (gap == 0)


def test_ten_rows_are_too_few_to_tell():
    found = diagnose(pd.DataFrame({"a": [1, 2, 3, 2.5, 1.5, 7, 8, 9, 6, 7.5]}), np.repeat(["p", "q"], 5))
    assert found.headline == "Too few rows to judge"
    assert "no-signal" not in codes(found)


def test_later_rows_of_one_class_are_not_called_chance():
    table = clouds(2, (150, 50))[::-1].assign(day=pd.date_range("2024-01-01", periods=200))
    found = diagnose(table, label="class", time="day")
    assert (found.headline, codes(found)[0]) == ("The later rows hold one class", "later-rows-one-class")
    assert found.scores.isna().all(axis=None)
    assert "undefined" not in repr(found)
    assert diagnose(table, label="class").headline in LEVELS


def test_a_group_that_copies_the_label_is_refused():
    table = clouds(2)
    with pytest.raises(InputError, match="is a whole class"):
        diagnose(table.assign(site=table["class"].str.upper()), label="class", group="site")


@pytest.mark.parametrize("features", [2, 3])
def test_two_columns_that_each_separate_twenty_rows_raise_no_alarm(features):
    table = clouds(14, (10, 10), features)
    X, y = table.drop(columns="class"), table["class"]
    assert (diagnose(X, y).headline, finding(diagnose(X, y), "possible-leak")) == ("Easy", None)
    assert "possible-leak" not in [each.code for each in measure(X, y).notices]


@pytest.mark.parametrize(("name", "is_even"), [("product", False), ("c", False), ("c", True)])
def test_a_category_of_ninety_values_is_used_and_is_no_subject(name, is_even):
    rng = np.random.default_rng(0)
    which = np.arange(2700) % 90 if is_even else rng.integers(90, size=2700)
    y = (rng.random(90) < 0.5)[which] ^ (rng.random(2700) < 0.1)
    found = diagnose(pd.DataFrame({name: [f"p{each}" for each in which], "x": rng.normal(size=2700)}), y)
    assert found.scores["value"]["error"] == pytest.approx(0.105, abs=0.02)
    assert found.assessment.basis.group is False


def test_products_that_other_columns_recognise_get_only_a_question():
    found = diagnose(visits().rename(columns={"tag": "product"}), label="class", trust="product")
    assert found.headline == "Easy"
    assert finding(found, "unseen-values").severity == "info"


def test_spellings_of_a_label_come_before_any_verdict():
    table = clouds(6)
    table["class"] = np.where(table["class"] == "a", "No", np.where(table.index % 2, "Y", "Yes"))
    found = diagnose(table)
    assert (found.headline, codes(found)[0]) == ("Check the labels' spellings first", "label-spellings")
    assert codes(found).count("label-spellings") == 1
    assert diagnose(table, merge_labels=True).headline.startswith("Easy")


def test_a_test_set_with_other_labels_gets_no_score_and_both_sets_are_named():
    train, test = clouds(2).replace({"a": "no", "b": "yes"}), clouds(2, seed=1)
    found = diagnose(train, test=test.assign(**{"class": (test["class"] == "b").astype(int)}))
    assert found.test_scores is None
    assert re.search("'no' and 'yes'.*'0' and '1'", finding(found, "test-labels-differ").message)


def test_the_headline_and_the_explanation_have_one_verdict_on_chance():
    X = np.random.default_rng(0).normal(size=(500, 12))
    for y, is_better in ((np.abs(X[:, 3]) < 0.7, True), (np.arange(500) % 2, False)):
        y = y ^ (np.arange(500) % 15 == 0)
        assert (explain(X, y).chance().p_value < 0.01) == is_better
        assert diagnose(X, y, trust="x3").headline.startswith("No better") != is_better


def test_a_leak_reaches_compare_and_the_search():
    table = clouds(1.5)
    X, y = table.drop(columns="class"), table["class"]
    X["later"] = np.where((y == "b") ^ (X.index % 100 == 0), "yes", "no")
    compared, explained = compare(X, y, repeats=1), explain(X, y)
    for notices in (diagnose(X, y).findings, compared.notices, explained.notices):
        assert [each.columns for each in notices if each.code == "possible-leak"] == [["later"]]
    assert compared.table["cost"].min() > 0.15
    assert "later" not in explained.search().query("chosen")["features"].item()


def test_random_walks_seldom_pass_for_a_signal():
    def rejects(seed):
        rng = np.random.default_rng(seed)
        X, walk = rng.normal(size=(200, 3)).cumsum(axis=0), rng.normal(size=200).cumsum()
        table = make_table(Dataset.of(X, walk > np.median(walk), time=np.arange(200)))
        return p_value(blend_of(table, 0, learners=LEARNERS[:1]).held) < 0.05

    assert np.mean([rejects(seed) for seed in range(100)]) <= 0.08
