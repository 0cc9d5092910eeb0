"""Running jobs on a Ray cluster. Ray places the actors, restarts them, and retries their files."""

import contextlib
import logging
import math
import os
import tempfile
from collections import deque
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from statistics import median_high
from typing import Any, NamedTuple

import psutil
from filelock import BaseFileLock, FileLock, Timeout
from loguru import logger

from ...pipeline.parser import ACCELERATOR_WINDOW, WINDOW
from ...vlm_engine.hardware.backends import BACKENDS
from ...vlm_engine.hardware.cores import core_budget, usable_cores
from .converter import Converter, Outcome, RunError
from .jobs import Job
from .manifest import RunErrorCode
from .options import RunOptions
from .places import is_url
from .ray_patch import without_dashboard

MAX_ACTOR_CORES = 8  # decoding gains little from more
STALL_SECONDS = 600
# For a file whose actor is gone. Ray spends one every few seconds until it notices that the node is dead.
MAX_RETRIES = 30
ACCELERATORS = {backend.ray_resource: backend.kind for backend in BACKENDS if backend.ray_resource}
NO_USAGE_STATS = {"RAY_USAGE_STATS_ENABLED": "0"}
LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # despite its name, it holds on Linux too
# After one of these, the actor would fail its next files too.
ACTOR_FAULTS = (RunErrorCode.ENGINE_UNAVAILABLE, RunErrorCode.ACTOR_FAILED)


class ActorPlan(NamedTuple):
    """How many actors the cluster has room for, and what each asks of Ray."""

    actors: int
    cores: int
    accelerator: str | None = None  # Ray's name for the resource

    def resources(self) -> dict[str, Any]:
        """As options of a Ray actor. A GPU has an option of its own; other devices are custom resources."""
        if self.accelerator == "GPU":
            return {"num_cpus": self.cores, "num_gpus": 1}
        if self.accelerator:
            return {"num_cpus": self.cores, "resources": {self.accelerator: 1}}
        return {"num_cpus": self.cores}


def plan_actors(nodes: list[dict[str, float]], options: RunOptions) -> ActorPlan:
    """Plan from each node's resources. All actors ask for the same, so any can restart on any node."""
    devices = options.settings.devices
    runs_model = options.mode != "text" and not options.settings.engine_url
    for resource, kind in ACCELERATORS.items():
        equipped = [node for node in nodes if node.get(resource, 0) >= 1]
        if equipped and runs_model and devices in (None, "auto", kind):
            actors = sum(int(node[resource]) for node in equipped)
            cores = min(int(node.get("CPU", 0) // node[resource]) for node in equipped)
            return ActorPlan(actors, cores, resource)
    node_cores = [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]
    if not node_cores or devices not in (None, "auto", "cpu"):
        raise RunError("no node of the cluster offers such a device; give --devices only a kind that one has")
    cores = min(MAX_ACTOR_CORES, median_high(node_cores))  # the median ignores a small head node
    return ActorPlan(sum(count // cores for count in node_cores), cores)


class _ConverterActor:
    def __init__(self, options: RunOptions, plan: ActorPlan) -> None:
        if not plan.accelerator:
            # Ray counts an actor's cores, but does not pin it to them.
            if core_budget() == len(usable_cores()):
                slot, self._slot_lock = lock_free_slot(Path(tempfile.gettempdir()))
                _pin_to_cores(slot * plan.cores, plan.cores)
            if not options.settings.engine_url:
                options = replace(options, settings=options.settings.model_copy(update={"devices": "cpu"}))
        self._converter = Converter(options)

    def convert(self, job: Job) -> Outcome:
        return self._converter.convert(job)


def lock_free_slot(folder: Path) -> tuple[int, BaseFileLock]:
    """The lowest number that no other actor on this machine holds, and the lock that holds it."""
    slot = 0
    while True:
        lock = FileLock(folder / f"pagelift-{os.getuid()}-cores-{slot}", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            slot += 1
        else:
            return slot, lock


def _pin_to_cores(first: int, count: int) -> None:
    usable = usable_cores()
    cores = {usable[index % len(usable)] for index in range(first, first + count)}
    for thread in psutil.Process().threads():
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(thread.id, cores)


def convert_on_cluster(jobs: list[Job], options: RunOptions, address: str) -> Generator[Outcome, None, None]:
    ray = _connect(address)
    try:
        plan = plan_actors([node["Resources"] for node in ray.nodes() if node["Alive"]], options)
        logger.info("{} parsers, each with {}", plan.actors, plan.accelerator or f"{plan.cores} of the cores")
        window = ACCELERATOR_WINDOW if plan.accelerator else WINDOW
        max_in_flight = min(window, math.ceil(len(jobs) / plan.actors))
        actor_class = ray.remote(_ConverterActor).options(
            **plan.resources(),
            max_concurrency=max_in_flight,
            max_restarts=-1,
            max_task_retries=MAX_RETRIES,
        )
        if not is_url(options.output):  # the actors have another working folder
            options = replace(options, output=str(Path(options.output).absolute()))
        actors = [actor_class.remote(options, plan) for _ in range(min(plan.actors, len(jobs)))]
        yield from _Dispatcher(ray, actors, jobs, max_in_flight).outcomes()
    finally:
        ray.shutdown()


class _Dispatcher:
    """Limits the files in flight for each actor, since they wait for its restart if its node dies."""

    def __init__(self, ray: Any, actors: list[Any], jobs: list[Job], max_in_flight: int) -> None:
        self._ray = ray
        self._actors = actors
        self._max_in_flight = max_in_flight
        self._waiting = deque(jobs)
        self._running: dict[Any, tuple[int, Job]] = {}  # by Ray's task: the actor's index, and the job
        self._in_flight = [0] * len(actors)
        self._active = set(range(len(actors)))  # the indexes of the actors that still get files

    def outcomes(self) -> Generator[Outcome, None, None]:
        while self._waiting or self._running:
            self._submit()
            ended, _ = self._ray.wait(list(self._running), timeout=STALL_SECONDS)
            if not ended:
                logger.info(
                    "no file has ended for ten minutes; `ray status` tells whether a parser lacks room"
                )
                continue
            outcome = self._collect(ended[0])
            self._stop_idle_actors()
            if outcome:
                yield outcome

    def _submit(self) -> None:
        """Give waiting files to the least busy actors, until all are full."""
        while self._waiting:
            index = min(self._active, key=lambda index: self._in_flight[index])
            if self._in_flight[index] >= self._max_in_flight:
                return
            job = self._waiting.popleft()
            task = self._actors[index].convert.remote(job)
            self._running[task] = (index, job)
            self._in_flight[index] += 1

    def _collect(self, task: Any) -> Outcome | None:
        """A task's outcome, or None if its actor is broken and its file was queued for another."""
        index, job = self._running.pop(task)
        self._in_flight[index] -= 1
        outcome = self._outcome(task, job)
        other_actors = self._active - {index}
        if outcome.entry.error_code not in ACTOR_FAULTS or not other_actors:
            return outcome
        # A broken actor would fail files faster than the others convert them, so it gets no more.
        if index in self._active:
            logger.warning("a parser is left out: {}", outcome.entry.error)
            self._active.remove(index)
        self._waiting.append(job)
        return None

    def _stop_idle_actors(self) -> None:
        """Free their resources, so that Ray has room to restart an actor whose node has died."""
        if self._waiting:
            return
        idle = [index for index in self._active if not self._in_flight[index]]
        for index in idle:
            self._ray.kill(self._actors[index])
            self._active.remove(index)

    def _outcome(self, task: Any, job: Job) -> Outcome:
        try:
            outcome: Outcome = self._ray.get(task)
        except self._ray.exceptions.RayError as error:
            last_line = str(error).strip().splitlines()[-1]
            cause = f"its parser on the cluster failed ({last_line}); see Ray's logs"
            return replace(Outcome.failure(job, RunErrorCode.ACTOR_FAILED, cause), traceback=str(error))
        return outcome


def _connect(address: str) -> Any:
    """Join the cluster, or start a local one. Returns the `ray` module."""
    variables = NO_USAGE_STATS | LOOPBACK_ONLY if address == "local" else NO_USAGE_STATS
    for name, value in variables.items():
        os.environ.setdefault(name, value)
    try:
        import ray
    except ImportError:
        raise RunError("--ray needs Ray; install Pagelift's `ray` extra") from None
    try:
        with without_dashboard():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise RunError(f"cannot join the Ray cluster at {address} ({error}); check the address") from None
    return ray
