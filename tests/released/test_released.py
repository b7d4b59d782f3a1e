"""Today's code against what release 0.1.0 gave and stored, as `record.py` recorded it."""

import io
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from released import program
from serving import running_server
from visitor import Visitor

from separatrix.cli import main
from separatrix.components.server.config import Config
from separatrix.components.server.store import GONE, Store
from separatrix.core.batch.resumable import Journal

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def differences(found, recorded, place=""):
    """A release may add keys and columns, so only the recorded ones are looked at."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        for key, value in recorded.items():
            yield from differences(found.get(key, "(absent)"), value, f"{place}/{key}")
    elif isinstance(recorded, list) and isinstance(found, list) and len(found) == len(recorded):
        for at, pair in enumerate(zip(found, recorded, strict=True)):
            yield from differences(*pair, f"{place}/{at}")
    elif found != (pytest.approx(recorded, 1e-6, 1e-9, True) if isinstance(recorded, float) else recorded):
        yield f"{place}: {found!r} was {recorded!r}"


@pytest.mark.parametrize("part", [part for part in program.PARTS if part is not program.compare])
@pytest.mark.slow
def test_a_program_written_against_the_release_gets_its_values(part):
    def command(*words):
        result = invoke(*words)
        return result.exit_code, result.stdout

    recorded = json.loads((HERE / "values.json").read_text("utf-8"))[part.__name__]
    assert list(differences(program.values(part, command), recorded)) == []


@pytest.mark.parametrize("costs", ["equal", "dear"])
@pytest.mark.slow
def test_a_comparison_is_within_two_standard_errors_of_the_releases(costs):
    """The release's folds followed the features' units, so today's cannot be the same ones."""
    found = program.values(program.compare, None)[costs]
    recorded = json.loads((HERE / "values.json").read_text("utf-8"))["compare"][costs]
    now, then = (pd.DataFrame(each["table"]).set_index("model") for each in (found, recorded))
    assert list(now.index) == list(then.index)
    assert ((now - then).abs().max(axis=1) <= 2 * np.maximum(now["se"], then["se"])).all()
    assert found["band"] == [found["lowest"]] * 2 == [now["cost"].min()] * 2
    assert list(map(sum, found["confusion"])) == list(map(sum, recorded["confusion"]))


def values_in(output):
    if output.startswith(b"{"):
        return [{"file": each["file"], "pairs": each["pairs"]} for each in json.loads(output)["files"]]
    return pd.read_csv(io.BytesIO(output)).to_dict("list")


def resume(output, *words):
    return invoke("measure", "data", "--jobs", "1", "--ignore", "noise", "--output", output, *words)


@pytest.mark.parametrize("ending", ["csv", "json", "txt"])
@pytest.mark.parametrize(("run", "done"), [("stopped", 2), ("finished", 3)])
def test_a_run_of_the_release_resumes(run, done, ending):
    shutil.unpack_archive(HERE / "runs.zip")
    whole, output = Path(f"finished.{ending}").read_bytes(), Path(f"{run}.{ending}")
    for already in (done, 3):
        result = resume(output.name)
        assert result.exit_code == 0, result.stderr
        assert f"{already} of 3 files are done already" in result.stderr
    if ending == "txt":
        assert all(f"set{at}.csv" in output.read_text(encoding="utf-8") for at in range(3))
    else:
        assert list(differences(values_in(output.read_bytes()), values_in(whole))) == []


def test_a_choice_that_the_release_lacked_is_a_change_only_when_it_is_made(monkeypatch):
    shutil.unpack_archive(HERE / "runs.zip")
    saved = Journal.settings
    monkeypatch.setattr(
        Journal, "settings", lambda self: {k: v for k, v in saved(self).items() if k != "skip"}
    )
    assert "other settings (skip)" in resume("stopped.csv", "--skip", "1").stderr
    assert "2 of 3 files are done already" in resume("stopped.csv").stderr


@pytest.mark.slow
def test_an_upload_stored_by_the_release_opens_and_its_pickles_stay_shut(tmp_path):
    shutil.unpack_archive(HERE / "store.zip")
    held = json.loads(Path("held.json").read_text("utf-8"))
    # The premise: the old jobs have not expired, and opening one would fail.
    with Store(Config(cache_dir=tmp_path)).cache as cache, pytest.raises((ImportError, pickle.PickleError)):
        cache.get(f"job:{held['tickets'][0]}")

    with running_server(tmp_path) as server:
        visitor = Visitor(server.url)
        for ticket in held["tickets"]:  # as a page asks that was left open across the upgrade
            assert [report["message"] for report in visitor.follow(ticket)] == [GONE]
        for token, read_as in [("first", "60 rows, 3 features"), ("revised", "40 rows, 2 features")]:
            assert list(visitor.follow(visitor.visit(data=held[token]).ticket))[-1]["state"] == "done"
            visit = {"visit.data": {"path": "/", "params": {"data": held[token]}}}
            drawn = json.dumps(visitor.call("page.children", visit))
            assert "plants.csv" in drawn
            assert read_as in drawn
        assert "compare-cancel" in json.dumps(visitor.visit("/compare", data=held["revised"]).page)
    assert "Traceback" not in server.log.read_text("utf-8")
