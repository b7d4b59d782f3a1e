import pytest
from tab import Tab

from separatrix.components.server.config import Config
from separatrix.components.server.queue import Queue
from separatrix.components.server.store import Store
from separatrix.core.engine.catalogue import PANEL


@pytest.fixture
def make_queue(tmp_path):
    """Queues made in one test share a folder, as a server does with itself after a restart."""
    queues = []

    def make(**settings):
        queues.append(Queue(Store(Config(cache_dir=tmp_path, **settings))))
        return queues[-1]

    yield make
    for queue in queues:
        queue.close()


@pytest.fixture
def panel(monkeypatch):
    """Two quick models in place of the eleven, fitted in this process."""
    models = PANEL[:2]
    monkeypatch.setattr("separatrix.core.classifiers.panel.PANEL", models)
    monkeypatch.setattr("separatrix.core.classifiers.trials.isolated", lambda work, *_: work())
    return models


@pytest.fixture
def tab(make_queue, panel, two_folds, monkeypatch):
    monkeypatch.setattr("separatrix.components.report.document.plotly_script", str)
    # A job that is started only waits to be cancelled. The tab runs the others itself.
    monkeypatch.setattr("separatrix.components.server.queue.run_job", lambda *given: given[-1].wait(60))
    return Tab(make_queue())
