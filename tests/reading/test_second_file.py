import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from reading_tables import notice, read, sample
from scipy import sparse

import separatrix
from separatrix import InputError
from separatrix.core.reading.arguments import dataset_of
from separatrix.core.reading.second_file import read_like

TRAIN = sample().assign(id=range(40), zone=[10, 20] * 20, seen=pd.date_range("2024-01-01", periods=40))


def second(test, train=TRAIN, header=True, **choices):
    first = read(train.to_csv(index=False, header=header), **choices)
    content = test.to_csv(index=False, header=header).encode()
    return first, read_like(first, content)


def test_a_few_rows_in_another_order_and_spelling_read_like_the_training_set():
    test = (
        TRAIN.iloc[[0, 2, 4], ::-1]
        .assign(town=lambda rows: rows["town"].str.upper())
        .rename(columns=str.title)
    )
    first, data = second(test, roles={"zone": "category"}, time="seen")
    expected = first.take([0, 2, 4])
    pd.testing.assert_frame_equal(data.X, expected.X.reset_index(drop=True))
    pd.testing.assert_frame_equal(data.beside, expected.beside.reset_index(drop=True))
    assert (data.y.tolist(), data.time, data.notices) == (["bénin"] * 3, "seen", [])


@pytest.mark.parametrize("form", ["%m/%d/%Y", "%d/%m/%Y", "%m.%d.%Y"])
@pytest.mark.parametrize("rows", [[1, 2, 4], [4, 32, 2]])
def test_dates_keep_the_training_sets_order_of_day_and_month(form, rows):
    train = TRAIN.assign(seen=TRAIN["seen"].dt.strftime(form))
    _, data = second(train.iloc[rows], train, time="seen")
    assert data.beside["seen"].tolist() == TRAIN["seen"][rows].tolist()
    assert not notice(data, "date-order-assumed")


def test_a_day_above_12_overrules_the_training_sets_order():
    train, test = (TRAIN.assign(seen=TRAIN["seen"].dt.strftime(form)) for form in ("%m/%d/%Y", "%d/%m/%Y"))
    assert second(test, train, time="seen")[1].beside["seen"].tolist() == TRAIN["seen"].tolist()


def test_the_label_and_what_is_no_feature_may_be_absent():
    first, data = second(TRAIN.drop(columns=["class", "id", "seen"]))
    assert data.y.isna().all()
    assert data.beside.dtypes.equals(first.beside.dtypes)


def test_without_a_header_the_label_may_be_absent_from_the_front():
    train = sample().iloc[:, ::-1]
    first, data = second(train.iloc[:, 1:], train, header=False, label="first")
    pd.testing.assert_frame_equal(data.X, first.X)


def test_missing_columns_are_named():
    with pytest.raises(InputError, match="lacks 2 columns of the training set: 'income' and 'town'"):
        second(TRAIN.drop(columns=["income", "town"]))


def test_what_is_new_gets_a_notice_each():
    test = TRAIN[:4].assign(
        town=["Oslo", "Köln", "NA", "Oslo"], more=1, **{"class": ["malin", "other", "", "malin"]}
    )
    _, data = second(test, ignore=("zone",))
    assert data.X["town"].isna().tolist() == [True, False, True, True]
    assert "'town' has 'Oslo' in 2 rows" in notice(data, "new-categories").message
    assert "'other', in 1 row" in notice(data, "new-classes").message
    assert notice(data, "extra-columns").columns == ["more"]
    assert notice(data, "test-rows-unlabelled")


def test_the_training_set_decides_the_split_and_the_classes():
    upper = TRAIN.nlargest(5, "income")
    first, data = second(upper, label="income", split="median")
    assert set(data.y) == {first.y[upper.index[0]]}
    first, data = second(TRAIN, label="town", classes=("Köln", "Den Haag"))
    assert data.y.equals(first.y)


def test_libsvm_may_leave_out_a_feature():
    first = read("+1 1:2 3:4\n-1 1:1 2:5\n")
    data = read_like(first, b"1 1:7\n")
    assert (data.X.to_numpy().tolist(), data.y.tolist()) == ([[7, 0, 0]], ["+1"])


def description(train):
    return pickle.loads(pickle.dumps(train.take(np.arange(0))))


def test_every_form_is_read_alike_from_the_description_alone(tmp_path):
    train, rows = dataset_of(TRAIN, label="class", time="seen"), TRAIN.iloc[5:25, ::-1]
    rows.to_csv(tmp_path / "test.csv", index=False)
    expected, X = train.take(np.arange(5, 25)), rows.drop(columns="class")
    forms = [
        tmp_path / "test.csv",
        rows,
        pa.table(rows),
        (X, list(rows["class"])),
        separatrix.read(rows, "class"),
    ]
    for form in forms:
        data = read_like(description(train), form)
        pd.testing.assert_frame_equal(data.X, expected.X.reset_index(drop=True))
        assert (data.y.tolist(), data.beside["seen"].tolist()) == (list(rows["class"]), list(rows["seen"]))


@pytest.mark.parametrize("income", [None, "?", "refused", "12"])
def test_one_row_is_enough(income):
    train = description(dataset_of(TRAIN.assign(visit=range(40)), label="class", time="visit"))
    row = pd.DataFrame([{"town": "köln", "income": income, "Größe": 1, "zone": 10, "visit": None}], ["r"])
    data = read_like(train, row)
    assert data.X.dtypes.equals(train.X.dtypes)
    assert (data.X["town"][0], data.X["income"].fillna(-1)[0]) == ("Köln", 12 if income == "12" else -1)
    assert [each.code for each in data.notices] == (["stray-words"] if income == "refused" else [])


@pytest.mark.parametrize("trained", [[0, 1], [0.0, 1.0], ["0", "1"], [False, True], ["False", "True"]])
@pytest.mark.parametrize("tested", [[0, 1], [0.0, 1.0], ["0.0", "1"], [False, True], ["false", "True"]])
def test_labels_take_the_training_sets_spelling(trained, tested):
    X = np.arange(8.0).reshape(4, 2)
    data = read_like(description(dataset_of(X, trained * 2)), (X[:2], tested))
    assert (list(map(repr, data.y)), data.notices) == (list(map(repr, trained)), [])


def test_labels_that_the_training_set_lacks_stay_as_they_are():
    X = np.arange(8.0).reshape(4, 2)
    data = read_like(dataset_of(X, ["yes", "no"] * 2), (X, [1, 0, 1, 0]))
    assert (data.y.tolist(), data.notices[0].code) == (["1", "0", "1", "0"], "new-classes")
    merged = dataset_of(X, ["Yes", "No", "Y", "No"], merge_labels=True)
    assert read_like(merged, (X, ["Y", "N", "yes", "maybe"])).y.tolist() == ["Yes", "No", "Yes", "maybe"]


def test_a_subject_column_that_left_the_features_is_read_beside_them():
    train = dataset_of(TRAIN, label="class").with_role("group", "zone").with_role("time", np.arange(40))
    data = read_like(description(train), TRAIN[:2])
    assert (list(data.X), data.beside["zone"].tolist()) == (list(train.X), [10, 20])


def test_columns_without_names_go_by_position():
    X, y = TRAIN[["Größe", "income"]], TRAIN["class"]
    for form in (X.to_numpy(), X.to_numpy().tolist(), pd.DataFrame(X.to_numpy()), sparse.csr_array(X)):
        pd.testing.assert_frame_equal(read_like(dataset_of(X, y), form).X, X)
    assert read_like(dataset_of(X.to_numpy(), y, ignore=0), X.to_numpy()).X["x1"].equals(X["income"])


@pytest.mark.parametrize(
    "test",
    [
        b"",
        "absent.csv",
        np.ones(3),
        np.ones((3, 3)),
        (np.ones((3, 2)), [0, 1]),
        pd.DataFrame({"x0": [1.0]}),
        pd.DataFrame({"x0": list("abcdefgh"), "x1": 1}),
    ],
)
def test_every_error_says_that_the_test_set_is_meant(test):
    with pytest.raises(InputError, match="test set"):
        read_like(dataset_of(np.arange(8.0).reshape(4, 2), [0, 1] * 2), test)


def test_numbers_take_the_training_sets_unit_and_decimal_mark():
    rows = "".join(f"{at},5 kg;{at},25;{at}%;{at % 2}\n" for at in range(30))
    train = read(f"mass;size;share;class\n{rows}")
    row = pd.DataFrame({"mass": ["500 g"], "size": ["1,250"], "share": ["5%"]})
    assert read_like(description(train), row).X.to_numpy().tolist() == [[0.5, 1.25, 0.05]]
    pd.testing.assert_frame_equal(read_like(train, train.X).X, train.X)
    in_grams = read(f"mass;size;share;class\n{rows.replace('kg', 'g')}")
    np.testing.assert_allclose(read_like(train, in_grams).X["mass"], train.X["mass"] / 1000)
    for cells in ({"mass": "3 km"}, {"share": "5"}):
        with pytest.raises(InputError, match=r"in the training set, and .* in the test set"):
            read_like(train, row.assign(**cells))
