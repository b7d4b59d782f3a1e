import pandas as pd
import pytest
from reading_tables import notice, read, sample

from separatrix import InputError
from separatrix.core.reading.choices import Choices, Limits
from separatrix.core.reading.second_file import read_like

TRAIN = sample().assign(id=range(40), zone=[10, 20] * 20, seen=pd.date_range("2024-01-01", periods=40))


def second(test, train=TRAIN, header=True, **choices):
    first = read(train.to_csv(index=False, header=header), **choices)
    content = test.to_csv(index=False, header=header).encode()
    return first, read_like(first, content, Choices(**choices), Limits())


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
    data = read_like(first, b"1 1:7\n", Choices(), Limits())
    assert (data.X.to_numpy().tolist(), data.y.tolist()) == ([[7, 0, 0]], ["+1"])
