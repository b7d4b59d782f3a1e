"""A real server, killed and stopped."""

import os
import signal
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil
import pytest
from serving import running_server, survivors
from visitor import Visitor


def table(rows, classes):
    values = pd.DataFrame(np.random.default_rng(0).random((rows, 3)).round(4)).add_prefix("x")
    return values.assign(label=[f"c{at % classes}" for at in range(rows)]).to_csv(index=False).encode()


def start_long_job(visitor, token, again=False):
    for report in visitor.follow(visitor.visit(data=token).ticket, again):
        if report["done"] > 0:
            return


def folder_of_an_unfinished_upload(server):
    address = urlsplit(server.url)
    with closing(HTTPConnection(address.hostname, address.port)) as connection:
        connection.request("POST", "/upload", bytes(1_000_000), {"Content-Length": "2000000"})
        for _ in range(300):
            # Its temporary file has no name, so only the system's list of open files shows it.
            for file in Path(f"/proc/{server.process.pid}/fd").iterdir():
                with suppress(FileNotFoundError):
                    if file.stat().st_nlink == 0 and file.stat().st_size > 500_000:
                        return file.readlink().parent
            time.sleep(0.1)
    pytest.fail("The upload is in no file.")


@pytest.mark.slow
def test_a_killed_server_keeps_its_results_and_no_stop_leaves_a_process(tmp_path):
    with running_server(tmp_path) as server:
        if sys.platform == "linux":
            assert folder_of_an_unfinished_upload(server).is_relative_to(tmp_path.resolve())
        visitor = Visitor(server.url)
        small, long = (
            visitor.upload("small.csv", table(40, 2)),
            visitor.upload("long.csv", table(20_000, 200)),
        )
        assert list(visitor.follow(visitor.visit(data=small).ticket))[-1]["state"] == "done"
        finished = visitor.visit(data=small)
        start_long_job(visitor, long)
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        assert survivors(family) == []

    with running_server(tmp_path) as server:
        visitor = Visitor(server.url)
        assert visitor.visit(data=small) == finished
        assert finished.ticket is None
        [report] = visitor.follow(visitor.visit(data=long).ticket)
        assert report["message"] == "The server stopped while this was under way."
        start_long_job(visitor, long, again=True)
        family = psutil.Process(server.process.pid).children(recursive=True)
    assert len(family) >= 2
    assert survivors(family) == []


@pytest.mark.skipif(os.name == "nt", reason="Windows has no Ctrl-C for one process")
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 0)])
@pytest.mark.slow
def test_a_server_that_is_stopped_says_how(tmp_path, stop, status):
    # A shell's background job ignores Ctrl-C, and would pass that on to the server.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with running_server(tmp_path) as server:
            Visitor(server.url).visit()
            server.process.send_signal(stop)
            assert server.process.wait(60) == status
    finally:
        signal.signal(signal.SIGINT, before)
