"""Delete removes what it names, all of it, and nothing else."""

import errno
import io
import json
import re
import shutil
import sqlite3
from types import SimpleNamespace

import job_tasks
import pytest
from dash._callback_context import context_value
from dash._utils import AttributeDict
from plotly.io.json import to_json_plotly

from separatrix import InputError
from separatrix.app import create_app, serve
from separatrix.components.pages.data.controls import CHOICE, ROLE
from separatrix.components.server.config import Config
from separatrix.components.server.job import Job, Source
from separatrix.components.server.store import DISK_FULL, GONE, Store, sole_use
from separatrix.components.server.tasks import inspection_job
from separatrix.components.server.view import View
from separatrix.components.widgets.notices import callout
from separatrix.core.reading.choices import Choices

TABLE = b"x,y,label\n" + b"".join(b"%d.5,%d,%c\n" % (row, row * 7 % 5, 97 + row % 2) for row in range(12))


@pytest.fixture
def queue(make_queue):
    return make_queue()


@pytest.fixture
def call(queue):
    """Calls the app's callback that has this input. Returns its answer, and what else it set."""
    callbacks = create_app(queue).callback_map.values()

    def call(input_id, *values, trigger=None):
        [found] = (
            each["callback"]
            for each in callbacks
            if "callback" in each and input_id in each["inputs"][0]["id"]
        )
        context = AttributeDict(updated_props={}, triggered_inputs=[trigger])
        token = context_value.set(context)
        try:
            return found.__wrapped__(*values), context.updated_props
        finally:
            context_value.reset(token)

    return call


def add(queue, name, content=TABLE):
    return queue.store.add(name, io.BytesIO(content), len(content))


def at(*uploads, path="/", **params):
    return {"path": path, "params": {"data": ",".join(each.token for each in uploads), **params}}


def draw(call, visit):
    """Everything on the page as text, and the address that its controls then send."""
    *parts, address = call("visit", visit, None)[0]
    return to_json_plotly(parts), address


def offered(page):
    return {"tokens": re.search(r'"data-delete":"(.*?)"', page)[1]}


def stored_files(queue):
    return set(queue.store.folder.rglob("*.val"))


@pytest.mark.slow
def test_delete_names_its_file_and_a_repeat_deletes_no_other(queue, call):
    first, second = add(queue, "first.csv"), add(queue, "second.csv")
    page, _ = draw(call, at(first, second))
    assert "Delete second.csv from the server?" in page
    said, changed = call("delete-upload", offered(page), at(first, second))
    assert said == "Deleted second.csv from the server."
    assert changed["navigate"]["data"]["params"]["data"] == first.token
    assert call("delete-upload", offered(page), at(first))[0] == "That file was already deleted."
    assert (queue.store.find(first.token), queue.store.find(second.token)) == (first, None)


def test_a_test_set_goes_with_its_file_only_when_it_is_named(queue, call):
    train, test = add(queue, "train.csv"), add(queue, "test.csv")
    page, _ = draw(call, visit := at(train, test=test.token))
    assert "Delete train.csv and its test set test.csv from the server?" in page
    call("delete-upload", offered(page), visit)
    assert (queue.store.find(train.token), queue.store.find(test.token)) == (None, None)


def test_beside_a_deleted_upload_the_live_one_is_changed_and_deleted(queue, call):
    live, dead, test = add(queue, "live.csv"), add(queue, "dead.csv"), add(queue, "test.csv")
    queue.store.delete(dead)
    queue.run_here(inspection_job(live))
    page, address = draw(call, visit := at(live, dead, path="/data", focus=dead.token, test=test.token))
    assert "expired or was deleted" in page
    assert "not understood" not in page

    role = json.dumps({"name": 0, "type": ROLE}, separators=(",", ":"))
    _, changed = call(CHOICE, address, trigger={"prop_id": f"{role}.value", "value": "ignore"})
    revised = queue.store.find(changed["navigate"]["data"]["params"]["data"])
    assert (revised.file, revised.choices.roles) == (live.file, {"x": "ignore"})

    assert call("delete-upload", offered(page), visit)[0] == "Deleted live.csv from the server."
    assert (queue.store.find(live.token), queue.store.find(test.token)) == (None, test)


def test_a_page_whose_upload_is_gone_acts_on_no_other(queue, call):
    other, shown = add(queue, "other.csv"), add(queue, "shown.csv")
    _, address = draw(call, at(other, shown))
    queue.store.delete(shown)
    with pytest.raises(InputError, match=GONE):
        View(queue, address)


@pytest.mark.parametrize("path", ["/", "/explore", "/compare", "/why"])
@pytest.mark.slow
def test_no_result_stands_for_a_file_or_settings_that_are_not_measured(queue, call, path):
    measured, new = add(queue, "measured.csv"), add(queue, "new.csv", TABLE + b"1,1,a\n")
    queue.run_here(View(queue, at(measured)).measuring(measured))
    for name, visit in [
        ("new", at(measured, new, path=path)),
        ("measured", at(measured, path=path, scale="range")),
    ]:
        *_, page, address = call("visit", visit, None)[0]
        assert [part.children for part in page if part is not None] == [
            callout(f"The results for {name}.csv appear here once it is measured.").children
        ]
        with pytest.raises(InputError, match="Reload the page"):
            call('{"download"', [1], address)


@pytest.mark.parametrize("deleter", [0, 1])
def test_of_two_uploads_of_the_same_bytes_each_is_deleted_alone(queue, deleter):
    uploads = [add(queue, "a.csv"), add(queue, "b.csv")]
    done = [Job(job_tasks.count_rows, upload) for upload in uploads]
    queue.run_here(done[0])
    for job in done:
        queue.offer(job)
    gone, kept = uploads[deleter], uploads[1 - deleter]
    waiting = queue.offer(Job(job_tasks.count_threads, kept))
    own = Source(queue.store, queue.store.revise(gone, Choices(label="y")))
    own.keep(own.key("own"), "the deleter's alone")

    queue.store.delete(gone)
    assert queue.status(waiting).state == "new"
    assert (queue.status(done[1 - deleter].ticket).state, queue.result(done[1 - deleter])) == ("done", 12)
    assert not any(b"deleter's" in file.read_bytes() for file in stored_files(queue))
    queue.store.delete(kept)
    assert stored_files(queue) == set()


def refuse_to_write(*_, **__):
    database = sqlite3.connect(":memory:")
    database.execute("pragma max_page_count = 1")
    database.execute("create table anything (x)")


def test_on_a_full_disk_the_page_is_drawn_and_delete_frees_space(queue, call, monkeypatch):
    upload = add(queue, "table.csv")
    queue.run_here(Job(job_tasks.count_rows, upload))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    monkeypatch.setattr(queue.store.cache, "_transact", refuse_to_write)
    monkeypatch.setattr(queue.store.cache, "check", refuse_to_write)
    queue.store.tidy()
    page, _ = draw(call, at(upload))
    assert queue.status(View(queue, at(upload)).measuring(upload).ticket).message == DISK_FULL
    assert call("delete-upload", offered(page), at(upload))[0] == "Deleted table.csv from the server."
    assert (queue.store.find(upload.token), stored_files(queue)) == (None, set())


def test_a_file_that_could_not_be_finished_leaves_nothing(queue):
    def chunks():
        yield TABLE
        raise OSError(errno.ENOSPC, "No space left on device")

    parts = chunks()
    with pytest.raises(InputError, match="disk is full"):
        queue.store.add("table.csv", SimpleNamespace(read=lambda _: next(parts)), 1000)
    assert stored_files(queue) == set()


def test_a_store_that_cannot_be_opened_says_why(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot keep uploads in"):
        Store(Config(cache_dir=tmp_path / "file"))
    monkeypatch.setattr("separatrix.components.server.store.Cache", refuse_to_write)
    with pytest.raises(InputError, match="is full; free some space"):
        Store(Config(cache_dir=tmp_path))


def test_a_second_server_on_one_folder_is_refused_until_the_first_ends(tmp_path):
    with sole_use(tmp_path), pytest.raises(InputError, match="Another server is using"):
        serve(Config(cache_dir=tmp_path), 0, None, open_browser=False)
    with sole_use(tmp_path):
        pass
