"""Choosing devices, and proving that they work before any weight is fetched. This side touches none."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import EngineError
from ..runtime.ipc import DeviceReport, ProbeRequest, ProbeResult
from ..runtime.process import Worker, WorkerDied
from ..settings import ACCELERATOR_MODEL, EngineSettings, parse_devices
from .backends import CPU, AcceleratorBackend, find_backend, version_fault
from .cores import core_budget, usable_cores

PROBE_SECONDS = 180
MAX_HOST_THREADS = 8  # of an accelerator's worker, for preparing images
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
    seats: list[ReplicaPlacement]


def backend_of_kind(settings: EngineSettings) -> AcceleratorBackend:
    return find_backend(parse_devices(settings.devices)[0])


def backend_for(settings: EngineSettings) -> AcceleratorBackend:
    """The same, but it must be able to have the devices that were named."""
    backend = backend_of_kind(settings)
    if backend is CPU and parse_devices(settings.devices)[1]:
        raise EngineError(
            f"--devices {settings.devices} names accelerators, and none was found; leave it out"
        )
    return backend


def suited(settings: EngineSettings, backend: AcceleratorBackend) -> EngineSettings:
    defaults = {**backend.defaults} | ({} if backend is CPU else {"model": ACCELERATOR_MODEL})
    return settings.model_copy(
        update={k: v for k, v in defaults.items() if k not in settings.model_fields_set}
    )


def plan(settings: EngineSettings) -> Plan:
    """Raises `EngineError` if an accelerator is there and does not work. The CPU is no fallback."""
    backend = backend_for(settings)
    if settings.gpu_memory_utilization and not backend.defaults:  # it shares the host's memory
        raise EngineError(
            f"--gpu-memory-utilization has no effect on the {backend.name}; size the cache with --num-blocks"
        )
    if backend is CPU:
        return Plan(settings, _cpu_placements(settings))
    result = probe(backend, settings)
    if fault := result.fault or next((device.fault for device in result.devices if device.fault), None):
        raise EngineError(f"{fault}. --devices cpu runs without it, and `pagelift doctor` tells more")
    return Plan(suited(settings, backend), _accelerator_placements(backend, result.devices, settings))


def probe(backend: AcceleratorBackend, settings: EngineSettings) -> ProbeResult:
    """Run a tiny kernel on each device, in a process that ends before any worker starts."""
    if fault := version_fault(backend):
        return ProbeResult(fault=fault)
    indices = parse_devices(settings.devices)[1]
    worker = Worker(f"{__package__}.platforms.probe", NO_TORCH_PLUGINS)
    try:
        worker.send(
            ProbeRequest(
                backend.kind, indices, None if backend is CPU else settings.data_parallel_size, settings.dtype
            )
        )
        result: ProbeResult = worker.receive(PROBE_SECONDS)
    except (WorkerDied, TimeoutError) as error:
        result = ProbeResult(fault="its driver " + ("crashed" if isinstance(error, WorkerDied) else "hung"))
    finally:
        worker.stop()
    devices = [
        device._replace(
            fault=device.fault and _with_remedy(f"{backend.kind}:{device.number}", device.fault, backend)
        )
        for device in result.devices
    ]
    return ProbeResult(devices, result.fault and _with_remedy(backend.name, result.fault, backend))


def _with_remedy(what: str, fault: str, backend: AcceleratorBackend) -> str:
    """Our own messages have their remedy, after a semicolon."""
    return f"{what} cannot be used: {fault}" + ("" if "; " in fault else f"; {backend.remedy(fault)}")


def _cpu_placements(settings: EngineSettings) -> list[ReplicaPlacement]:
    cores, replicas = usable_cores(), settings.data_parallel_size or 1
    if replicas > len(cores):
        raise EngineError(f"there are {len(cores)} cores for {replicas} replicas; lower --data-parallel-size")
    shares = [cores[len(cores) * n // replicas : len(cores) * (n + 1) // replicas] for n in range(replicas)]
    return [
        ReplicaPlacement(
            "cpu", "cpu", share, _environment(max(1, min(len(share), -(-core_budget() // replicas))))
        )
        for share in shares
    ]


def _accelerator_placements(
    backend: AcceleratorBackend, devices: Sequence[DeviceReport], settings: EngineSettings
) -> list[ReplicaPlacement]:
    if (settings.data_parallel_size or len(devices)) != len(devices):
        raise EngineError(
            f"there are {len(devices)} devices, and each takes one replica; lower --data-parallel-size"
        )
    common = _environment(max(1, min(MAX_HOST_THREADS, core_budget() // len(devices))))
    return [
        ReplicaPlacement(
            backend.kind,
            f"{backend.kind}:{d.number} ({d.name})",
            usable_cores(),
            common | backend.pinned_to(d.number),
        )
        for d in devices
    ]


def _environment(threads: int) -> dict[str, str]:
    """torch and the fused kernels share one OpenMP pool, which must not spin long on a busy machine."""
    return {
        "OMP_NUM_THREADS": str(threads),
        "NUMBA_NUM_THREADS": str(threads),
        "NUMBA_THREADING_LAYER_PRIORITY": "omp workqueue tbb",
        "GOMP_SPINCOUNT": "20000",
        "OPENBLAS_NUM_THREADS": "1",
    } | NO_TORCH_PLUGINS
