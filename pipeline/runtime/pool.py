"""The parent's side of the page workers. PyMuPDF can hang or crash, so it runs where it can be killed."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from ...vlm_engine.hardware.cores import core_budget
from ...vlm_engine.runtime import profiling
from ...vlm_engine.runtime.fork_server import CAN_FORK, START_SECONDS
from ...vlm_engine.runtime.process import Worker, WorkerDied
from ..document.errors import ErrorCode, InputError, ReadError
from ..document.findings import Finding, FindingCode
from ..limits import MEGA, Limits
from ..options import ReadOptions
from ..readers.detection import Input, identify
from ..readers.ocr.weights import LazyWeights, OcrError
from ..readers.registry import reader_module
from ..routing.analysis import PageAnalysis
from ..routing.route import Route
from .contents import Contents
from .faults import Fault
from .launch import FORK_SERVER
from .ocr_link import OcrFailed, WantsOcr
from .scheduling import POLL_SECONDS, PageTask, PrioritySemaphore

MAX_WORKERS = 16
GRACE_SECONDS = 1.5
OCR_SECONDS = 300.0  # a broadsheet takes under a minute on a slow core
MAX_KEPT_SHARE = 0.5  # of the limit on memory: a worker that keeps more would have the next page blamed
# The layout model's buffers leave holes in the heap, a megabyte a page, that only a fresh start gives back.
WORN_BYTES = 400 * MEGA
WORN_TASKS = 64


class PageWorkers:
    def __init__(self, limits: Limits, most: int = MAX_WORKERS, ocr: LazyWeights | None = None) -> None:
        self._ocr = ocr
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
            worker.send(("warm_up", ()))
        for worker in workers:
            worker.receive(START_SECONDS)
        self._idle += workers

    @contextmanager
    def opened(
        self, task: PageTask, path: Path, password: str | None, name: str | None = None
    ) -> Iterator[Contents]:
        """A file, with its attachments unpacked. Raises `InputError`, for a task on it that fails too.

        `name` is the file's own, if it is kept under another.
        """
        source = identify(path, password, self._limits, name)
        try:
            with ExitStack() as folders:
                yield Contents(source, partial(self._run, task), folders)
        except ReadError as error:
            raise InputError(path, error.cause, error.code) from None

    def analyse(self, source: Input, number: int, options: ReadOptions, task: PageTask) -> PageAnalysis:
        """A page that fails is tried in a cheaper way, and else comes back unread. It costs no other page."""
        try:
            analysis: PageAnalysis = self._run(task, "analyse", source, number, options)
        except ReadError as error:
            code = _finding_code(error)
            try:
                analysis = self._run(task, "analyse_bare", source, number, options)
            except ReadError:
                return PageAnalysis.unread(number, Finding.of(code, error.cause))
            if code is FindingCode.INTERNAL_ERROR:  # reported even if the VLM reads the page
                analysis.report(code, f"the page was read in a simpler way, as {error.cause}")
            elif analysis.route not in (Route.OCR, Route.VLM):
                outcome = "its bare text stands in, without figures and with any hidden text"
                analysis.report(code, f"{outcome}, as {error.cause}")
        return analysis

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.stop()
        FORK_SERVER.release(self)

    def _run(self, task: PageTask, operation: str, source: Input, *arguments: object) -> Any:
        """Run one of the worker's operations. Raises `ReadError`, or `CancelledError`."""
        with self._slots.admitting(task):
            task.raise_if_cancelled()
            worker = self._take([reader_module(source.format)])
            try:
                self._await_start(worker)
                worker.send((operation, (source, *arguments)))
                reply, spent = self._await_reply(worker, task)
            except BaseException:  # it may be in the middle of a task
                self._discard(worker)
                raise
            self._workers[worker] += 1
            if self._is_worn(worker):
                self._discard(worker)
            else:
                self._idle.append(worker)
        profiling.add(spent)
        if isinstance(reply, Fault):
            reply.log(source.path)
            raise ReadError(reply.code, reply.cause)
        return reply

    def _await_reply(self, worker: Worker, task: PageTask) -> Any:
        """The OCR's download does not count against a page's time, and its work has its own allowance."""
        seconds = self._limits.page_seconds
        while True:
            match message := _next_message(worker, task, seconds, self._limits.page_memory_mb):
                case WantsOcr():
                    weights = self._ocr.get() if self._ocr else None
                    worker.send(weights)
                    seconds += OCR_SECONDS if weights else 0
                case OcrFailed(cause) if self._ocr:
                    self._ocr.give_up(OcrError(cause))
                case _:
                    return message

    def _is_worn(self, worker: Worker) -> bool:
        size = worker.resident_bytes
        most = MAX_KEPT_SHARE * self._limits.page_memory_mb * MEGA
        return size > most or (size > WORN_BYTES and self._workers[worker] >= WORN_TASKS)

    def _take(self, imports: Sequence[str] = ()) -> Worker:
        with self._lock:
            self._refuse_if_closed()
            while self._idle:
                if (worker := self._idle.pop()).is_alive:
                    return worker
                del self._workers[worker]  # it died while idle, which is no file's fault
                worker.stop()
            FORK_SERVER.hold(self)
            # A fresh interpreter is slow to start, and most files have a second page, which need not wait.
            wants_spare = not CAN_FORK and not self._workers and self._size > 1
        if wants_spare:
            self._idle.append(self._spawn(imports))
        return self._spawn(imports)

    def _spawn(self, imports: Sequence[str]) -> Worker:
        """It may wait for the fork server's imports, so it leaves the lock to `close` meanwhile."""
        try:
            worker = FORK_SERVER.worker(imports)
        except WorkerDied:
            self._refuse_if_closed()
            raise _no_start() from None
        with self._lock:
            if self._closed:
                worker.stop()
            self._refuse_if_closed()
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
                raise _no_start() from None

    def _discard(self, worker: Worker) -> None:
        with self._lock:
            self._refuse_if_closed()
            del self._workers[worker]
        worker.stop()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise RuntimeError("the parser was closed")


def _no_start() -> ReadError:
    return ReadError(ErrorCode.READER_UNAVAILABLE, "the page reader did not start")


def _finding_code(error: ReadError) -> FindingCode:
    """The file was opened before, so any fault that names the file is damage to this page."""
    return FindingCode(error.code) if error.code.name in FindingCode.__members__ else FindingCode.PAGE_DAMAGED


def _next_message(worker: Worker, task: PageTask, seconds: float, memory_mb: int) -> Any:
    """A cancelled page gets a moment to end by itself, which spares starting another worker."""
    start = time.monotonic()
    while (waited := time.monotonic() - start) < seconds:
        try:
            return worker.receive(POLL_SECONDS)
        except WorkerDied:
            cause = "the page reader crashed; print the file to a new PDF and try that"
            raise ReadError(ErrorCode.READER_CRASHED, cause) from None
        except TimeoutError:
            if worker.resident_bytes > memory_mb * MEGA:
                cause = f"the page reader took over {memory_mb} MB"
                raise ReadError(ErrorCode.READER_OUT_OF_MEMORY, cause) from None
        if waited > GRACE_SECONDS:
            task.raise_if_cancelled()
    raise ReadError(ErrorCode.READER_TIMEOUT, f"the page reader ran for over {seconds:g} s")
