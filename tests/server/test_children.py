"""The supervisor that jobs, models and batch workers share."""

import subprocess
import sys
from contextlib import closing
from multiprocessing.connection import Connection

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
    (script := tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    with subprocess.Popen([sys.executable, script, method], stdout=subprocess.PIPE, text=True) as user:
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
        monkeypatch.setattr(Connection, "poll", as_on_windows)
        with pytest.raises(processes.Died):
            child.receive()
