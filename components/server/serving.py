"""Listens on a port until told to stop, and leaves no process behind."""

import os
import signal
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress

import waitress
from flask import Flask
from threadpoolctl import threadpool_limits

from ...core.base.errors import InputError
from .queue import Queue
from .store import Store, reporting_full_disk

DEFAULT_PORT = 8050
SWEEP_SECONDS = 60
# Every page that follows a job holds a thread for the length of a poll.
SPARE_THREADS = 8
# A browser keeps six connections open. Windows has no poll(), and its select() takes 512 sockets.
MOST_CONNECTIONS = 500 if sys.platform == "win32" else 900
# A thread holds the store's database, its log and the file that it reads; a job holds its pipes.
FILES_PER_THREAD = 3
OTHER_FILES = 40
# Enough for the longest queue, and below the 10,240 that macOS grants at most.
WANTED_FILES = 8192


def listen(host: str, port: int | None) -> socket.socket:
    """On the given port; without one, on the default, or on any free port if that cannot be had."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:  # It is taken, or lies in one of the ranges that Windows reserves.
            return listen(host, 0)
        raise InputError(
            f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {error.strerror}."
        ) from error


def url_of(listener: socket.socket, prefix: str) -> str:
    host, port = listener.getsockname()[:2]
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return f"http://{shown}:{port}{prefix}"


def run(server: Flask, listener: socket.socket, queue: Queue) -> None:
    config = queue.store.config
    threading.Thread(target=_keep_sweeping, args=(queue.store,), daemon=True).start()
    # The cores are the jobs'; what the server computes itself gets one thread a request.
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)
    terminated = threading.Event()

    def terminate(*_: object) -> None:
        terminated.set()
        sys.exit()

    signal.signal(signal.SIGTERM, terminate)
    # Waitress holds an upload in a temporary file, which belongs on the disk whose room the store checks.
    tempfile.tempdir = str(queue.store.folder)
    threads, connections = _within_open_files(config.queue_size + config.workers + SPARE_THREADS)
    try:
        waitress.create_server(
            server,
            sockets=[listener],
            threads=threads,
            connection_limit=connections,
            asyncore_use_poll=True,
            max_request_body_size=config.limits.max_bytes + 1,
        ).run()
    finally:
        queue.close()
    if not terminated.is_set():
        raise KeyboardInterrupt  # Waitress returns quietly on Ctrl-C.


def _within_open_files(threads: int) -> tuple[int, int]:
    """Raises the limit on open files, which is 256 on macOS. Returns the threads and connections that fit."""
    if sys.platform == "win32":
        return threads, MOST_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, WANTED_FILES)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    threads = min(threads, files // (4 * FILES_PER_THREAD))
    return threads, min(MOST_CONNECTIONS, files - threads * FILES_PER_THREAD - OTHER_FILES)


def _keep_sweeping(store: Store) -> None:
    while True:
        with suppress(InputError), reporting_full_disk():
            store.sweep()
        time.sleep(SWEEP_SECONDS)
