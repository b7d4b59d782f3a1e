import pytest

from separatrix.core.jobs.config import Config
from separatrix.core.jobs.process import warm_up
from separatrix.core.jobs.queue import Queue
from separatrix.core.jobs.store import Store


@pytest.fixture
def make_queue(tmp_path):
    """Queues made in one test share a folder, as a server does with itself after a restart."""
    warm_up("separatrix.core.jobs.queue", "pytest")
    queues = []

    def make(**settings):
        queues.append(Queue(Store(Config(cache_dir=tmp_path, **settings))))
        return queues[-1]

    yield make
    for queue in queues:
        queue.close()
