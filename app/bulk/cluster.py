"""Running jobs on a Ray cluster. Ray places the parsers, restarts them, and runs their files again."""

import contextlib
import fcntl
import logging
import os
import tempfile
from collections import deque
from collections.abc import Generator
from dataclasses import replace
from itertools import count
from pathlib import Path
from statistics import median_high
from typing import IO, Any, NamedTuple
from unittest.mock import patch

import psutil
from loguru import logger

from ...pipeline.parser import ACCELERATOR_WINDOW, WINDOW
from ...vlm_engine.hardware.backends import BACKENDS
from ...vlm_engine.hardware.cores import core_budget, usable_cores
from .converter import Converter, Outcome, RunError, RunOptions
from .jobs import Job
from .places import is_url

MAX_CPU_SHARE = 8  # cores of one parser; decoding gains little from more
QUIET_SECONDS = 600
# Of a file whose parser is gone. Ray spends one every few seconds until it has noticed that a node is dead.
RETRIES = 30
ACCELERATORS = {backend.ray_resource: backend.kind for backend in BACKENDS if backend.ray_resource}
NO_USAGE_STATS = {"RAY_USAGE_STATS_ENABLED": "0"}
LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # despite its name, it holds on Linux too


class ActorPlan(NamedTuple):
    """What each parser asks of Ray, and how many the cluster has room for."""

    parsers: int
    cores: int
    accelerator: str | None = None


def plan_actors(nodes: list[dict[str, float]], options: RunOptions) -> ActorPlan:
    """All are alike, so that any can be restarted on any node."""
    runs_model = options.mode != "text" and not options.settings.engine_url
    for name, kind in ACCELERATORS.items():
        own = [node for node in nodes if node.get(name, 0) >= 1]
        if own and runs_model and options.settings.devices in (None, "auto", kind):
            share = min(int(node.get("CPU", 0) // node[name]) for node in own)
            return ActorPlan(sum(int(node[name]) for node in own), share, name)
    cores = [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]
    if not cores or options.settings.devices not in (None, "auto", "cpu"):
        raise RunError("no node of the cluster offers such a device; give --devices only a kind that one has")
    share = min(MAX_CPU_SHARE, median_high(cores))  # a small head is left out
    return ActorPlan(sum(own // share for own in cores), share)


class _ConverterActor:
    def __init__(self, options: RunOptions, seats: ActorPlan) -> None:
        if not seats.accelerator:
            self._claim = _claim_cores(seats.cores) if core_budget() == len(usable_cores()) else None
            if not options.settings.engine_url:
                options = replace(options, settings=options.settings.model_copy(update={"devices": "cpu"}))
        self._converter = Converter(options)

    def convert(self, job: Job) -> Outcome:
        return self._converter.convert(job)


def _claim_cores(share: int) -> IO[str]:
    """Ray counts cores and does not pin them. A lock, held for this process's life, says which it has."""
    cores = usable_cores()
    for slot in count():
        claim = Path(tempfile.gettempdir(), f"pagelift-{os.getuid()}-cores-{slot}").open("a")  # noqa: SIM115
        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            claim.close()
    for thread in psutil.Process().threads():
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(thread.id, {cores[(slot * share + n) % len(cores)] for n in range(share)})
    return claim


def convert_on_cluster(jobs: list[Job], options: RunOptions, address: str) -> Generator[Outcome, None, None]:
    ray = _connect(address)
    try:
        seats = plan_actors([node["Resources"] for node in ray.nodes() if node["Alive"]], options)
        logger.info(
            "{} parsers, each with {}", seats.parsers, seats.accelerator or f"{seats.cores} of the cores"
        )
        at_once = min(ACCELERATOR_WINDOW if seats.accelerator else WINDOW, -(-len(jobs) // seats.parsers))
        actor = ray.remote(_ConverterActor).options(
            num_cpus=seats.cores,
            num_gpus=int(seats.accelerator == "GPU"),
            resources={seats.accelerator: 1} if seats.accelerator not in (None, "GPU") else {},
            max_concurrency=at_once,
            max_restarts=-1,
            max_task_retries=RETRIES,
        )
        output = options.output if is_url(options.output) else str(Path(options.output).absolute())
        parsers = [actor.remote(replace(options, output=output), seats) for _ in jobs[: seats.parsers]]
        yield from _Dispatcher(ray, parsers, jobs, at_once).outcomes()
    finally:
        ray.shutdown()


class _Dispatcher:
    """Keeps each parser's hands full, and no fuller, since what it holds waits for it if its node dies."""

    def __init__(self, ray: Any, parsers: list[Any], jobs: list[Job], at_once: int) -> None:
        self._ray, self._parsers, self._at_once = ray, parsers, at_once
        self._waiting, self._running = deque(jobs), dict[Any, tuple[int, Job]]()
        self._loads, self._sound = [0] * len(parsers), set(range(len(parsers)))

    def outcomes(self) -> Generator[Outcome, None, None]:
        while self._waiting or self._running:
            self._hand_out()
            ended, _ = self._ray.wait(list(self._running), timeout=QUIET_SECONDS)
            if not ended:
                logger.info(
                    "no file has ended for ten minutes; `ray status` tells whether a parser lacks room"
                )
            elif outcome := self._collect(ended[0]):
                yield outcome

    def _hand_out(self) -> None:
        while self._waiting:
            seat = min(self._sound, key=self._loads.__getitem__)
            if self._loads[seat] >= self._at_once:
                return
            job = self._waiting.popleft()
            self._loads[seat] += 1
            self._running[self._parsers[seat].convert.remote(job)] = seat, job

    def _collect(self, ended: Any) -> Outcome | None:
        """A parser that cannot work would fail files faster than the others read them, so it gets no more."""
        seat, job = self._running.pop(ended)
        outcome: Outcome | None = self._outcome(ended, job)
        if outcome and outcome.is_engine_down and self._sound - {seat}:
            if seat in self._sound:
                logger.warning("a parser is left out: {}", outcome.entry.error)
            self._sound.discard(seat)
            self._waiting.append(job)
            outcome = None
        self._loads[seat] -= 1
        self._release_idle()
        return outcome

    def _release_idle(self) -> None:
        """That makes room for Ray to restart a parser whose node has died."""
        for seat in [seat for seat in self._sound if not self._loads[seat] and not self._waiting]:
            self._ray.kill(self._parsers[seat])
            self._sound.remove(seat)

    def _outcome(self, ended: Any, job: Job) -> Outcome:
        try:
            outcome: Outcome = self._ray.get(ended)
        except self._ray.exceptions.RayError as error:
            last_line = str(error).strip().splitlines()[-1]
            cause = f"its parser on the cluster failed ({last_line}); see Ray's logs"
            return replace(Outcome.failure(job, cause), is_engine_down=True)
        return outcome


def _connect(address: str) -> Any:
    for name, value in (NO_USAGE_STATS | (LOOPBACK_ONLY if address == "local" else {})).items():
        os.environ.setdefault(name, value)
    try:
        import ray
    except ImportError:
        raise RunError("--ray needs Ray; install Pagelift's `ray` extra") from None
    try:
        # A new head's dashboard would call cloud metadata addresses, even with its statistics off.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise RunError(f"cannot join the Ray cluster at {address} ({error}); check the address") from None
    return ray
