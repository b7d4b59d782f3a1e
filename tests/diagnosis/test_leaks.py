import numpy as np
import pandas as pd
import pytest
from made_up import clouds, finding, named
from scipy import special, stats

from separatrix import diagnose, read
from separatrix.core.diagnosis.made_from_label import made_from_label

ROWS = 600


def table_and_labels(gap=1.5, sizes=(450, 150), features=4):
    table = clouds(gap, sizes, features)
    return table, (table["class"] == "b").astype(int), np.random.default_rng(1)


def means(y, rng, categories, own=True, pull=0):
    rows = y.groupby(rng.integers(categories, size=ROWS))
    sums, sizes = rows.transform("sum") + pull * y.mean(), rows.transform("size") + pull
    return sums / sizes if own else (sums - y) / (sizes - 1)


def made(table):
    return [name for name, *_ in made_from_label(read(table, "class").encoded())]


@pytest.mark.parametrize(
    "column",
    [
        lambda y, rng: means(y, rng, 150),
        lambda y, rng: (100 * means(1 - y, rng, 8)).round(1),
        lambda y, rng: means(y, rng, 30, pull=5),
        lambda y, rng: means(y, rng, 6, own=False).round(4),
        lambda y, rng: np.where(y, 2, 2 / 3),
        lambda y, rng: stats.zscore(means(y, rng, 150)),
        lambda y, rng: special.logit(y.mean()) - special.logit(means(y, rng, 30, pull=1)),
    ],
    ids=[
        "small categories",
        "in percent",
        "smoothed",
        "without the row's own",
        "balancing weights",
        "standardised",
        "weight of evidence",
    ],
)
def test_a_column_made_from_the_label_is_known_by_its_values(column):
    table, y, rng = table_and_labels()
    assert made(table.assign(v=column(y, rng))) == ["v"]


def test_the_mean_of_the_other_rows_is_known_beside_its_category():
    table, y, rng = table_and_labels()
    rows = y.groupby(shop := rng.integers(150, size=ROWS))
    rate = (rows.transform("sum") - y) / (rows.transform("size") - 1)
    assert made(table.assign(shop=shop, rate=rate)) == ["rate"]


def test_a_true_probability_and_a_bodys_weight_are_not_made_from_the_label():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        risk = rng.beta(1, 2, ROWS).round(1 + seed % 3)
        y = rng.random(ROWS) < risk
        assert made(named(risk, y).assign(weight=rng.normal(70, 9, ROWS) + 10 * y)) == []


def test_the_weeks_of_a_balanced_study_are_not_made_from_the_label():
    weeks = np.concatenate([np.repeat(range(12), 20), np.repeat(range(12), 30 - np.arange(12) // 2)])
    assert made(named(weeks, np.arange(len(weeks)) >= 240)) == []


def flags(y, rng):
    kind = rng.integers(3, size=ROWS)
    return {f"kind{each}": y * (kind == each) for each in range(3)}


def exclusive_or(y, rng):
    first = rng.integers(2, size=ROWS)
    return {"first": first, "second": first ^ y}


LEAKS = {
    "flags": flags,
    "exclusive or": exclusive_or,
    "a difference": lambda y, rng: {"before": (noise := 3 * rng.normal(size=ROWS)), "after": noise + y},
    "a mean": lambda y, rng: {"rate": means(y, rng, 150)},
    "a standardised mean of the others": lambda y, rng: {"rate": stats.zscore(means(y, rng, 12, own=False))},
    "one behind another": lambda y, rng: {"first": y + rng.random(ROWS), "second": y ^ (y.index % 20 == 0)},
    "two noisy numbers": lambda y, rng: {name: y + rng.normal(0, 0.27, ROWS) for name in ("one", "two")},
    "three noisy codes": lambda y, rng: {f"code{n}": y ^ (y.index % 25 == n) for n in range(3)},
    "two perfect numbers": lambda y, rng: {name: y + rng.random(ROWS) for name in ("one", "two")},
    "flags behind another": lambda y, rng: {"first": y + rng.random(ROWS)} | flags(y, rng),
    "weights": lambda y, rng: {"weight": (1 + 2 * y) * rng.lognormal(0, 0.4, ROWS)},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LEAKS)
def test_every_column_of_a_leak_is_named_and_set_aside(name, two_folds):
    table, y, rng = table_and_labels()
    columns = LEAKS[name](y, rng)
    found = diagnose(table.assign(**columns), label="class", effort="quick")
    leak = finding(found, "possible-leak")
    assert set(leak.columns) == set(columns)
    assert all(f"'{column}'" in leak.message for column in columns)
    assert list(found.data.X) == ["x0", "x1", "x2", "x3"]


@pytest.mark.slow
def test_a_weaker_leak_is_named_beside_a_stronger_in_a_fairly_easy_table(two_folds):
    table, y, rng = table_and_labels(2.4, (300, 300))
    table = table.assign(first=y + rng.random(ROWS), second=y ^ (y.index % 20 == 0))
    found = diagnose(table, label="class", effort="quick")
    assert sorted(finding(found, "possible-leak").columns) == ["first", "second"]


@pytest.mark.slow
@pytest.mark.parametrize("rule", [flags, exclusive_or])
def test_a_label_that_is_a_rule_of_its_columns_keeps_its_score(rule, two_folds):
    table, y, rng = table_and_labels(0)
    found = diagnose(table.assign(**rule(y, rng)), label="class", effort="quick")
    assert found.scores["value"]["error"] < 0.02


@pytest.mark.slow
def test_a_product_that_nearly_decides_the_label_is_a_question_and_no_leak(two_folds):
    table, y, rng = table_and_labels()
    products = 20 * (y ^ (y.index % 40 == 0)) + rng.integers(20, size=ROWS)
    found = diagnose(table.assign(product="p" + products.astype(str)), label="class", effort="quick")
    assert finding(found, "possible-leak") is None
    assert finding(found, "rests-on-few").columns == ["product"]


@pytest.mark.slow
def test_the_score_rests_on_one_column_until_that_is_trusted(two_folds):
    table, y, rng = table_and_labels(1)
    table = table.assign(minutes=2 * y + rng.normal(size=ROWS))
    found, without = (diagnose(table, label="class", ignore=each, effort="quick") for each in ([], "minutes"))
    question, first = finding(found, "rests-on-few"), found.reliance().iloc[0]
    assert (question.severity, question.columns, first["columns"]) == ("info", ["minutes"], ["minutes"])
    parts = ["value", "low", "high"]
    assert first[parts].tolist() == pytest.approx(without.scores.loc["error", parts].tolist(), abs=0.02)
    for quiet in ({"trust": "minutes"}, {"ignore": ["x2", "x3"]}):
        assert finding(diagnose(table, label="class", effort="quick", **quiet), "rests-on-few") is None


@pytest.mark.slow
def test_two_noisy_numbers_that_are_all_the_signal_are_a_question(two_folds):
    table, y, rng = table_and_labels(0)
    found = diagnose(table.assign(**LEAKS["two noisy numbers"](y, rng)), label="class", effort="quick")
    assert finding(found, "possible-leak") is None
    assert sorted(finding(found, "rests-on-few").columns) == ["one", "two"]


@pytest.mark.slow
def test_columns_that_stand_in_for_each_other_are_left_out_together(two_folds):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROWS, 6))
    table = named(X, X @ [1.5, 1, 1, 1, 1, 1] > 0).assign(twin=X[:, 0] + rng.normal(size=ROWS) / 10)
    found = diagnose(table, label="class", effort="quick")
    assert sorted(found.reliance()["columns"][0]) == ["twin", "x0"]
    assert finding(found, "rests-on-few") is None


@pytest.mark.parametrize(("name", "label"), [("machine_failure", "Machine_failure"), ("fetal_heart", "NSP")])
def test_the_real_leaks_of_several_columns(shared, name, label):
    listed = pd.read_csv(shared / "work.csv", index_col="name")["leaks"][name].split(",")
    found = diagnose(shared / "work" / f"{name}.csv", label=label, effort="quick")
    assert sorted(finding(found, "possible-leak").columns) == sorted(listed)
