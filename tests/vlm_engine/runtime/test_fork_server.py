"""Forked workers share one import, and neither they nor their server take the other down."""

import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from pagelift.vlm_engine.runtime import fork_server
from pagelift.vlm_engine.runtime.fork_server import ForkServer
from pagelift.vlm_engine.runtime.process import WorkerDied
from tests.fixtures import wait_until

pytestmark = pytest.mark.skipif(not fork_server.CAN_FORK, reason="only Linux has a fork server")

EVALUATOR = """
import os, sys
IMPORTER = os.getpid()
def serve(channel):
    while True:
        channel.send(eval(channel.receive()))
"""


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "evaluator.py").write_text(EVALUATOR)
    monkeypatch.syspath_prepend(tmp_path)
    server = ForkServer("evaluator", {"TIDE": "high"})
    server.hold("test")
    yield server
    server.release("test")


def ask(worker, expression):
    worker.send(expression)
    return worker.receive(60)


def test_workers_share_the_servers_imports_and_nothing_else(server):
    with ThreadPoolExecutor() as threads:
        workers = list(threads.map(server.worker, [["colorsys", "absent"]] * 4))
    assert len({ask(worker, "IMPORTER") for worker in workers}) == 1
    assert ask(workers[0], "'colorsys' in sys.modules, os.environ['TIDE'], print('noise')")[:2] == (
        True,
        "high",
    )
    processes = [psutil.Process(ask(worker, "os.getpid()")) for worker in workers]
    assert len(set(processes)) == 4 and len({process.num_fds() for process in processes}) == 1
    assert [worker.stop() for worker in workers] == [-signal.SIGKILL] * 4
    assert not any(process.is_running() for process in processes)


def test_a_workers_death_is_seen_with_its_status_and_harms_no_other(server):
    doomed, other = server.worker(), server.worker()
    with pytest.raises(WorkerDied):
        ask(doomed, "os._exit(7)")
    wait_until(lambda: not doomed.is_alive)
    assert (doomed.stop(), doomed.stop(), ask(other, "1 + 1")) == (7, 7, 2)
    other.stop()


def test_a_server_that_dies_is_replaced_and_its_workers_go_on(server):
    older = server.worker()
    (first := psutil.Process(ask(older, "IMPORTER"))).kill()
    wait_until(lambda: first.status() == psutil.STATUS_ZOMBIE)
    newer = server.worker()
    assert ask(older, "IMPORTER") == first.pid != ask(newer, "IMPORTER")
    older.stop()
    newer.stop()
    with pytest.raises(WorkerDied):
        older.receive(60)


@pytest.mark.parametrize("source", ["import os; os._exit(1)", "import time; time.sleep(600)"])
def test_a_server_that_cannot_start_fails_the_request_and_is_tried_again(
    server, tmp_path, monkeypatch, source
):
    (tmp_path / "evaluator.py").write_text(source)
    with monkeypatch.context() as patch, pytest.raises(WorkerDied):
        patch.setattr(fork_server, "START_SECONDS", 0.3)
        server.worker()
    (tmp_path / "evaluator.py").write_text(EVALUATOR)
    assert server.worker().stop() == -signal.SIGKILL


def test_the_server_ends_with_its_last_holder(server):
    server.hold("another")
    worker = server.worker()
    process = psutil.Process(ask(worker, "IMPORTER"))
    worker.stop()
    server.release("test")
    assert process.is_running()
    server.release("another")
    assert not process.is_running()
    with pytest.raises(WorkerDied):
        server.worker()


def test_a_fork_of_the_users_own_has_its_own_server_and_stops_no_worker_of_ours(server):
    def in_the_fork():
        worker.stop()
        server.hold("fork")
        is_own = psutil.Process(ask(server.worker(), "IMPORTER")).ppid() == os.getpid()
        server.release("fork")
        os._exit(0 if is_own else 1)

    worker = server.worker()
    (fork := multiprocessing.get_context("fork").Process(target=in_the_fork)).start()
    fork.join()
    assert (fork.exitcode, psutil.pid_exists(ask(worker, "IMPORTER"))) == (0, True)
    worker.stop()


def test_where_nothing_can_fork_each_worker_starts_afresh(server, monkeypatch):
    monkeypatch.setattr(fork_server, "CAN_FORK", False)
    server.start()
    worker = server.worker()
    assert ask(worker, "IMPORTER == os.getpid(), os.getppid()") == (True, os.getpid())
    worker.stop()
