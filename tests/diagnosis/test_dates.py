"""The weekday, month and hour of a date reach the models."""

import numpy as np
import pandas as pd
import pytest

import separatrix

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("two_folds")]
RULES = {
    "weekday": lambda dates: dates.dt.day_of_week >= 4,
    "month": lambda dates: dates.dt.month % 2 == 0,
    "hour": lambda dates: dates.dt.hour.between(8, 19),
}


def sales(part, seed=0, flipped=0.15, days=1_500, rows=600):
    rng = np.random.default_rng(seed)
    dates = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(days * 24, size=rows), "h"))
    label = RULES[part](dates) ^ (rng.random(rows) < flipped)
    return pd.DataFrame({"sold": dates, "x": rng.normal(size=rows), "z": rng.normal(size=rows), "y": label})


def error(scores):
    return scores["value"]["error"]


@pytest.mark.parametrize(("part", "time"), [("weekday", None), ("month", False), ("hour", "sold")])
def test_the_part_that_decides_is_used_and_named(part, time):
    found = separatrix.diagnose(sales(part), label="y", time=time)
    assert error(found.scores) < 0.23
    assert f"the {part} of" in found.assessment.method
    assert "ignored" not in found.assessment.summary
    assert found.assessment.importance.index[0] == "sold"
    assert not found.assessment.basis.leaks


def test_new_rows_are_known_by_their_dates_too():
    later = sales("weekday", 1)
    found = separatrix.diagnose(sales("weekday"), label="y", test=later)
    assert error(found.test_scores) < 0.23
    assert "shift" not in [each.code for each in found.findings]
    model, X = found.model(), later.drop(columns="y")
    assert model.score(X, later["y"]) > 0.77
    assert model.fit(X, later["y"]).score(X, later["y"]) > 0.77
    with pytest.raises(separatrix.InputError, match="sold"):
        model.predict(X.drop(columns="sold"))
    assert len(found.suspects()) == len(found.predictions()) == 600


def test_a_test_set_without_the_date_is_scored_without_it():
    found = separatrix.diagnose(sales("weekday"), label="y", test=sales("weekday", 1).drop(columns="sold"))
    assert error(found.test_scores) > 0.35


def test_the_order_of_rows_that_differ_only_in_their_dates_has_no_say():
    table = sales("weekday").assign(x=np.arange(600) % 2, z=np.arange(600) % 3)
    first, second = (separatrix.diagnose(each, label="y", time=False) for each in (table, table[::-1]))
    pd.testing.assert_frame_equal(first.scores, second.scores)


@pytest.mark.parametrize(
    "table",
    [
        sales("weekday", flipped=0.5),
        sales("month", days=300),
        sales("weekday").assign(sold=lambda table: table["sold"].where(table["y"] | (table["x"] > 1))),
    ],
    ids=["says nothing", "has not come round again", "is missing for one class"],
)
def test_a_date_stays_out_where_it(table):
    assert separatrix.diagnose(table, label="y", time=False).data.dates == []


def test_a_part_that_is_the_label_is_asked_about_and_can_be_trusted():
    table = sales("month", flipped=0)
    found = separatrix.diagnose(table, label="y", time=False)
    assert [each.columns for each in found.findings if each.code == "possible-leak"] == [["sold"]]
    assert error(separatrix.diagnose(table, label="y", time=False, trust="sold").scores) < 0.02
