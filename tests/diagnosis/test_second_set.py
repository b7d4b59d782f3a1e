import numpy as np
import pandas as pd
import pytest
from made_up import clouds, finding, named

from separatrix import diagnose, read
from separatrix.core.diagnosis.assessment import NOTHING_FOUND
from separatrix.core.diagnosis.moves import Sides, move_of

ROWS = 2_000
IN_TEST = np.arange(ROWS) >= 1_500


def move(values, subjects=None, **more):
    return move_of(pd.Series(values), Sides(IN_TEST, subjects, 0.001), **more)


def changed(values, change):
    return np.where(IN_TEST, change(values), values)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda x: 0 * x, "is always 0, where it ran from"),
        (lambda x: 100 * x, "is about 100 times as large"),
        (lambda x: x / 100, "is about 100 times as small"),
        (lambda x: x - 1, "lower (was"),
        (lambda x: 3 * x - 20, "spreads more"),
        (
            lambda x: np.where(np.arange(ROWS) % 20 < 3, np.nan, x),
            "is missing in 15% of the rows, against 0%",
        ),
        (lambda x: np.where(np.arange(ROWS) % 50, x, -999), "far outside its range"),
    ],
)
def test_a_move_of_numbers_is_told(change, words):
    values = np.random.default_rng(0).normal(10, size=ROWS)
    assert move(values) is None
    assert words in move(changed(values, change)).how


@pytest.mark.parametrize("factor", [0, 100])
def test_a_column_that_is_mostly_zero_moves_too(factor):
    rng = np.random.default_rng(0)
    for values in (np.ones(ROWS), rng.lognormal(size=ROWS)):
        sparse = values * (rng.random(ROWS) < 0.04)
        assert move(sparse) is None
        assert move(changed(sparse, lambda x: factor * x))


def among_twenty(values, rows=ROWS):
    """Beside complete columns of measurements, which luck can neither empty nor make constant."""
    cells = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 19))).assign(own=values)
    return move_of(cells["own"], Sides(np.arange(rows) >= 0.75 * rows, None, 0.01).of_columns(cells, 0))


def test_one_cell_of_a_nearly_empty_column_shows_another_unit():
    flag = 1.0 * np.isin(np.arange(ROWS), [*range(8), ROWS - 1])
    assert among_twenty(flag) is None
    assert "about 100 times as large where it is not 0" in among_twenty(changed(flag, lambda x: 100 * x)).how
    assert among_twenty(changed(flag, lambda x: 0 * x)) is None  # A fresh sample often has no such cell.


def test_a_few_amounts_of_any_size_are_no_other_unit():
    rng = np.random.default_rng(0)
    amounts = rng.lognormal(0, 3, (100, ROWS)) * (rng.random((100, ROWS)) < 0.004)
    assert sum(bool(move(each)) for each in amounts) <= 1


def test_only_columns_that_luck_could_move_so_share_the_luck():
    at = np.arange(ROWS)
    assert "against 37%" in among_twenty(np.where(at % 100 < np.where(IN_TEST, 45, 37), np.nan, at % 7)).how
    assert "against 0%" in among_twenty(np.where(at[:100] < 96, at[:100] % 7, np.nan), 100).how
    assert "is always 0" in among_twenty(1.0 * (at < 22)).how


def test_new_subjects_and_their_categories_are_no_move():
    for seed in range(20):
        rng, who = np.random.default_rng(seed), np.arange(ROWS) // 50
        assert move(rng.normal(size=40)[who], who) is None
        assert move(pd.Categorical(rng.integers(3, size=40)[who]), who) is None


def test_rare_new_categories_are_no_move():
    codes = np.random.default_rng(0).zipf(1.3, ROWS)
    known = pd.Series(codes).where(np.isin(codes, codes[~IN_TEST])).astype("category")
    assert known.isna()[IN_TEST].mean() > 0.1
    assert move(known, has_new_categories=True) is None


def about_test(found):
    return {each.code: each.severity for each in found.assessment.doubts if each.of_test_set}


def shop(seed):
    return clouds(2, features=8, seed=seed).assign(town=["Ayr", "Bath", "Cork", "Ayr"] * 100)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ({"class": {"a": "b", "b": "a"}}, "worse-on-test", "worse than guessing"),
        (
            {"class": {"b": "bee"}},
            "test-labels-differ",
            "has 'bee', which the training set lacks, and no row of",
        ),
        (
            {"town": {"Cork": "Corcaigh"}},
            "shift",
            "'Cork' in 0% of the rows (was 25%), and has a new category",
        ),
    ],
)
def test_a_fault_of_the_test_set_gets_one_warning(change, code, words, two_folds):
    found = diagnose(shop(0), label="class", test=shop(1).replace(change))
    assert about_test(found) == {code: "warning"}
    assert words in finding(found, code).message
    assert found.assessment.test_outcome == f"{finding(found, code).title}."


@pytest.mark.slow
def test_every_moved_column_is_named(two_folds):
    names = [f"x{at}" for at in range(8)]
    shift = finding(diagnose(shop(0), label="class", test=shop(1).assign(**dict.fromkeys(names, 0))), "shift")
    assert sorted(shift.columns) == names
    assert all(f"'{name}' is always 0" in shift.message for name in names)


@pytest.mark.slow
def test_a_clean_bill_needs_a_clean_test_set(two_folds):
    odd = shop(1)
    odd.loc[0, "class"] = "c"
    outcomes = [
        diagnose(shop(0), label="class", test=each).assessment for each in (shop(1), odd, shop(1)[::80])
    ]
    assert outcomes[0].test_outcome == NOTHING_FOUND
    assert "classes that the training set lacks" in outcomes[1].test_outcome
    assert "too few rows" in outcomes[2].test_outcome
    assert not any(each.of_test_set for outcome in outcomes for each in outcome.doubts)


@pytest.mark.slow
def test_rows_that_repeat_as_in_training_are_a_note(two_folds):
    train = pd.concat([clouds(2), clouds(2)[:3]])
    few, many = (pd.concat([clouds(2, seed=1), train[10:stop]]) for stop in (14, 50))
    assert about_test(diagnose(train, test=few)) == {"shared-rows": "info"}
    assert about_test(diagnose(train, test=many)) == {"shared-rows": "warning"}
    for kept in (diagnose(train, test=many, keep_shared=True), diagnose(read(train), many, keep_shared=True)):
        assert (about_test(kept), kept.assessment.test_outcome) == ({}, "No shift was found.")


def survey(seed):
    """Nearly every row has an equal by luck."""
    rng = np.random.default_rng(seed)
    return named(X := rng.integers(4, size=(400, 4)), X[:, 0] + rng.normal(size=400) > 1.5)


@pytest.mark.slow
def test_overlapping_exports_show_by_their_order(two_folds):
    train, fresh = survey(0), survey(1)
    found = diagnose(train, label="class", test=pd.concat([train[-40:], fresh]), effort="quick")
    assert about_test(found) == {"shared-rows": "warning"}
    assert finding(found, "shared-rows").rows == list(range(1, 41))
    train, fresh = (each.sort_values(list(each)) for each in (train, fresh))
    assert about_test(diagnose(train, label="class", test=fresh, effort="quick")) == {}
