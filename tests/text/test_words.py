import numpy as np
import pandas as pd
import pytest
from made_up_text import FILLER, TOPICS, codes, sentences
from scipy import sparse

import separatrix
from separatrix import InputError, diagnose, explain, measure, read


def error(found):
    return found.scores.loc["error", "value"]


@pytest.fixture(scope="module")
def found():
    return diagnose(sentences(300, 3))


def test_text_alone_is_judged_by_its_words(found):
    assert (found.headline, error(found) < 0.02) == ("Easy", True)
    assert "words and characters" in found.assessment.method
    words = found.assessment.reasons.words
    for label, topic in TOPICS.items():
        assert set(topic) == set(words["word"][words["class"] == label][:6])
    assert codes(found.findings)["telling-words"].columns == ["note"]
    curve = found.curve()
    assert curve["error"].iloc[0] >= curve["error"].iloc[-1]


def test_the_measures_of_text_say_that_they_are_of_components(found):
    assert (found.profile.pairs["features"] == 30).all()
    assert "30 components" in codes(found.profile.notices)["measures-reduced"].message
    why = explain(found.data)
    assert (len(why.rows()), "measures-reduced" in codes(why.notices)) == (200, True)


@pytest.mark.parametrize("form", [list, pd.Series, np.array, pd.DataFrame])
@pytest.mark.slow
def test_every_form_and_order_of_the_texts_gives_the_same_scores(form):
    table = sentences(300, told=0.6)
    shuffled = table.sample(frac=1, random_state=1)
    again = diagnose(form(shuffled["note"]), shuffled["label"])
    pd.testing.assert_frame_equal(again.scores, diagnose(table).scores)


def test_the_measures_ignore_the_order_of_the_texts():
    table = sentences(told=0.6)
    first, second = (measure(list(each["note"]), each["label"]).pairs for each in (table, table[::-1]))
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.slow
def test_copies_of_texts_with_random_labels_teach_nothing():
    table = sentences(80, told=0)
    copied = pd.concat([table, table.assign(note=table["note"].str.upper()), table, table])
    X = copied[["note"]].assign(size=np.random.default_rng(0).random(320))
    for given in (list(copied["note"]), X):
        result = diagnose(given, copied["label"])
        assert result.headline == "No better than chance"
        assert "telling-words" not in codes(result.findings)


def test_a_wrong_label_comes_first_with_its_text():
    table = sentences()
    table.loc[7, "label"] = "animals"
    first = diagnose(table).suspects().iloc[0]
    assert (first.name, first["text"], first["suggested"]) == (7, table["note"][7], "weather")
    assert first["likely_wrong"]


def test_text_and_numbers_are_used_together_and_names_stay_out():
    table, rng = sentences(300), np.random.default_rng(0)
    size = rng.normal(size=300)
    y = (table["label"] == "animals") & (size > 0)
    X = table[["note"]].assign(size=size, name=[f"Ann Lee{at}" for at in range(300)])
    result = diagnose(X, y)
    assert error(result) < 0.08
    assert set(result.assessment.importance.index) == {"note", "size"}
    assert codes(result.findings)["columns-ignored"].columns == ["name"]


def test_the_reasons_name_the_column_that_decides_beside_a_vector_of_noise():
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    X = pd.DataFrame({"size": rng.normal(size=300) + 2 * y, "image": list(rng.random((300, 40)))})
    assert codes(diagnose(X, y).findings)["overlap"].columns == ["size"]


@pytest.mark.slow
def test_a_verdict_without_the_text_warns_of_it():
    table = sentences().assign(size=np.random.default_rng(0).random(120))
    data = read(table, "label")
    for result in (diagnose(table, label="label", ignore="note"), diagnose(data.X, data.y)):
        assert codes(result.findings)["text-left-out"].severity == "warning"
    profile = measure(data)
    pd.testing.assert_frame_equal(profile.pairs, measure(table[["size"]], table["label"]).pairs)
    assert "left out of the measures" in codes(profile.notices)["text-beside"].message


def test_authors_are_found_by_their_words():
    rng = np.random.default_rng(0)
    authors = np.arange(320) // 8
    own = ["".join(rng.choice(list("bcdfgklmnprst"), 7)) for _ in range(40)]
    notes = [" ".join([*rng.choice(FILLER, 6), own[author], own[author]]) for author in authors]
    labels = rng.permutation(40)[authors] % 2
    result = diagnose(pd.DataFrame({"user_id": authors, "note": notes, "label": labels}))
    assert codes(result.findings)["repeated-subjects"].columns == ["user_id"]
    assert error(result) > 0.3


@pytest.mark.slow
def test_a_test_set_is_scored_and_its_shift_is_told_in_words():
    train, test = sentences(), sentences(seed=1)
    assert "shift" not in codes(diagnose(train, test=test).findings)
    test["note"] += " regards"
    test.loc[3, "note"] = train["note"][3]
    by_arrays = diagnose(list(train["note"]), train["label"], test=(list(test["note"]), test["label"]))
    for result in (diagnose(train, test=test), by_arrays):
        said = codes(result.findings)
        assert "regards" in said["shift"].message
        assert len(said["shared-rows"].rows) == 1
        assert result.assessment.test.scores.loc["error", "value"] < 0.05


@pytest.mark.parametrize(
    "texts",
    [
        [f"{'今天下雨了' if at % 2 else '我的猫很好'}{chr(0x4E00 + at)}" for at in range(60)],
        [None if at == 0 else "🙂🙁"[at % 2] + "!" * at for at in range(60)],
    ],
)
def test_text_needs_no_spaces_or_letters(texts):
    assert error(diagnose(texts, np.arange(60) % 2)) < 0.05


def test_texts_without_any_word_are_no_better_than_chance():
    result = diagnose([""] * 40, np.arange(40) % 2)
    assert (result.headline, len(result.profile.pairs), len(result.suspects())) == (
        "No better than chance",
        1,
        40,
    )


def test_vectors_with_a_curved_boundary():
    points = np.random.default_rng(0).normal(size=(300, 3))
    table = pd.DataFrame({"image": list(points), "label": points[:, 0] * points[:, 1] > 0})
    result = diagnose(table)
    assert error(result) < 0.15
    assert codes(result.findings)["curved-boundary"].columns == ["image"]
    pd.testing.assert_frame_equal(
        diagnose(table[["image"]][::-1], table["label"][::-1]).scores, result.scores
    )


def test_a_huge_sparse_matrix_stays_sparse():
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    columns = np.column_stack([rng.integers(10, 2_000_000, (300, 5)), 5 * y + rng.integers(5, size=300)])
    X = sparse.csr_array((np.ones(1800), (np.arange(300).repeat(6), columns.ravel())), (300, 2_000_000))
    result = diagnose(X, y, test=(X[:50] * 2, y[:50]))
    assert error(result) < 0.02
    assert (len(result.suspects()), len(result.profile.pairs)) == (300, 1)


def test_bad_input_gets_a_sentence():
    with pytest.raises(InputError, match="labels too"):
        diagnose(["a b", "c d"])
    with pytest.raises(InputError, match=r"only 'v' \(nested\)"):
        diagnose(pd.DataFrame({"v": [[1, 2], [3]] * 10}), [0, 1] * 10)
    data = read(sentences())
    with pytest.raises(InputError, match="pass all that read gave"):
        separatrix.measure(data.X, data.y)
    with pytest.raises(InputError, match="test set has 2 columns without names"):
        diagnose(data, test=(np.ones((5, 2)), [0, 1, 0, 1, 0]))
