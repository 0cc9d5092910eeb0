"""The parent's side of the page workers. PyMuPDF can hang or crash, so it runs where it can be killed."""

import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from ...vlm_engine.hardware.cores import core_budget
from ...vlm_engine.runtime import profiling
from ...vlm_engine.runtime.process import Worker, WorkerDied
from ..limits import MEGA, Limits
from ..options import Layout, Mode
from ..readers.detection import Input, InputError, identify
from ..routing.analysis import TROUBLE, PageAnalysis, UnreadableError
from .scheduling import POLL_SECONDS, PageTask, PrioritySemaphore

MAX_WORKERS = 16
START_SECONDS, GRACE_SECONDS = 120.0, 1.5
MAX_KEPT_SHARE = 0.5  # of the limit on memory: a worker that keeps more would have the next page blamed
# The layout model's buffers leave holes in the heap, a megabyte a page, that only a fresh start gives back.
WORN_BYTES, WORN_TASKS = 400 * MEGA, 64
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # pages are the unit of parallelism
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONWARNINGS": "ignore",  # Pillow and the layout model warn of oddities that a user cannot act on
}


class PageWorkers:
    def __init__(self, limits: Limits, most: int = MAX_WORKERS) -> None:
        self._limits = limits
        self._size = min(most, core_budget())
        self._slots = PrioritySemaphore(self._size)
        self._lock = threading.Lock()
        self._workers: dict[Worker, int] = {}  # and how many tasks each has done
        self._idle: list[Worker] = []
        self._starting: set[Worker] = set()
        self._closed = False

    def start(self) -> None:
        """Otherwise each starts when it is first needed."""
        workers = [self._take() for _ in range(self._size)]
        for worker in workers:
            self._await_start(worker)
            worker.send(("get_ready", ()))
        for worker in workers:
            worker.receive(START_SECONDS)
        self._idle += workers

    def ask(
        self, task: PageTask, operation: str, path: Path, password: str | None, *arguments: object
    ) -> tuple[Input, Any]:
        """A task about a whole file, which is identified first. Raises `InputError`."""
        source = identify(path, password, self._limits)
        try:
            return source, self._run(task, operation, source, *arguments)
        except UnreadableError as error:
            raise InputError(path, str(error)) from None

    def survey(self, source: Input, number: int, mode: Mode, layout: Layout, task: PageTask) -> PageAnalysis:
        """A page that fails is tried in a cheaper way, and else comes back unread. It costs no other page."""
        try:
            survey: PageAnalysis = self._run(task, "survey", source, number, mode, layout)
        except UnreadableError as error:
            try:
                survey = self._run(task, "survey_frugally", source, number, mode)
            except UnreadableError:
                return PageAnalysis.unread(number, str(error))
            if not survey.raster:
                survey.warn(f"its bare text stands in, without figures and with any hidden text, as {error}")
        return survey

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.stop()

    def _run(self, task: PageTask, operation: str, *arguments: object) -> Any:
        """Run one of `worker.OPERATIONS`. Raises `UnreadableError`, or `CancelledError`."""
        with self._slots.admitting(task):
            task.check()
            worker = self._take()
            try:
                self._await_start(worker)
                worker.send((operation, arguments))
                reply, spent = _reply(worker, task, self._limits)
            except (UnreadableError, CancelledError):
                self._discard(worker)
                raise
            self._workers[worker] += 1
            if self._is_worn(worker):
                self._discard(worker)
            else:
                self._idle.append(worker)
        profiling.add(spent)
        if isinstance(reply, UnreadableError):
            raise reply
        return reply

    def _is_worn(self, worker: Worker) -> bool:
        size, most = worker.resident_bytes, MAX_KEPT_SHARE * self._limits.page_memory_mb * MEGA
        return size > most or (size > WORN_BYTES and self._workers[worker] >= WORN_TASKS)

    def _take(self) -> Worker:
        with self._lock:
            self._refuse_if_closed()
            while self._idle:
                if (worker := self._idle.pop()).is_alive:
                    return worker
                del self._workers[worker]  # it died while idle, which is no file's fault
                worker.stop()
            if not self._workers and self._size > 1:  # most files have a second page, which need not wait
                self._idle.append(self._spawn())
            return self._spawn()

    def _spawn(self) -> Worker:
        worker = Worker(f"{__package__}.worker", ENVIRONMENT)
        self._workers[worker] = 0
        self._starting.add(worker)
        return worker

    def _await_start(self, worker: Worker) -> None:
        """Its imports are no page's fault, so they do not count against a page's time."""
        if worker in self._starting:
            self._starting.remove(worker)
            try:
                worker.receive(START_SECONDS)
            except (TimeoutError, WorkerDied):
                raise UnreadableError(f"{TROUBLE} did not start; run `pagelift doctor`") from None

    def _discard(self, worker: Worker) -> None:
        with self._lock:
            self._refuse_if_closed()
            del self._workers[worker]
        worker.stop()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise RuntimeError("the parser was closed")


def _reply(worker: Worker, task: PageTask, limits: Limits) -> Any:
    """A cancelled page gets a moment to end by itself, which spares starting another worker."""
    start = time.monotonic()
    while (waited := time.monotonic() - start) < limits.page_seconds:
        try:
            return worker.receive(POLL_SECONDS)
        except WorkerDied:
            raise UnreadableError(f"{TROUBLE} crashed; print the file to a new PDF and try that") from None
        except TimeoutError:
            if worker.resident_bytes > limits.page_memory_mb * MEGA:
                raise UnreadableError(
                    f"{TROUBLE} took over {limits.page_memory_mb} MB; raise --page-memory-mb"
                ) from None
        if waited > GRACE_SECONDS:
            task.check()
    raise UnreadableError(f"{TROUBLE} ran for over {limits.page_seconds:g} s; raise --page-seconds")
