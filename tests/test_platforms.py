"""What Windows does differently, brought about on any system."""

import ast
import errno
import io
import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from separatrix.cli import main
from separatrix.components.server.config import Config
from separatrix.components.server.store import Store
from separatrix.core.batch import local

ROOT = Path(__file__).resolve().parents[1]
TABLE = "x,label\n1,Łódź\n2,grün\n3,Łódź\n5,grün\n"
HINT = "out.csv seems to be open in another program, such as Excel; close it and try again"


@pytest.fixture(autouse=True)
def _tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv", "c.csv"):
        Path(name).write_bytes(TABLE.encode())


@pytest.fixture
def held(monkeypatch):
    """The names of files that are open elsewhere, which Windows lets nobody write, replace or delete."""
    names = set()

    def refusing(method, target):
        def call(path, *arguments, **options):
            if (file := target(path, *arguments, **options)) and Path(file).name in names:
                raise PermissionError(errno.EACCES, "Permission denied", str(file))
            return method(path, *arguments, **options)

        return call

    for name, target in {
        "open": lambda path, mode="r", *_, **__: mode not in ("r", "rb") and path,
        "replace": lambda _, target: target,
        "unlink": lambda path, **_: path,
    }.items():
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name), target))
    monkeypatch.setattr("os.remove", lambda name: Path(name).unlink())
    return names


def measure(*words):
    return CliRunner().invoke(main, ["measure", "--jobs", "1", *words], catch_exceptions=False)


def test_a_pipe_gets_the_same_bytes_as_a_file(monkeypatch):
    Path("Łódź.csv").write_bytes(TABLE.encode())
    measure("Łódź.csv", "--output", "out.csv")
    pipes = {name: io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n") for name in ("stdout", "stderr")}
    for name, pipe in pipes.items():
        monkeypatch.setattr(sys, name, pipe)
    main(["measure", "Łódź.csv", "--format", "csv"], standalone_mode=False)
    piped = pipes["stdout"].buffer.getvalue()
    assert piped == Path("out.csv").read_bytes()
    assert set(pd.read_csv(io.BytesIO(piped)).loc[0, ["class_a", "class_b"]]) == {"Łódź", "grün"}
    assert "Łódź.csv".encode() in pipes["stderr"].buffer.getvalue()


@pytest.mark.parametrize(("command", "flag"), [("measure", "--output"), ("diagnose", "--suspects")])
def test_an_output_that_is_open_is_refused_before_the_work(held, monkeypatch, command, flag):
    Path("out.csv").write_bytes(b"earlier")
    held.add("out.csv")
    monkeypatch.setattr(local, "work_on", lambda *_: pytest.fail("the work began"))
    result = CliRunner().invoke(main, [command, "a.csv", flag, "out.csv", "--overwrite"])
    assert (result.exit_code, HINT in result.stderr, Path("out.csv").read_bytes()) == (1, True, b"earlier")


@pytest.mark.parametrize("is_closed_in_time", [True, False])
def test_an_output_that_is_opened_during_the_run_loses_nothing(held, monkeypatch, is_closed_in_time):
    files, work_on, measured = ["a.csv", "b.csv", "c.csv"], local.work_on, []
    whole = measure(*files, "--format", "csv").stdout_bytes

    def look_meanwhile(name, *rest):
        measured.append(name)
        if name == "b.csv":
            held.add("out.csv")
        if name == "c.csv" and is_closed_in_time:
            held.clear()
        return work_on(name, *rest)

    monkeypatch.setattr(local, "work_on", look_meanwhile)
    result = measure(*files, "--output", "out.csv")
    if not is_closed_in_time:
        assert (result.exit_code, HINT in result.stderr) == (1, True)
        held.clear()
        result = measure(*files, "--output", "out.csv")
    assert (result.exit_code, Path("out.csv").read_bytes(), measured) == (0, whole, files)


def test_an_upload_that_a_job_still_has_open_is_deleted_by_the_next_sweep(held, tmp_path):
    store = Store(Config(cache_dir=tmp_path))
    upload = store.add("a.csv", io.BytesIO(b"x,y\n"), 4)
    held.add((file := store.source(upload)).name)
    store.delete(upload)
    assert (store.find(upload.token), file.exists()) == (None, True)
    held.clear()
    store.sweep()
    assert not file.exists()


def leaves_the_encoding_to_the_system(call):
    name = getattr(call.func, "attr", None)
    if any(each.arg == "encoding" for each in call.keywords):
        return False
    if name == "open":  # An archive's takes a member's name instead.
        return not call.args or getattr(call.args[0], "value", None) in ("r", "w", "a")
    is_piped = any(each.arg == "text" for each in call.keywords) and "subprocess" in ast.unparse(call.func)
    return is_piped or len(call.args) == {"read_text": 0, "write_text": 1}.get(name)


@pytest.mark.slow
def test_every_text_file_and_pipe_names_its_encoding():
    folders = (".ci", "benchmarks", "cli", "components", "core", "tests")
    files = [*ROOT.glob("*.py"), *(file for folder in folders for file in (ROOT / folder).rglob("*.py"))]
    assert [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in files
        if re.search(rb"(read|write)_text|open\(|text=", file.read_bytes())
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and leaves_the_encoding_to_the_system(node)
    ] == []
