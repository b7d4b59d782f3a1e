"""How reading time and memory grow: `python benchmarks/reading.py [--rows N]`.

Each file is read in a fresh process. Times are processor seconds, and pandas reads the same file beside it.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from separatrix.core.reading.choices import Choices, Limits
from separatrix.core.reading.reader import read_dataset

COLUMNS = 20


def write(path, rows, columns, messy):
    """A label and numbers. A messy file has semicolons, decimal commas, gaps and a column of categories."""
    random = np.random.default_rng(0)
    values = random.normal(size=(columns - 1, rows)).round(4)
    cells = {f"x{at}": pa.array(v, mask=messy & (random.random(rows) < 0.02)) for at, v in enumerate(values)}
    if messy:
        cells["x0"] = pa.array(random.choice(["north", "south", "east"], rows))
    table = pa.table(cells | {"class": random.choice(["yes", "no"], rows)})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(delimiter=";" if messy else ","))
    if messy:
        path.write_bytes(path.read_bytes().replace(b".", b","))


def timed(reader, path, messy):
    start = time.process_time()
    if reader == "pandas":
        pd.read_csv(path, sep=";" if messy else ",", decimal="," if messy else ".")
    else:
        read_dataset(path, Choices(), Limits())
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def in_fresh_process(task, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(task, *arguments).result()


def report(rows, columns, messy):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        in_fresh_process(write, path, rows, columns, messy)
        seconds, peak = in_fresh_process(timed, "separatrix", path, messy)
        baseline, _ = in_fresh_process(timed, "pandas", path, messy)
        print(
            f"{'messy' if messy else 'clean'} {rows:>9,} x {columns:<6,} {path.stat().st_size / 1e6:4.0f} MB"
            f"  {seconds:5.2f} s  {seconds / baseline:4.1f} x pandas  peak {peak:5.0f} MB",
            flush=True,
        )
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    for messy in (False, True):
        small, large = (report(count, COLUMNS, messy) for count in (rows // 10, rows))
        print(f"      ten times the rows took {large / small:.1f} times as long")
        report(200, rows // 50, messy)


if __name__ == "__main__":
    main()
