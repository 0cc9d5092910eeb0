"""The engine on this machine: one request queue that feeds one or more replicas. It imports no torch."""

import contextlib
import itertools
import secrets
import threading
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from ..errors import EngineError, RequestError, UnknownAdapter
from ..hardware.devices import plan
from ..loading.checkpoint import open_checkpoint
from ..loading.hubs import DownloadProgress
from ..loading.lora import Adapter, snapshot_adapter
from ..messages import Answer, Picture, Request, Token
from ..runtime.ipc import Cancel, Finished, Start, Streamed, Submit
from ..settings import EngineSettings
from .replica import Replica

MAX_DEATHS = 2  # a request fails once this many workers have died while running it

OnTokens = Callable[[tuple[Token, ...]], None]


class EngineStatus(NamedTuple):
    ready_replicas: int
    waiting_requests: int
    running_requests: int
    used_blocks: int
    total_blocks: int
    restarts: int


@dataclass(eq=False)
class _Job:
    id: int
    request: Request
    on_tokens: OnTokens | None
    future: Future[Answer] = field(default_factory=Future)
    adapter: Adapter | None = None  # as it was when the request came
    replica: Replica | None = None
    # Workers that died while running it. After one death it runs alone, so a second can be blamed on it.
    deaths: int = 0
    streamed: list[int] = field(default_factory=list)  # ids of the tokens passed to `on_tokens`


class LocalEngine:
    """The constructor returns once every replica is ready. Any thread may use the engine."""

    def __init__(
        self,
        settings: EngineSettings,
        on_download: DownloadProgress | None = None,
        adapters: Mapping[str, Path] | None = None,
    ) -> None:
        """`adapters` are the folders of LoRA adapters, by name. A bad one raises `RequestError`."""
        settings, placements = plan(settings)
        checkpoint = open_checkpoint(settings, on_download)
        self.model_name = settings.model
        self.name = self.model_name  # an alias that is part of the public interface
        self.model_type = checkpoint.model_type
        self.context = checkpoint.context
        self._tensors = checkpoint.tensors
        snapshots = [self._snapshot(name, folder) for name, folder in (adapters or {}).items()]
        self._capacity = settings.max_num_seqs
        self._ids = itertools.count()
        self._lock = threading.RLock()
        self._replica_changed = threading.Condition(self._lock)
        self._adapter_change = threading.Lock()  # one load or unload at a time
        self._adapters: dict[str, Adapter] = {}
        self._jobs: dict[int, _Job] = {}
        self._queue: deque[_Job] = deque()
        self._replicas: list[Replica] = []
        try:
            for placement in placements:
                start = Start(checkpoint, settings, placement.kind, placement.cores)
                self._replicas.append(Replica(placement, start, self))
            for replica in self._replicas:
                replica.start_finished.wait()
                if replica.failure:
                    raise replica.failure
            for adapter in snapshots:
                self._serve(adapter)
        except BaseException:
            self.close()
            raise
        self.numerics = self._replicas[0].numerics
        self.devices = list(dict.fromkeys(placement.name for placement in placements))
        # Fused operators, or graphs, that failed their check on some device.
        left_out: set[str] = set()
        for replica in self._replicas:
            left_out |= replica.disabled
        self.left_out = sorted(left_out)

    def submit(self, request: Request, on_tokens: OnTokens | None = None) -> Future[Answer]:
        """Queue a request. Cancelling the future frees its blocks. `on_tokens` gets no token twice.

        Raises `RequestError` for an adapter that is not loaded.
        """
        if request.sampling.seed is None:  # fixed here, so that a rerun after a worker's death is the same
            request = replace(request, sampling=replace(request.sampling, seed=secrets.randbits(63)))
        for message in request.messages:
            for part in message.parts:
                if isinstance(part, Picture):
                    part.image.load()  # a damaged file fails here, in its caller's thread
        job = _Job(next(self._ids), request, on_tokens)
        with self._lock:
            if request.adapter is not None:
                job.adapter = self._adapter_named(request.adapter)
            self._jobs[job.id] = job
            ahead = [
                other for other in self._queue if other.deaths or other.request.priority <= request.priority
            ]
            self._queue.insert(len(ahead), job)
        job.future.add_done_callback(lambda _: self._forget(job))
        self.dispatch()
        return job.future

    @property
    def adapters(self) -> dict[str, Path]:
        """The folder that each adapter was loaded from, by its name."""
        with self._lock:
            return {name: adapter.folder for name, adapter in self._adapters.items()}

    def load_adapter(self, name: str, folder: str | Path, replace: bool = False) -> None:
        """Returns once requests can name it. A `RequestError` or an `EngineError` changes nothing.

        Requests that were submitted before keep the weights that the name had.
        """
        with self._adapter_change:
            if name in self._adapters and not replace:
                raise RequestError(
                    f"the adapter {name!r} has already been loaded; set load_inplace to replace it"
                )
            self._serve(self._snapshot(name, Path(folder)))

    def unload_adapter(self, name: str) -> None:
        """Its memory is freed when its last request ends. Raises `RequestError` for an unknown name."""
        with self._adapter_change, self._lock:
            adapter = self._adapter_named(name)
            del self._adapters[name]
            self._release(adapter)

    @property
    def description(self) -> str:
        return f"{self.model_name} in {self.numerics} on {', '.join(self.devices)}"

    @property
    def is_ready(self) -> bool:
        return any(replica.is_ready for replica in self._replicas)

    def status(self) -> EngineStatus:
        with self._lock:
            return EngineStatus(
                ready_replicas=sum(replica.is_ready for replica in self._replicas),
                waiting_requests=len(self._queue),
                running_requests=sum(replica.load.requests for replica in self._replicas),
                used_blocks=sum(replica.load.used_blocks for replica in self._replicas),
                total_blocks=sum(replica.num_blocks for replica in self._replicas),
                restarts=sum(replica.restarts for replica in self._replicas),
            )

    def close(self) -> None:
        for replica in self._replicas:
            replica.close()
        self.dispatch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def replica_said(self, message: Streamed | Finished) -> None:
        """Pass a worker's output on to the request's caller."""
        job = self._jobs.get(message.id)
        if not job:  # it was cancelled
            return
        if isinstance(message, Streamed):
            _stream(job, message)
            return
        with self._lock:
            self._unassign(job)
        _resolve(job, message.outcome)

    def replica_died(self, replica: Replica) -> None:
        """Put the replica's requests back at the front of the queue, or fail those out of retries."""
        with self._lock:
            replica.forget_adapters()
            orphans = [self._jobs[job_id] for job_id in sorted(replica.assigned, reverse=True)]
            for job in orphans:
                self._unassign(job)
                job.deaths += 1
            self._queue.extendleft(job for job in orphans if job.deaths < MAX_DEATHS)
        for job in orphans:
            if job.deaths >= MAX_DEATHS:
                _resolve(job, RequestError("this request killed or stalled two workers; try a smaller one"))
        self.dispatch()

    def dispatch(self) -> None:
        """Send queued requests to replicas with room. If all replicas have failed, fail every request."""
        with self._lock:
            self._replica_changed.notify_all()
            while self._queue:
                replica = self._replica_for(self._queue[0])
                if not replica:
                    break
                _assign(self._queue.popleft(), replica)
            failures = [replica.failure for replica in self._replicas if replica.failure]
            stranded = list(self._jobs.values()) if len(failures) == len(self._replicas) else []
            for job in stranded:
                self._forget(job, and_dispatch=False)
        for job in stranded:
            _resolve(job, failures[0])

    def _replica_for(self, job: _Job) -> Replica | None:
        """The least loaded replica with room. A request that is being retried gets one to itself."""
        capacity = 1 if job.deaths else self._capacity
        candidates = (
            replica
            for replica in self._replicas
            if replica.is_ready
            and len(replica.assigned) < capacity
            and not any(self._jobs[other].deaths for other in replica.assigned)
        )
        return min(candidates, key=lambda replica: len(replica.assigned), default=None)

    def _forget(self, job: _Job, and_dispatch: bool = True) -> None:
        """Remove a request, wherever it is, and tell its worker to stop on it."""
        with self._lock:
            if not self._jobs.pop(job.id, None):
                return
            if job.replica:
                job.replica.send(Cancel(job.id))
                self._unassign(job)
            elif job in self._queue:
                self._queue.remove(job)
            self._release(job.adapter)
        if and_dispatch:
            self.dispatch()

    def _unassign(self, job: _Job) -> None:
        if job.replica:
            job.replica.assigned.remove(job.id)
            job.replica = None

    def _snapshot(self, name: str, folder: Path) -> Adapter:
        if name in ("", self.model_name):
            raise RequestError(f"an adapter needs a name, and one other than the model's, {self.model_name}")
        return snapshot_adapter(name, folder, self.model_name, self._tensors)

    def _adapter_named(self, name: str) -> Adapter:
        if name not in self._adapters:
            adapters = f" and the adapters {', '.join(self._adapters)}" if self._adapters else ""
            raise UnknownAdapter(f"{name!r} is unknown; there is only the model {self.model_name}{adapters}")
        return self._adapters[name]

    def _serve(self, adapter: Adapter) -> None:
        """Give the adapter its name once every ready replica has taken it."""
        with self._lock:
            self._replica_changed.wait_for(lambda: self.is_ready or all(r.failure for r in self._replicas))
            loads = [replica.load_adapter(adapter) for replica in self._replicas if replica.is_ready]
        try:
            if not loads:
                raise EngineError("no replica is in service")
            for load in loads:
                load.result()
        except BaseException:
            with self._lock:
                self._release(adapter)
            raise
        with self._lock:
            replaced = self._adapters.get(adapter.name)
            self._adapters[adapter.name] = adapter
            self._release(replaced)

    def _release(self, adapter: Adapter | None) -> None:
        """Free an adapter on every replica, unless it still has its name or a request."""
        if not adapter or self._adapters.get(adapter.name) is adapter:
            return
        if not any(job.adapter is adapter for job in self._jobs.values()):
            for replica in self._replicas:
                replica.unload_adapter(adapter)


def _assign(job: _Job, replica: Replica) -> None:
    job.replica = replica
    replica.assigned.add(job.id)
    if job.adapter:
        replica.load_adapter(job.adapter)  # a worker takes its messages in order, so there is no need to wait
    adapter_id = job.adapter.id if job.adapter else None
    replica.send(Submit(job.id, job.request, job.on_tokens is not None, adapter_id))


def _stream(job: _Job, message: Streamed) -> None:
    """Give the caller the tokens that it has not had yet."""
    # A rerun streams again from the start, and in int8 may choose another token at a near tie.
    already_sent = job.streamed[message.start : message.start + len(message.tokens)]
    if already_sent != [token.id for token in message.tokens[: len(already_sent)]]:
        _resolve(job, RequestError("a worker died, and the second run differs from what was streamed"))
        return
    new_tokens = message.tokens[len(already_sent) :]
    if not job.on_tokens or not new_tokens:
        return
    job.streamed.extend(token.id for token in new_tokens)
    try:
        job.on_tokens(new_tokens)
    except Exception as error:  # a callback that raises fails only its own request
        _resolve(job, error)


def _resolve(job: _Job, outcome: Answer | Exception) -> None:
    with contextlib.suppress(InvalidStateError):  # it was cancelled meanwhile
        if isinstance(outcome, Exception):
            job.future.set_exception(outcome)
        else:
            job.future.set_result(outcome)
