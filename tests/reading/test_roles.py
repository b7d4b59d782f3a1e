import click
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from reading_tables import notice, read

from separatrix import InputError, measure
from separatrix.cli.options import reading_options
from separatrix.core.reading.choices import Choices, Limits, with_choice, with_role
from separatrix.core.reading.inspection import inspect

N = 120
RANDOM = np.random.default_rng(0)
X, W = RANDOM.normal(size=(2, N)).round(3)


def cycle(*values):
    return np.resize(np.array(values, object), N)


def text(header=True, **columns):
    return pd.DataFrame(columns).to_csv(index=False, header=header)


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("CustomerId", RANDOM.integers(10**6, size=N), "id"),
        ("patient_id", np.arange(N) // 3, "id"),
        ("Serial No.", np.arange(N), "id"),
        ("Unnamed: 0", RANDOM.permutation(5 * N)[:N], "id"),
        ("key", [f"a{at:x}-z" for at in range(N)], "id"),
        ("n", np.arange(N) + 1, "id"),
        ("area", RANDOM.integers(10**6, size=N), "number"),
        ("x1", np.arange(N), "number"),
        ("acid", W, "number"),
        ("store_id", cycle(1, 2, 3), "number"),
        ("comment", [f"Some words about {at}" for at in range(N)], "text"),
        ("ticket", [f"PC {at}" if at % 4 == 0 else 1000 + at for at in range(N)], "names"),
        ("who", [f"Lund, Mrs. Anna van Berg{at}" for at in range(N)], "names"),
        ("street address", [f"{at} old mill road, upper town" for at in range(N)], "names"),
        ("v2", [f"where is my card {at}" for at in range(N)], "text"),
        ("v2", [f"THE PARCEL CAME LATE AND WAS WET {at}" for at in range(N)], "text"),
        ("v2", [f"我的银行卡什么时候到{at}" for at in range(N)], "text"),
        ("seen", cycle("31/01/2024", "1/2/2024"), "date"),
        ("seen", cycle("2024-01-31T10:00:00Z", "Feb 3, 2024", "3 Mar 2024"), "date"),
        ("order date", 45_000 + RANDOM.integers(300, size=N), "date"),
        ("doors", cycle(2, 3, 4, "5more"), "category"),
        ("ages", cycle("10-19", "20-29"), "category"),
        ("dose", ["<0.1" if at % 4 == 0 else at / 8 for at in range(N)], "number"),
        ("country", cycle("Peru"), "constant"),
        ("blank", cycle("?"), "empty"),
    ],
)
def test_a_role_is_guessed_with_a_reason(name, cells, role):
    content = text(**{name: cells}, x=X, label=cycle("a", "b")).encode()
    column = inspect(content, Choices(), Limits()).columns[name]
    assert column.role == role
    assert len(column.reason) > 10


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"x": X, "Survived": cycle(0, 1), "port": cycle("S", "C", "Q")}, "Survived"),
        ({"Class": cycle("eco", "first"), "x": X, "satisfaction": cycle("yes", "no")}, "satisfaction"),
        ({"diabetes": cycle(0, 0, 1), "x": X, "TenYearCHD": cycle(0, 1)}, "TenYearCHD"),
        ({"a": cycle("p", "q"), "b": X, "c": cycle("+", "-")}, "c"),
        ({"x": X, "y": W, "kind": cycle(1, 2, 3)}, "kind"),
        ({"x": X, "is_fraud": cycle(0, 1), "w": W, "hour": cycle(*range(24))}, "is_fraud"),
        ({"sex": cycle("m", "f"), "x": X, "rings": cycle(*range(15))}, "rings"),
        ({"a": cycle(1, 2, 3), "b": X, "c": W}, "a"),
        ({"a": cycle("p", "q"), "b": X, "c": cycle(*range(16))}, "a"),
        ({"a": cycle("p", "q", "r"), "b": X, "c": cycle(0, 1)}, "c"),
        ({"a": X, "b": cycle("p", "q"), "checked": cycle("yes")}, "b"),
    ],
)
def test_the_label_is_guessed(columns, label):
    assert read(text(**columns)).y.name == label


def test_an_unnamed_id_and_a_close_guess_are_reported():
    data = read(text(False, a=RANDOM.integers(10**6, 10**7, N), b=cycle("M", "B"), c=X))
    assert data.summary == "120 rows, 1 feature, label column2, column1 ignored"
    close = read(text(x=X, churn=cycle(0, 1), fraud=cycle(0, 0, 1), w=W))
    assert notice(close, "label-guessed").severity == "warning"


def test_a_lone_feature_is_not_taken_for_a_row_count():
    assert list(read(text(size=np.arange(N), label=cycle("a", "b"))).X) == ["size"]


@pytest.mark.parametrize("values", [X, cycle(0, 1)])
def test_a_stray_word_leaves_a_column_numeric(values):
    data = read(text(x=[*values[:5], "oops", *values[6:]], label=cycle("a", "b")))
    assert data.X["x"].dtype == float
    assert "'oops' in row 7" in notice(data, "stray-words").message


def test_labels_that_differ_in_case_or_space_are_merged_unless_verbatim():
    content = text(x=X, label=cycle("Yes", "Yes", "yes ", "no", "no", " NO"))
    data = read(content)
    assert data.y.value_counts().to_dict() == {"Yes": 60, "no": 60}
    assert "'Yes' = 'yes '" in notice(data, "labels-merged").message
    assert set(read(content, roles={"label": "category"}).y) == {"Yes", "yes", "no", "NO"}


def test_categories_merge_but_genotypes_do_not():
    data = read(text(gene=cycle("AA", "Aa", "aa"), sex=cycle("male", "Male", "female"), label=cycle(0, 1)))
    assert [column.nunique() for _, column in data.X.items()] == [3, 2]
    assert notice(data, "categories-merged")


def test_na_and_none_are_not_lost():
    data = read(text(x=X, veneer=cycle("None", "brick"), label=cycle("NA", "EU", "None")))
    assert set(data.y) == {"NA", "EU", "None"}
    assert set(data.X["veneer"]) == {"None", "brick"}
    assert notice(data, "class-like-missing")


def test_numbers_as_labels_are_one_class_however_written():
    data = read(text(x=X, label=cycle("1", "1.0", "0.0", "NA")))
    assert data.y.value_counts().to_dict() == {"1": 60, "0": 30}
    assert "'NA'" in notice(data, "rows-dropped").advice


def test_a_continuous_label_can_be_split():
    content = text(x=X, w=W, price=np.arange(N) / 2)
    assert notice(read(content), "read-as-regression").settings == ("split", "task")
    assert read(content, split="median").y.value_counts().to_dict() == {"<= 29.75": 60, "> 29.75": 60}
    assert read(content, split=10).y.value_counts().to_dict() == {"<= 10": 21, "> 10": 99}
    with pytest.raises(InputError, match="leaves one class"):
        read(content, split=100)


def test_choices_overrule_the_roles():
    days = pd.date_range("1970-01-02", periods=N)
    content = text(id=np.arange(N), x=X, zone=cycle(10, 9), day=days, w=W, label=cycle("a", "b", "c"))
    data = read(
        content, ignore="X,w", roles={"id": "number", "zone": "category", "day": "number"}, classes="a,c"
    )
    assert list(data.X) == ["id", "zone", "day"]
    assert list(data.X["zone"].cat.categories) == [9, 10]
    assert data.X["day"].tolist()[:2] == [1, 3]
    assert set(data.y) == {"a", "c"}
    assert "40 rows" in notice(data, "classes-excluded").message
    assert [read(content, label).y.name for label in (2, "3", "ZONE", "last")] == ["zone"] * 3 + ["label"]


def test_the_command_takes_the_same_choices():
    @click.command()
    @reading_options
    def command(choices, limits):
        seen.extend([choices, limits])

    seen = []
    flags = (
        "--label k --ignore a --role b=c=id --classes p --split 2 --no-header --separator tab --max-classes 5"
    )
    assert CliRunner().invoke(command, flags.split()).exit_code == 0
    choices = Choices("k", ("a",), {"b=c": "id"}, False, separator="tab", classes=("p",), split=2)
    assert seen == [choices, Limits(max_classes=5)]
    assert Choices.from_dict(choices.to_dict()) == choices
    flags = "--group g --no-time --trust t --missing -999"
    assert CliRunner().invoke(command, flags.split()).exit_code == 0
    assert seen[2] == Choices(group="g", time=False, trust=("t",), missing=("-999",))
    assert "exclude each other" in CliRunner().invoke(command, ["--time", "t", "--no-time"]).stderr


@pytest.mark.parametrize(
    "untrusted",
    [[], {"other": 1}, {"roles": {"a": []}}, {"skip": -1}, {"split": float("nan")}, {"decimal": {}}],
)
def test_choices_from_a_browser_are_checked(untrusted):
    with pytest.raises(InputError):
        Choices.from_dict(untrusted)


def test_a_change_drops_the_choices_that_it_outdates():
    before = Choices(label="k", roles={"a": "ignore"}, classes=("p", "q"), decimal="comma")
    assert with_choice(before, "sheet", "two", "k") == Choices(decimal="comma", sheet="two")
    assert with_role(before, "a", "label", "k") == Choices(label="a", decimal="comma")
    assert with_role(before, "b", "id", "k").classes == ("p", "q")
    assert with_role(before, "k", "ignore", "k").label is None


def test_a_file_with_too_many_classes_can_still_be_inspected_and_narrowed():
    content = text(x=X, label=cycle(*"abcde")).encode()
    found = inspect(content, Choices(), Limits(max_classes=3))
    assert "limit of 3" in str(found.error)
    assert found.classes == dict.fromkeys("abcde", 24)
    assert not inspect(content, Choices(classes=("a", "e")), Limits(max_classes=3)).error


def test_an_unmarked_label_is_a_question():
    data = read(text(sick=cycle("y", "n"), x=X, visits=cycle(*range(9)), town=cycle("p", "q", "r")))
    assert data.label_candidates == ("town", "sick", "visits")
    assert notice(data, "label-guessed").severity == "warning"
    assert read(text(social_class=cycle("p", "q"), x=X, sick=cycle(0, 1))).label_candidates
    for marked in (read(text(is_fraud=cycle(0, 1), x=X)), read(text(a=cycle(0, 1), x=X), "a")):
        assert (marked.label_candidates, notice(marked, "label-guessed")) == ((), None)


def test_a_last_column_of_measurements_does_not_stop_the_reading():
    data = read(text(w=W, union=cycle("y", "n"), south=cycle("y", "n", "n"), wage=X))
    assert (data.y.name, data.label_candidates) == ("union", ("union", "south", "wage"))


def test_group_time_and_text_stand_beside_the_features():
    days = pd.date_range("2024-01-01", periods=N)
    notes = [f"seen by the nurse on day {at}" for at in range(N)]
    content = text(
        id=range(N), who=cycle(7, 8, ""), step=range(N), x=X, w=W, day=days, note=notes, label=cycle(0, 1)
    )
    data = read(content, ignore="w", group="WHO", roles={"step": "time"}, trust="X")
    assert list(data.X) == ["x"]
    assert (data.group, data.time, data.texts, data.trusted) == ("who", "step", ("note",), ("x",))
    assert list(data.beside) == ["id", "who", "step", "day", "note"]
    assert data.beside.loc[1].tolist() == ["1", "8", 1.0, days[1], notes[1]]
    assert data.beside["who"].isna().sum() == N / 3
    assert (
        data.summary
        == "120 rows, 1 feature, text in note, label label, group who, time step; id, w and day ignored"
    )
    plain = read(content, group=False, ignore="note")
    assert (plain.group, plain.time, plain.texts) == (False, None, ())
    assert notice(plain, "text-left-out").columns == ["note"]
    assert read(content, group=0).group == "id"


def test_text_alone_is_a_data_set():
    data = read(text(query=[f"where is my card {at}" for at in range(N)], label=cycle("a", "b")))
    assert (data.X.shape, data.texts) == ((N, 0), ("query",))
    assert notice(measure(data), "measures-reduced").columns == ["query"]


@pytest.mark.parametrize(
    "form",
    [
        *(
            "%Y-%m-%dT%H:%M:%SZ",
            "%Y/%m/%d %H:%M",
            "%d/%m/%Y %H:%M",
            "%m/%d/%y %I:%M %p",
            "%d.%m.%Y, %H:%M:%S",
        ),
        *("%d-%b-%Y %H:%M", "%A, %B %d, %Y %I:%M%p", "%b %d %Y %H:%M +00:00", "%d %B %Y %H:%M"),
    ],
)
def test_dates_are_read_as_people_write_them(form):
    moments = pd.date_range("2023-11-05", periods=N, freq="1810min")
    data = read(text(x=X, seen=moments.strftime(form), label=cycle(0, 1)), time="seen")
    assert data.beside["seen"].tolist() == moments.tolist()
    assert not notice(data, "date-order-assumed")


@pytest.mark.parametrize(
    "cell",
    [45_322, 20_240_131, 1_706_659_200, 1_706_659_200_000, "31. Januar 2024", "31.01.2024 02:00+02:00"],
)
def test_one_day_in_many_spellings(cell):
    data = read(text(x=X, date=cycle(cell), label=cycle(0, 1)))
    assert set(data.beside["date"]) == {pd.Timestamp("2024-01-31")}


def test_dates_that_can_be_read_two_ways_or_not_at_all_are_named():
    data = read(
        text(x=X, seen=[*cycle("01/02/2024", "03/04/2024")[1:], "soon"], label=cycle(0, 1)), time="seen"
    )
    assert "'03/04/2024' in 'seen' was read with the day first" in notice(data, "date-order-assumed").message
    assert "'soon' in row 121" in notice(data, "unread-dates").message


@pytest.mark.parametrize("code", [-999, 9999, -99.9])
def test_a_code_for_missing_is_named_and_can_be_made_missing(code):
    content = text(x=[code, code, *X[2:]], age=cycle(*range(20, 100)), label=cycle(code, 1))
    found = notice(read(content), "sentinel")
    assert (found.columns, found.severity) == (["x"], "warning")
    assert f"{code} in 2 cells" in found.message
    mended = read(content, missing=code)
    assert (mended.X["x"].isna().sum(), len(mended.y), notice(mended, "sentinel")) == (2, N, None)


def test_a_word_for_missing_can_be_named():
    data = read(
        text(x=cycle(1, 2, "Refused"), town=cycle("p", "q", "refused"), label=cycle(0, 1)), missing="refused"
    )
    assert data.X.isna().sum().tolist() == [N / 3] * 2
    assert data.X["x"].dtype == float


def test_an_infinite_cell_is_missing():
    data = read(text(x=["-inf", "1e999", *X[2:]], label=cycle(0, 1)))
    assert data.X["x"].isna().sum() == 2
    assert "'x' (rows 2 and 3)" in notice(data, "infinite-cells").message


def test_one_column_at_a_time_is_the_group():
    first = with_role(Choices(roles={"a": "group"}), "b", "group", "k")
    assert first == Choices(label="k", group="b")
    assert with_choice(first, "time", "b", "k") == Choices(label="k", time="b")
    assert with_choice(first, "group", False, "k").group is False
    assert Choices.from_dict({"label": "k", "ignore": [], "guess_roles": True}) == Choices(label="k")
