import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from separatrix import InputError, choose
from separatrix.core.classifiers.wording import duration, steps_of


def table(*rows, columns=("model", "cost", "se", "time")):
    return pd.DataFrame(rows, columns=list(columns))


def outcomes(selection):
    return dict(zip(selection.table["model"], selection.table["outcome"], strict=True))


FOUR = table(
    ("forest", 0.10, 0.02, 100), ("svm", 0.11, 0.02, 20), ("tree", 0.13, 0.02, 2), ("stump", 0.3, 0.03, 1)
)


def test_each_step_drops_its_own_models():
    selection = choose(FOUR, t=1, max_cost=0.2)
    assert outcomes(selection) == {
        "forest": "slower",
        "svm": "chosen",
        "tree": "outside band",
        "stump": "over limit",
    }
    assert selection.band == pytest.approx((0.10, 0.12))
    assert [said for _, said in steps_of(selection.table, 1, 0.2)] == [
        "Out: stump.",
        "Out: tree.",
        "svm. Out: forest.",
    ]
    assert "5.0 times as fast" in selection.summary


@pytest.mark.parametrize(
    ("t", "choice"), [(0, "forest"), (0.499, "forest"), (0.5, "svm"), (1.5, "tree"), (10, "stump")]
)
def test_the_band_includes_its_edge(t, choice):
    assert choose(FOUR, t=t).choice == choice


def test_t_is_1_65_by_default():
    assert choose(table(("a", 0, 1, 3), ("b", 1.65, 1, 2), ("c", 1.651, 1, 1))).choice == "b"


def test_an_edge_that_floats_miss_by_a_bit_is_still_the_edge():
    assert 0.7 + 0.1 < 0.8
    assert choose(table(("best", 0.7, 0.1, 2), ("edge", 0.8, 0.1, 1)), t=1).choice == "edge"


@pytest.mark.parametrize(
    ("limit", "choice"), [(0.13, "tree"), (0.1299, "svm"), (0.1, "forest"), (0.0999, None), (0, None)]
)
def test_the_limit_includes_its_edge_and_overrules_the_band(limit, choice):
    assert choose(FOUR, max_cost=limit).choice == choice


def test_no_model_under_the_limit_is_said_with_the_nearest_miss():
    selection = choose(FOUR, max_cost=0.05)
    assert selection.band is None
    assert selection.summary.startswith(
        "No model meets the cost limit of 0.05: the lowest cost is 0.1 (forest)."
    )


def test_the_band_takes_the_best_models_own_standard_error():
    assert choose(table(("best", 0.1, 0.001, 9), ("vague", 0.12, 0.5, 1))).choice == "best"


def test_of_equal_best_costs_the_smaller_standard_error_counts():
    assert choose(table(("a", 0.1, 0.05, 9), ("b", 0.1, 0.01, 8)), t=1).band == pytest.approx((0.1, 0.11))


def test_size_breaks_only_exact_ties():
    columns = ("model", "cost", "se", "time", "size")
    assert (
        choose(table(("big", 0.1, 0.1, 1, 9), ("small", 0.11, 0.1, 1, 1), columns=columns)).choice == "small"
    )
    assert (
        choose(table(("big", 0.1, 0.1, 1, 9), ("small", 0.1, 0.1, 1.01, 1), columns=columns)).choice == "big"
    )


def test_near_ties_are_named():
    selection = choose(
        table(("a", 0.1, 0.1, 100), ("b", 0.1, 0.1, 114), ("c", 0.1, 0.1, 116), ("d", 0.9, 0.1, 101))
    )
    assert (selection.choice, selection.ties) == ("a", ("b",))
    assert "near-tie with b" in selection.summary


def test_overlapping_spreads_are_a_near_tie():
    spread = table(("a", 0.1, 0.1, 1), ("b", 0.1, 0.1, 2), ("c", 0.1, 0.1, 3))
    assert choose(spread.assign(time_low=[1, 1.5, 1.6], time_high=[1.5, 2, 3])).ties == ("b",)


@pytest.mark.parametrize(("cost", "beaten"), [(0.29, False), (0.2, True)])
def test_it_says_when_nothing_beats_the_majority_guess(cost, beaten):
    summary = choose(table(("Majority guess", 0.3, 0.02, 1), ("svm", cost, 0.02, 5))).summary
    assert summary.startswith("No model beats the majority guess") != beaten


@given(
    st.lists(st.tuples(*[st.integers(0, 6)] * 3), min_size=1, max_size=6),
    st.integers(0, 2),
    st.integers(0, 7),
)
@pytest.mark.slow
def test_the_rule_agrees_with_its_definition_in_any_order(rows, t, limit):
    named = [(f"m{place}", *row) for place, row in enumerate(rows)]
    allowed = [row for row in named if row[1] <= limit]
    cost, se = min((row[1:3] for row in allowed), default=(0, 0))
    finalists = [(time, own, name) for name, own, _, time in allowed if own <= cost + t * se]
    expected = min(finalists)[2] if finalists else None
    assert choose(table(*named), t, limit).choice == choose(table(*named[::-1]), t, limit).choice == expected


def test_tables_as_people_have_them():
    untouched = FOUR.copy()
    typed = FOUR.astype(str).rename(columns=lambda name: f" {name.title()} ")
    for given_table in (
        FOUR,
        typed,
        FOUR.set_index("model"),
        FOUR.to_dict("records"),
        FOUR.set_axis([7] * 4),
    ):
        assert choose(given_table).choice == "tree"
    pd.testing.assert_frame_equal(FOUR, untouched)


@pytest.mark.parametrize(
    ("given_table", "said"),
    [
        (FOUR.drop(columns="se"), "lacks se"),
        (FOUR[:0], "not 0"),
        ("results.csv", "must be a table"),
        (FOUR.assign(model="x"), "'x' appears twice"),
        (FOUR.assign(model=["a", None, "c", "d"]), "Row 2"),
        (FOUR.assign(cost=[0.1, np.nan, 0.1, 0.1]), "cost of 'svm'.*missing"),
        (FOUR.assign(se=-1), "se of 'forest'"),
        (FOUR.assign(time=np.inf), "time of 'forest'"),
        (FOUR.assign(time="3 ms"), "'3 ms'"),
        (FOUR.assign(Cost=1), "two columns called cost"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(given_table, said):
    with pytest.raises(InputError, match=said):
        choose(given_table)


@pytest.mark.parametrize(
    "rule", [{"t": -1}, {"t": np.nan}, {"t": "1"}, {"max_cost": -0.1}, {"max_cost": np.nan}]
)
def test_bad_rules_are_refused(rule):
    with pytest.raises(InputError, match="zero or more"):
        choose(FOUR, **rule)


def test_durations_take_the_unit_that_suits_them():
    assert [duration(seconds) for seconds in (2, 0.0009999, 3.21e-5, 4e-8)] == [
        "2 s",
        "1 ms",
        "32.1 µs",
        "40 ns",
    ]
