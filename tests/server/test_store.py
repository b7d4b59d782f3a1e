import io
import shutil
import sqlite3
import time
from types import SimpleNamespace

import pytest

from separatrix import InputError
from separatrix.components.server.store import reporting_full_disk
from separatrix.core.reading.choices import Choices


def add(store, content=b"secret,b\n1,2\n", name="table.csv"):
    return store.add(name, io.BytesIO(content), len(content))


def everything_on_disk(store):
    return b"".join(file.read_bytes() for file in store.folder.rglob("*") if file.is_file())


def test_the_name_of_an_upload_is_never_a_path(make_queue):
    store = make_queue().store
    upload = add(store, name="../../escape.csv")
    assert store.source(upload).is_relative_to(store.folder)
    assert "escape" not in str(store.source(upload))
    assert len(upload.token) >= 22
    assert store.find(upload.name) is None
    assert store.find(upload.content) is None


def test_other_choices_give_another_token_and_keep_the_first(make_queue):
    store = make_queue().store
    upload = add(store)
    revised = store.revise(upload, Choices(label="secret"))
    assert store.find(revised.token).choices.label == "secret"
    assert store.find(upload.token) == upload


def test_deleting_leaves_nothing_of_the_file_its_revisions_or_its_results(make_queue):
    store = make_queue().store
    upload, other = add(store), add(store, b"c,d\n3,4\n")
    revised = store.revise(upload, Choices(header=True))
    store.keep("result", "secret result", upload)
    assert b"secret" in everything_on_disk(store)
    store.delete(upload)
    assert (store.find(upload.token), store.find(revised.token), store.get("result")) == (None, None, None)
    assert b"secret" not in everything_on_disk(store)
    assert store.find(other.token) == other


def test_uploads_and_their_results_expire_together(make_queue, monkeypatch):
    store = make_queue(keep_hours=2).store
    upload, now = add(store), time.time()
    file = store.source(upload)
    monkeypatch.setattr(time, "time", lambda: now + 3600)
    store.keep("result", 1, upload)
    assert store.find(upload.token) == upload
    monkeypatch.setattr(time, "time", lambda: now + 7300)
    store.sweep()
    assert (store.find(upload.token), store.get("result"), file.exists()) == (None, None, False)


def filled(store, upload_bytes, result_bytes):
    """Ten uploads with a result each. Returns a function that says which of both are there after a sweep."""
    uploads = [add(store, bytes([at]) * upload_bytes) for at in range(10)]
    for at, upload in enumerate(uploads):
        store.keep(f"result:{at}", b"result of %d" % at + bytes(result_bytes), upload)

    def swept():
        store.sweep()
        assert store.cache.volume() <= store.config.cache_megabytes * 1_000_000
        found = [at for at, upload in enumerate(uploads) if store.find(upload.token)]
        return found, [at for at in range(10) if b"result of %d" % at in everything_on_disk(store)]

    return swept


@pytest.mark.parametrize(
    ("upload_bytes", "result_bytes", "first_upload", "first_result"),
    [(400_000, 80_000, 0, 0), (400_000, 120_000, 0, 2), (520_000, 100, 1, 1), (600_000, 100_000, 2, 9)],
)
def test_a_full_store_gives_up_results_then_the_oldest_uploads_and_no_more(
    make_queue, upload_bytes, result_bytes, first_upload, first_result
):
    swept = filled(make_queue(cache_megabytes=5).store, upload_bytes, result_bytes)
    assert swept() == (list(range(first_upload, 10)), list(range(first_result, 10)))


def test_what_a_job_writes_after_a_deletion_does_not_stay(make_queue):
    store = make_queue().store
    train, test = add(store, b"a,b\n"), add(store)
    store.delete(test)
    store.keep("own", "secret", test)
    store.keep("tested", "secret", train, test)
    assert b"secret" not in everything_on_disk(store)
    assert store.find(train.token) == train


def test_the_sweep_removes_results_whose_file_has_gone(make_queue):
    store = make_queue().store
    train, test = add(store, b"a,b\n"), add(store)
    store.keep("own", "secret", test)
    store.keep("tested", "secret", train, test)
    store.cache.delete(f"file:{test.file}")
    store.sweep()
    assert b"secret" not in everything_on_disk(store)


def test_an_upload_is_refused_when_the_disk_is_nearly_full(make_queue, monkeypatch):
    store = make_queue().store
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(InputError, match="disk is full"):
        add(store)


def test_a_full_database_is_reported_as_a_full_disk():
    database = sqlite3.connect(":memory:")
    database.execute("pragma max_page_count = 1")
    with pytest.raises(InputError, match="disk is full"), reporting_full_disk():
        database.execute("create table anything (x)")
