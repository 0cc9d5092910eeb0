"""Choosing devices, and proving that they work before any weight is fetched. This side touches none."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import EngineError
from ..runtime.ipc import DeviceReport, Findings, Probe
from ..runtime.process import Worker, WorkerDied
from ..settings import ACCELERATOR_MODEL, EngineSettings, parse_devices
from .backends import CPU, Stack, find_stack, version_fault
from .cores import core_budget, usable_cores

PROBE_SECONDS = 180
MAX_HOST_THREADS = 8  # of an accelerator's worker, for preparing images
# Otherwise `import torch` loads torch_npu, and fails with it even where only the CPU is wanted.
NO_PLUG_INS = {"TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}


class Seat(NamedTuple):
    """Where one replica runs."""

    kind: str
    name: str
    cores: list[int]
    environment: dict[str, str]


class Plan(NamedTuple):
    settings: EngineSettings  # with the defaults that suit the devices
    seats: list[Seat]


def stack_of_kind(settings: EngineSettings) -> Stack:
    return find_stack(parse_devices(settings.devices)[0])


def stack_for(settings: EngineSettings) -> Stack:
    """The same, but it must be able to have the devices that were named."""
    stack = stack_of_kind(settings)
    if stack is CPU and parse_devices(settings.devices)[1]:
        raise EngineError(
            f"--devices {settings.devices} names accelerators, and none was found; leave it out"
        )
    return stack


def suited(settings: EngineSettings, stack: Stack) -> EngineSettings:
    defaults = {**stack.defaults} | ({} if stack is CPU else {"model": ACCELERATOR_MODEL})
    return settings.model_copy(
        update={k: v for k, v in defaults.items() if k not in settings.model_fields_set}
    )


def plan(settings: EngineSettings) -> Plan:
    """Raises `EngineError` if an accelerator is there and does not work. The CPU is no fallback."""
    stack = stack_for(settings)
    if settings.gpu_memory_utilization and not stack.defaults:  # it shares the host's memory
        raise EngineError(
            f"--gpu-memory-utilization has no effect on the {stack.name}; size the cache with --num-blocks"
        )
    if stack is CPU:
        return Plan(settings, _cpu_seats(settings))
    findings = probe(stack, settings)
    if fault := findings.fault or next((device.fault for device in findings.devices if device.fault), None):
        raise EngineError(f"{fault}. --devices cpu runs without it, and `pagelift doctor` tells more")
    return Plan(suited(settings, stack), _accelerator_seats(stack, findings.devices, settings))


def probe(stack: Stack, settings: EngineSettings) -> Findings:
    """Run a tiny kernel on each device, in a process that ends before any worker starts."""
    if fault := version_fault(stack):
        return Findings(fault=fault)
    indices = parse_devices(settings.devices)[1]
    worker = Worker(f"{__package__}.platforms.probe", NO_PLUG_INS)
    try:
        worker.send(
            Probe(stack.kind, indices, None if stack is CPU else settings.data_parallel_size, settings.dtype)
        )
        findings: Findings = worker.receive(PROBE_SECONDS)
    except (WorkerDied, TimeoutError) as error:
        findings = Findings(fault="its driver " + ("crashed" if isinstance(error, WorkerDied) else "hung"))
    finally:
        worker.stop()
    devices = [
        device._replace(
            fault=device.fault and _explained(f"{stack.kind}:{device.number}", device.fault, stack)
        )
        for device in findings.devices
    ]
    return Findings(devices, findings.fault and _explained(stack.name, findings.fault, stack))


def _explained(what: str, fault: str, stack: Stack) -> str:
    """Our own messages have their remedy, after a semicolon."""
    return f"{what} cannot be used: {fault}" + ("" if "; " in fault else f"; {stack.remedy(fault)}")


def _cpu_seats(settings: EngineSettings) -> list[Seat]:
    cores, replicas = usable_cores(), settings.data_parallel_size or 1
    if replicas > len(cores):
        raise EngineError(f"there are {len(cores)} cores for {replicas} replicas; lower --data-parallel-size")
    shares = [cores[len(cores) * n // replicas : len(cores) * (n + 1) // replicas] for n in range(replicas)]
    return [
        Seat("cpu", "cpu", share, _environment(max(1, min(len(share), -(-core_budget() // replicas)))))
        for share in shares
    ]


def _accelerator_seats(stack: Stack, devices: Sequence[DeviceReport], settings: EngineSettings) -> list[Seat]:
    if (settings.data_parallel_size or len(devices)) != len(devices):
        raise EngineError(
            f"there are {len(devices)} devices, and each takes one replica; lower --data-parallel-size"
        )
    common = _environment(max(1, min(MAX_HOST_THREADS, core_budget() // len(devices))))
    return [
        Seat(
            stack.kind,
            f"{stack.kind}:{d.number} ({d.name})",
            usable_cores(),
            common | stack.pinned_to(d.number),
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
    } | NO_PLUG_INS
