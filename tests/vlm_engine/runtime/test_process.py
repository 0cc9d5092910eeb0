"""Workers start from any kind of parent, and never outlive it."""

import contextlib
import subprocess
import sys

import psutil
import pytest

from pagelift.vlm_engine.runtime.process import Worker, WorkerDied
from tests.fixtures import wait_until

# No `__main__` guard, and nothing closed.
SCRIPT = """
import sys
from pagelift.vlm_engine import EngineSettings, LocalEngine, Message, Request
print("started")
engine = LocalEngine(EngineSettings(model=sys.argv[1], dtype="bfloat16", self_check=False))
answer = engine.submit(Request((Message("user", ("Hello",)),), max_tokens=3)).result()
print(len(answer.tokens), "torch" in sys.modules)
"""
STUCK_WORKER = """
import ctypes, os
def serve(channel):
    channel.send(os.getpid())
    ctypes.PyDLL(None).sleep(600)  # in native code, holding the GIL
"""
STUCK_PARENT = """
import sys, time
from pagelift.vlm_engine.runtime.fork_server import ForkServer
from pagelift.vlm_engine.runtime.process import Worker
(server := ForkServer("stuck", {})).hold("this")
worker = server.worker() if sys.argv[1] == "fork" else Worker("stuck", {})
print(worker.receive(), flush=True)
time.sleep(600)
"""


def wait_for_end(process):
    """An orphan stays a zombie where nothing reaps it, as in some containers."""
    with contextlib.suppress(psutil.NoSuchProcess):
        wait_until(lambda: process.status() == psutil.STATUS_ZOMBIE, 10)


@pytest.mark.parametrize("has_file", [True, False], ids=["script", "no file, as in a notebook"])
def test_the_users_code_runs_once_and_without_torch(tiny_model, tmp_path, has_file):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, *(["script.py"] if has_file else ["-c", SCRIPT]), str(tiny_model)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("started\n3 False\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker needs the GIL to notice")
@pytest.mark.parametrize("start", ["afresh", "fork"])
def test_even_a_stuck_worker_dies_when_its_parent_is_killed(tmp_path, start):
    (tmp_path / "stuck.py").write_text(STUCK_WORKER)
    (tmp_path / "parent.py").write_text(STUCK_PARENT)
    with subprocess.Popen([sys.executable, tmp_path / "parent.py", start], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        family = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert worker in family
    for process in family:
        wait_for_end(process)


def test_what_a_worker_prints_stays_out_of_its_channel(tmp_path, monkeypatch):
    (tmp_path / "noisy.py").write_text(
        "print('noise')\ndef serve(channel): channel.send(channel.receive() * 2)"
    )
    monkeypatch.syspath_prepend(tmp_path)
    worker = Worker("noisy", {})
    worker.send(21)
    assert worker.receive(30) == 42
    with pytest.raises(WorkerDied):
        worker.receive(30)
    worker.stop()


def test_a_worker_reads_no_message_until_its_module_is_imported(tmp_path, monkeypatch):
    source = "import threading\nNAMES = [t.name for t in threading.enumerate()]\n"
    (tmp_path / "counter.py").write_text(source + "def serve(channel):\n    channel.send(NAMES)\n")
    monkeypatch.syspath_prepend(tmp_path)
    worker = Worker("counter", {})
    try:
        assert not any("_read" in name for name in worker.receive(60))
    finally:
        worker.stop()
