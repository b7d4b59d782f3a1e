"""Whatever a note, a lesson or a caption says of our data, measured. Change words and test together."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from plotly.io.json import to_json_plotly

from separatrix.components.pages.learn import lesson as lesson_page
from separatrix.components.pages.learn.lesson import PLACES
from separatrix.core.base.params import Params
from separatrix.core.base.wording import percent
from separatrix.core.classifiers.outcomes import OUTSIDE_BAND
from separatrix.core.classifiers.selection import choose
from separatrix.core.data.examples import example_file
from separatrix.core.diagnosis.assessment import assess
from separatrix.core.diagnosis.study import Study
from separatrix.core.learn import studies, too_good
from separatrix.core.learn.contest import contest
from separatrix.core.learn.exclusive_or import FORMS, race
from separatrix.core.learn.lessons import LESSONS, Race
from separatrix.core.learn.overlays import NOTES
from separatrix.core.learn.presets import PRESETS, apart, kinds
from separatrix.core.learn.solved import solve
from separatrix.core.measures.catalogue import PAPER
from separatrix.core.reading.choices import Choices, Limits
from separatrix.core.reading.reader import read_dataset
from separatrix.core.reference.placing import atlas
from separatrix.core.reference.projection import projection


def values(recipe, **changes):
    return solve(replace(recipe, **changes)).values


def recipes(lesson, step):
    return [scene.recipe for scene in LESSONS[lesson].steps[step - 1].stage.scenes]


MISLEADING = {
    "F1": lambda case: values(case)["F1"] < 0.05 and values(case)["N3"] == 0,
    "F2": lambda case: values(case)["F2"] > 0.8 and values(case)["L2"] == 0,
    "F3": lambda case: values(case)["F3"] < 0.5 and values(case, noise=0)["F3"] == 1,
    "L1": lambda case: values(case)["L1"] < values(case, extra=0)["L1"] / 2,
    "L2": lambda case: case.imbalance == 95 and values(case)["L2"] == pytest.approx(0.05, abs=0.01),
    "L3": lambda case: (case.rows, case.extra + 2, values(case)["L3"]) == (30, 22, 0),
    "N1": lambda case: values(case)["N1"] > 0.5 and values(case)["L2"] == 0,
    "N2": lambda case: values(case)["N2"] > 0.9 and values(case, extra=0)["N2"] < 0.2,
    "N3": lambda case: values(case)["N3"] > 1.4 * values(case)["L2"],
    "N4": lambda case: case.extra + 2 == 22 and values(case)["N4"] < 0.02,
    "T1": lambda case: values(case)["T1"] > 0.5 and values(case)["N3"] == 0,
    "T2": lambda case: values(case)["T2"] == values(case, shape="gaussians")["T2"],
}


@pytest.mark.parametrize("name", PAPER)
def test_each_measure_misleads_as_its_note_says(name):
    assert MISLEADING[name](NOTES[name].case)


@pytest.mark.parametrize("place", PLACES, ids=lambda place: place.path)
@pytest.mark.slow
def test_every_step_answers_each_of_its_dials(place):
    stage, queue = place.step.stage, SimpleNamespace(result=lambda job: too_good.Errors(0.3, 0.1, 0.05, 0.5))
    for dial in stage.dials:
        # The race takes as long as it is asked to.
        last = dial.low + dial.step if isinstance(stage, Race) else dial.high
        ends = [Params({dial.name: end}) for end in (dial.low, last)]
        low, high = (lesson_page.frame(stage, params, queue) for params in ends)
        assert len(low.plots) == len(high.plots) == len(lesson_page.panels(stage))
        assert to_json_plotly(low.plots) != to_json_plotly(high.plots)
        assert low.texts
        assert high.texts
        assert not any(params.rejected for params in ends)


def test_ambiguity():
    (clouds,) = recipes("reasons", 1)
    solved = [solve(replace(clouds, overlap=overlap)) for overlap in (0, 60, 100)]
    assert (np.diff([each.values["N3"] for each in solved]) > 0.05).all()
    assert solved[0].place[0] < 0
    assert solved[-1].place[0] > studies.places("noise")["PC1"].min()


def test_boundary():
    _, spirals = recipes("reasons", 2)
    for rotation in (0, 50, 135):
        assert values(spirals, rotation=rotation)["L2"] > 0.25
        assert values(spirals, rotation=rotation)["N3"] < 0.01


def test_sparsity():
    noise, board = recipes("reasons", 3)
    assert values(noise)["N1"] == pytest.approx(values(board)["N1"], abs=0.1)
    assert values(noise, rows=600)["N1"] > 0.6
    assert values(board, rows=600)["N1"] < 0.15


def test_the_line_and_the_neighbour_disagree():
    board, margin = recipes("one-number", 1)
    assert values(board)["L2"] > 1 / 3
    assert {values(margin, draw=draw)["L2"] for draw in range(100)} == {0}
    assert values(margin)["N3"] > values(board)["N3"]
    assert values(margin, rows=600)["N3"] < 0.02


def test_rotation_moves_f1_alone():
    board, margin = recipes("one-number", 3)
    assert max(values(board)["F1"], values(margin)["F1"]) < 0.2
    assert values(margin, rotation=45)["F1"] > 5
    for recipe in (board, margin):
        assert all(values(recipe, rotation=45)[name] == values(recipe)[name] for name in ("L2", "N3"))


def test_noise_looks_easier():
    (random,) = recipes("noise", 1)
    assert values(random)["L2"] > 0.3
    assert values(random, extra=20)["L2"] == 0
    path = studies.noise_path()
    assert list(path.index) == list(range(1, 101))
    assert set(path["rows"]) == {2000}
    assert (path[["F2", "L2"]].tail(10).max() < path[["F2", "L2"]].head(10).min()).all()
    assert path["N4"].iloc[-1] < 0.01
    assert studies.places("noise")["PC1"].corr(path["T2"], method="spearman") > 0.95
    assert path["N3"].between(0.45, 0.55).all()
    assert path["N1"].min() >= 0.6


def test_iris():
    pairs, place = studies.iris_pairs(), studies.places("iris")[["PC1", "PC2"]].to_numpy()
    assert list(studies.places("iris")["name"]) == list(LESSONS["cases"].steps[0].stage.dials[0].stops)
    assert list(pairs["separable"]) == [True, True, False]
    assert np.hypot(*(place[0] - place[1])) < (place[2, 0] - place[:2, 0].max()) / 3


def test_the_gaussians():
    path, place, noise = studies.gaussian_path(), studies.places("gaussians"), studies.places("noise")
    assert list(place.index) == list(range(1, 100))
    assert (path.loc[0, "N2"], path.loc[0, "N3"]) == (np.inf, 1)
    assert path.loc[1, "N3"] == pytest.approx(0.5, abs=0.05)
    assert path.loc[99, "L1"] == 0
    assert place.loc[1, "PC1"] > noise["PC1"].min()
    assert place.loc[99, "PC1"] < kinds(atlas())[0]["PC1"].median()
    assert place.loc[99, "PC3"] > place.loc[1, "PC3"] + 1
    assert noise.loc[100, "PC3"] < noise.loc[1, "PC3"] - 1


@pytest.mark.slow
def test_the_line_is_good_enough_only_with_few_rows():
    few, many = (choose(contest(rows)).table.set_index("model")["outcome"] for rows in (100, 1000))
    assert len(few) == 6
    assert few["Straight line"] != OUTSIDE_BAND
    assert many["Straight line"] == OUTSIDE_BAND


def instructions(form):
    """What the interpreter runs for the four inputs. It stands in for the time, which a test cannot trust."""
    events, before = [], sys.gettrace()

    def note(frame, event, argument):
        frame.f_trace_opcodes = True
        events.append(event)
        return note

    # Python 3.12 reports instructions only if some frame has asked for them beforehand.
    sys._getframe().f_trace_opcodes = True
    sys.settrace(note)
    for a, b in ((0, 0), (0, 1), (1, 0), (1, 1)):
        form.answer(a, b)
    sys.settrace(before)
    return events.count("opcode")


def test_size_does_not_tell_time():
    forms = race(100).assign(work=list(map(instructions, FORMS))).set_index("form").sort_values("characters")
    assert len(forms) == 6
    assert (forms.index[1], forms.index[-1]) == ("Library call", "List of cases")
    assert forms["work"].idxmax() == "Library call"
    assert forms.loc["Library call", "work"] > 3 * forms.loc["List of cases", "work"]
    assert forms["characters"].corr(forms["work"]) < 0.1


@pytest.mark.parametrize("name", PRESETS)
def test_every_caption_has_its_numbers(name):
    caption = PRESETS[name].ours(atlas())
    assert not {"nan", "inf"} & set(caption.replace(".", " ").replace(",", " ").split())


def test_figure_3():
    separable, nonseparable, noise = kinds(atlas())
    assert {"F1", "F2", "F3", "L2", "L3"} <= set(apart(separable, noise))
    assert not set(apart(separable, nonseparable)) & set(apart(nonseparable, noise))
    assert 3 < separable.loc[separable["N3"] >= noise["N3"].min(), "rows"].max() < 30


def test_figures_4_to_9():
    table = atlas()
    separable, nonseparable, noise = kinds(table)
    assert (separable[["L2", "L3"]] == 0).all(axis=None)
    assert table["F1"].between(separable["F1"].min(), nonseparable["F1"].max()).mean() > 0.5
    assert np.ptp(table.loc[table["F3"] < 0.2, "L3"]) > 4 * np.ptp(table.loc[table["F3"] > 0.8, "L3"])
    assert table["L2"].corr(table["L3"]) > 0.98
    assert (table.loc[table["kind"] != "noise", "F1"] <= noise["F1"].max()).mean() < 0.05
    assert table["N1"].corr(table["N3"]) > table["L2"].corr(table["N3"]) + 0.1
    assert np.ptp(table.loc[table["F2"] < 0.01, "T1"]) > 0.5
    assert table["F2"].corr(table["L3"], method="spearman") > 0.5
    assert np.ptp(table.loc[table["T1"] > 0.99, "F3"]) > 0.9
    assert separable.loc[separable["N1"] > 0.6, "T2"].max() < noise["T2"].min()


def test_figure_10_and_table_2():
    assert (np.diff([kind["PC1"].median() for kind in kinds(atlas())]) > 0).all()
    cosines = projection().cosines()
    assert (cosines.iloc[:2] > 0.9).all()
    assert (cosines.iloc[2:] < 0.9).all()


@pytest.mark.slow
def test_each_trap_of_the_clinic_makes_the_score_too_good():
    visits = too_good.visits()
    assert visits["patient"].value_counts().tolist() == [6] * 120
    assert visits["label"].value_counts().tolist() == [360, 360]
    assert set(visits.dropna()["label"]) == {"relapsed"}
    for by_patient, seen in ((False, 1), (True, 0)):
        tested = too_good.tested_rows(by_patient)
        assert visits["patient"][tested].isin(visits["patient"][~tested]).mean() == pytest.approx(
            seen, abs=0.02
        )
    study = Study(read_dataset(example_file("clinic"), Choices(), Limits()))
    errors, assessment = too_good.errors_of(study), assess(study)
    # The loss of either column alone is within luck, so the finding must not name only one.
    few = [sorted(each.columns) for each in assessment.doubts if each.code == "rests-on-few"]
    assert few == [["glucose", "weight"]]
    assert errors.shuffled < 0.05
    assert errors.honest > 0.25
    assert errors.with_leak < 0.15
    said = {each.code: each.message for each in assessment.doubts}
    assert f"error of {percent(errors.honest)} " in assessment.outlook
    assert f"shuffled rows give {percent(errors.shuffled)}." in said["repeated-subjects"]
    assert f"with it, {percent(errors.with_leak)}." in said["possible-leak"]
