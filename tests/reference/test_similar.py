import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from separatrix import InputError, diagnose, reference
from separatrix.cli import main
from separatrix.core.base.files import checksum
from separatrix.core.base.progress import silent
from separatrix.core.building import source_scores
from separatrix.core.building.panel_errors import describe_panel
from separatrix.core.building.sources import ReferenceSource, read_source
from separatrix.core.building.trials import neighbours_trial, picking_trial
from separatrix.core.classifiers.competence import panel_models
from separatrix.core.classifiers.picking import Picker, regrets
from separatrix.core.diagnosis.diagnosis import results_of
from separatrix.core.reference.layout import EVERYDAY_ERRORS_FILE, SCORES_FILE
from separatrix.core.reference.similar import ERRORS, most_like, whole_problems
from separatrix.core.reference.tables import FOLDER, read_table


def table(rows=600, gap=2.0, share=0.5):
    rng = np.random.default_rng(0)
    y = np.arange(rows) < share * rows
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("abc")).assign(
        kind=rng.choice(list("pqr"), rows)
    )
    return X.assign(a=X["a"] + gap * y), y


def errors_of(X, y, subjects=None):
    found = source_scores.source_signature(ReferenceSource("made up", X, pd.Series(y), "everyday", subjects))
    return np.array([found[name] for name in ERRORS])


def test_every_source_is_described_scored_and_credited():
    sources = pd.concat([reference(name, by="source") for name in ("wider", "everyday")])
    pairs = pd.concat([reference(name) for name in ("wider", "everyday")])
    assert sorted(sources["source"]) == sorted(set(pairs["source"]) - {"noise"})
    assert sources["collection"].value_counts().to_dict() == {"everyday": 59, "wider": 20, "paper": 14}
    assert sources.drop(columns=["subjects", "leaks"]).replace("", None).notna().all(axis=None)
    assert {*sources["enough"], *sources["enough_balanced"]} <= set(panel_models())
    shares = sources["shares"].map(lambda text: np.array(text.split(), float))
    assert shares.map(len).tolist() == sources["classes"].tolist()
    assert shares.map(sum).tolist() == pytest.approx([1] * 93, abs=0.002)


def test_show_prints_the_sources():
    words = ["reference", "show", "--collection", "everyday", "--by", "source"]
    printed = CliRunner().invoke(main, words).stdout
    assert "mlc_churn (business): Whether a telephone customer left" in printed
    assert "5,000 rows, 19 features, 2 classes" in printed
    assert len(pd.read_csv(io.StringIO(CliRunner().invoke(main, [*words, "--format", "csv"]).stdout))) == 59


def test_neighbours_tell_a_left_out_sources_scores_better_than_the_median_or_its_size():
    sources = whole_problems()
    trial = neighbours_trial(sources)
    assert (trial["neighbours"] + 2 * trial["gain_se"] < trial[["median", "by_size"]].min(axis=1)).all()
    scores = ["auc", "balanced_error", "balanced_error_guess"]
    shuffled = sources.assign(**sources[scores].sample(frac=1, random_state=0).reset_index(drop=True))
    trial = neighbours_trial(shuffled)
    assert (trial["neighbours"] + 2 * trial["gain_se"] > trial["median"]).all()


@pytest.mark.slow
def test_the_picking_trial_rewards_measures_that_do_tell():
    sources, linear = whole_problems()[:16], np.arange(16) % 2
    rigged = sources.assign(**dict.fromkeys([*panel_models(), *ERRORS], 0.3), rows=99, features=9, classes=2)
    rigged = rigged.assign(
        majority=0.5, plane=0.4 * linear, **{"RBF SVM": 0.3 - 0.2 * linear, "Full tree": 0.1 + 0.2 * linear}
    )
    # Without a source, the other half is the larger one, so the best on the others is always wrong.
    assert picking_trial(rigged)["regret"].tolist() == pytest.approx([20, 20, 0])


@pytest.mark.slow
def test_picking_from_the_measures_beats_the_forest_beyond_its_standard_error():
    # Five folds of sources, since leaving out each alone takes a quarter of a minute.
    sources = whole_problems()
    lost, fold, gains = regrets(sources), np.arange(len(sources)) % 5, []
    for held in range(5):
        picker = Picker(sources[fold != held])
        for at in np.flatnonzero(fold == held):
            gains.append(lost["Random forest"][at] - lost[picker.pick(sources[at : at + 1])][at])
    assert np.mean(gains) > pd.Series(gains).sem()


def test_a_curved_boundary_gets_a_model_that_can_follow_it():
    X = np.random.default_rng(0).normal(size=(1000, 4))
    flexible = ("RBF SVM", "Random forest", "Gradient boosting", "Neural network")
    assert diagnose(X, X[:, 0] * X[:, 1] > 0).first_to_try() in flexible


@pytest.mark.slow
def test_units_names_and_order_do_not_move_the_neighbours(two_folds):
    X, y = table()
    found = diagnose(X, y)
    other = X.assign(a=X["a"] * 1e-4, b=X["b"] * 1e6 + 7, kind=X["kind"].map({"p": "z", "q": "y", "r": "x"}))
    similar = diagnose(other[::-1], np.where(y, "no", "yes")[::-1], seed=3).similar()
    pd.testing.assert_frame_equal(similar, found.similar(), atol=1e-4)
    assert (similar["source"].nunique(), similar["same"].any()) == (5, False)
    assert similar["auc"].mean() == pytest.approx(0.92, abs=0.06)


def test_a_rare_class_does_not_make_the_signature_easy():
    assert errors_of(*table(8000, 1, share=0.03)) == pytest.approx(errors_of(*table(8000, 1)), abs=0.06)


@pytest.mark.parametrize("role", ["groups", "time"])
@pytest.mark.slow
def test_rows_of_one_subject_or_stretch_of_time_are_no_neighbours(role, two_folds):
    rng, unit = np.random.default_rng(0), np.repeat(np.arange(60), 8)
    X, y = rng.normal(size=(60, 4))[unit] + 0.05 * rng.normal(size=(480, 4)), rng.permutation(60)[unit] % 2
    honest = diagnose(X, y, **{role: unit}).similar()
    assert honest["auc"].mean() < 0.72 < diagnose(X, y, groups=False, time=False).similar()["auc"].mean()


def test_many_classes_constant_features_and_too_few_rows():
    y = np.repeat(np.arange(200), 6)
    assert errors_of(pd.DataFrame({"x": y + np.random.default_rng(0).random(1200) / 10}), y)[2] == 0
    assert errors_of(pd.DataFrame({"x": np.ones(40)}), np.arange(40) % 2).tolist() == [0.5] * 5
    with pytest.raises(InputError, match="two classes of at least"):
        diagnose(*table(6)).similar()


@pytest.mark.slow
def test_text_gets_no_list_and_the_rest_is_still_completed(two_folds):
    rng = np.random.default_rng(0)
    words = [f"word{at}" for at in range(30)]
    notes = [" ".join(rng.choice(words[10 * (at % 2) :], 12)) for at in range(60)]
    frame = pd.DataFrame({"note": notes, "size": rng.random(60), "class": ["a", "b"] * 30})
    found = diagnose(frame, label="class", roles={"note": "text"})
    follow_up = results_of(found, silent).follow_up
    assert (follow_up.curve["measured"].any(), follow_up.similar) == (True, None)
    with pytest.raises(InputError, match="no text"):
        found.similar()


def test_a_table_of_a_sources_size_is_not_taken_for_it():
    own = (
        whole_problems().set_index("source").loc["crabs", ["rows", "features", "classes", *ERRORS]].to_dict()
    )
    assert most_like(own).query("same")["source"].tolist() == ["crabs"]
    assert not most_like(own | {"vote": own["vote"] + 0.01})["same"].any()


@pytest.mark.slow
def test_a_source_is_recognised_and_a_changed_one_finds_it(shared, two_folds):
    churn = pd.read_csv(shared / "field" / "mlc_churn.csv")
    for rows, same in ((churn, True), (churn[7:], False)):
        first = diagnose(rows, label="churn").similar().iloc[0]
        assert (first["source"], first["same"]) == ("mlc_churn", same)


@pytest.mark.parametrize("file", ["field/birthwt.csv", "field/ChickWeight.csv", "uci-wider/ecoli.arff"])
@pytest.mark.slow
def test_the_shipped_scores_and_signatures_are_what_the_code_computes(shared, file):
    shipped = whole_problems().set_index("source").loc[(shared / file).stem]
    source = read_source(shared / file, shipped["collection"])
    found = source_scores.diagnosed(source) | source_scores.source_signature(source)
    assert found == pytest.approx(shipped[list(found)].to_dict(), abs=0.01)


def test_the_record_names_the_inputs_and_the_roles_are_those_of_the_folder(shared):
    record = json.loads((FOLDER / SCORES_FILE).with_suffix(".json").read_text("utf-8"))
    files = [path for name in ("uci", "uci-wider", "field") for path in (shared / name).iterdir()]
    assert record["sha256"] == {path.name: checksum(path) for path in files}
    assert record["panel"] == describe_panel()
    listed = pd.read_csv(shared / "field.csv", keep_default_na=False).set_index("name")
    shipped = reference("everyday", by="source").set_index("source").loc[listed.index]
    assert shipped[["subjects", "leaks", "rows"]].to_numpy().tolist() == (
        listed[["group", "leaks", "rows"]].to_numpy().tolist()
    )
    assert (shipped["auc"] - listed["auc"]).abs().median() < 0.02


@pytest.mark.slow
def test_an_interrupted_build_goes_on(tmp_path, monkeypatch, two_folds):
    X, _ = table(45)
    files = {tmp_path / f"{name}.csv": "everyday" for name in ("crabs", "skulls")}
    labels = {"crabs": np.arange(45) % 2, "skulls": np.arange(45) % 3}
    for path in files:
        path.touch()
    monkeypatch.setattr(source_scores, "source_files", lambda *_: files)
    monkeypatch.setattr(source_scores, "PANEL", source_scores.PANEL[1:2])
    monkeypatch.setattr(
        source_scores,
        "read_source",
        lambda path, kind: ReferenceSource(path.stem, X, pd.Series(labels[path.stem]).astype(str), kind),
    )

    def interrupt(step, _):
        if step == "skulls":
            raise KeyboardInterrupt

    steps, out = [], tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        source_scores.build_scores(None, None, None, out, interrupt)
    assert source_scores.build_scores(None, None, None, out, lambda step, _: steps.append(step)) == 2
    assert steps == ["skulls", "The pairs of crabs", "The pairs of skulls"]
    assert read_table(out / SCORES_FILE)["enough"].tolist() == ["Naive Bayes"] * 2
    assert read_table(out / EVERYDAY_ERRORS_FILE)["Naive Bayes"].between(0, 1).tolist() == [True] * 4
