import io
import time

import job_tasks
import psutil
import pytest
from serving import survivors

from separatrix.components.server import process
from separatrix.components.server import queue as queue_module
from separatrix.components.server.config import CORES
from separatrix.components.server.job import Job, Urgency
from separatrix.components.server.store import DISK_FULL
from separatrix.components.server.view import View
from separatrix.core.base import processes

TABLE = b"x,y,label\n" + b"".join(b"%d.5,%d,%c\n" % (row, row * 7 % 5, 97 + row % 2) for row in range(12))


def started(queue, task, name="table.csv", urgency=Urgency.ORDINARY, **arguments):
    job = Job(task, queue.store.add(name, io.BytesIO(TABLE), len(TABLE)), arguments, urgency=urgency)
    queue.start(queue.offer(job), Job.run)
    return job


def ended(queue, job):
    queue.wait(job.ticket, 120)
    return queue.status(job.ticket)


def process_of(queue, job):
    deadline = time.monotonic() + 120
    while not (message := queue.status(job.ticket).message).startswith("Process"):
        assert time.monotonic() < deadline, message
        time.sleep(0.02)
    return psutil.Process(int(message.split()[1]))


@pytest.mark.slow
def test_the_same_content_is_worked_on_once_whatever_its_name(make_queue):
    queue = make_queue()
    first = started(queue, job_tasks.count_rows)
    assert ended(queue, first).state == "done"
    second = started(queue, job_tasks.count_rows, name="other.csv")
    assert len(queue) == 0
    assert queue.result(second) == 12
    assert second.ticket != first.ticket


@pytest.mark.parametrize(
    ("task", "settings", "message"),
    [
        (job_tasks.refuse, {}, "This has one class."),
        (job_tasks.crash, {}, process.FAILED),
        (job_tasks.die, {}, process.KILLED),
        (job_tasks.fill_the_disk, {}, DISK_FULL),
        (job_tasks.hoard, {"job_megabytes": 600}, "The job passed this server's memory limit of 600 MB."),
    ],
)
@pytest.mark.slow
def test_a_failing_job_says_why_and_the_next_one_runs(make_queue, task, settings, message):
    queue = make_queue(workers=1, **settings)
    failing, following = started(queue, task), started(queue, job_tasks.count_rows)
    status = ended(queue, failing)
    assert (status.state, status.message) == ("stopped", message)
    assert ended(queue, following).state == "done"


@pytest.mark.slow
def test_a_comparison_killed_in_mid_model_is_reported_and_its_model_ends(make_queue):
    queue = make_queue()
    job = started(queue, job_tasks.fit_for_ever)
    model = process_of(queue, job)
    model.parent().kill()
    assert ended(queue, job).message == process.KILLED
    assert survivors([model]) == []


@pytest.mark.slow
def test_jobs_work_and_their_deaths_are_seen_where_processes_must_be_spawned(make_queue, monkeypatch):
    monkeypatch.setattr(processes, "PRELOADED", "spawn")
    queue = make_queue(workers=2)
    dying, counting = started(queue, job_tasks.die), started(queue, job_tasks.count_rows)
    assert ended(queue, dying).message == process.KILLED
    assert (ended(queue, counting).state, queue.result(counting)) == ("done", 12)


def test_a_job_past_its_time_is_stopped(make_queue, tmp_path):
    queue = make_queue(job_minutes=0.005)
    job = started(queue, job_tasks.wait_for, file=str(tmp_path / "never"))
    assert "time limit of 0.005 minutes" in ended(queue, job).message


def test_jobs_wait_in_order_show_their_place_and_are_refused_past_the_bound(make_queue, tmp_path):
    queue = make_queue(workers=1, queue_size=2)
    release = tmp_path / "release"
    running = started(queue, job_tasks.wait_for, file=str(release))
    process_of(queue, running)
    first, second, refused = (started(queue, job_tasks.count_rows) for _ in range(3))
    assert queue.status(first.ticket).message == "Waiting: number 1 in the queue"
    assert queue.status(second.ticket).message == "Waiting: number 2 in the queue"
    assert queue.status(refused.ticket).message == queue_module.QUEUE_FULL
    queue.cancel(first.ticket)
    assert queue.status(second.ticket).message == "Waiting: number 1 in the queue"
    release.touch()
    assert ended(queue, second).state == "done"


def test_a_newcomer_waits_for_no_long_job_and_finds_room_in_a_full_queue(make_queue, monkeypatch):
    monkeypatch.setattr(queue_module, "run_job", lambda *given: given[-1].wait(60))
    queue = make_queue(workers=1, queue_size=1)
    long, following, refused = (started(queue, job_tasks.count_rows) for _ in range(3))
    assert queue.status(refused.ticket).message == queue_module.QUEUE_FULL

    def newcomer():
        view = View(
            queue, {"params": {"data": queue.store.add("new.csv", io.BytesIO(TABLE), len(TABLE)).token}}
        )
        return view.measuring(view.upload), view.assessing

    def state_once_started(job):
        queue.start(queue.offer(job), Job.run)
        return queue.status(job.ticket).state

    (_, first_scores), (second_map, second_scores), (_, third_scores) = (newcomer() for _ in range(3))
    assert state_once_started(first_scores) == "running"
    assert state_once_started(second_scores) == "waiting"
    assert state_once_started(third_scores) == "stopped"
    assert state_once_started(second_map) == "running"
    queue.cancel(second_map.ticket)
    queue.cancel(first_scores.ticket)
    states = [queue.status(job.ticket).state for job in (second_scores, long, following)]
    assert states == ["running", "running", "waiting"]


@pytest.mark.slow
def test_a_job_beyond_the_workers_takes_one_core(make_queue, tmp_path):
    queue = make_queue(workers=1)
    process_of(queue, started(queue, job_tasks.wait_for, file=str(tmp_path / "never")))
    urgent = started(queue, job_tasks.count_threads, urgency=Urgency.ANSWER)
    assert (ended(queue, urgent).state, queue.result(urgent)) == ("done", 1)


def test_cancel_kills_the_process_and_only_run_again_starts_it_anew(make_queue, tmp_path):
    queue = make_queue()
    job = started(queue, job_tasks.wait_for, file=str(tmp_path / "release"))
    worker = process_of(queue, job)
    queue.cancel(job.ticket)
    worker.wait(30)
    queue.start(job.ticket, Job.run)
    assert queue.status(job.ticket).message == queue_module.CANCELLED
    (tmp_path / "release").touch()
    queue.start(job.ticket, Job.run, again=True)
    assert ended(queue, job).state == "done"


def test_a_job_that_a_stop_interrupted_says_so_after_the_restart(make_queue, tmp_path):
    before = make_queue()
    job = started(before, job_tasks.wait_for, file=str(tmp_path / "never"))
    worker = process_of(before, job)
    before.close()
    assert not worker.is_running()
    assert make_queue().status(job.ticket).message == queue_module.INTERRUPTED


@pytest.mark.parametrize("workers", [1, CORES])
def test_the_workers_share_the_cores(make_queue, workers):
    queue = make_queue(workers=workers)
    job = started(queue, job_tasks.count_threads)
    ended(queue, job)
    assert queue.result(job) * workers == CORES


def test_the_time_left_follows_the_pace_since_the_work_first_moved(monkeypatch):
    entry = queue_module._Entry(job=None)
    for now, done in [(0, 0.0), (50, 0.1), (60, 0.3)]:
        monkeypatch.setattr(queue_module.time, "monotonic", lambda now=now: now)
        entry.advance("Step", done)
    assert entry.status.seconds_left == pytest.approx(35)
