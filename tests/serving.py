"""A real server on a free loopback port, for tests and benchmarks."""

import os
import re
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

START_SECONDS = 240
PROGRAM = Path(sysconfig.get_path("scripts"), "separatrix")


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


@contextmanager
def running_server(folder, *flags, program=PROGRAM, **environment):
    """Keeps its uploads and its log in `folder`."""
    log = Path(folder) / "server.log"
    command = [program, "serve", "--no-browser", "--port", "0"]
    with log.open("w", encoding="utf-8") as output:
        process = subprocess.Popen(
            [*command, "--cache-dir", folder, *flags], stderr=output, env=os.environ | environment
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not (found := re.search(r"Separatrix is at (\S+)", log.read_text("utf-8"))):
            assert process.poll() is None, log.read_text("utf-8")
            assert time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.1)
        yield Server(found[1], process, log)
    finally:
        process.terminate()
        process.wait(30)


def survivors(processes):
    deadline = time.monotonic() + 30
    while (alive := [each for each in processes if is_alive(each)]) and time.monotonic() < deadline:
        time.sleep(0.1)
    return alive


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
