"""The command in real processes: workers, signals and a Dask cluster on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import distributed
import psutil
import pytest
from serving import PROGRAM, survivors

from separatrix.core.base.errors import InputError
from separatrix.core.batch import cluster

pytestmark = pytest.mark.slow

ON_WINDOWS = sys.platform == "win32"
COMMAND = [PROGRAM, "measure"]
DASK = PROGRAM.with_name("dask")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def eventually(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@contextmanager
def meanwhile(action):
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(action)
        yield
        done.result()


def heed_ctrl_c():
    """Tests that a shell runs in the background ignore it, and their children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def start():
    """Starts processes, each in a group of its own, and ends whatever is left of them."""
    started = []

    def begin(*words, **options):
        group = {} if ON_WINDOWS else {"start_new_session": True, "preexec_fn": heed_ctrl_c}
        started.append(subprocess.Popen(words, encoding="utf-8", **group, **options))
        return started[-1]

    yield begin
    for process in started:
        if process.poll() is None:
            to_family(process, psutil.Process.kill)
        process.wait()


def to_family(process, action):
    """On Windows a command is a launcher, whose descendant does the work."""
    head = psutil.Process(process.pid)
    for member in [*head.children(recursive=True), head]:
        with suppress(psutil.NoSuchProcess):
            action(member)


def workers_of(pid):
    return [child for child in psutil.Process(pid).children(True) if "spawn_main" in str(child.cmdline())]


def test_a_killed_worker_costs_one_file_and_the_others_keep_their_values_and_order(run, data, start):
    data(5)
    expected = json.loads(run("data", "--format", "json").stdout)["files"]
    with meanwhile(lambda: eventually(lambda: workers_of(os.getpid()))[0].kill()):
        result = run("data", "--format", "json", "--jobs", "2")
    found = json.loads(result.stdout)["files"]
    differing = [entry for entry, right in zip(found, expected, strict=True) if entry != right]
    assert result.exit_code == 1
    assert ["was killed" in entry["error"] for entry in differing] == [True]


@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_a_stopped_run_leaves_no_worker_and_resumes(run, data, start, stop):
    if stop == "Ctrl-C" and ON_WINDOWS:
        pytest.skip("Windows sends Ctrl-C to the whole console, which would stop the tests too")
    folder = data(3)
    whole = run("data", "--format", "csv").stdout
    # Holding one worker still keeps the run from finishing before it is stopped.
    process = start(*COMMAND, "data", "--output", "out.csv", "--jobs", "2", stderr=subprocess.PIPE)
    workers = eventually(lambda: len(found := workers_of(process.pid)) == 2 and found)
    workers[0].suspend()
    out = folder.with_name("out.csv")
    eventually(lambda: out.exists() and out.read_text("utf-8").count("\n") == 7)
    if stop == "Ctrl-C":
        os.killpg(process.pid, signal.SIGINT)
    else:
        workers[0].parent().kill()
        workers[0].resume()
    assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == 130 if stop == "Ctrl-C" else process.returncode != 0
    assert survivors(workers) == []
    assert "2 of 3 files are done already" in run("data", "--output", "out.csv").stderr
    assert out.read_text("utf-8") == whole


def test_a_cluster_gives_the_local_values_even_when_a_worker_is_killed(
    run, diagnose, data, start, tmp_path, monkeypatch
):
    (data(12) / "set5.csv").write_text("", "utf-8")
    local = run("data", "--format", "csv").stdout
    # The cluster runs in another folder, where the files' relative paths mean nothing.
    elsewhere = {"cwd": tmp_path / "cluster", "stderr": subprocess.DEVNULL}
    elsewhere["cwd"].mkdir()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    scheduler = start(DASK, "scheduler", "--port", str(port), *LOOPBACK, **elsewhere)
    alone = ["--nthreads", "1", "--no-nanny", "--local-directory", ".", *LOOPBACK]
    victim, survivor = (start(DASK, "worker", address, "--name", name, *alone, **elsewhere) for name in "ab")
    with distributed.Client(address, timeout=120, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
        assert run("data", "--format", "csv", "--scheduler", address).stdout == local
        for command, option in [(run, ["--summary"]), (diagnose, ["--test", "data/set1.csv"])]:
            words = ["data/set0.csv", "--format", "json", *option]
            assert json.loads(command(*words, "--scheduler", address).stdout) == json.loads(
                command(*words).stdout
            )

        # A worker that is held still is sure to have unfinished files when it is killed.
        def kill_midway():
            eventually(lambda: Path("out.csv").exists() and client.processing()[held])
            to_family(victim, psutil.Process.kill)

        held = next(at for at, worker in client.scheduler_info()["workers"].items() if worker["name"] == "a")
        to_family(victim, psutil.Process.suspend)
        with meanwhile(kill_midway):
            assert run("data", "--output", "out.csv", "--scheduler", address).exit_code == 1
        assert (Path("out.csv").read_text("utf-8"), len(client.nthreads())) == (local, 1)

        def kill_scheduler():
            eventually(lambda: any(client.processing().values()))
            client.close()
            to_family(scheduler, psutil.Process.kill)

        to_family(survivor, psutil.Process.suspend)
        monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 2)
        with meanwhile(kill_scheduler):
            orphaned = run("data", "--scheduler", address)
    assert orphaned.stderr.endswith("Error: The connection to the scheduler was lost.\n")


def test_an_absent_scheduler_is_one_sentence(run, data, monkeypatch):
    data(1)
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        result = run("data", "--scheduler", address)
    assert (result.exit_code, result.stderr) == (1, f"Error: No Dask scheduler answers at {address}.\n")


def test_a_worker_of_another_version_refuses_the_work():
    with pytest.raises(InputError, match="install the same"):
        cluster.work_on_worker("a.csv", b"", None, "0.0.0")
