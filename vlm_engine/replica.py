"""One engine worker, as its parent keeps it: started, watched, and replaced when it dies or stalls."""

import contextlib
import threading
import time
from typing import Protocol

from loguru import logger

from .errors import EngineError
from .process import Worker, WorkerDied
from .wire import Cancel, Ended, Load, Ready, Start, Streamed, Submit

WATCHDOG_POLL_SECONDS = 0.25
LOAD_SECONDS = 1800
RESTART_TRIES = 3


class Listener(Protocol):
    """Called from the replica's own thread."""

    def replica_said(self, message: Streamed | Ended) -> None: ...

    def replica_died(self, replica: "Replica") -> None: ...

    def replica_changed(self) -> None:
        """It has become ready."""


class Replica:
    def __init__(self, start: Start, listener: Listener) -> None:
        self._start, self._listener = start, listener
        self._lock = threading.Lock()
        self._worker = _spawn(len(start.cores))
        self.settled = threading.Event()  # its first start has succeeded or failed
        self.failure: EngineError | None = None
        self.numerics = ""
        self.is_ready = False
        self.assigned: set[int] = set()  # request ids; the listener keeps these
        self.load = Load()
        self.restarts = 0
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def send(self, message: Submit | Cancel) -> None:
        self._worker.send(message)

    def close(self) -> None:
        with self._lock:
            self.failure = self.failure or EngineError("the engine was closed")
            self._worker.stop()

    def _keep_alive(self) -> None:
        try:
            self._load()
            self.settled.set()
            while True:
                self._listener.replica_changed()
                cause = self._listen()
                self.is_ready, self.load = False, Load()
                self._listener.replica_died(self)
                self._restart(cause)
        except Exception as error:  # this thread is the watchdog, so its end must not leave anyone waiting
            if self.settled.is_set() and not self.failure:
                logger.error("a replica is out of service: {}", error)
            self.is_ready, self.failure = False, self.failure or EngineError(str(error))
            self._worker.stop()
            self.settled.set()
            self._listener.replica_died(self)

    def _restart(self, cause: str) -> None:
        """What killed the worker may kill its successor as it loads, so there are several tries."""
        for _ in range(RESTART_TRIES):
            with self._lock:
                if self.failure:
                    raise self.failure
                logger.warning("an engine worker {}; starting another", cause)
                self.restarts += 1
                self._worker = _spawn(len(self._start.cores))
            try:
                return self._load()
            except EngineError as error:
                cause = f"could not start ({error})"
        raise EngineError(f"an engine worker {cause}")

    def _load(self) -> None:
        self._worker.send(self._start)
        try:
            reply: Ready | EngineError = self._worker.receive(LOAD_SECONDS)
        except (WorkerDied, TimeoutError):
            reply = EngineError("a worker died or stalled while loading the model; check the free memory")
        if isinstance(reply, EngineError):
            self._worker.stop()
            raise reply
        self.numerics, self.is_ready = reply.numerics, True

    def _listen(self) -> str:
        """Pass messages on until the worker is gone, and say what became of it."""
        patience, last_sign = self._start.settings.watchdog_seconds, time.monotonic()
        while time.monotonic() - last_sign < patience:
            try:
                with contextlib.suppress(TimeoutError):
                    self._handle(self._worker.receive(WATCHDOG_POLL_SECONDS))
                    last_sign = time.monotonic()
            except WorkerDied:
                return f"ended with status {self._worker.stop()}"
            if not self.assigned:
                last_sign = time.monotonic()
        self._worker.stop()
        return f"made no progress for {patience:g} s"

    def _handle(self, message: Load | Streamed | Ended) -> None:
        if isinstance(message, Load):
            self.load = message
        else:
            self._listener.replica_said(message)


def _spawn(cores: int) -> Worker:
    """torch and the fused kernels share one OpenMP pool, which must not spin long on a busy machine."""
    threads = {
        "OMP_NUM_THREADS": str(cores),
        "NUMBA_NUM_THREADS": str(cores),
        "NUMBA_THREADING_LAYER_PRIORITY": "omp workqueue tbb",
        "GOMP_SPINCOUNT": "20000",
        "OPENBLAS_NUM_THREADS": "1",
    }
    return Worker(f"{__package__}.worker.main", threads)
