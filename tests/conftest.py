import gc
import multiprocessing
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


if "forkserver" in multiprocessing.get_all_start_methods():
    # Whichever test starts the fork server, its children then need not import everything anew.
    multiprocessing.set_forkserver_preload(["separatrix.app", "separatrix.components.server.preload"])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "shared"} & set(item.fixturenames):
            item.add_marker("slow")


def pytest_collection_finish():
    # The libraries are loaded by now, and the collector need not walk them again and again.
    gc.freeze()


@pytest.fixture(autouse=True)
def _few_timing_rounds(monkeypatch):
    monkeypatch.setattr("separatrix.core.classifiers.timing.ROUNDS", 2)


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data files, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the data folder ../shared is absent")
    return folder


@pytest.fixture
def two_folds(monkeypatch):
    """For tests that need no exact scores, most of whose time would go to repeated folds and the race."""
    from separatrix.core.engine import catalogue, holding_out

    monkeypatch.setattr(catalogue, "CONTENDERS", ())
    make_folds = holding_out.make_folds
    monkeypatch.setattr(
        holding_out, "make_folds", lambda labels, _, __, *rest: make_folds(labels, 2, 1, *rest)
    )


@pytest.fixture
def symlink():
    def make(link, target):
        try:
            link.symlink_to(target)
        except OSError as error:
            if not hasattr(error, "winerror"):
                raise
        if not link.is_symlink():
            pytest.skip("Windows makes symbolic links only for administrators or in developer mode")

    return make
