"""Subjects, time and copies wherever rows are shuffled, sampled or held out."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import separatrix
from separatrix.core.data.dataset import Dataset
from separatrix.core.data.samples import drawn
from separatrix.core.explain.chance import whole_against_chance


def people(rng, sizes, labels, effect=0.0):
    """Each person's rows are alike. `labels` gives each person's chance of the second class."""
    person = np.repeat(np.arange(len(sizes)), sizes)
    y = rng.random(len(person)) < labels[person]
    X = rng.normal(size=(len(sizes), 3))[person] + rng.normal(0, 0.2, (len(person), 3))
    return X + effect * y[:, None], y, {"groups": person}


def drifting(rng, each=1, effect=0.0):
    walks = lfilter([0.44], [1, -0.9], rng.normal(size=(160 // each, 4)), axis=0).repeat(each, axis=0)
    y = walks[:, 0] > np.median(walks[:, 0])
    X = walks[:, 1:] + rng.normal(0, 0.05, (160, 3)) + effect * y[:, None]
    return X, y, {"time": np.arange(160) // each}


def walking(rng, effect=0.0):
    walks = rng.normal(size=(400, 4)).cumsum(axis=0)
    y = walks[:, 0] > np.median(walks[:, 0])
    return walks[:, 1:] / walks[:, 1:].std(axis=0) + effect * y[:, None], y, {"time": np.arange(400)}


def copied(rng, effect=0.0):
    y = np.arange(80) % 2
    rows = np.r_[:80, rng.integers(80, size=40)]
    return (rng.normal(size=(80, 3)) + effect * y[:, None])[rows], y[rows], {}


def panel(rng, effect=0.0):
    walks = lfilter([0.44], [1, -0.9], rng.normal(size=(8, 20, 4)), axis=1).reshape(160, 4)
    y = walks[:, 0] > 0
    return (
        walks[:, 1:] + effect * y[:, None],
        y,
        {"groups": np.arange(160) // 20, "time": np.arange(160) % 20},
    )


HALF = np.arange(30) % 2
TIED = {
    "unequal subjects": lambda rng, **more: people(rng, rng.integers(1, 9, 30), HALF, **more),
    "one class stays longer": lambda rng, **more: people(rng, 2 + 6 * HALF, HALF, **more),
    "labels vary in a subject": lambda rng, **more: people(
        rng, rng.integers(3, 9, 30), rng.random(30), **more
    ),
    "time": drifting,
    "random walks": walking,
    "several rows a time": lambda rng, **more: drifting(rng, 2, **more),
    "subjects through time": panel,
    "copies": copied,
}


def p_values(kind, seed, **more):
    X, y, roles = TIED[kind](np.random.default_rng(seed), **more)
    return whole_against_chance(Dataset.of(X, y, **roles).encoded(), 1, shuffles=99).p_values


@pytest.mark.parametrize("kind", TIED)
@pytest.mark.slow
def test_ties_between_rows_do_not_pass_for_signal_and_do_not_hide_it(kind):
    # Of 60 valid tests, 3 are expected at or below 0.05. Shuffling single rows puts nearly all there.
    alarms = pd.DataFrame(p_values(kind, seed) for seed in range(60)) <= 0.05
    assert alarms.sum().max() <= 8
    # Swapping runs of labels leaves few distinct shuffles, so in time only about four effects in five show.
    assert sum(4 * min(p_values(kind, seed, effect=2).values()) <= 0.05 for seed in range(20)) >= 14


@pytest.mark.parametrize("kind", ["unequal subjects", "time", "copies"])
def test_the_pairs_own_test_allows_for_ties(kind):
    X, y, roles = TIED[kind](np.random.default_rng(1))
    chance = separatrix.explain(X, y, **roles).chance()
    assert not chance.measures_see_it
    assert chance.how
    jittered = X + np.random.default_rng(0).normal(0, 1e-6, X.shape)
    assert separatrix.explain(jittered, y, groups=False, time=False).chance().measures_see_it


def test_labels_that_alternate_in_time_can_still_beat_chance():
    y = np.arange(100) % 2
    X = np.random.default_rng(0).normal(size=(100, 2)) + y[:, None]
    assert separatrix.explain(X, y, time=range(100)).chance().measures_see_it


def test_the_whole_problem_beats_chance_though_its_hardest_pair_does_not():
    rng, y = np.random.default_rng(0), np.arange(200) % 5
    X = pd.DataFrame({"u": rng.normal(size=200) + 3 * np.minimum(y, 3), "site": rng.choice(list("abc"), 200)})
    why = separatrix.explain(X, y)
    chance = why.chance()
    assert why.pair == ("3", "4")
    assert chance.p_value > 0.05 > chance.whole.p_value
    other = X.assign(u=X["u"] * 1e-9, site=X["site"].map({"a": "z", "b": "a", "c": "m"}))[::-1]
    again = whole_against_chance(Dataset.of(other, -y[::-1]).encoded(), 1)
    pd.testing.assert_frame_equal(again.shuffled, chance.whole.shuffled)


def test_noise_of_many_classes_is_chance():
    noise = (np.random.default_rng(seed).normal(size=(90, 3)) for seed in range(60))
    found = [whole_against_chance(Dataset.of(X, np.arange(90) % 6).encoded(), 1, 0, 99) for X in noise]
    assert np.mean([list(each.p_values.values()) for each in found]) == pytest.approx(0.5, abs=0.12)


@pytest.mark.parametrize("kind", ["unequal subjects", "time"])
def test_the_search_holds_out_subjects_or_later_rows(kind):
    aware, unaware = [], []
    for seed in range(4):
        X, y, roles = TIED[kind](np.random.default_rng(seed))
        aware.append(separatrix.explain(X, y, **roles).search().iloc[-1])
        unaware.append(separatrix.explain(X, y).search().iloc[-1])
    aware, unaware = (
        pd.DataFrame(lines)[["search_error", "held_out_error"]].mean() for lines in (aware, unaware)
    )
    assert (aware > unaware + 0.05).all()


def test_subsamples_are_of_whole_subjects_or_one_stretch_of_time():
    rng = np.random.default_rng(0)
    X, y, roles = people(rng, [5] * 30, HALF)
    sample = drawn(separatrix.explain(X, y, **roles)._pair.problem, 60, rng)
    assert np.unique(roles["groups"][sample.rows], return_counts=True)[1].tolist() == [5] * 12
    sample = drawn(separatrix.explain(X, np.arange(150) % 2, time=range(150))._pair.problem, 60, rng)
    assert np.ptp(sample.rows) <= 61


@pytest.mark.parametrize("groups", [np.zeros(24), np.arange(24) % 2, np.arange(24) // 23])
def test_too_few_subjects_get_an_answer_or_a_sentence(groups):
    X = np.random.default_rng(0).normal(size=(24, 3))
    why = separatrix.explain(X, np.arange(24) % 2, groups=groups, time=range(24))
    assert why.rows()["hardness"].between(0, 1).all()
    assert why.chance().p_value > 0.05
    assert len(why.features()) == 3
    assert why.what_if(rows=why.rows().index[2:])["rows"].tolist() == [24, 22]
    assert "explained-roles" in [notice.code for notice in why.notices]
