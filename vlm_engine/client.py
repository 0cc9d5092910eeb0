"""The engine as its caller sees it. This side never imports torch."""

import contextlib
import itertools
import threading
from concurrent.futures import Future, InvalidStateError
from typing import Protocol, Self

from .checkpoint import DownloadProgress, find_checkpoint, model_type
from .errors import EngineError
from .messages import Answer, Request
from .process import Worker, WorkerDied, usable_cores
from .settings import EngineSettings


class Engine(Protocol):
    """What the pipeline needs of an engine, wherever it runs."""

    model_type: str

    def submit(self, request: Request) -> Future[Answer]: ...

    def close(self) -> None: ...


class LocalEngine:
    """An engine in a worker process of its own. It is ready once constructed, and any thread may use it."""

    def __init__(self, settings: EngineSettings, on_download: DownloadProgress | None = None) -> None:
        folder = find_checkpoint(settings.model, on_download)
        self.model_type = model_type(folder)
        self._ids = itertools.count()
        self._pending: dict[int, Future[Answer]] = {}
        self._lock = threading.Lock()
        self._failure: EngineError | None = None
        self._worker = Worker(f"{__package__}.worker.main", _thread_budget())
        try:
            self.numerics = self._load(settings.model_copy(update={"model": str(folder)}))
        except BaseException:
            self._worker.stop()
            raise
        threading.Thread(target=self._collect, daemon=True).start()

    def submit(self, request: Request) -> Future[Answer]:
        """Queue a request. The future gives its answer, or raises `RequestError` or `EngineError`."""
        future: Future[Answer] = Future()
        with self._lock:
            if self._failure:
                future.set_exception(self._failure)
                return future
            request_id = next(self._ids)
            self._pending[request_id] = future
        with contextlib.suppress(WorkerDied):  # `_collect` sees the death too, and fails the future
            self._worker.send((request_id, request))
        return future

    def close(self) -> None:
        self._fail(EngineError("the engine was closed"))
        self._worker.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _load(self, settings: EngineSettings) -> str:
        try:
            self._worker.send(settings)
            reply = self._worker.receive()
        except WorkerDied:
            raise self._death() from None
        if isinstance(reply, EngineError):
            raise reply
        return str(reply)

    def _collect(self) -> None:
        with contextlib.suppress(WorkerDied):
            while True:
                self._settle(*self._worker.receive())
        self._fail(self._death())

    def _settle(self, request_id: int, outcome: Answer | Exception) -> None:
        with self._lock:
            future = self._pending.pop(request_id, None)
        if future is None:
            return
        with contextlib.suppress(InvalidStateError):  # the caller cancelled it
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)

    def _fail(self, error: EngineError) -> None:
        with self._lock:
            failure = self._failure = self._failure or error
            unanswered = list(self._pending)
        for request_id in unanswered:
            self._settle(request_id, failure)

    def _death(self) -> EngineError:
        status = self._worker.stop()
        return EngineError(f"the engine's process ended with status {status}; check that memory is not short")


def _thread_budget() -> dict[str, str]:
    """torch and the fused kernels share one OpenMP pool, which must not spin long on a busy machine."""
    return {
        "OMP_NUM_THREADS": str(usable_cores()),
        "GOMP_SPINCOUNT": "20000",
        "OPENBLAS_NUM_THREADS": "1",
        "NUMBA_THREADING_LAYER_PRIORITY": "omp workqueue tbb",
    }
