"""Records what a release gives and stores, into a folder named after it.

Run `python -m released.record` in `tests`, with that release installed. It uses the release's internals,
so it is brought up to date for each; this is the state for 0.2.0 (commit c062a95).
"""

import io
import json
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner
from released import diagnosing, program

import separatrix
from separatrix.cli import main
from separatrix.components.server.comparing import Request
from separatrix.components.server.config import Config
from separatrix.components.server.queue import Queue
from separatrix.components.server.store import Store
from separatrix.components.server.view import View
from separatrix.core.batch import local
from separatrix.core.reading.choices import Choices

HERE = Path(__file__).resolve().parent / separatrix.__version__
A_CENTURY_IN_HOURS = 100 * 365 * 24


def command(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    return result.exit_code, result.stdout


def record_values():
    parts = [f'"{part.__name__}": {json.dumps(program.values(part, command))}' for part in diagnosing.PARTS]
    (HERE / "values.json").write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")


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
    store.cache.close()
    Path("held.json").write_text(
        json.dumps({"first": first.token, "revised": revised.token, "tickets": tickets}), "utf-8"
    )


def record_runs():
    """Of each command and in each format, a finished run and one that Ctrl-C stopped at its third file."""
    Path("data").mkdir()
    for at in range(3):
        program.plants(30, at).to_csv(f"data/set{at}.csv", index=False)
    work_on = local.work_on

    def interrupt(name, *rest):
        if name.endswith("set2.csv"):
            raise KeyboardInterrupt
        return work_on(name, *rest)

    for prefix, words in program.RUNS.items():
        for name, local.work_on, status in [("finished", work_on, 0), ("stopped", interrupt, 130)]:
            for ending in ("csv", "json", "txt"):
                assert command(*words.split(), f"--output={prefix}{name}.{ending}")[0] == status


if __name__ == "__main__":
    HERE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        record_values()
    for archive, record in {"store": record_store, "runs": record_runs}.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            record()
            shutil.make_archive(str(HERE / archive), "zip")
