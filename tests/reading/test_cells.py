"""Cells that are easily misread: units, stray quotes, long texts, old encodings, dates and value labels."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlwt
from reading_tables import as_text, assert_holds, notice, read, rows_of, sample, saved

import separatrix
from separatrix import InputError
from separatrix.core.reading.arguments import second_dataset

AMOUNTS = [1234.5 + 17.25 * at for at in range(40)]


def table(cells):
    return pd.DataFrame(
        {"w": np.sqrt(np.arange(len(cells))), "x": cells, "class": np.resize(["a", "b"], len(cells))}
    )


def both_ways(cells, **choices):
    frame = table(cells)
    return read(frame.to_csv(index=False), **choices), separatrix.read(frame, **choices)


@pytest.mark.parametrize(
    "form",
    [
        "{} kg",
        "{}kg",
        "{} EUR",
        "USD {:,}",
        "Rs. {}",
        "R$ {}",
        "{} €",
        "{}°C",
        "{} m²",
        "{} kmpl",
        "Rs {}/-",
        "${}/hr",
        "{}円",
        "{}mg/dL",
        "{}V",
        "{}K",
        "${}M",
        "{}歳",
        "Rp {}",
    ],
)
def test_numbers_with_one_unit(form):
    for data in both_ways([*map(form.format, AMOUNTS), "?"]):
        np.testing.assert_array_equal(data.X["x"], [*AMOUNTS, np.nan])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1 day", "52 days", "-3 days"], [1, 52, -3]),
        (["0 days 06:00:00", "2 days 12:00:00.000000", "-1 days +18:00:00"], [0.25, 2.5, -0.25]),
        (["6:00:00", "1 day, 12:00:00", "18:00:00"], [0.25, 1.5, 0.75]),
        (pd.to_timedelta(["6h", "36h"]), [0.25, 1.5]),
        (["2h 30m", "19h", "45m"], [2.5, 19, 0.75]),
        (["1 hr 30 mins", "2H 15M", "PT45M", "1d 2h"], [1.5, 2.25, 0.75, 26]),
        (["2 Years and 6 Months", "1yrs 3mon", "2y 9m", "6m"], [2.5, 1.25, 2.75, 0.5]),
        (["0:45:00", "31:00:30"], [45, 1860.5]),
        (["€950K", "€1.2M", "€0", "€500"], [950e3, 1.2e6, 0, 500]),
        (["45 Lac", "1.2 Cr"], [45e5, 1.2e7]),
        (["12,-", "€ 1.250,-", "7,50", "3,- €", "4-"], [12, 1250, 7.5, 3, -4]),
        (["CHF 12.–", "CHF 7.50"], [12, 7.5]),
        (["1.234,50 EUR", "-7,5 €", "(3 EUR)", "12"], [1234.5, -7.5, -3, 12]),
        (["1 room", "2 rooms", "3 rooms"], [1, 2, 3]),
        (["19%", "0", "22.5 %"], [0.19, 0, 0.225]),
    ],
)
def test_durations_and_other_spellings_of_one_scale(cells, values):
    for data in both_ways(cells):
        assert data.X["x"].tolist() == pytest.approx(values)


def test_thousands_beside_plain_counts():
    counts = range(100, 3100, 100)
    for data in both_ways([f"{count / 1000}k" if count >= 1000 else str(count) for count in counts]):
        assert data.X["x"].tolist() == pytest.approx(counts)


def test_the_name_tells_a_duration_from_a_time_of_day():
    cells = ["3:45", "12:30", "1:02:30"]
    data = separatrix.read(table(cells).assign(lap_time=cells, lap_start=cells))
    assert (data.X["lap_time"].tolist(), list(data.beside)) == ([3.75, 12.5, 62.5], ["x", "lap_start"])


@pytest.mark.parametrize(
    ("form", "cells", "values"),
    [
        ("{}V", ["12V"], [12]),
        ("{} kmpl", ["12 kmpl"], [12]),
        ("€{}K", ["€1.5M", "€500"], [1500, 0.5]),
        ("{}h 30m", ["1:30:00"], [1.5]),
    ],
)
def test_a_few_test_rows_are_read_in_the_training_sets_unit(form, cells, values):
    train = separatrix.read(table([*map(form.format, range(1, 41))]))
    assert second_dataset(train, table(cells)).X["x"].tolist() == pytest.approx(values)


def test_units_of_one_kind_are_converted_and_that_is_told():
    for data in both_ways(["1.5 kg", "250 g", "2 KG", "3 kgs"]):
        assert data.X["x"].tolist() == [1.5, 0.25, 2, 3]
        assert "g to kg in 'x'" in notice(data, "units-converted").message


@pytest.mark.parametrize(
    "cells",
    [
        ["12A", "14A", "7A"],
        ["3rd", "1st", "2nd"],
        ["4th", "5th", "6th"],
        ["A4", "A3", "A5"],
        ["4G", "5G", "3G"],
        ["2WD", "4WD"],
        ["2K", "4K", "8K"],
        ["2d", "3d"],
        ["10²", "10³", "10⁴"],
        ["500 ml", "1 kg"],
        ["< 1 year", "2 years", "10+ years"],
        ["1 Oak Street", "2 Elm Road"],
    ],
)
def test_codes_and_a_few_unlike_amounts_stay_categories(cells):
    for data in both_ways(cells * 10):
        assert data.X["x"].tolist() == cells * 10


@pytest.mark.parametrize("letters", [["M", "F"], [" B", " B", " A"], ["M", ""]])
def test_many_codes_with_letters_are_no_amounts(letters):
    cells = [f"{at}{letters[at % len(letters)]}" for at in range(1, 31)] * 3
    for data in both_ways(cells):
        assert data.X["x"].tolist() == cells


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("{}%", "{}"),
        ("${}", "¥{}"),
        ("{} EUR", "{} USD"),
        ("{} kg", "{} cm"),
        ("{} kg", "{}"),
        ("{} kmpl", "{} km/kg"),
    ],
)
def test_a_mix_of_units_is_named(one, other):
    cells = [(other if at % 3 == 2 else one).format(amount) for at, amount in enumerate(AMOUNTS)]
    with pytest.raises(InputError) as refusal:
        both_ways(cells)
    assert f"'x' mixes units that do not convert, '{cells[0]}' in row 2 and '{cells[2]}' in row 4" in str(
        refusal.value
    )
    assert list(both_ways(cells, ignore="x")[0].X) == ["w"]


def test_a_code_for_missing_needs_no_unit():
    for data in both_ways(["19%", "-999", "22%"], missing=-999):
        np.testing.assert_array_equal(data.X["x"], [0.19, np.nan, 0.22])


def test_labels_and_chosen_categories_keep_their_units():
    cells = ["1 star", "2 stars"] * 5
    assert both_ways(cells, label="x")[0].y.tolist() == cells
    assert both_ways(cells, roles={"x": "category"})[0].X["x"].tolist() == cells


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.slow
def test_the_order_of_the_rows_does_not_decide_the_decimal_mark(step):
    def text(*last):
        lines = ["7;a\n"] * 110_000 + [f"{cell};b\n" for cell in last]
        return "x;class\n" + "".join(lines[::step])

    with pytest.raises(InputError, match="could mark decimals or thousands"):
        read(text("1,250"))
    assert set(read(text("1,250", "2,5")).X["x"]) == {7, 1.25, 2.5}


def reviews(count=1000):
    return [[f"this is review number {at} of many", ["good", "bad"][at % 2]] for at in range(count)]


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("opened", "closed", "end"), [(200, 600, '12"'), (200, 201, '12" wide'), (4, 900, '12"')]
)
def test_a_stray_quote_that_swallows_rows_is_named(separator, step, opened, closed, end):
    rows = [["text", "class"], *reviews()]
    rows[opened - 1][0], rows[closed - 1][0] = '"the best of them all', f"a screen of {end}"
    with pytest.raises(
        InputError, match=f"quote opened in row {opened} swallows the next {closed - opened} row"
    ):
        read("".join(separator.join(row[::step]) + "\n" for row in rows))


def test_a_stray_quote_shows_by_any_column():
    rows = [[f"u{'xyz'[at % 3] * at}", label, text] for at, (text, label) in enumerate(reviews(30))]
    rows[5][2], rows[20][2] = '"the best', 'of 12"'
    with pytest.raises(InputError, match="row 7 swallows the next 15 rows"):
        read("user,class,text\n" + "\n".join(map(",".join, rows)))


def test_a_text_of_several_lines_with_commas_is_one_cell():
    rows = reviews(30)
    rows[9][0] = "Dear all,\nfirst, it broke\nthen, it was mended\nnow, it works"
    assert read(as_text([["text", "class"], *rows])).beside["text"][9] == rows[9][0]


@pytest.mark.parametrize("title", ["", "Reviews of films\n"])
@pytest.mark.parametrize(("separator", "joint"), [(",", " "), ("\t", ", "), (";", ", ")])
def test_long_texts_are_split_as_the_header_says(separator, joint, title):
    texts = [f"{'good film ' * (20 + at)}indeed{joint}{'fine cast ' * 9}end" for at in range(40)]
    lines = [f"{text}{separator}{'ab'[at % 2]}\n" for at, text in enumerate(texts)]
    data = read(f"{title}review{separator}label\n" + "".join(lines))
    assert (data.beside["review"].tolist(), data.y.name) == (texts, "label")


@pytest.mark.parametrize("rows", [4, 400])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "身高,类别,良性,恶性"),
        ("big5", "身高,類別,良性,惡性"),
        ("shift_jis", "身長,分類,はい,いいえ"),
        ("euc_kr", "몸무게,분류,정상,비만"),
        ("cp1251", "рост,класс,да,нет"),
        ("cp1250", "výška,třída,zdravý,nemocný člověk"),
        ("cp1250", "długość,klasa,łagodny,złośliwy"),
        ("cp1252", "tamaño,clase,sí,no"),
        ("cp1252", "durée,classe,élevé,très bas"),
        ("cp1252", "Länge,Klasse,grün,weiß"),
        ("cp1252", "Temperature (°C),class,hot,cold"),
        ("cp1252", "price £,class,don’t,do"),
    ],
)
def test_old_encodings_are_recognised(encoding, words, rows):
    feature, label, *classes = words.split(",")
    text = as_text([[feature, label], *([at / 8, classes[at % 2]] for at in range(rows))])
    data = read(text.encode(encoding), label="last")
    assert [*data.X, data.y.name, *data.y[:2]] == [feature, label, *classes]
    assert notice(data, "encoding-assumed")


@pytest.mark.parametrize(
    "form",
    [
        "{:%b-%y}",
        "{:%b%Y}",
        "{:%m/%Y}",
        "{:%Y/%m}",
        "{:%d%b%Y}",
        "{:%Y%m%dT%H%M%S}",
        "{:%d%b%y:%H:%M:%S}",
        "{:%Y-%b-%d}",
        "{:%B 1st, %Y}",
        "{:%b-%d-%Y}",
        "{:%d. %m. %Y}",
        "{:%Y. %m. %d.}",
        "{:%a %b %d 01:00:00 +0100 %Y}",
        "{:%d/%b/%Y:%H:%M:%S +0000}",
        "{:%Y-%m-%d 02:00:00+02}",
        "{:%Y-%m-%d %H:%M EST}",
        "{:%B %d, %Y at %I:%M %p}",
        "{0.year}年{0.month:02}月{0.day:02}日",
        "{0.year}年{0.month}月",
        "{0.year}년 {0.month}월 {0.day}일",
    ],
)
def test_more_spellings_of_dates(form):
    months = pd.date_range("2021-01-01", periods=30, freq="MS")
    assert read(table([*map(form.format, months)]).to_csv(index=False)).beside["x"].tolist() == list(months)


DAYS = pd.date_range("2021-01-01", periods=90, freq="11D")


def test_a_year_of_two_digits_may_come_first_also_in_the_test_set():
    cells = list(DAYS.strftime("%y/%m/%d"))
    data = separatrix.read(table(cells))
    assert data.beside["x"].tolist() == list(DAYS)
    assert "with the year first" in notice(data, "date-order-assumed").message
    for later in (cells[:2], ["01/01/2021", "12/01/2021", "23/01/2021"]):
        assert second_dataset(data, table(later)).beside["x"].tolist() == list(DAYS[: len(later)])


def test_births_with_years_of_two_digits_are_not_in_the_future():
    births = pd.date_range("1945-03-20", periods=70, freq="370D")
    assert separatrix.read(table(births.strftime("%d/%m/%y"))).beside["x"].tolist() == list(births)


def test_dates_in_two_orders_are_told():
    cells = [*DAYS[:60].strftime("%d/%m/%Y"), *DAYS[60:].strftime("%m/%d/%Y")]
    assert notice(separatrix.read(table(cells)), "date-order-assumed")
    assert not notice(separatrix.read(table(cells[:60])), "date-order-assumed")


@pytest.mark.parametrize("version", [114, 118])
def test_stata_values_that_share_a_label_affect_only_their_column(version):
    frame = pd.DataFrame({"job": [1, 8, 9] * 4, "note": ["p", "q", "q"] * 4, "y": [0, 1] * 6})
    labels = {"job": {1: "clerk", 8: "other", 9: "other"}, "y": {0: "no", 1: "yes"}}
    long_texts = {"convert_strl": ["note"]} if version > 114 else {}
    data = read(saved(frame.to_stata, version=version, value_labels=labels, write_index=False, **long_texts))
    assert data.X[:3].to_dict("list") == {"job": ["clerk", "other (8)", "other (9)"], "note": ["p", "q", "q"]}
    assert data.y.tolist() == ["no", "yes"] * 6
    assert notice(data, "labels-shared").columns == ["job"]


def as_excel_97(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            sheet.write(top, left, cell)
    return saved(book.save)


def test_an_xls_file_from_a_spreadsheet_library():
    assert_holds(read(as_excel_97(rows_of(sample()))), sample())


ONES = pd.DataFrame(np.ones((1000, 30), "i1")).add_prefix("x")


@pytest.mark.parametrize("limit", [{"max_columns": 20}, {"max_megabytes": 0.22}])
@pytest.mark.parametrize(
    "write",
    [
        lambda: saved(ONES.to_stata, version=114),
        lambda: saved(ONES.to_stata, version=119, byteorder="big"),
        lambda: as_excel_97([[1] * 30, *[[]] * 998, [1] * 30]),
    ],
)
def test_stata_and_xls_past_a_limit_are_refused_unopened(write, limit, monkeypatch):
    content = write()
    for opener in ("typed.StataReader", "workbook.CalamineWorkbook", "workbook.subprocess"):
        monkeypatch.setattr(f"separatrix.core.reading.cells.{opener}", None)
    with pytest.raises(InputError, match="the limit of"):
        read(content, **limit)


def test_a_polars_frame():
    frame = sample()
    days = pd.date_range("2024-01-01", periods=len(frame))
    own = pl.DataFrame(frame.to_dict("list")).with_columns(
        pl.col("town").cast(pl.Categorical), day=days.to_numpy()
    )
    data = separatrix.read(own)
    assert_holds(data, frame)
    assert data.beside["day"].tolist() == list(days)
