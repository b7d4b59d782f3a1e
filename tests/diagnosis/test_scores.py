import pickle

import numpy as np
import pandas as pd
import pytest
from made_up import clouds, finding, named
from scipy.stats import norm

from separatrix import InputError, diagnose, measure, read
from separatrix.core.engine import table as tables


@pytest.mark.parametrize(
    ("gap", "headline"), [(5, "Easy"), (2.5, "Moderate"), (1.3, "Hard"), (0, "No better than chance")]
)
@pytest.mark.slow
def test_the_headline_and_the_interval_follow_the_true_overlap(gap, headline):
    table = clouds(gap)
    found, says_b = diagnose(table), table["x0"] + table["x1"] > gap / 2**0.5
    assert found.headline == headline
    best = min((says_b != (table["class"] == "b")).mean(), 0.5)
    assert found.scores["low"]["error"] <= best <= found.scores["high"]["error"]
    assert found.scores["value"]["auc"] == pytest.approx(norm.cdf(gap / 2**0.5), abs=0.04)


def test_a_rare_class_does_not_make_a_problem_hard():
    found = diagnose(clouds(2.5, sizes=(1500, 60)))
    assert found.headline == "Moderate"
    assert "an AUC of" in repr(found)
    assert list(found.scores) == ["value", "low", "high", "guess"]
    assert found.scores["guess"].to_dict() == pytest.approx(
        {"error": 60 / 1560, "balanced_error": 0.5, "auc": 0.5, "average_precision": 60 / 1560}
    )
    assert "'b' is rare" in finding(found, "rare-class").message


def test_units_names_and_row_order_change_nothing():
    table = clouds(1.5, features=4)
    table["kind"] = np.where(table["x3"] > 0.5, "p", np.where(table["x0"] > 0.5, "q", "r"))
    table.loc[::9, "x1"] = np.nan
    other = table.sample(frac=1, random_state=1).assign(x0=table["x0"] * 1e-9, x1=table["x1"] * 60 + 1.7e6)
    other = other.replace({"kind": {"p": "z", "q": "m", "r": "c"}, "class": {"a": "yes", "b": "no"}})
    first, second = diagnose(table), diagnose(other.reset_index(drop=True))
    assert first.headline == second.headline
    pd.testing.assert_frame_equal(first.scores, second.scores, atol=1e-3)


def test_many_classes_get_one_verdict_and_the_confused_ones_are_named():
    table = clouds(9, sizes=[50] * 7)
    table.loc[table["class"] == "e", ["x0", "x1"]] -= 8 / 2**0.5
    found = diagnose(table)
    assert found.scores["value"]["error"] == pytest.approx(2 / 7 * norm.cdf(-0.5), abs=0.04)
    assert found.pair == ("d", "e")
    assert "'d' and 'e'" in found.assessment.reasons.findings[0].message


@pytest.mark.slow
def test_copies_do_not_make_noise_look_learnable():
    table = clouds(0, sizes=(160, 160), features=5)
    assert diagnose(pd.concat([table] * 3, ignore_index=True)).headline == "No better than chance"


def test_rows_of_a_few_categories_are_not_taken_for_copies():
    colour = np.random.default_rng(0).choice(["red", "green", "blue"], 400)
    y = (colour == "green") ^ (np.arange(400) % 10 == 0)
    assert diagnose(pd.DataFrame({"colour": colour}), y).scores["value"]["error"] == pytest.approx(0.1)


@pytest.mark.slow
def test_arrays_a_file_and_a_data_set_give_the_same(tmp_path, two_folds):
    table = clouds(2).round(3)
    table.to_csv(tmp_path / "table.csv", index=False)
    X, y = table.drop(columns="class").to_numpy(), table["class"]
    found = pickle.loads(pickle.dumps(diagnose(X, y, metric="average_precision")))
    assert "average precision" in repr(found)
    for same in (diagnose(tmp_path / "table.csv", label="class"), diagnose(read(table))):
        pd.testing.assert_frame_equal(same.scores, found.scores)
    pd.testing.assert_frame_equal(found.profile.pairs, measure(X, y).pairs)
    assert list(found.curve()) == ["rows", "error", "low", "high", "measured", "average_precision"]


@pytest.mark.slow
def test_a_large_table_is_sampled_says_so_and_keeps_its_shares(monkeypatch, two_folds):
    monkeypatch.setattr(tables, "MOST_ROWS", 500)
    monkeypatch.setattr(tables, "FEWEST_SAMPLED_ROWS", 500)
    table = clouds(6, sizes=(2940, 60))
    table.loc[7, "class"] = "b"
    found = diagnose(table)
    assert "500 of the 3,000 rows" in finding(found, "scores-sampled").message
    assert found.scores["guess"]["error"] == pytest.approx(61 / 3000)
    suspects = found.suspects()
    assert (sorted(suspects.index), suspects.index[0]) == (list(range(3000)), 7)
    assert found.curve()["rows"].tolist()[-2:] == [500, 6000]


@pytest.mark.slow
def test_the_curve_forecasts_a_gain_only_where_rows_are_short():
    X = np.random.default_rng(0).normal(size=(320, 60))
    short, ample = diagnose(X, X.sum(axis=1) > 0).curve(), diagnose(clouds(1.5, (500, 500))).curve()
    assert short["rows"].tolist() == [40, 80, 160, 320, 640]
    assert short["measured"].tolist() == [True] * 4 + [False]
    assert short["error"].iloc[-1] < short["error"].iloc[-2] - 0.02
    assert ample["error"].iloc[-1] == pytest.approx(ample["error"].iloc[-2], abs=0.015)
    assert (short["low"] <= short["error"]).all()
    assert (short["error"] <= short["high"]).all()


@pytest.mark.parametrize("sizes", [(1, 1), (4, 4), (60, 3), [1] * 12])
def test_a_tiny_table_gets_one_sentence(sizes):
    table = clouds(9, sizes)
    found = diagnose(table.drop(columns="class"), table["class"])
    assert found.headline == "Too few rows to judge"
    assert found.scores.isna().all(axis=None)
    for question in (found.curve, found.suspects):
        with pytest.raises(InputError, match="two classes of at least 5 rows"):
            question()


@pytest.mark.slow
def test_a_class_of_one_row_counts_only_in_the_error():
    found = diagnose(clouds(14, (6, 6, 1)))
    assert found.headline == "Easy"
    assert found.scores["value"]["error"] >= 1 / 13 > found.scores["value"]["balanced_error"]
    assert "'c'" in finding(found, "classes-not-judged").message
    assert np.isnan(found.suspects()["doubt"][12])
    assert len(found.curve()) == 3


@pytest.mark.slow
def test_rows_that_are_all_equal_are_no_better_than_chance(two_folds):
    found = diagnose(np.ones((40, 2)), np.arange(40) % 2)
    assert found.headline == "No better than chance"
    assert len(found.suspects()) == 40


@pytest.mark.slow
def test_rows_without_a_label_are_listed_last(two_folds):
    table = clouds(2, (170, 170))
    suspects = diagnose(table[["x0", "x1"]], table["class"].mask(table.index == 3)).suspects()
    assert (len(suspects), suspects.index[-1]) == (340, 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"metric": "f1"}, "metric of a classification is one of"),
        ({"groups": [1, 2]}, "one value for each"),
        ({"groups": "nobody"}, "no column 'nobody'"),
        ({"groups": np.zeros(40)}, "cannot be split by subject"),
        ({"time": ["soon"] * 40}, "must hold numbers"),
        ({"label": "x0"}, "for reading a file"),
    ],
)
def test_bad_arguments_get_one_sentence(arguments, cause):
    table = named(np.arange(80).reshape(40, 2), np.arange(40) % 2)
    with pytest.raises(InputError, match=cause):
        diagnose(table[["x0", "x1"]], table["class"], **arguments)
