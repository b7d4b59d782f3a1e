"""Tasks that end in each of the ways a job can. Job processes import them from here."""

import ctypes
import errno
import os
import time
from pathlib import Path

import psutil

from separatrix.components.server.store import reporting_full_disk
from separatrix.core.base.errors import InputError
from separatrix.core.base.threads import thread_count
from separatrix.core.classifiers.isolation import isolated, model_workers


def count_rows(source, progress):
    return len(source.dataset().X)


def count_threads(source, progress):
    return thread_count()


def wait_for(source, progress, file):
    progress(f"Process {os.getpid()}", 0.5)
    while not Path(file).exists():
        time.sleep(0.02)
    return "released"


def fit_for_ever(source, progress):
    """A model in compiled code that keeps the interpreter lock, so that it cannot end itself."""

    def model():
        yield os.getpid()
        ctypes.PyDLL("kernel32").Sleep(600_000) if os.name == "nt" else ctypes.PyDLL(None).sleep(600)

    with model_workers() as workers:
        for pid in isolated(model, 600, workers):
            time.sleep(0.5)
            progress(f"Process {pid}", 0.5)


def refuse(source, progress):
    raise InputError("This has one class.")


def crash(source, progress):
    raise RuntimeError("/secret/path")


def die(source, progress):
    psutil.Process().kill()


def hoard(source, progress):
    held = b"x" * 700_000_000
    time.sleep(60)
    return len(held)


def fill_the_disk(source, progress):
    with reporting_full_disk():
        raise OSError(errno.ENOSPC, "No space left on device")
