import pytest

from separatrix.components.server.config import Config
from separatrix.components.server.queue import Queue
from separatrix.components.server.store import Store
from separatrix.core.base.processes import preload


@pytest.fixture
def make_queue(tmp_path):
    """Queues made in one test share a folder, as a server does with itself after a restart."""
    preload("separatrix.components.server.queue", "pytest")
    queues = []

    def make(**settings):
        queues.append(Queue(Store(Config(cache_dir=tmp_path, **settings))))
        return queues[-1]

    yield make
    for queue in queues:
        queue.close()
