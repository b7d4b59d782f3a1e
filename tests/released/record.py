"""Records what release 0.1.0 (commit 33cf5b8) gives and stores. It runs only with that release installed."""

import io
import json
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import program
from click.testing import CliRunner

import separatrix
from separatrix.cli import main
from separatrix.core.batch import local
from separatrix.core.classifiers.request import Request
from separatrix.core.jobs.config import Config
from separatrix.core.jobs.queue import Queue
from separatrix.core.jobs.store import Store
from separatrix.core.jobs.view import View
from separatrix.core.reading.choices import Choices

HERE = Path(__file__).resolve().parent
A_CENTURY_IN_HOURS = 100 * 365 * 24


def command(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    return result.exit_code, result.stdout


def record_values():
    parts = [f'"{part.__name__}": {json.dumps(program.values(part, command))}' for part in program.PARTS]
    (HERE / "values.json").write_text("{\n" + ",\n".join(parts) + "\n}\n")


def record_store():
    """An upload and a revision of it, both measured, and the revision compared."""
    queue = Queue(store := Store(Config(cache_dir=Path(), keep_hours=A_CENTURY_IN_HOURS)))
    content = program.plants().to_csv(index=False).encode()
    first = store.add("plants.csv", io.BytesIO(content), len(content))
    revised = store.revise(first, Choices(ignore=("noise",), classes=("ash", "oak")))

    def view(upload):
        return View(queue, {"params": {"data": upload.token, "folds": "2", "repeats": "1"}})

    def run(job):
        queue.run_here(job)
        return queue.offer(job)

    tickets = [run(view(upload).measuring(upload)) for upload in (first, revised)]
    request = Request(view(revised))
    tickets.append(run(request.job))
    assert request.comparison.choice
    request.note_as_latest()
    store.cache.close()
    Path("held.json").write_text(
        json.dumps({"first": first.token, "revised": revised.token, "tickets": tickets})
    )


def record_runs():
    """In each format, a finished run and one that Ctrl-C stopped at its third file."""
    Path("data").mkdir()
    for at in range(3):
        program.plants(30, at).to_csv(f"data/set{at}.csv", index=False)
    measure_file = local.measure_file

    def interrupt(name, *rest):
        if name.endswith("set2.csv"):
            raise KeyboardInterrupt
        return measure_file(name, *rest)

    for name, local.measure_file, status in [("finished", measure_file, 0), ("stopped", interrupt, 130)]:
        for ending in ("csv", "json", "txt"):
            words = f"measure data --jobs 1 --ignore noise --output {name}.{ending}"
            assert command(*words.split())[0] == status


if __name__ == "__main__":
    assert separatrix.__version__ == "0.1.0"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        record_values()
    for archive, record in {"store": record_store, "runs": record_runs}.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            record()
            shutil.make_archive(str(HERE / archive), "zip")
