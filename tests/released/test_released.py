"""Today's code against what each release gave and stored, as `record.py` recorded it."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from released import diagnosing, program
from serving import running_server
from visitor import Visitor

from separatrix.cli import main
from separatrix.components.server.config import Config
from separatrix.components.server.store import GONE, Store
from separatrix.core.batch.saved import read_results

HERE = Path(__file__).parent
PROGRAMS = {"0.1.0": program, "0.2.0": diagnosing}
RUNS = [("0.1.0", ""), *(("0.2.0", prefix) for prefix in program.RUNS)]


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
    elif place.endswith("/header") and found[-1] == "task":
        yield from differences(found[:-1], recorded, place)
    elif isinstance(recorded, list) and isinstance(found, list) and len(found) == len(recorded):
        for at, pair in enumerate(zip(found, recorded, strict=True)):
            yield from differences(*pair, f"{place}/{at}")
    elif found != (pytest.approx(recorded, 1e-6, 1e-9, True) if isinstance(recorded, float) else recorded):
        yield f"{place}: {found!r} was {recorded!r}"


def values_of(release):
    return json.loads((HERE / release / "values.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("release", "part"),
    [
        (release, part)
        for release, each in PROGRAMS.items()
        for part in each.PARTS
        if part is not program.compare
    ],
)
@pytest.mark.slow
def test_a_program_written_against_the_release_gets_its_values(release, part):
    def command(*words):
        result = invoke(*words)
        return result.exit_code, result.stdout

    recorded = values_of(release)[part.__name__]
    assert list(differences(program.values(part, command), recorded)) == []


@pytest.mark.parametrize("costs", ["equal", "dear"])
@pytest.mark.slow
def test_a_comparison_is_within_two_standard_errors_of_the_releases(costs):
    """The release's folds followed the features' units, so today's cannot be the same ones."""
    found = program.values(program.compare, None)[costs]
    recorded = values_of("0.1.0")["compare"][costs]
    now, then = (pd.DataFrame(each["table"]).set_index("model") for each in (found, recorded))
    assert list(now.index) == list(then.index)
    assert ((now - then).abs().max(axis=1) <= 2 * np.maximum(now["se"], then["se"])).all()
    assert found["band"] == [found["lowest"]] * 2 == [now["cost"].min()] * 2
    assert list(map(sum, found["confusion"])) == list(map(sum, recorded["confusion"]))


def values_in(output):
    if output.startswith(b"{"):
        return [{"file": each["file"], "pairs": each["pairs"]} for each in json.loads(output)["files"]]
    return pd.read_csv(io.BytesIO(output)).to_dict("list")


def resume(output, prefix=""):
    return invoke(*program.RUNS[prefix].split(), "--output", output)


@pytest.mark.parametrize("ending", ["csv", "json", "txt"])
@pytest.mark.parametrize("run", ["stopped", "finished"])
@pytest.mark.parametrize(("release", "prefix"), RUNS)
@pytest.mark.usefixtures("two_folds")
@pytest.mark.slow
def test_a_run_of_the_release_is_kept_whole_and_done_again(release, prefix, run, ending):
    shutil.unpack_archive(HERE / release / "runs.zip")
    output = Path(f"{prefix}{run}.{ending}")
    before, kept = output.read_bytes(), Path(f"{output.stem}.release-{release}.{ending}")
    result = resume(output.name, prefix)
    assert (result.exit_code, kept.read_bytes()) == (0, before), result.stderr
    assert kept.name in result.stderr
    assert all(f"[{at + 1}/3] {Path('data', f'set{at}.csv')}" in result.stderr for at in range(3))
    assert "3 of 3 files are done already" in resume(output.name, prefix).stderr
    assert list(Path().glob("*.release-*")) == [kept]


@pytest.mark.parametrize("ending", ["csv", "json"])
@pytest.mark.parametrize("release", PROGRAMS)
def test_the_releases_results_open_and_are_measured_alike_today(release, ending):
    shutil.unpack_archive(HERE / release / "runs.zip")
    whole, output = Path(f"finished.{ending}").read_bytes(), Path(f"stopped.{ending}")
    assert (len(read_results(whole).pairs), len(read_results(output.read_bytes()).pairs)) == (9, 6)
    resume(output.name)
    assert list(differences(values_in(output.read_bytes()), values_in(whole))) == []


@pytest.mark.parametrize("release", PROGRAMS)
@pytest.mark.slow
def test_an_upload_stored_by_the_release_opens_and_its_pickles_stay_shut(release, tmp_path):
    shutil.unpack_archive(HERE / release / "store.zip")
    held = json.loads(Path("held.json").read_text("utf-8"))
    # The premise: the old jobs have not expired.
    with Store(Config(cache_dir=tmp_path)).cache as cache:
        assert sum(key.endswith(tuple(held["tickets"])) and key in cache for key in cache) == 3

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
        checking = visitor.visit("/compare", data=held["revised"])
        assert list(visitor.follow(checking.ticket))[-1]["state"] == "done"
        assert "compare-cancel" in json.dumps(visitor.visit("/compare", data=held["revised"]).page)
    assert "Traceback" not in server.log.read_text("utf-8")


@pytest.mark.parametrize("release", PROGRAMS)
def test_an_upload_stored_by_the_release_is_deleted_with_its_results(release, tmp_path):
    shutil.unpack_archive(HERE / release / "store.zip")
    store = Store(Config(cache_dir=tmp_path))
    store.sweep()  # as a server does when it starts
    store.delete(store.find(json.loads(Path("held.json").read_text("utf-8"))["revised"]))
    assert (list(store.cache), list(tmp_path.rglob("*.val"))) == ([], [])
