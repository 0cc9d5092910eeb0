"""The parent's side of the page workers. PyMuPDF can hang or crash, so it runs where it can be killed."""

import threading
from typing import Any

from ...layout.turn import Turn
from ...vlm_engine.process import Worker, WorkerDied, usable_cores
from ..inputs import Input
from .survey import Description, Mode, Survey, UnreadableError

MAX_WORKERS = 8
DEADLINE_SECONDS = 120.0
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # pages are the unit of parallelism
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONWARNINGS": "ignore",  # Pillow and the layout model warn of oddities that a user cannot act on
}


class PageWorkers:
    def __init__(self) -> None:
        self._slots = threading.Semaphore(min(MAX_WORKERS, len(usable_cores())))
        self._lock = threading.Lock()
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        self._closed = False

    def describe(self, source: Input) -> Description:
        """Raises `UnreadableError`."""
        description: Description = self._call("describe", source)
        return description

    def survey(self, source: Input, number: int, mode: Mode) -> Survey:
        """A page that cannot be read comes back as unread, so that it costs no other page."""
        try:
            survey: Survey = self._call("survey", source, number, mode)
        except UnreadableError as error:
            survey = Survey.begin(number, Turn(0, 0))
            survey.page.status, survey.page.warnings = "unread", [str(error)]
        return survey

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.stop()

    def _call(self, task: str, *arguments: object) -> Any:
        with self._slots:
            worker = self._take()
            try:
                worker.send((task, arguments))
                reply = worker.receive(DEADLINE_SECONDS)
            except (TimeoutError, WorkerDied) as error:
                self._discard(worker)
                fate = (
                    "crashed" if isinstance(error, WorkerDied) else f"ran for over {DEADLINE_SECONDS:.0f} s"
                )
                raise UnreadableError(
                    f"the reader {fate}; print the file to a new PDF and try that"
                ) from None
            self._idle.append(worker)
        if isinstance(reply, UnreadableError):
            raise reply
        return reply

    def _take(self) -> Worker:
        with self._lock:
            self._refuse_if_closed()
            if self._idle:
                return self._idle.pop()
            worker = Worker(f"{__package__}.worker", ENVIRONMENT)
            self._workers.add(worker)
            return worker

    def _discard(self, worker: Worker) -> None:
        with self._lock:
            self._refuse_if_closed()
            self._workers.remove(worker)
        worker.stop()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise RuntimeError("the parser was closed")
