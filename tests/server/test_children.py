"""The supervisor that jobs, models and batch workers share."""

import os
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from serving import survivors

from separatrix.core.base import processes

UNGUARDED_SCRIPT = """
import os, sys, time
from separatrix.core.base.processes import Child

def work(parent):
    parent.send(os.getpid())
    time.sleep(600)

print("started", flush=True)
print(Child(work, sys.argv[1]).receive(), flush=True)
time.sleep(600)
"""


@pytest.mark.parametrize("method", sorted({processes.COPIED, "loky"}))
@pytest.mark.slow
def test_a_users_script_runs_once_and_its_child_ends_with_it(method, tmp_path):
    (script := tmp_path / "script.py").write_text(UNGUARDED_SCRIPT, "utf-8")
    with subprocess.Popen([sys.executable, script, method], stdout=subprocess.PIPE, encoding="utf-8") as user:
        try:
            assert user.stdout.readline() == "started\n"
            child = psutil.Process(int(user.stdout.readline()))
        finally:
            user.kill()
        assert survivors([child]) == []


def test_a_pipe_that_breaks_when_polled_is_a_death(monkeypatch):
    def as_on_windows(*_):
        raise BrokenPipeError

    with closing(processes.Child(lambda parent: None, processes.COPIED)) as child:
        monkeypatch.setattr(child._pipe, "poll", as_on_windows)
        with pytest.raises(processes.Died):
            child.receive()


@pytest.mark.slow
def test_a_spawned_child_is_ready_beforehand_and_is_kept_only_if_it_finished_and_stayed_small(monkeypatch):
    def ask():
        with workers.running(lambda parent: parent.send((os.getpid(), "wave" in sys.modules))) as child:
            pid, is_warm = child.receive()
        assert is_warm
        return pid

    with closing(processes.Workers(processes.FRESH)) as workers:
        before = set(psutil.pids())
        workers.keep_a_spare(1, "wave")
        ready = set(psutil.pids()) - before
        first = ask()
        assert first in ready
        assert ask() == first
        with pytest.raises(processes.PastDeadline), workers.running(lambda parent: parent.receive()) as child:
            child.receive(deadline=0)
        assert not psutil.pid_exists(first)
        monkeypatch.setattr(processes, "_MOST_KEPT_BYTES", 0)
        assert not psutil.pid_exists(ask())


def test_the_first_to_answer_may_be_beyond_the_pipes_that_windows_waits_for(monkeypatch):
    monkeypatch.setattr(processes, "_PIPES_AT_ONCE", 1)
    with (
        closing(processes.Child(lambda parent: parent.receive(), processes.COPIED)) as silent,
        closing(processes.Child(lambda parent: parent.send(1), processes.COPIED)) as talking,
    ):
        assert processes.first_to_answer([silent, talking]) is talking
