import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import precision_score, recall_score, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from separatrix import InputError, diagnose, read
from separatrix.core.engine import table as tables

pytestmark = pytest.mark.usefixtures("two_folds")


def customers(rows=600, seed=0, slope=3):
    """X, y, and each row's true chance of 1."""
    draw = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "score": draw.normal(size=rows),
            "age": draw.integers(18, 70, rows),
            "region": draw.choice(["north", "south", "<b>west</b>"], rows),
        }
    )
    chance = expit(slope * X["score"]).to_numpy()
    return X, pd.Series((draw.random(rows) < chance).astype(int), name="left"), chance


def three_classes(names=(2, 10, 30), rows=300):
    draw = np.random.default_rng(0)
    codes = draw.permutation(np.arange(rows) % 3)
    X = np.eye(3)[codes] * 2 + draw.normal(size=(rows, 3))
    return X, np.array(names)[codes], np.exp(2 * X) / np.exp(2 * X).sum(axis=1, keepdims=True)


def as_file(frame):
    return io.BytesIO(frame.to_csv(index=False).encode())


def test_the_true_chances_leave_no_room_and_a_blurred_model_does():
    X, y, chance = customers(2_000)
    best = diagnose(X, y, predictions=chance).headroom
    assert best.loc["auc", "yours"] == pytest.approx(roc_auc_score(y, chance))
    assert best.loc["error", "low"] <= 0
    assert best.attrs["advice"].startswith("Stop tuning")
    blurred = expit(X["score"] + np.random.default_rng(1).normal(size=len(y)))
    room = diagnose(X, y, predictions=blurred).headroom
    assert (room["low"] > 0).all()
    assert "try a linear model" in room.attrs["advice"]
    assert room.loc["error", "value"] == pytest.approx(room.loc["error", "yours"] - room.loc["error", "ours"])


def test_without_a_model_there_is_no_headroom():
    assert diagnose(*customers(100)[:2]).headroom is None


def test_a_column_of_predictions_is_no_feature_no_label_and_no_leak():
    X, y, _ = customers(300)
    frame = X.assign(left=y, answer=y)
    for found in (
        diagnose(as_file(frame), predictions="answer"),
        diagnose(read(frame, "left"), predictions=["answer"]),
        diagnose(frame.drop(columns="left"), y, predictions=["answer"]),
    ):
        assert found.data.y.name == "left"
        assert list(found.data.X) == list(X)
        codes = [each.code for each in found.findings]
        assert "predictions-too-good" in codes
        assert "possible-leak" not in codes


def test_arrays_follow_the_files_rows_where_some_have_no_label():
    X, y, chance = customers(300)
    labels, known = y.mask(y.index % 7 == 0), y.index % 7 != 0
    for found in (
        diagnose(as_file(X.assign(left=labels)), label="left", predictions=chance),
        diagnose(read(X.assign(left=labels), "left"), predictions=chance[known]),
        diagnose(X, labels, predictions=list(chance)),
    ):
        assert found.headroom.loc["auc", "yours"] == pytest.approx(roc_auc_score(y[known], chance[known]))


@pytest.mark.parametrize("kind", [int, float, bool, str])
def test_bare_labels_give_no_score_that_needs_a_ranking(kind):
    X, y, chance = customers(200)
    room = diagnose(X, y, predictions=(chance > 0.5).astype(kind)).headroom
    assert room.loc["error", "yours"] == pytest.approx(((chance > 0.5) != y).mean())
    assert room.loc[["auc", "average_precision"], ["value", "low", "high", "yours"]].isna().all(axis=None)


def test_columns_come_in_sorted_order_or_name_their_classes():
    X, y, chances = three_classes()
    error = (np.array([2, 10, 30])[chances.argmax(axis=1)] != y).mean()
    named = pd.DataFrame(chances, columns=["p_2", "p_10", "p_30"])[["p_30", "p_2", "p_10"]]
    for labels, given in ((y, chances), (y, named), (y.astype(str), chances)):
        assert diagnose(X, labels, predictions=given).headroom["yours"]["error"] == pytest.approx(error)


def test_slips_in_the_predictions_are_named():
    X, y, chance = customers(200)
    wide, labels, chances = three_classes(["a", "b", "c"])
    for arguments, given, words in [
        ((X, y), chance[:-1], "199 rows, but the data has 200"),
        ((X, y), 1 - chance, "wrong order.*probability of '1'"),
        ((X, y), 100 * chance, "between 0 and 1"),
        ((X, y), np.column_stack([chance, chance]), "add up to 1"),
        ((X, y), np.where(chance > 0.5, "yes", "no"), "the classes are '0' and '1'"),
        ((X, y), np.full(200, np.nan), "missing in every row"),
        ((X, y), "nowhere", "nowhere"),
        ((wide, labels), chances[:, [0, 2, 1]], "wrong order"),
        ((wide, labels), chances[:, :2], "each of the 3 classes needs one"),
    ]:
        with pytest.raises(InputError, match=words):
            diagnose(*arguments, predictions=given)


def test_a_pipeline_gets_its_own_columns_on_our_folds_and_stays_unfitted():
    X, y, _ = customers(300)
    X["id"] = np.arange(300)
    model = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["region"]), ("passthrough", [0]), ("drop", "id")),
        LogisticRegression(),
    )
    found = diagnose(X, y, model=model)
    theirs = cross_val_predict(model, X, y, cv=found.splits(), method="predict_proba")[:, 1]
    assert found.headroom.loc["auc", "yours"] == pytest.approx(roc_auc_score(y, theirs), abs=1e-4)
    assert not hasattr(model[-1], "coef_")


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier()])
def test_a_bare_model_gets_numbers_where_it_cannot_use_the_columns(model):
    X, y, _ = customers(300)
    room = diagnose(X.assign(age=X["age"].mask(X.index % 5 == 0)), y, model=model).headroom
    assert room.loc["auc", "yours"] > 0.85
    assert "as numbers" in room.attrs["method"]


def test_a_model_that_fails_or_is_none_is_a_clear_error():
    X, y, chance = customers(100)
    with pytest.raises(InputError, match=r"Your model failed on our folds .*'C' parameter"):
        diagnose(X, y, model=LogisticRegression(C=-1))
    with pytest.raises(InputError, match="not an estimator"):
        diagnose(X, y, model=LogisticRegression)
    with pytest.raises(InputError, match="not both"):
        diagnose(X, y, model=LogisticRegression(), predictions=chance)


@pytest.mark.parametrize("for_whom", ["yours", "every model"])
def test_a_planted_segment_is_found_and_blamed_rightly(for_whom):
    X, y, chance = customers(3_000, slope=10)
    inside, coin = (X["region"] == "north") & (X["age"] < 40), np.random.default_rng(1).random(len(y))
    if for_whom == "yours":
        chance = np.where(inside, coin, chance)
    else:
        y = y.mask(inside, coin.round())
    worst = diagnose(X, y, predictions=chance).segments().iloc[0]
    assert sorted(worst["columns"]) == ["age", "region"]
    assert "region = north" in worst["rule"]
    assert np.mean(np.isin(X.index, worst["positions"]) != inside) < 0.02
    assert worst["hard_for"] == for_whom
    assert worst["inside"] > 0.4 > 0.1 > worst["outside"]


@pytest.mark.slow
def test_mistakes_that_go_with_subjects_and_no_column_give_no_segment():
    alarms = 0
    for seed in range(10):
        draw, subjects = np.random.default_rng(seed), np.arange(600) // 15
        X, y = draw.normal(size=(40, 6))[subjects], draw.integers(2, size=600)
        is_wrong = draw.random(600) < draw.choice([0.1, 0.7], 40)[subjects]
        alarms += len(diagnose(X, y, subjects, predictions=y ^ is_wrong).segments()) > 0
    assert alarms <= 1


def test_thresholds_count_as_scikit_learn_does():
    X, y, chance = customers(300)
    found = diagnose(X, y, predictions=chance.round(1))
    line = found.thresholds(costs={(1, 0): 5}).set_index("threshold").loc[0.7]
    flagged = chance.round(1) >= 0.7
    cost = (5 * (y & ~flagged).sum() + ((1 - y) & flagged).sum()) / 300
    expected = precision_score(y, flagged), recall_score(y, flagged), flagged.sum(), cost
    assert line.tolist() == pytest.approx(expected)
    assert found.thresholds(positive=0).attrs == {"positive": "0", "model": "yours"}
    with pytest.raises(InputError, match="two classes"):
        diagnose(*three_classes()[:2]).thresholds()


def test_predictions_and_splits_follow_the_callers_rows():
    X, y, _ = customers(300)
    X, y = X.sample(frac=1, random_state=0), y.mask(y.index < 10).sample(frac=1, random_state=0)
    found = diagnose(X, y)
    said, known = found.predictions(), y.notna()
    assert said.index.equals(X.index)
    assert list(said) == [0, 1]
    assert said[1].notna().equals(known.rename(1))
    assert roc_auc_score(y[known], said[1][known]) == pytest.approx(found.scores["value"]["auc"])
    assert sorted(np.concatenate([test for _, test in found.splits()])) == np.flatnonzero(known).tolist()


def test_earlier_rows_have_no_prediction_and_rows_outside_the_sample_do(monkeypatch):
    X, y, _ = customers(400)
    found = diagnose(X, y, time=np.arange(400))
    assert found.predictions()[1].isna().tolist() == [True] * 200 + [False] * 200
    assert all(train.max() < test.min() for train, test in found.splits())
    monkeypatch.setattr(tables, "_most_rows", lambda _: 150)
    assert roc_auc_score(y, diagnose(X, y).predictions()[1]) > 0.85


def test_the_model_takes_the_users_table_however_it_comes():
    X, y, _ = customers(400)
    y = (y == 1) ^ (X["region"] == "south")
    X = X.assign(id=np.arange(400), seen=pd.Timestamp("2024-01-01") + pd.to_timedelta(X["age"], "D"))
    model = diagnose(X.assign(left=y), label="left", group=False, time=False).model()
    said = model.predict_proba(X)
    assert is_classifier(model)
    assert model.classes_.tolist() == [False, True]
    assert model.score(X, y) > 0.8
    assert model.predict(X).dtype == bool
    assert model.predict_proba(X.iloc[::-1, ::-1].assign(more="x")) == pytest.approx(said[::-1], abs=1e-5)
    assert model.predict_proba(X.iloc[[7]]) == pytest.approx(said[[7]], abs=1e-5)
    assert model.predict_proba(X.head(1).assign(region="moon", age=np.nan)).sum() == pytest.approx(1)
    assert clone(model).fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.7
    with pytest.raises(InputError, match=r"lacks 1 column.*'score'"):
        model.predict(X.drop(columns="score"))


def test_the_model_reads_text_and_arrays():
    texts = [f"the {word} parcel number {at} came today" for at in range(30) for word in ("broken", "lovely")]
    model = diagnose(texts, ["bad", "good"] * 30).model()
    assert model.predict(["a lovely parcel", "it came broken"]).tolist() == ["good", "bad"]
    assert clone(model).fit(texts, [1, 0] * 30).predict(["a lovely parcel"]).tolist() == [0]
    X, y, _ = three_classes()
    model = diagnose(np.column_stack([y, X]), y).model()  # The first column is set aside as a leak.
    assert model.classes_.tolist() == [2, 10, 30]
    assert 0.8 < model.score(np.column_stack([y, X]), y) < 1


@pytest.mark.slow
def test_the_model_survives_pickling_into_another_process():
    X, y, _ = customers(200)
    model = diagnose(X.assign(id=[f"secret{at}" for at in X.index]), y).model()
    assert b"secret" not in pickle.dumps(model)
    code = "import pickle, sys; m, X, y = pickle.load(sys.stdin.buffer); print(m.score(X, y), m.fit(X, y))"
    ran = subprocess.run([sys.executable, "-c", code], input=pickle.dumps((model, X, y)), capture_output=True)
    assert float(ran.stdout.split()[0]) == model.score(X, y)
