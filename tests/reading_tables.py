"""One small table, and the ways to save a table."""

import csv
import gzip
import io
import json
import struct
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import openpyxl
import pandas as pd

import separatrix


def sample(rows=40):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "Größe": random.normal(5, 2, rows).round(2),
            "income": random.normal(2000, 2500, rows).round(1),
            "town": random.choice(["Köln", "São Paulo", "Den Haag"], rows),
            "class": np.resize(["bénin", "malin"], rows),
        }
    )


def read(content, *arguments, **choices):
    content = content.encode() if isinstance(content, str) else content
    return separatrix.read(io.BytesIO(content), *arguments, **choices)


def notice(data, code):
    return next((each for each in data.notices if each.code == code), None)


def assert_holds(data, frame):
    """The data set has the frame's values, with the frame's last column as its label."""
    pd.testing.assert_frame_equal(
        data.X.astype(object).set_axis(frame.columns[:-1], axis=1), frame.iloc[:, :-1].astype(object)
    )
    assert data.y.tolist() == frame.iloc[:, -1].tolist()


def rows_of(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def as_text(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def as_zip(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def _arff_value(value):
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    return "?" if value is None else repr(value)


def as_arff(frame, sparse=False):
    lines = ["% A comment", "@relation table"]
    for name, cells in frame.items():
        kind = "real" if cells.dtype == float else f"{{{','.join(map(_arff_value, sorted(set(cells))))}}}"
        lines.append(f"@attribute {_arff_value(name)} {kind}")
    lines.append("@data")
    for row in rows_of(frame)[1:]:
        pairs = ", ".join(f"{at} {_arff_value(value)}" for at, value in enumerate(row) if value != 0)
        lines.append(f"{{{pairs}}}" if sparse else ",".join(map(_arff_value, row)))
    return "\n".join(lines).encode()


def as_libsvm(frame):
    lines = (
        " ".join([label, *(f"{at}:{value!r}" for at, value in enumerate(values, 1))])
        for *values, label in rows_of(frame)[1:]
    )
    return "\n".join(lines).encode()


def saved(write, **options):
    content = io.BytesIO()
    write(content, **options)
    return content.getvalue()


def records_of(frame):
    names, *rows = rows_of(frame)
    return [dict(zip(names, row, strict=True)) for row in rows]


def as_orange(frame):
    names, *rows = rows_of(frame)
    types = ["c" if kind.kind == "f" else "d" for kind in frame.dtypes]
    return as_text([names, types, [""] * (len(names) - 1) + ["class"], *rows], "\t").encode()


def as_ods(rows, edit=str):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        number = "" if value is None else f'office:value-type="float" office:value="{value!r}"'
        return f"<table:table-cell {number}/>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    sheet = f'<office:body><table:table table:name="data">{body}</table:table></office:body>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return as_zip({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": edit(sheet)})


def as_xls(cells):
    """Excel 97's format, for a dictionary from row and column to a number or a short text."""

    def record(kind, form="", *values, text=""):
        body = struct.pack("<" + form, *values) + text.encode("utf-16-le")
        return struct.pack("<HH", kind, len(body)) + body

    def cell(row, column, value):
        if isinstance(value, str):
            return record(0x204, "4HB", row, column, 0, len(value), 1, text=value)
        return record(0x203, "3Hd", row, column, 0, value)

    def part(kind, *records):
        return b"".join([record(0x809, "HH12x", 0x600, kind), *records, record(0xA)])

    def book(sheet_start):
        return part(0x5, record(0x85, "IHBB", sheet_start, 0, 4, 1, text="data"))

    def entry(name, kind, child, sector, size):
        name = name.encode("utf-16-le")
        return struct.pack("<64sHBB3i36xiQ", name, len(name) + 2, kind, 1, -1, -1, child, sector, size)

    stream = book(len(book(0))) + part(0x10, *(cell(*place, value) for place, value in cells.items()))
    # Sectors of 512 bytes: the header, the table that chains the others, the directory, and the stream.
    count = max(len(stream) // 512 + 1, 8)
    header = struct.pack("<Q16x5H10x8i", 0xE11AB1A1E011CFD0, 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0)
    chains = struct.pack(f"<{count + 2}i", -3, -2, *range(3, count + 2), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 512 * count)
    sectors = (
        (header + bytes(4)).ljust(512, b"\xff") + chains.ljust(512, b"\xff") + directory.ljust(512, b"\0")
    )
    return sectors + stream.ljust(512 * count, b"\0")


WRITERS = {
    "comma": lambda frame: as_text(rows_of(frame)).encode(),
    "semicolon": lambda frame: as_text(rows_of(frame), ";").encode("utf-8-sig"),
    "tab": lambda frame: as_text(rows_of(frame), "\t").encode("utf-16"),
    "bar": lambda frame: as_text(rows_of(frame), "|").encode(),
    "space": lambda frame: frame.to_csv(sep=" ", index=False, na_rep="NA").encode(),
    "gzip": lambda frame: gzip.compress(frame.to_csv(index=False).encode(), mtime=0),
    "zip": lambda frame: as_zip({"a/table.csv": frame.to_csv(index=False), "__MACOSX/._table.csv": "x"}),
    "xlsx": lambda frame: as_xlsx(data=rows_of(frame)),
    "parquet": lambda frame: frame.to_parquet(),
    "feather": lambda frame: saved(frame.to_feather),
    "json": lambda frame: json.dumps(records_of(frame), indent=1).encode(),
    "json lines": lambda frame: "\r\n".join(map(json.dumps, records_of(frame))).encode("utf-8-sig"),
    "ods": lambda frame: as_ods(rows_of(frame)),
    "orange": as_orange,
    "arff": as_arff,
    "sparse arff": lambda frame: as_arff(frame, sparse=True),
}
