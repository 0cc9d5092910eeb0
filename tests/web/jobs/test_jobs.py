"""Jobs through restarts."""

import fcntl
import io
import os
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
import pytest

from pagelift.web.errors import ApiError
from pagelift.web.jobs.job import Job, now
from pagelift.web.jobs.store import JobStore, StoreError
from tests.fixtures import PROSE, SAMPLE, prose_pdf, wait_until
from tests.web.test_parse_api import LOCKED, LONG, ONE, Idle, post


@contextmanager
def server(folder, *flags, log=None):
    command = [
        sys.executable,
        "-m",
        "pagelift.app",
        "serve",
        "--mode",
        "text",
        "--port",
        "0",
        "--data-dir",
        folder,
        *flags,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stderr:
                if "listening" in line:
                    break
                if log is not None:
                    log.append(line)
            url = line.split()[-1]
            with httpx.Client(base_url=url, timeout=60) as client:
                yield process, client
        finally:
            process.terminate()


def test_after_kill_9_every_accepted_job_finishes_but_one_that_needs_its_password(tmp_path):
    with server(tmp_path) as (process, client):
        jobs = [post(client, "/jobs", prose_pdf(4).tobytes()).headers["location"] for _ in range(2)]
        locked = post(client, "/jobs", LOCKED, password="sesame").headers["location"]
        process.send_signal(signal.SIGKILL)
    with server(tmp_path) as (process, client):
        for job in jobs:
            client.get(f"{job}/events")
            assert client.get(f"{job}/result").text.count(PROSE) == 4
        assert "does not store passwords" in client.get(locked).json()["error"]
        assert client.get(locked).json()["error_code"] == "job_interrupted"
        assert client.get(f"{locked}/result").status_code == 410
        with ThreadPoolExecutor() as thread:
            interrupted = thread.submit(post, client, "/parse", LONG)
            wait_until(lambda: client.get("/health").json()["processing_tasks"])
            process.terminate()
            assert interrupted.result().status_code == 503
        process.wait(30)
    assert process.returncode == 0


def test_an_empty_key_gets_a_warning(tmp_path):
    log = []
    with server(tmp_path, "--api-key", "", log=log) as (_, client):
        assert client.get("/metrics").status_code == 200
    assert "the key is empty" in "".join(log)


def submit(queue, content=ONE, **fields):
    job = Job(file_name="a.pdf", mode="text", **fields)
    queue.submit(job, io.BytesIO(content))
    return job.id


def test_a_job_that_keeps_killing_the_server_is_given_up_and_takes_no_other_with_it(open_queue):
    with open_queue(parser=Idle()) as queue:
        killer, bystander, waited_for = submit(queue), submit(queue), submit(queue, is_transient=True)
        queue.store.close()  # as a crash leaves it
    for _ in range(2):
        with open_queue(parser=Idle()) as queue:
            queue.store.close()
    with open_queue() as queue:
        assert "died 3 times" in queue.view(killer).job.error
        wait_until(lambda: queue.view(bystander).job.status == "done")
        assert queue.store.get(waited_for) is None


def test_orderly_restarts_do_not_count_against_a_job(open_queue):
    with open_queue(parser=Idle()) as queue:
        job = submit(queue)
    for _ in range(4):
        with open_queue(parser=Idle()) as queue:
            assert queue.view(job).job.status == "running"


def test_a_restarted_job_reads_only_the_pages_that_it_had_not_finished(open_queue, parser, monkeypatch):
    read_page = parser._read_page
    pages_read = []

    def stuck_after_five(source, number, mode, task):
        while number > 5:
            task.raise_if_cancelled()
            time.sleep(0.01)
        return read_page(source, number, mode, task)

    def recording(source, number, mode, task):
        pages_read.append(number)
        return read_page(source, number, mode, task)

    monkeypatch.setattr(parser, "_read_page", stuck_after_five)
    with open_queue() as queue:
        job = submit(queue, prose_pdf(9).tobytes())
        wait_until(lambda: len(queue.view(job).finished_pages) == 5)
    monkeypatch.setattr(parser, "_read_page", recording)
    with open_queue() as queue:
        wait_until(lambda: queue.view(job).job.has_ended)
        assert sorted(pages_read) == [6, 7, 8, 9]
        assert queue.document(job).markdown == parser.parse(queue.store.input_path(job)).markdown
        assert "This is sheet 1." in queue.document(job, 1).markdown
        wait_until(lambda: not queue.store.journal_path(job).exists())


def test_deleting_frees_an_upload_that_is_held_open_but_spares_a_linked_backup(open_queue, tmp_path):
    with open_queue(parser=Idle()) as queue:
        held = submit(queue)
        with queue.store.input_path(held).open("rb") as file:
            queue.remove(held)
            assert os.fstat(file.fileno()).st_size == 0
        linked = submit(queue)
        (tmp_path / "backup").hardlink_to(queue.store.input_path(linked))
        queue.remove(linked)
        assert (tmp_path / "backup").read_bytes() == ONE


def test_deleting_works_while_the_database_cannot_be_written(start):
    client = start()
    store = client.queue.store
    job = post(client, "/jobs").headers["location"]
    client.get(f"{job}/events")
    store._run("PRAGMA query_only = ON")  # each write fails, as on a full disk
    assert (client.delete(job).status_code, client.get(job).status_code) == (204, 404)
    assert client.get("/health").json()["completed_tasks"] == 0
    store._run("PRAGMA query_only = OFF")
    store.delete_removed_rows()
    assert store._run("SELECT id FROM jobs") == []


def test_a_job_expires_with_its_files(open_queue):
    with open_queue(keep_hours=0.1 / 3600) as queue:
        job = submit(queue)
        wait_until(lambda: queue.store.get(job) is None)
        assert not queue.store.input_path(job).parent.exists()
        with pytest.raises(ApiError, match="no such job"):
            queue.view(job)


def test_a_store_is_refused_to_a_second_server_and_to_an_older_pagelift(tmp_path):
    with closing(JobStore(tmp_path)), pytest.raises(StoreError, match="another Pagelift server"):
        JobStore(tmp_path)
    with closing(sqlite3.connect(tmp_path / "jobs.sqlite3")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="later Pagelift"):
        JobStore(tmp_path)


def test_the_lock_and_the_released_servers_flock_exclude_each_other(tmp_path):
    def flock(file):
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    with closing(JobStore(tmp_path)), (tmp_path / "lock").open("w") as file, pytest.raises(BlockingIOError):
        flock(file)
    with (tmp_path / "lock").open("w") as file:
        flock(file)
        for _ in range(2):  # a refused attempt must leave the lock file in place
            with pytest.raises(StoreError, match="another Pagelift server"):
                JobStore(tmp_path)


def test_jobs_stored_without_the_newer_fields_get_them(start):
    client = start()
    done = post(client, "/jobs", SAMPLE.read_bytes(), pages="3").headers["location"]
    client.get(f"{done}/events")
    failed = Job(
        file_name="a.pdf", mode="text", status="failed", error="full", error_status=507, finished=now()
    )
    client.queue.store.put(failed)
    client.queue.store._run("UPDATE jobs SET job = json_remove(job, '$.needs_review', '$.error_code')")
    assert client.get(done).json()["needs_review"] == [3]
    assert client.get(f"/jobs/{failed.id}").json()["error_code"] == "disk_full"
    assert client.get(f"/jobs/{failed.id}/result").json() == {"detail": "full", "code": "disk_full"}


def test_one_callers_batch_leaves_room_for_others(open_queue):
    with open_queue(parser=Idle()) as queue:
        batch = [submit(queue, group="batch") for _ in range(17)]
        assert [queue.view(job).job.status for job in (batch[-1], submit(queue))] == ["queued", "running"]


def test_the_files_of_one_task_expire_together(open_queue):
    with open_queue() as queue:
        moments, jobs = [], []
        for _ in range(2):
            jobs.append(submit(queue, group="task", expires_with_group=True))
            wait_until(lambda: queue.view(jobs[-1]).job.has_ended)
            moments.append(now())
        assert [queue.expire(moment) or len(queue.store.of_group("task")) for moment in moments] == [2, 0]


def test_only_folders_that_are_named_as_jobs_are_ever_swept(tmp_path):
    for name in ("applications", "0b1f6c1e-7a52-4d0e-9c11-3f2a8e5d7b90"):
        (tmp_path / "jobs" / name).mkdir(parents=True)
    JobStore(tmp_path).close()
    assert [path.name for path in (tmp_path / "jobs").iterdir()] == ["applications"]
