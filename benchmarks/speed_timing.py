"""How the speed benchmark times each side."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_info

import separatrix
from separatrix.core.base.threads import thread_budget

HERE = Path(__file__).resolve().parent
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def twelve(X, y, threads=1):
    with thread_budget(threads):
        return separatrix.measure(X, y).pairs


def query(X, new):
    with thread_budget(1):
        return NearestNeighbors(n_neighbors=1, algorithm="brute").fit(X).kneighbors(new)


def product(X):
    """All pairs of rows multiplied in float32, a block at a time, with nothing done with the result."""
    rows = X.astype(np.float32)
    block = np.empty((1024, 1024), dtype=np.float32)
    with thread_budget(1):
        for one, other in itertools.product(range(0, len(rows), 1024), repeat=2):
            left, right = rows[one : one + 1024], rows[other : other + 1024].copy()
            np.matmul(left, right.T, out=block[: len(left), : len(right)])


def blas_kernels():
    found = {f"{each['internal_api']} {each.get('architecture', '')}".strip() for each in threadpool_info()}
    return ", ".join(sorted(found - {"openmp"}))


def best_seconds(*works, repeats, clock=time.perf_counter):
    """Each work's shortest time. They take turns, so that a busy moment does not fall on one side alone."""
    return np.min([[_seconds(work, clock) for work in works] for _ in range(repeats)], axis=0)


def _seconds(work, clock):
    start = clock()
    work()
    return clock() - start


@cache
def peer_python():
    """The peers are never dependencies: they get an environment of their own."""
    folder, pins = HERE.parent / ".venv-peers", HERE / "speed_peers.txt"
    python, installed = folder / "bin" / "python", folder / pins.name
    if not installed.exists() or installed.read_text("utf-8") != pins.read_text("utf-8"):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", pins], check=True, stdout=sys.stderr)
        installed.write_text(pins.read_text("utf-8"), "utf-8")
    return python


def peer_seconds(peer, problems):
    arrays = {
        f"{name}{at}": array for at, one in enumerate(problems) for name, array in zip("Xy", one, strict=True)
    }
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder) / "problems.npz", **arrays)
        return _worker(peer_python(), peer, Path(folder) / "problems.npz", environment=ONE_THREAD)


def peak_bytes(rows, features):
    return _worker(sys.executable, "memory", rows, features, environment={})


def _worker(python, *arguments, environment):
    command = [python, HERE / "speed_worker.py", *map(str, arguments)]
    return float(subprocess.check_output(command, env=os.environ | environment, encoding="utf-8"))
