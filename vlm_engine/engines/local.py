"""The engine on this machine: one queue before one or more replicas. This side never imports torch."""

import contextlib
import itertools
import secrets
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ..errors import RequestError
from ..hardware.devices import plan
from ..loading.checkpoint import open_checkpoint
from ..loading.hubs import DownloadProgress
from ..messages import Answer, Picture, Request, Token
from ..runtime.ipc import Cancel, Finished, Start, Streamed, Submit
from ..settings import EngineSettings
from .replica import Replica

MAX_DEATHS = 2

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
    replica: Replica | None = None
    deaths: int = 0  # of workers that it was on. After one it runs alone, so that a second is its own doing.
    streamed: list[int] = field(default_factory=list)


class LocalEngine:
    """It is ready once constructed, and any thread may use it."""

    def __init__(self, settings: EngineSettings, on_download: DownloadProgress | None = None) -> None:
        settings, placements = plan(settings)
        checkpoint = open_checkpoint(settings, on_download)
        self.model_name = settings.model
        self.name = self.model_name  # the older public name
        self.model_type = checkpoint.model_type
        self.context = checkpoint.context
        self._capacity = settings.max_num_seqs
        self._ids = itertools.count()
        self._lock = threading.RLock()
        self._jobs: dict[int, _Job] = {}
        self._queue: deque[_Job] = deque()
        self._replicas: list[Replica] = []
        try:
            for placement in placements:
                self._replicas.append(
                    Replica(placement, Start(checkpoint, settings, placement.kind, placement.cores), self)
                )
            for replica in self._replicas:
                replica.start_finished.wait()
                if replica.failure:
                    raise replica.failure
        except BaseException:
            self.close()
            raise
        self.numerics, self.devices = (
            self._replicas[0].numerics,
            list(dict.fromkeys(s.name for s in placements)),
        )
        # Fused operators, or graphs, that failed their check on some device.
        self.left_out = sorted({feature for replica in self._replicas for feature in replica.disabled})

    def submit(self, request: Request, on_tokens: OnTokens | None = None) -> Future[Answer]:
        """Cancelling the future frees the request's blocks. `on_tokens` hears each token at most once."""
        if request.sampling.seed is None:  # fixed here, so that a second run repeats the first
            request = replace(request, sampling=replace(request.sampling, seed=secrets.randbits(63)))
        for part in (part for message in request.messages for part in message.parts):
            if isinstance(part, Picture):
                part.image.load()  # a damaged file fails here, in its caller's thread
        job = _Job(next(self._ids), request, on_tokens)
        with self._lock:
            self._jobs[job.id] = job
            ahead = sum(
                other.deaths > 0 or other.request.priority <= request.priority for other in self._queue
            )
            self._queue.insert(ahead, job)
        job.future.add_done_callback(lambda _: self._forget(job))
        self.dispatch()
        return job.future

    @property
    def description(self) -> str:
        return f"{self.name} in {self.numerics} on {', '.join(self.devices)}"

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
        if not (job := self._jobs.get(message.id)):
            return
        if isinstance(message, Finished):
            with self._lock:
                self._unassign(job)
            _resolve(job, message.outcome)
            return
        # A second run streams again from the start, and in int8 may go another way at a near tie.
        heard = job.streamed[message.start : message.start + len(message.tokens)]
        if heard != [token.id for token in message.tokens[: len(heard)]]:
            _resolve(job, RequestError("a worker died, and the second run differs from what was streamed"))
        elif job.on_tokens and (fresh := message.tokens[len(heard) :]):
            job.streamed += (token.id for token in fresh)
            try:
                job.on_tokens(fresh)
            except Exception as error:  # the caller's fault ends the caller's request, and no other
                _resolve(job, error)

    def replica_died(self, replica: Replica) -> None:
        with self._lock:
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
        """Hand out what the replicas have room for; or fail everything, if none is left."""
        with self._lock:
            while self._queue and (replica := self._replica_for(self._queue[0])):
                job = self._queue.popleft()
                job.replica = replica
                replica.assigned.add(job.id)
                replica.send(Submit(job.id, job.request, stream=job.on_tokens is not None))
            failures = [replica.failure for replica in self._replicas if replica.failure]
            stranded = list(self._jobs.values()) if len(failures) == len(self._replicas) else []
            for job in stranded:
                self._forget(job, and_dispatch=False)
        for job in stranded:
            _resolve(job, failures[0])

    def _replica_for(self, job: _Job) -> Replica | None:
        capacity = 1 if job.deaths else self._capacity
        open_to_it = (
            replica
            for replica in self._replicas
            if replica.is_ready
            and len(replica.assigned) < capacity
            and not any(self._jobs[other].deaths for other in replica.assigned)
        )
        return min(open_to_it, key=lambda replica: len(replica.assigned), default=None)

    def _forget(self, job: _Job, and_dispatch: bool = True) -> None:
        with self._lock:
            if not self._jobs.pop(job.id, None):
                return
            if job.replica:
                job.replica.send(Cancel(job.id))
                self._unassign(job)
            elif job in self._queue:
                self._queue.remove(job)
        if and_dispatch:
            self.dispatch()

    def _unassign(self, job: _Job) -> None:
        if job.replica:
            job.replica.assigned.remove(job.id)
            job.replica = None


def _resolve(job: _Job, outcome: Answer | Exception) -> None:
    with contextlib.suppress(InvalidStateError):  # it was cancelled meanwhile
        if isinstance(outcome, Exception):
            job.future.set_exception(outcome)
        else:
            job.future.set_result(outcome)
