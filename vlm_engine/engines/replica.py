"""The parent's side of one engine worker: it starts the worker, and replaces it if it dies or stalls."""

import contextlib
import threading
import time
from concurrent.futures import Future
from typing import Protocol

from loguru import logger

from ..errors import EngineError
from ..hardware.devices import ReplicaPlacement
from ..loading.lora import Adapter
from ..runtime import profiling
from ..runtime.ipc import (
    AdapterLoaded,
    Checking,
    Command,
    Finished,
    Ready,
    ReplicaLoad,
    Start,
    Streamed,
    UnloadAdapter,
)
from ..runtime.process import Worker, WorkerDied

WATCHDOG_POLL_SECONDS = 0.25
LOAD_SECONDS = 1800
CHECK_SECONDS = 300
RESTART_TRIES = 3


class ReplicaListener(Protocol):
    """Called from the replica's own thread."""

    def replica_said(self, message: Streamed | Finished) -> None: ...

    def replica_died(self, replica: "Replica") -> None: ...

    def dispatch(self) -> None:
        """A replica has become ready."""


class Replica:
    def __init__(self, placement: ReplicaPlacement, start: Start, listener: ReplicaListener) -> None:
        self.placement = placement
        self._start = start
        self._listener = listener
        self._lock = threading.Lock()
        self._worker = self._spawn()
        self.start_finished = threading.Event()  # its first start has succeeded or failed
        self.failure: EngineError | None = None
        self.numerics = ""
        self.num_blocks = 0
        self.is_ready = False
        self.assigned: set[int] = set()  # ids of its requests, maintained by the listener
        self._adapters: dict[int, Future[None]] = {}  # those sent to this worker, by id
        self.load = ReplicaLoad()
        self.restarts = 0
        threading.Thread(target=self._supervise, daemon=True).start()

    @property
    def disabled(self) -> frozenset[str]:
        """The fused operators, or graph capture, that failed their check on this device."""
        return self._start.disabled

    def send(self, message: Command) -> None:
        self._worker.send(message)

    def load_adapter(self, adapter: Adapter) -> Future[None]:
        """Send the adapter unless the worker has it. The listener locks around this and the next two."""
        loaded = self._adapters.get(adapter.id)
        if not loaded or (loaded.done() and loaded.exception()):
            loaded = self._adapters[adapter.id] = Future()
            self.send(adapter)
        return loaded

    def unload_adapter(self, adapter: Adapter) -> None:
        if self._adapters.pop(adapter.id, None):
            self.send(UnloadAdapter(adapter.id))

    def forget_adapters(self) -> None:
        """They died with the worker. The next one is sent each when a request first needs it."""
        for loaded in self._adapters.values():
            if not loaded.done():
                loaded.set_exception(EngineError("a worker ended while the adapter was loading; try again"))
        self._adapters.clear()

    def close(self) -> None:
        with self._lock:
            self.failure = self.failure or EngineError("the engine was closed")
            self._worker.stop()

    def _supervise(self) -> None:
        """The replica's thread: relay the worker's messages, and restart it whenever it is gone."""
        try:
            self._load()
            self.start_finished.set()
            while True:
                self._listener.dispatch()
                cause = self._listen()
                self.is_ready = False
                self.load = ReplicaLoad()
                self._listener.replica_died(self)
                self._restart(cause)
        except Exception as error:  # if this thread ends, every waiting caller must be told
            if self.start_finished.is_set() and not self.failure:
                logger.error("a replica is out of service: {}", error)
            self.is_ready = False
            self.failure = self.failure or EngineError(str(error))
            self._worker.stop()
            self.start_finished.set()
            self._listener.replica_died(self)

    def _restart(self, cause: str) -> None:
        """Several tries, since whatever killed the worker may kill the next one while it loads."""
        for _ in range(RESTART_TRIES):
            self._respawn(f"an engine worker {cause}; starting another")
            self.restarts += 1
            try:
                return self._load()
            except EngineError as error:
                cause = f"could not start ({error})"
        raise EngineError(f"an engine worker {cause}")

    def _load(self) -> None:
        """Wait for the worker to load the model.

        A device error can corrupt a process, so a feature that fails its check is disabled in a new one.
        """
        while True:
            feature, reply = self._try_to_load()
            if isinstance(reply, Ready):
                self.numerics = reply.numerics
                self.num_blocks = reply.num_blocks
                self.is_ready = True
                return
            self._worker.stop()
            if not feature:
                raise reply
            self._start = self._start._replace(disabled=self._start.disabled | {feature})
            self._respawn(
                f"on {self.placement.name}, {feature} failed its check ({reply}); starting without it"
            )

    def _try_to_load(self) -> tuple[str | None, Ready | EngineError]:
        """The feature that was being checked when the start ended, if any, and the outcome."""
        self._worker.send(self._start)
        feature = None
        try:
            while True:
                reply = self._worker.receive(CHECK_SECONDS if feature else LOAD_SECONDS)
                if not isinstance(reply, Checking):
                    return feature, reply
                feature = reply.feature
        except (WorkerDied, TimeoutError):
            when = "" if feature else " while loading the model; check the free memory"
            return feature, EngineError(f"a worker died or stalled{when}")

    def _respawn(self, warning: str) -> None:
        with self._lock:
            if self.failure:
                raise self.failure
            logger.warning("{}", warning)
            self._worker = self._spawn()

    def _spawn(self) -> Worker:
        return Worker("pagelift.vlm_engine.worker.main", self.placement.environment)

    def _listen(self) -> str:
        """Relay messages until the worker dies or stalls, and return the cause."""
        timeout = self._start.settings.watchdog_seconds
        last_heartbeat = time.monotonic()
        while time.monotonic() - last_heartbeat < timeout:
            try:
                with contextlib.suppress(TimeoutError):
                    self._handle(self._worker.receive(WATCHDOG_POLL_SECONDS))
                    last_heartbeat = time.monotonic()
            except WorkerDied:
                return f"ended with status {self._worker.stop()}"
            if not self.assigned and all(loaded.done() for loaded in list(self._adapters.values())):
                last_heartbeat = time.monotonic()
        self._worker.stop()
        return f"made no progress for {timeout:g} s"

    def _handle(self, message: ReplicaLoad | AdapterLoaded | Streamed | Finished | profiling.Profile) -> None:
        if isinstance(message, ReplicaLoad):
            self.load = message
        elif isinstance(message, profiling.Profile):
            profiling.add(message)
        elif isinstance(message, AdapterLoaded):
            self._confirm(message)
        else:
            self._listener.replica_said(message)

    def _confirm(self, message: AdapterLoaded) -> None:
        loaded = self._adapters.get(message.id)
        if not loaded:  # it was unloaded meanwhile
            return
        if message.fault:
            loaded.set_exception(message.fault)
        else:
            loaded.set_result(None)
