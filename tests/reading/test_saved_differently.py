"""A file as people really save it reads like the clean one."""

import bz2
import csv
import gzip
import lzma
import unicodedata

import numpy as np
import pytest
from reading_tables import as_text, as_xlsx, as_zip, assert_holds, notice, read, rows_of, sample

from separatrix import InputError

FRAME = sample()
ROWS = rows_of(FRAME)
HEADER, *BODY = ROWS
CLEAN = as_text(ROWS)


def with_numbers(write):
    return [[write(cell) if isinstance(cell, float) else cell for cell in row] for row in ROWS]


def grouped(thousands, decimal):
    return with_numbers(lambda x: f"{x:,}".translate({ord(","): thousands, ord("."): decimal}))


GRIDS = {
    "title": [["Survey of towns"], [], *ROWS],
    "long title": [["Survey", "of", "some", "towns", "by", "us"], *ROWS],
    "export details": [["Rows", 40], ["Date", "2024-01-31"], [], *ROWS],
    "group names": [["Numbers", None, "Words", None], *ROWS],
    "units": [HEADER, ["cm", "EUR", None, None], *BODY],
    "empty rows": [*ROWS[:5], [None] * 4, [], *ROWS[5:], [None] * 4],
    "empty columns": [[None, *row[:2], None, *row[2:], None] for row in ROWS],
    "total": [*ROWS, ["Total", 123.5, None, None]],
    "footnote": [*ROWS, [], ["Source: ours", "and theirs"]],
    "joined files": [*ROWS[:20], HEADER, *ROWS[20:]],
    "margin remark": [*ROWS[:3], [*ROWS[3], None, "check this"], *ROWS[4:]],
    "padded": [[f"  {cell} " for cell in row] for row in ROWS],
    "row names": [[None, *HEADER], *([f"r{at}", *row] for at, row in enumerate(BODY))],
    "decimal commas": grouped("", ","),
    "thousands commas": grouped(",", "."),
    "thousands points": grouped(".", ","),
    "thousands spaces": grouped("\u202f", ","),
    "thousands apostrophes": grouped("'", "."),
    "exponents": with_numbers("{:.9E}".format),
    "currency": with_numbers(lambda x: f"${x:,}" if x >= 0 else f"(${-x:,})"),
    "minus sign": with_numbers(lambda x: str(x).replace("-", "−")),
    "trailing minus": with_numbers(lambda x: f"{abs(x)}{'-' * (x < 0)}"),
}
FILES = {
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "padded with zeros": CLEAN + "\0" * 500,
    "end-of-file mark": CLEAN + "\x1a",
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "no header": as_text(BODY),
    "sep line": "sep=;\n" + as_text(ROWS, ";"),
    "long comment": "# Some words of a licence, and more\n" * 150 + as_text(ROWS, ";"),
    "comment header": "# " + as_text(ROWS, " "),
    "code fence": f"```csv\n{CLEAN}```\n",
    "space before quotes": as_text(ROWS, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "single quotes": as_text(ROWS, quoting=csv.QUOTE_NONNUMERIC, quotechar="'"),
    "aligned": "\n".join("".join(f"{cell!r:>14}".replace("'", '"') for cell in row) for row in ROWS),
    "doubled tab": as_text([*ROWS[:9], [ROWS[9][0], None, *ROWS[9][1:]], *ROWS[10:]], "\t"),
    "R table": as_text([HEADER, *([str(at), *row] for at, row in enumerate(BODY, 1))], " "),
    "header with a last comma": as_text([[*HEADER, None], *BODY]),
    "rows with a last comma": as_text([HEADER, *([*row, None] for row in BODY)]),
    "markdown": "\n".join(f"| {' | '.join(map(str, row))} |" for row in [HEADER, ["---"] * 4, *BODY]),
    "notes sheet first": as_xlsx(notes=[["Read", "me"], ["Made", "today"]], data=ROWS),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "gzipped workbook": gzip.compress(as_xlsx(data=ROWS)),
    "zipped workbook": as_zip({"book.xlsx": as_xlsx(data=ROWS)}),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_reads_like_the_clean_one(name):
    assert_holds(read(FILES[name]), FRAME)


@pytest.mark.parametrize("form", [",", ";", "xlsx"])
@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.slow
def test_a_sheet_reads_like_the_clean_one(name, form):
    rows = GRIDS[name]
    if name == "margin remark":
        rows = [[*row, None, None][:6] for row in rows]
    data = read(as_xlsx(data=rows) if form == "xlsx" else as_text(rows, form))
    assert_holds(data, FRAME)
    assert list(data.X) == HEADER[:-1]


@pytest.mark.parametrize("spelling", ["", "?", "NA", "n/a", "NaN", "null", "None", "-", ".", "#DIV/0!"])
def test_spellings_of_missing(spelling):
    gappy = FRAME.copy()
    gappy.loc[[0, 7], ["income", "town"]] = np.nan
    data = read(gappy.to_csv(index=False, na_rep=spelling))
    assert_holds(data, gappy)
    assert not notice(data, "stray-words")
    assert "4 missing cells" in notice(data, "cells-filled").message


def test_rows_keep_the_numbers_they_have_in_the_file():
    data = read("Title\n\nx,class\n1.5,a\n\n2.5,\n3.5,b\n")
    assert data.row_numbers.tolist() == [4, 7]
    assert "row 1" in notice(data, "rows-skipped").message
    assert "row 6" in notice(data, "rows-dropped").message


def test_an_accent_far_into_the_file_decides_the_encoding():
    text = "x,class\n" + "1.5,plain\n" * 30_000 + "2.5,café\n"
    assert read(text.encode("cp1252")).y.iloc[-1] == read(text).y.iloc[-1] == "café"


@pytest.mark.parametrize(("label", "encoding"), [("a", "ascii"), ("café", "utf-8"), ("café", "cp1252")])
@pytest.mark.parametrize("repeats", [1, 30])
def test_a_stray_zero_byte_does_not_make_a_file_binary(repeats, label, encoding):
    text = "x,class\n" + f"1.5,{label}\n2.5,b\n" * repeats + f"3.5,{label}\0\n"
    assert read(text.encode(encoding)).y.iloc[-1] == label


def test_another_encoding_can_be_named():
    content = "рост,класс\n1.5,да\n2.5,нет\n".encode("koi8-r")
    assert read(content, encoding="koi8-r").y.tolist() == ["да", "нет"]


def test_a_comma_that_could_be_either_needs_a_choice():
    text = "x;class\n1,250;a\n2,500;b\n"
    with pytest.raises(InputError, match=r"'1,250' in 'x' could mark decimals or thousands.*decimal mark"):
        read(text)
    assert read(text, decimal="comma").X["x"].tolist() == [1.25, 2.5]
    assert read(text, decimal="point").X["x"].tolist() == [1250, 2500]


def test_other_columns_reveal_the_decimal_mark():
    assert read("x;w;class\n1.250;0,5;a\n2.500;1,5;b\n").X["x"].tolist() == [1250, 2500]
    assert notice(read("x;w;class\n1.250;5;a\n2.500;1;b\n"), "decimal-assumed")
    book = as_xlsx(data=[["x", "w", "class"], [1.251, "0,5", "a"], [2.501, "1,5", "b"]])
    assert read(book).X["x"].tolist() == [1.251, 2.501]


@pytest.mark.parametrize(
    "names", [["2019", "2020", "2021", "region"], ["0", "1", "2", "3"], ["0", "7", "2", "target"]]
)
def test_numbers_can_be_column_names(names):
    label = (lambda at: "ab"[at % 2]) if names[-1] == "region" else (lambda at: at % 2)
    data = read(as_text([names, *([at / 7, at * at, 9 - at / 3, label(at)] for at in range(20))]))
    assert [*data.X, data.y.name] == names


@pytest.mark.parametrize("header", [[], [["size", "doors", "verdict"]]])
def test_a_table_of_categories_shows_whether_it_has_a_header(header):
    rows = [[size, doors, "yn"[size == "big"]] for size in ("big", "small") for doors in ("two", "four")] * 5
    assert len(read(as_text(header + rows)).X) == 20


def test_short_rows_are_padded_with_a_warning():
    data = read("class,x,w\na,1.5,2\nb,2.5\na,3.5,4\nb,0.5,1\n")
    assert data.X["w"].isna().tolist() == [False, True, False, False]
    assert "row 3" in notice(data, "short-rows").message


def test_layout_choices_overrule_the_guesses():
    text = "9:9:9\nx:w:k\n1:5:a\n2:7:b\n"
    assert list(read(text, separator=":", skip=1).X) == ["x", "w"]
    assert list(read("5,1,a\n6,3,a\n7,2,b\n", header=True).X) == ["5", "1"]
    assert len(read(CLEAN, header=False).X) == 41
    book = as_xlsx(first=ROWS, second=ROWS[:21])
    assert "'second'" in notice(read(book), "sheet-guessed").message
    assert len(read(book, sheet="Second").X) == 20
