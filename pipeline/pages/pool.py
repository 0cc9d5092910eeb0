"""The parent's side of the page workers. PyMuPDF can hang or crash, so it runs where it can be killed."""

import contextlib
import threading
import time
from concurrent.futures import CancelledError
from typing import Any

from ...layout.turn import Turn
from ...vlm_engine import tally
from ...vlm_engine.process import Worker, WorkerDied, usable_cores
from ..errand import POLL_SECONDS, Errand, Turnstile
from ..inputs import Input
from .survey import Description, Layout, Mode, Survey, UnreadableError

MAX_WORKERS = 8
DEADLINE_SECONDS, GRACE_SECONDS = 120.0, 1.5
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # pages are the unit of parallelism
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONWARNINGS": "ignore",  # Pillow and the layout model warn of oddities that a user cannot act on
}


class PageWorkers:
    def __init__(self, most: int = MAX_WORKERS) -> None:
        self._size = min(most, len(usable_cores()))
        self._slots = Turnstile(self._size)
        self._lock = threading.Lock()
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        self._closed = False

    def start(self) -> None:
        """Otherwise each starts when it is first needed."""
        workers = [self._take() for _ in range(self._size)]
        for worker in workers:
            worker.send(("get_ready", ()))
        for worker in workers:
            worker.receive(DEADLINE_SECONDS)
        self._idle += workers

    def describe(self, source: Input, errand: Errand) -> Description:
        """Raises `UnreadableError`."""
        description: Description = self.call(errand, "describe", source)
        return description

    def survey(self, source: Input, number: int, mode: Mode, layout: Layout, errand: Errand) -> Survey:
        """A page that cannot be read comes back as unread, so that it costs no other page."""
        try:
            survey: Survey = self.call(errand, "survey", source, number, mode, layout)
        except UnreadableError as error:
            survey = Survey.begin(number, Turn(0, 0))
            survey.page.status, survey.page.warnings = "unread", [str(error)]
        return survey

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.stop()

    def call(self, errand: Errand, task: str, *arguments: object) -> Any:
        """Run one of `worker.TASKS`. Raises `UnreadableError`, or `CancelledError`."""
        with self._slots.admitting(errand):
            errand.check()
            worker = self._take()
            try:
                worker.send((task, arguments))
                reply, spent = _reply(worker, errand)
            except (UnreadableError, CancelledError):
                self._discard(worker)
                raise
            self._idle.append(worker)
        tally.add(spent)
        if isinstance(reply, UnreadableError):
            raise reply
        return reply

    def _take(self) -> Worker:
        with self._lock:
            self._refuse_if_closed()
            while self._idle:
                if (worker := self._idle.pop()).is_alive:
                    return worker
                self._workers.remove(worker)  # it died while idle, which is no file's fault
                worker.stop()
            if not self._workers and self._size > 1:  # most files have a second page, which need not wait
                self._idle.append(self._spawn())
            return self._spawn()

    def _spawn(self) -> Worker:
        self._workers.add(worker := Worker(f"{__package__}.worker", ENVIRONMENT))
        return worker

    def _discard(self, worker: Worker) -> None:
        with self._lock:
            self._refuse_if_closed()
            self._workers.remove(worker)
        worker.stop()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise RuntimeError("the parser was closed")


def _reply(worker: Worker, errand: Errand) -> Any:
    """A cancelled page gets a moment to end by itself, which spares starting another worker."""
    start, fate = time.monotonic(), f"ran for over {DEADLINE_SECONDS:.0f} s"
    try:
        while (waited := time.monotonic() - start) < DEADLINE_SECONDS:
            with contextlib.suppress(TimeoutError):
                return worker.receive(POLL_SECONDS)
            if waited > GRACE_SECONDS:
                errand.check()
    except WorkerDied:
        fate = "crashed"
    raise UnreadableError(f"the reader {fate}; print the file to a new PDF and try that")
