"""A path, a table in memory, and X with y are read alike."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from reading_tables import notice

import separatrix
from separatrix import InputError, diagnose, measure
from separatrix.core.data import dataset
from separatrix.core.reading.arguments import dataset_of, second_dataset

ROWS = 120
COLUMNS = {
    "id": lambda rng: np.arange(ROWS) + 1,
    "person": lambda rng: [f"p{at // 6}" for at in range(ROWS)],
    "visits": lambda rng: rng.integers(9, size=ROWS),
    "signed_up": lambda rng: pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.permutation(ROWS), "D"),
    "weight": lambda rng: np.where(
        rng.random(ROWS) < 0.05, "?", rng.normal(70, 9, ROWS).round(1).astype(str)
    ),
    "dose": lambda rng: np.where(np.arange(ROWS) % 20, rng.random(ROWS).round(3), -999),
    "town": lambda rng: rng.choice(["Oslo", "oslo ", "Bern", "NA"], ROWS),
    "member": lambda rng: rng.random(ROWS) < 0.5,
    "name": lambda rng: [f"Ann Lee{at}" for at in range(ROWS)],
    "note": lambda rng: [" ".join(rng.choice(["rain", "cat", "sun", "dog", "old"], 8)) for _ in range(ROWS)],
}
LABELS = [[0, 1], [0.0, 1.0], [False, True], ["no", "yes"], ["No", "Yes", "no", "Y"]]


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    names = draw(st.lists(st.sampled_from(sorted(COLUMNS)), min_size=1, max_size=6, unique=True))
    size, labels = rng.normal(size=ROWS).round(3), np.array(draw(st.sampled_from(LABELS)))
    codes = (size + rng.normal(size=ROWS) > 0) + 2 * rng.integers(len(labels) // 2, size=ROWS)
    return pd.DataFrame({name: COLUMNS[name](rng) for name in names} | {"size": size, "class": labels[codes]})


def forms(table):
    """Each as the first arguments of diagnose."""
    X, y = table.drop(columns="class"), table["class"]
    found = [(io.BytesIO(table.to_csv(index=False).encode()),), (table,), (pa.table(table),), (X, y)]
    found.append((pa.table(X), y))
    if X.columns[0] in ("person", "visits"):
        found.append((X.set_index(X.columns[0]), y))
    return found


def codes(notices):
    return sorted(
        (each.code, each.severity, each.columns) for each in notices if each.code != "repeated-subjects"
    )


@pytest.mark.slow
@given(tables())
def test_every_form_gives_the_same_columns_and_notices(table):
    first, *others = (dataset_of(*form) for form in forms(table))
    for data in others:
        pd.testing.assert_frame_equal(data.X, first.X)
        pd.testing.assert_frame_equal(data.beside, first.beside)
        assert (data.texts, codes(data.notices)) == (first.texts, codes(first.notices))
        assert data.encoded().labels.tolist() == first.encoded().labels.tolist()


@pytest.mark.slow
@settings(max_examples=3, phases=[Phase.generate])
@given(tables())
def test_every_form_gives_the_same_findings_and_scores(table):
    trains, tests = forms(table[:90]), forms(table[90:])
    # Each form of the training set meets another form of the test set.
    tests = [form[0] if len(form) == 1 else form for form in tests[2:] + tests[:2]]
    first, *others = (diagnose(*train, test=test) for train, test in zip(trains, tests, strict=True))
    for found in others:
        assert (found.headline, codes(found.findings)) == (first.headline, codes(first.findings))
        pd.testing.assert_frame_equal(found.scores, first.scores)


def panel():
    rng = np.random.default_rng(0)
    person, year = np.divmod(np.arange(240), 6)
    traits = rng.normal(size=(40, 3))[person] + rng.normal(0, 0.05, (240, 3))
    table = pd.DataFrame({"person": person, "year": 2000 + year, **dict(zip("abc", traits.T, strict=True))})
    return table.assign(label=rng.integers(2, size=40)[person])


def test_the_levels_of_an_index_are_columns():
    table = panel()
    indexed = table.set_index(["person", "year"])
    X, y = indexed.drop(columns="label"), indexed["label"]
    for form in [(indexed,), (X, y), (io.BytesIO(indexed.to_parquet()),)]:
        pd.testing.assert_frame_equal(dataset_of(*form).X, dataset_of(table).X)
    for columns in ("guessed", "kept", "untouched"):
        assert dataset_of(X, y, "person", columns=columns).encoded().groups.tolist() == list(table["person"])
    assert list(dataset_of(X, y, ignore=0).X) == ["person", "year", "b", "c"]


def test_an_index_that_repeats_the_label_or_a_column_adds_nothing():
    table = panel().set_index(["label", "person"], drop=False)
    assert list(dataset_of(table[["person", "a"]], table["label"]).X) == ["person", "a"]


def test_an_array_of_numbers_loses_no_column_to_a_guess():
    X, y = np.c_[np.arange(40), np.ones(40), np.arange(40) % 7], np.arange(40) % 2
    with_gap = np.where(np.arange(120).reshape(40, 3) == 5, np.inf, X)
    for form in (X, X.tolist(), pd.DataFrame(X), with_gap, pd.DataFrame(with_gap)):
        assert dataset_of(form, y).X.shape == (40, 3)
    assert list(dataset_of(pd.DataFrame(X, columns=["row", "a", "b"]), y).X) == ["a", "b"]


@pytest.mark.parametrize("as_form", [pd.DataFrame, np.array])
def test_rows_that_are_left_out_keep_their_places(as_form):
    X = as_form(pd.DataFrame({"a": np.arange(8.0) ** 2}))
    data = dataset_of(X, [0, None, 1, 2, 0, 1, 2, 0], classes=[0, 1])
    assert (data.encoded().rows.tolist(), data.encoded().classes) == ([0, 2, 4, 5, 7], ("0", "1"))
    said = [each.code for each in (*data.notices, *data.encoded().notices)]
    assert said == ["rows-dropped", "classes-excluded"]


def test_the_arguments_of_read_work_with_x_and_y():
    X, y = panel().drop(columns="label"), panel()["label"]
    data = dataset_of(X, y, ignore="a", roles={"year": "category"}, missing=2000, trust="B", group="person")
    assert (list(data.X), data.trusted, data.group) == (["year", "b", "c"], ("b",), "person")
    assert data.X["year"].cat.categories.tolist() == [2001, 2002, 2003, 2004, 2005]
    assert set(dataset_of(X[["b"]].to_numpy(), X["a"], split=0).y) == {"<= 0", "> 0"}
    with pytest.raises(InputError, match="label is for reading a file"):
        dataset_of(X, y, label="a")


@pytest.mark.parametrize("function", ["diagnose", "compare", "explain"])
def test_a_misspelt_name_to_trust_is_refused(function):
    table = panel()
    for form in [(separatrix.read(table),), (table.drop(columns="label"), table["label"])]:
        with pytest.raises(InputError, match="no column 'yaer'; did you mean 'year'"):
            getattr(separatrix, function)(*form, trust="yaer")


@pytest.mark.parametrize("columns", ["guessed", "kept", "untouched"])
def test_a_column_to_trust_is_named_alike_in_every_form(columns):
    table = panel()
    for form in [(separatrix.read(table),), (table.drop(columns="label"), table["label"])]:
        assert dataset_of(*form, columns=columns, trust=["B", 2]).trusted == ("b", "a")


def test_the_measures_keep_every_column_and_read_its_cells():
    X = pd.DataFrame({"id": range(30), "size": [*map(str, np.arange(28) / 4), "?", "lost"]})
    y = np.arange(30) % 2
    profile = measure(X, y)
    pd.testing.assert_frame_equal(profile.pairs, measure(X.apply(pd.to_numeric, errors="coerce"), y).pairs)
    assert notice(profile, "stray-words").columns == ["size"]
    assert X["size"][28] == dataset_of(X, y, columns="untouched").X["size"][28] == "?"


@pytest.mark.parametrize("function", ["diagnose", "measure", "forecast", "compare", "explain"])
def test_indexes_in_another_order_are_refused(function):
    table = panel()
    with pytest.raises(InputError, match=r"X and y .* differ in order"):
        getattr(separatrix, function)(table[["a", "b"]].sort_values("b"), table["label"])


def test_so_are_those_of_the_roles_and_of_a_test_set():
    table = panel()
    X, y, mixed = table[["a", "b"]], table["label"], table.sort_values("b")
    for role in ("groups", "time"):
        with pytest.raises(InputError, match=f"y and {role} .* differ in order"):
            diagnose(X.to_numpy(), y, **{role: mixed["person"]})
    with pytest.raises(InputError, match=r"test set.* differ in order"):
        diagnose(X, y, test=(X, mixed["label"]))


def test_indexes_that_tell_nothing_are_paired_by_position():
    mixed = panel().sample(frac=1, random_state=0)
    part, X, y = mixed[:150], mixed[["a", "b"]], mixed["label"]
    for pair in [
        (X, y),
        (part[["a", "b"]].reset_index(drop=True), part["label"]),
        (X.rename_axis("key"), y.reset_index(drop=True)),
        (X, y.to_numpy()),
    ]:
        assert dataset_of(*pair).y.tolist() == list(pair[1])


def test_the_bins_of_pandas_keep_their_names_and_a_test_set_may_be_a_list():
    table = panel()
    X, y = table[["a"]].assign(b=pd.cut(table["b"], [-9, 0, 9])), pd.cut(table["c"], [-9, 1, 9])
    train = dataset_of(X, y)
    assert list(train.X["b"].cat.categories) == ["(-9, 0]", "(0, 9]"]
    for test in [(X, y), [X, y]]:
        assert second_dataset(train, test).y.tolist() == y.tolist()


def test_a_file_is_coded_once(monkeypatch, tmp_path):
    panel().to_csv(tmp_path / "panel.csv", index=False)
    calls, encode = [], dataset.encode
    monkeypatch.setattr(dataset, "encode", lambda *given: calls.append(1) or encode(*given))
    for get in (separatrix.read, dataset_of):
        get(tmp_path / "panel.csv").encoded()
    assert len(calls) == 2


@pytest.mark.parametrize(("levels", "rows"), [(90, 400), (300, 1000), (3000, 9000)])
def test_a_category_may_have_any_number_of_levels(levels, rows):
    places = np.arange(rows)
    table = pd.DataFrame({"code": [f"AB{at} 1CD" for at in places % levels], "label": places % 2})
    data = dataset_of(table.assign(own=[f"AB{at} 1CD" for at in places]))
    assert (data.X["code"].nunique(), list(data.beside)) == (levels, ["own"])


def labelled(labels, **choices):
    rows = "".join(f"{at % 7}.5,{label}\n" for at, label in enumerate(labels.split() * 10))
    return separatrix.read(io.BytesIO(f"x,label\n{rows}".encode()), **choices)


@pytest.mark.parametrize(
    ("labels", "merged"),
    [
        ("Y Yes N No", "No Yes"),
        ("pos positive negative", "negative positive"),
        ("1.1 1.10 1.2", "1.1 1.2"),
        ("01 1 2", "01 2"),
        ("yes 1 no 0", "0 1"),
        ("non-smoker non_smoker smoker", "non-smoker smoker"),
        ("café cafe tea", "cafe tea"),
        ("spam spam! ham", "ham spam"),
    ],
)
def test_labels_that_look_alike_stay_apart_until_the_question_is_answered(labels, merged):
    asked, apart, one = (labelled(labels, merge_labels=answer) for answer in (None, False, True))
    assert set(asked.y) == set(apart.y) == set(labels.split())
    assert set(one.y) == set(merged.split())
    assert [bool(notice(data, "label-spellings")) for data in (asked, apart, one)] == [True, False, False]


@pytest.mark.parametrize(
    "labels",
    [
        "1 1.0 +1 2",
        "A AB B O",
        "I II III VIII",
        "A AA AAA",
        "no none some",
        "1 10",
        "A+ A- A",
        "1_10 11_0",
        "ma má",
        "bee beetle ant cow dog",
    ],
)
def test_other_labels_raise_no_question(labels):
    assert not notice(labelled(labels), "label-spellings")


@pytest.mark.parametrize("kind", [list, np.array, pd.Categorical])
def test_the_question_is_asked_of_y_too(kind):
    X, y = np.arange(40.0)[:, None], kind(["Yes", "Yes", "yes ", "Y", "No"] * 8)
    data = dataset_of(X, y)
    assert set(data.y) == {"Yes", "Y", "No"}
    assert (
        notice(data, "label-spellings").severity
        == notice(measure(X, y), "label-spellings").severity
        == "warning"
    )
    assert set(dataset_of(X, y, merge_labels=True).y) == {"Yes", "No"}


@pytest.mark.parametrize(
    "choice",
    [{"ignore": "ward"}, {"group": "ward"}, {"roles": {"ward": "text"}}, {"ignore": ["ward", "bmi"]}],
)
def test_another_columns_role_never_changes_a_guessed_label(choice):
    rng = np.random.default_rng(0)
    words = {name: rng.choice(["a", "b", "c"], 60) for name in ("type", "ward")}
    table = pd.DataFrame({"age": rng.random(60), "died": np.arange(60) % 2, **words, "bmi": rng.random(60)})
    data = separatrix.read(table, **choice)
    assert separatrix.read(table).y.name == data.y.name == "died"
    assert "ward" not in data.label_candidates
    assert separatrix.read(table, ignore="died").y.name != "died"
