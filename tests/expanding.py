"""Small inputs that expand far past a limit. Run as a script, it tries each under a cap on memory."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from reading_tables import as_ods, as_xls, as_xlsx, as_zip, sample, saved

from separatrix.core.data.dataset import Dataset
from separatrix.core.reading.choices import MEGABYTE, Choices, Limits
from separatrix.core.reading.reader import read_dataset

LIMITS, ROOM = Limits(8 * MEGABYTE, max_columns=10_000), 80 * MEGABYTE
LONG, ROWS = "a" * 30_000, 10_000
REPEATED = pa.DictionaryArray.from_arrays(np.arange(ROWS) % 2, [LONG, LONG + "b"])
ARFF = b"@relation r\n@attribute x real\n@attribute k {a,b}\n@data\n"


def filled(piece):
    """Just within the limit on bytes."""
    return piece * (7 * MEGABYTE // len(piece))


def parquet(cells, **options):
    return saved(lambda file: pq.write_table(pa.table({"x": cells}), file, store_schema=False, **options))


def feather(cells, **options):
    table, content = pa.table({"x": cells}), io.BytesIO()
    with pa.ipc.new_file(content, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as file:
        file.write(table)
    return content.getvalue()


def views():
    one = pa.array([LONG], pa.string_view()).buffers()
    return pa.Array.from_buffers(
        pa.string_view(), ROWS, [None, pa.py_buffer(bytes(one[1])[:16] * ROWS), one[2]]
    )


def xlsx(rows, shared=""):
    with zipfile.ZipFile(io.BytesIO(as_xlsx(data=[]))) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    texts = f"<sst><si><t>{shared}</t></si></sst>"
    return as_zip(parts | {"xl/worksheets/sheet1.xml": sheet, "xl/sharedStrings.xml": texts})


def merged_down():
    rows = "".join(f'<row><c r="B{at}"><v>1</v></c></row>' for at in range(2, ROWS))
    merged = f'</sheetData><mergeCells><mergeCell ref="A1:A{ROWS}"/></mergeCells><sheetData>'
    return xlsx(f'<row><c r="A1" t="s"><v>0</v></c></row>{rows}{merged}', LONG)


def ods(value, rows):
    return as_ods(
        [[value]], lambda xml: xml.replace("-row>", f'-row table:number-rows-repeated="{rows}">', 1)
    )


def stata_texts():
    """Written with a short text, which is then swapped for the long one."""
    content = saved(pd.DataFrame({"x": ["@"] * ROWS}).to_stata, version=118, convert_strl=["x"])
    content = content.replace(b"\x02\0\0\0@\0", (len(LONG) + 1).to_bytes(4, "little") + LONG.encode() + b"\0")
    # The map's last three offsets lie beyond the text.
    at = content.index(b"<map>") + 5 + 8 * 11
    offsets = np.frombuffer(content, "<i8", 3, at) + len(LONG) - 1
    return content[:at] + offsets.tobytes() + content[at + 24 :]


FILES = {
    "gzip": lambda: gzip.compress(bytes(MEGABYTE)) * 300,
    "bzip2": lambda: bz2.compress(bytes(MEGABYTE)) * 300,
    "xz": lambda: lzma.compress(bytes(MEGABYTE), preset=0) * 300,
    "zip": lambda: as_zip({"table.csv": bytes(9 * MEGABYTE)}),
    "one long line": lambda: filled(b"10 "),
    "a long line far down": lambda: b"1 2 a\n" * 200 + filled(b"10 "),
    "blank lines": lambda: b"x,y\n1,a\n" + filled(b"\n"),
    "blank lines below many columns": lambda: (b"1," * 200 + b"a\n") * 2 + b"\n" * 500_000,
    "short rows": lambda: b"1,a\n" * 200 + b"one\n" * 900_000,
    "libsvm": lambda: b"1 1:1 9000:1\n" * 2000,
    "libsvm of many pairs": lambda: (b"1" + b" 9:1" * 20 + b" 900:1\n") * 45_000,
    "libsvm index": lambda: b"1 99999999999:1\n",
    "arff of blank lines": lambda: ARFF + filled(b"\n"),
    "arff of one long line": lambda: ARFF + filled(b"10 "),
    "sparse arff": lambda: b"@attribute x real\n" * 2000 + b"@data\n" + b"{}\n" * 20_000,
    "sparse arff of long texts": lambda: f"@attribute x {{{LONG}}}\n@data\n".encode() + b"{}\n" * ROWS,
    "json of many names": lambda: "".join(f'{{"x{at}": 1}}\n' for at in range(5000)).encode(),
    "json of empty records": lambda: b"[" + b"{}," * 1_900_000 + b"{}]",
    "json of columns": lambda: b'{"x": [' + b"1," * 900_000 + b"1]}",
    "parquet": lambda: parquet(pa.nulls(20_000_000, pa.int8())),
    "parquet of long texts": lambda: parquet(REPEATED),
    "parquet of lists of texts": lambda: parquet(pa.ListArray.from_arrays([0, ROWS], REPEATED)),
    "parquet of records of texts": lambda: parquet(pa.StructArray.from_arrays([REPEATED], ["text"])),
    "parquet of shared starts": lambda: parquet(
        pa.chunked_array([[LONG] * 100] * 40), use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "parquet of fixed lengths": lambda: parquet(pa.chunked_array([[LONG] * 100] * 40, pa.binary(len(LONG)))),
    "parquet of vectors": lambda: parquet(pa.FixedSizeListArray.from_arrays(np.zeros(3_000_000, "i1"), 3000)),
    "feather": lambda: feather(pa.chunked_array([np.zeros(100_000)] * 150), compression="lz4"),
    "feather of long texts": lambda: feather(REPEATED),
    "feather of runs": lambda: feather(pa.RunEndEncodedArray.from_arrays([ROWS], [LONG])),
    "feather of views": lambda: feather(views()),
    "stata": lambda: saved(pd.DataFrame(np.ones((50_000, 40), "i1")).add_prefix("x").to_stata),
    "stata of long texts": stata_texts,
    "npz": lambda: saved(np.savez_compressed, X=np.zeros((2000, 2000), bool)),
    "xlsx with a far cell": lambda: xlsx(
        '<row><c r="A1"><v>1</v></c><c t="n" r="ZZ99999"><v>1</v></c></row>'
    ),
    "xlsx of shared texts": lambda: xlsx('<row><c t="s"><v>0</v></c></row>' * ROWS, LONG),
    "xlsx of merged texts": merged_down,
    "ods": lambda: ods(1.0, 9_000_000),
    "ods of repeated texts": lambda: ods(LONG, ROWS),
}
if sys.platform == "linux":
    FILES["xls with a far cell"] = lambda: as_xls({(0, 0): 1, (65_535, 255): 1})


def report(name, work, *arguments):
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + ROOM, before[1]))
    try:
        outcome = work(*arguments)
    except Exception as error:
        outcome = error
    resource.setrlimit(resource.RLIMIT_AS, before)
    print(f"{name}: {outcome!r:.300}", flush=True)


if __name__ == "__main__":
    read_dataset(sample().to_parquet(), Choices(), LIMITS)  # Starts Arrow's threads, whose stacks count too.
    for name, content in FILES.items():
        report(name, read_dataset, content(), Choices(), LIMITS)
    table = pd.DataFrame({"x": pd.Categorical(np.arange(20_000) % 3000)})
    report("one-hot", Dataset.of(table, np.arange(20_000) % 2).encoded, "one-hot")
