import numpy as np
import pandas as pd
import pytest
from made_up_text import codes, sentences
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline

from separatrix import compare, read

pytestmark = pytest.mark.slow


def mixed():
    rng = np.random.default_rng(0)
    table = sentences(80).assign(size=rng.random(80), colour=rng.choice(["red", "blue"], 80))
    table.loc[3, ["note", "size"]] = None
    return table.assign(image=list(rng.random((80, 3))), name=[f"Ann Lee{at}" for at in range(80)])


def accuracy_of(snippet, **given):
    exec(snippet, given)
    return np.mean(given["predictions"] == np.asarray(given["y"]))


@pytest.mark.parametrize("table", [sentences(80), mixed()], ids=["alone", "mixed"])
def test_models_get_the_words_in_a_form_that_they_take(table):
    data = read(table, "label")
    own = make_pipeline(TfidfVectorizer(), MultinomialNB())
    found = compare(
        data,
        models={"sparse": LogisticRegression(), "dense": GaussianNB(var_smoothing=0.01), "own": own},
        folds=3,
        repeats=1,
    )
    assert (found.table["cost"] < 0.3).all()
    assert "matrix: dense." in codes(found.notices)["text-reduced"].message
    for name in found.table["model"]:
        assert accuracy_of(found.snippet(name), data=data, X=data.X, y=data.y) > 0.85


def test_the_default_panel_runs_on_a_callers_table():
    table = mixed().set_axis(range(100, 180))
    X, y = table.drop(columns="label"), table["label"]
    found = compare(X, y, folds=2, repeats=1)
    assert found.table["cost"].notna().all()
    assert accuracy_of(found.snippet("Logistic regression"), X=X, y=y) > 0.9


def test_a_list_of_texts_with_a_gap():
    X, y = list(mixed()["note"]), mixed()["label"]
    assert accuracy_of(compare(X, y, [MultinomialNB()], folds=2, repeats=1).snippet(), X=X, y=y) > 0.9


def test_vectors_alone():
    points = np.random.default_rng(0).normal(size=(80, 4))
    data = read(pd.DataFrame({"image": list(points), "label": points[:, 0] > 0}))
    found = compare(data, models=[LogisticRegression()], repeats=1)
    assert accuracy_of(found.snippet(), data=data, X=data.X, y=data.y) > 0.9
