"""Choosing devices and placing replicas on them, before any weight is fetched.

Devices are tested in a separate process, so that this one never initialises any.
"""

import math
import platform
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import EngineError
from ..runtime.ipc import DeviceReport, ProbeRequest, ProbeResult
from ..runtime.process import Worker, WorkerDied
from ..settings import ACCELERATOR_MODEL, EngineSettings, parse_devices
from .backends import CPU, AcceleratorBackend, find_backend, version_fault
from .cores import core_budget, usable_cores

PROBE_SECONDS = 180
MAX_HOST_THREADS = 8  # an accelerator's worker uses CPU threads only to prepare images
# How long an idle thread spins before it sleeps: enough to span the gaps within a step, about 60 microseconds
# on x86, whose spin is slow. Any longer keeps a busy machine's core from the thread that is waited for.
SPINS = 3000 if platform.machine() in ("x86_64", "AMD64") else 20000
# Otherwise `import torch` loads torch_npu, and fails with it even where only the CPU is wanted.
NO_TORCH_PLUGINS = {"TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}


class ReplicaPlacement(NamedTuple):
    """Where one replica runs."""

    kind: str
    name: str
    cores: list[int]
    environment: dict[str, str]


class Plan(NamedTuple):
    settings: EngineSettings  # with the defaults that suit the devices
    placements: list[ReplicaPlacement]


def backend_of_kind(settings: EngineSettings) -> AcceleratorBackend:
    """The backend for the kind of device that the settings name, or else the first that is present."""
    return find_backend(parse_devices(settings.devices)[0])


def backend_for(settings: EngineSettings) -> AcceleratorBackend:
    """Like `backend_of_kind`, but raises `EngineError` if accelerators are named and there is none."""
    backend = backend_of_kind(settings)
    if backend is CPU and parse_devices(settings.devices)[1]:
        raise EngineError(
            f"--devices {settings.devices} names accelerators, and none was found; leave it out"
        )
    return backend


def suited(settings: EngineSettings, backend: AcceleratorBackend) -> EngineSettings:
    """The settings, with the backend's defaults for whatever the user has not set."""
    defaults = dict(backend.defaults)
    if backend is not CPU:
        defaults["model"] = ACCELERATOR_MODEL
    unset = {name: value for name, value in defaults.items() if name not in settings.model_fields_set}
    return settings.model_copy(update=unset)


def plan(settings: EngineSettings) -> Plan:
    """Place the replicas. A broken accelerator raises `EngineError`: there is no fallback to the CPU."""
    backend = backend_for(settings)
    if settings.gpu_memory_utilization and not backend.defaults:  # it shares the host's memory
        raise EngineError(
            f"--gpu-memory-utilization has no effect on the {backend.name}; size the cache with --num-blocks"
        )
    if backend is CPU:
        return Plan(settings, _cpu_placements(settings))
    result = probe(backend, settings)
    faults = [result.fault] + [device.fault for device in result.devices]
    for fault in faults:
        if fault:
            raise EngineError(f"{fault}. --devices cpu runs without it, and `pagelift doctor` tells more")
    return Plan(suited(settings, backend), _accelerator_placements(backend, result.devices, settings))


def probe(backend: AcceleratorBackend, settings: EngineSettings) -> ProbeResult:
    """Run a tiny kernel on each device, in a process that ends before any worker starts."""
    if fault := version_fault(backend):
        return ProbeResult(fault=fault)
    _, indices = parse_devices(settings.devices)
    max_devices = None if backend is CPU else settings.data_parallel_size
    result = _run_probe(ProbeRequest(backend.kind, indices, max_devices, settings.dtype))
    devices = [
        device._replace(fault=_with_remedy(f"{backend.kind}:{device.number}", device.fault, backend))
        for device in result.devices
    ]
    return ProbeResult(devices, _with_remedy(backend.name, result.fault, backend))


def _run_probe(request: ProbeRequest) -> ProbeResult:
    worker = Worker(f"{__package__}.platforms.probe", NO_TORCH_PLUGINS)
    try:
        worker.send(request)
        result: ProbeResult = worker.receive(PROBE_SECONDS)
    except WorkerDied:
        result = ProbeResult(fault="its driver crashed")
    except TimeoutError:
        result = ProbeResult(fault="its driver hung")
    finally:
        worker.stop()
    return result


def _with_remedy(what: str, fault: str | None, backend: AcceleratorBackend) -> str | None:
    """The whole message for a fault, if there is one."""
    if not fault:
        return fault
    if "; " in fault:  # one of our own messages, which has its remedy after the semicolon
        return f"{what} cannot be used: {fault}"
    return f"{what} cannot be used: {fault}; {backend.remedy(fault)}"


def _cpu_placements(settings: EngineSettings) -> list[ReplicaPlacement]:
    cores = usable_cores()
    replicas = settings.data_parallel_size or 1
    if replicas > len(cores):
        raise EngineError(f"there are {len(cores)} cores for {replicas} replicas; lower --data-parallel-size")
    budget = math.ceil(core_budget() / replicas)
    placements = []
    for index in range(replicas):
        share = cores[len(cores) * index // replicas : len(cores) * (index + 1) // replicas]
        threads = max(1, min(len(share), budget))
        placements.append(ReplicaPlacement("cpu", "cpu", share, _environment(threads)))
    return placements


def _accelerator_placements(
    backend: AcceleratorBackend, devices: Sequence[DeviceReport], settings: EngineSettings
) -> list[ReplicaPlacement]:
    if (settings.data_parallel_size or len(devices)) != len(devices):
        raise EngineError(
            f"there are {len(devices)} devices, and each takes one replica; lower --data-parallel-size"
        )
    threads = max(1, min(MAX_HOST_THREADS, core_budget() // len(devices)))
    return [
        ReplicaPlacement(
            kind=backend.kind,
            name=f"{backend.kind}:{device.number} ({device.name})",
            cores=usable_cores(),
            environment=_environment(threads) | backend.pinned_to(device.number),
        )
        for device in devices
    ]


def _environment(threads: int) -> dict[str, str]:
    """A worker's thread settings. torch and Numba share one OpenMP pool, which must not spin for long."""
    return {
        "OMP_NUM_THREADS": str(threads),
        "NUMBA_NUM_THREADS": str(threads),
        "NUMBA_THREADING_LAYER_PRIORITY": "omp workqueue tbb",
        "GOMP_SPINCOUNT": str(SPINS),
        "OPENBLAS_NUM_THREADS": "1",
    } | NO_TORCH_PLUGINS
