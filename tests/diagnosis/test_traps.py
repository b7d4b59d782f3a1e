"""Traps that can be undone: copies, subjects inside ids, and the order of the rows."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from made_up import clouds, drifting, finding, named, visits

from separatrix import compare, diagnose, read
from separatrix.core.data.blocks import BLOCKS, blocks_of, file_order
from separatrix.core.data.checks import repeats
from separatrix.core.data.dataset import Dataset
from separatrix.core.data.near_copies import Space, has_near_copies, made_up_points
from separatrix.core.data.rounding import rounded_copies
from separatrix.core.data.subjects import subject_candidates
from separatrix.core.diagnosis.basis import Basis
from separatrix.core.diagnosis.checks import near_copies
from separatrix.core.diagnosis.checks.time_order import _candidates
from separatrix.core.diagnosis.periods import late_classes
from separatrix.core.diagnosis.study import Study
from separatrix.core.engine.chance import p_value
from separatrix.core.engine.holding_out import HeldOut
from separatrix.core.engine.scores import score_table
from separatrix.core.engine.table import make_table

slow = pytest.mark.slow


def quick(table, **arguments):
    return diagnose(table, label="class", effort="quick", **arguments)


def error(found):
    return found.scores["value"]["error"]


def jittered(rows=120):
    rng = np.random.default_rng(0)
    X = np.tile(rng.normal(size=(rows, 6)), (3, 1)) + rng.normal(size=(3 * rows, 6)) / 50
    return named(X, np.arange(3 * rows) % 2)


def oversampled():
    """The last 260 rows are made up."""
    rng = np.random.default_rng(0)
    X, t = rng.normal(size=(340, 6)), rng.random((260, 1))
    near = np.argsort(((X[300:, None] - X[300:]) ** 2).sum(axis=2))
    one = rng.integers(40, size=260)
    other = near[one, rng.integers(1, 6, 260)]
    return named(np.vstack([X, t * X[300 + one] + (1 - t) * X[300 + other]]).round(4), np.arange(600) >= 300)


def wandering(rows=600):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows + 40, 5))).rolling(40).mean()[40:].to_numpy()
    return named(X, np.repeat(rng.permutation(rows // 20) % 2, 20))


def with_ids(form):
    table = visits()
    who = table["tag"].str[1:].astype(int)
    visit = table.groupby("tag").cumcount()
    ids = map(form.format, who, visit, 2010 + visit)
    return table.drop(columns="tag").assign(sample=list(ids)), who


def run_snippet(table):
    X, y = table.drop(columns="class"), table["class"]
    found, names = compare(X, y, folds=3, repeats=1), {"X": X, "y": y}
    exec(found.snippet("Nearest neighbours"), names)
    return found.table["cost"].min(), names["accuracy"].mean()


@slow
def test_near_copies_share_a_fold(two_folds):
    found, denied = quick(jittered()), quick(jittered(), group=False)
    assert len(finding(found, "near-copies").rows) == 360
    assert re.search(r"without the help of copies \(error .*with shuffled rows", found.headline)
    assert error(denied) + 0.1 < error(found) > 0.38
    assert finding(denied, "near-copies") is None
    families = make_table(found.data, None).units[np.argsort(make_table(found.data, None).places)]
    assert (families.reshape(3, -1) == families[:120]).all()


@slow
def test_made_up_rows_are_left_out(two_folds):
    table = oversampled()
    found = diagnose(table.drop(columns="class"), (table["class"] == "b").astype(int), effort="quick")
    rows = finding(found, "near-copies").rows
    assert min(rows) > 340
    assert len(rows) > 245
    assert found.data.encoded().classes == ("0", "1")
    assert found.scores["value"]["auc"] < 0.75 < found.assessment.shuffled["value"]["auc"]


def test_a_class_may_be_oversampled_beyond_the_others():
    assert made_up_points(Space.of(read(oversampled()[200:], "class").encoded())).sum() > 245


def test_made_up_rows_are_found_after_rounding_to_whole_numbers():
    table = oversampled()
    whole = (table[["x4", "x5"]] * 5).astype(int)
    runs = Study(read(table.assign(**whole), "class")).runs
    rows = near_copies.CHECK.settle(runs, runs.given).made_up
    assert len([row for row in rows if row >= 340]) > 200
    assert len([row for row in rows if row < 340]) < 10


@slow
def test_rows_are_made_up_for_a_numeric_target_too(two_folds):
    table = oversampled().drop(columns="class")
    table["x5"] += 6 * (table.index >= 300)
    found = diagnose(table, label="x5", effort="quick")
    rows = finding(found, "near-copies").rows
    assert min(rows) > 340
    assert len(rows) > 130
    assert "two others with a like target" in finding(found, "near-copies").message


@pytest.mark.parametrize("table", [clouds(1, features=5), clouds(1, features=4).round(0), wandering()])
def test_sound_rows_are_not_made_up(table):
    assert not made_up_points(Space.of(read(table, "class").encoded())).any()


@pytest.mark.parametrize("features", [1, 2, 5])
def test_rows_that_are_close_by_luck_are_no_copies(features):
    table = clouds(1, features=5).iloc[:, [*range(features), -1]]
    assert not has_near_copies(Space.of(read(table, "class").encoded()))


@pytest.mark.parametrize(("clusters", "classes"), [(12, 12), (12, 2)])
def test_a_few_tight_clusters_are_no_copies(clusters, classes):
    rng, cluster = np.random.default_rng(0), np.repeat(np.arange(clusters), 15)
    table = named(rng.normal(size=(clusters, 5))[cluster] + rng.normal(size=(180, 5)) / 50, cluster % classes)
    assert not has_near_copies(Space.of(read(table, "class").encoded()))


@pytest.mark.parametrize("way", ["ignored", "set aside"])
def test_leaving_a_column_out_makes_no_copies(way):
    table = pd.concat([clouds(1, (50, 50))] * 2).assign(extra=np.random.default_rng(0).random(200))
    if way == "ignored":
        data = read(table.reset_index(drop=True), "class", "extra")
    else:
        data = Basis(leaks=("extra",)).applied(read(table.reset_index(drop=True), "class"))
    assert (make_table(data).copies, repeats(data.encoded())) == (None, [])


@pytest.mark.parametrize("role", ["group", "time"])
def test_giving_a_column_a_role_makes_no_repeats(role):
    table = pd.concat([clouds(1, (50, 50))] * 2, ignore_index=True).assign(extra=np.arange(200) // 4)
    assert repeats(read(table, "class", **{role: "extra"}).encoded()) == []


def test_an_ignored_id_hides_no_copies():
    table = pd.concat([clouds(1, (50, 50))] * 2, ignore_index=True).assign(row_id=range(200))
    assert make_table(read(table, "class", "row_id")).copies.max() == 99


@pytest.mark.parametrize("decimals", [2, {"x0": 1, "x1": 3, "x2": 2}])
def test_rounded_training_rows_are_shared(decimals):
    train, fresh = clouds(1, features=5), clouds(1, (30, 30), 5, seed=1)
    both = pd.concat([train, pd.concat([train[:20], fresh]).round(decimals)], ignore_index=True)
    shared = rounded_copies(read(both, "class").encoded(), both.index >= 400)
    assert np.flatnonzero(shared).tolist() == list(range(400, 420))


def test_coarse_rows_that_match_by_luck_are_not_shared():
    both = pd.concat([clouds(1), clouds(1, seed=1).round(0)], ignore_index=True)
    assert not rounded_copies(read(both, "class").encoded(), both.index >= 400).any()


@pytest.mark.parametrize("form", ["{}_{}", "S{:03}T{}", "visit{1}-{0}", "site/p{}/scan{}.png", "{2}_{0}_{1}"])
def test_the_subject_is_a_part_of_the_id(form):
    table, who = with_ids(form)
    (candidate,) = subject_candidates(read(table, "class"))
    assert candidate.codes.tolist() == pd.factorize(who)[0].tolist()
    assert read(table, "class", group="sample").encoded().groups.tolist() == candidate.codes.tolist()


def test_a_part_whose_rows_are_unalike_is_no_subject():
    table = clouds(1).sample(frac=1, random_state=0).assign(code=[f"A{n // 8}-{n % 8}" for n in range(400)])
    assert read(table.reset_index(drop=True), "class", group="code").id_part is None


@slow
def test_scores_are_by_the_part_of_the_id(two_folds):
    found = quick(with_ids("{}_{}")[0])
    assert "a part of 'sample'" in finding(found, "repeated-subjects").message
    assert error(found) > 0.35


@slow
@pytest.mark.parametrize("make", [lambda: with_ids("{}_{}")[0], wandering, jittered])
def test_compare_and_its_snippet_split_alike(make, two_folds):
    cost, accuracy = run_snippet(make())
    assert cost > 0.28
    assert accuracy < 0.7


@slow
def test_rows_in_time_order_are_scored_by_block(two_folds):
    found, denied = quick(wandering()), quick(wandering(), time=False)
    assert finding(found, "row-order").severity == "warning"
    assert finding(denied, "row-order") is None
    assert error(denied) < 0.2 < 0.3 < error(found)
    assert found.assessment.periods["rows"].tolist() == [60] * BLOCKS


def are_alike(table):
    return file_order(read(table, "class").encoded()).are_alike


@pytest.mark.parametrize("by", ["class", "x0", ["class", "x1"], ["x2", "x1"]])
def test_sorting_is_no_order(by):
    table = clouds(2).round({"x2": 0}).sample(frac=1, random_state=0)
    assert not are_alike(table.sort_values(by, kind="stable", ignore_index=True))


def test_a_rising_number_hides_no_order_but_a_sorted_category_explains_it():
    assert are_alike(wandering().assign(mileage=np.random.default_rng(0).random(600).cumsum()))
    assert are_alike(wandering().assign(month=np.arange(600) // 50))
    assert not are_alike(wandering().assign(kind=np.repeat(list("abcdefghijkl"), 50)))


def test_an_order_shows_in_the_last_columns_of_a_wide_table():
    assert are_alike(
        pd.DataFrame(np.random.default_rng(1).normal(size=(600, 90))).add_prefix("v").join(wandering())
    )


def test_an_order_within_sorted_classes_gives_blocks_of_every_class():
    table = wandering().sort_values("class", kind="stable", ignore_index=True)
    order = file_order(read(table, "class").encoded())
    assert order.are_alike
    assert (pd.crosstab(blocks_of(order.starts, np.ones(600, bool)), table["class"]) == 30).all(axis=None)


@slow
def test_pooling_takes_credit_for_a_rising_base_rate():
    rng, day = np.random.default_rng(0), np.arange(1500)
    level = np.sin(day / 1500 * 4 * np.pi).round()
    table = named(np.column_stack([level, rng.normal(size=1500)]), rng.random(1500) < 0.5 + 0.4 * level)
    found = quick(table.assign(day=day), time="day")
    assert found.assessment.periods.index[0] == "750 to 899"
    assert re.search(
        r"Within a period the AUC is only 0\.\d\d; the pooled", finding(found, "time-order").message
    )


def test_an_interval_in_time_allows_for_rows_that_err_together():
    data = Dataset.of(np.arange(600)[:, None] % 7, np.arange(600) % 2, time=np.arange(600))
    table = make_table(data)
    is_wrong = table.time // 100 % 2 == 0
    predictions = np.eye(2, dtype=np.float32)[np.where(is_wrong, 1 - table.labels, table.labels)][None]
    scores = score_table(table, predictions, 0, table).loc["error"]
    assert scores["high"] - scores["low"] > 0.3  # Of independent rows, it would be 0.07.


def test_a_late_class_is_told():
    table = drifting()
    assert late_classes(read(table, "class"), "seen") == ""
    table.loc[(table["seen"] >= "2021-03-01") & (table["x0"] > 0), "class"] = "new"
    assert re.match(
        r"The class 'new' first appears late: not before 2021-03-0",
        late_classes(read(table, "class"), "seen"),
    )


def test_only_a_date_of_the_row_is_a_clock():
    rng, table = np.random.default_rng(0), drifting()
    days, is_b = pd.to_datetime(table["seen"]), table["class"] == "b"
    table = table.assign(
        year=2020 - rng.exponential(5, 600).astype(int),
        paid=days.where(is_b),
        left=days.where(is_b, days.max()),
    )
    assert _candidates(Study(read(table, "class")).runs) == ["seen"]


def test_a_duration_called_time_is_no_clock():
    rng = np.random.default_rng(0)
    waits = rng.exponential(60, 400).round()
    for time, clocks in (
        (waits, []),
        (waits.cumsum(), ["time"]),
        (rng.permutation(waits.cumsum()), ["time"]),
    ):
        assert _candidates(Study(read(clouds(1).assign(time=time), "class")).runs) == clocks


@pytest.mark.parametrize("noise", [0, 0.1])
def test_products_of_as_many_rows_are_not_named_subjects(noise):
    rng, product = np.random.default_rng(0), np.repeat(np.arange(90), 12)
    y = (rng.random(90) < 0.5)[product] ^ (rng.random(1080) < noise)
    table = named(rng.normal(size=(1080, 3)), y).assign(kind=[f"k{number}" for number in product])
    assert not any(each.is_named for each in subject_candidates(read(table, "class")))


@slow
def test_a_model_and_predictions_come_without_the_blocks(two_folds):
    found = quick(wandering())
    assert len(found.model().predict(wandering().drop(columns="class"))) == len(found.predictions()) == 600


@slow
def test_silence_says_what_was_checked(two_folds):
    found = diagnose(io.BytesIO(clouds(2).to_csv(index=False).encode()), effort="quick")
    checked = found.assessment.checked
    assert checked.startswith("We found no sign of near copies, an order in the rows or a column that gives")
    assert all(words in checked for words in ("(no date)", "(no test set)", "known in time"))
    assert checked in found._repr_html_()


def test_one_block_of_another_base_rate_does_not_drown_the_others():
    rng, is_last = np.random.default_rng(0), np.arange(3000) >= 2700
    x = rng.normal(size=3000)
    data = read(
        named(np.column_stack([x, is_last]), x + 2 * rng.normal(size=3000) > 4 - 5 * is_last), "class"
    )
    table = make_table(Basis(blocks=(0,)).applied(data))
    said = 1 / (1 + np.exp(-table.values @ [1, 5]))
    said = np.column_stack([1 - said, said] if table.classes[0] == "a" else [said, 1 - said])
    assert p_value(HeldOut(table, said[None], table.units[None], np.zeros(2), 0)) < 0.01
