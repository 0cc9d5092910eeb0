"""The IPC messages between the parent and an engine worker, or the process that probes devices."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import RequestError
from ..loading.checkpoint import Checkpoint
from ..loading.lora import Adapter
from ..messages import Answer, Request, Token
from ..settings import DType, EngineSettings


class Start(NamedTuple):
    """To a new worker: load this model."""

    checkpoint: Checkpoint
    settings: EngineSettings
    kind: str  # of device
    cores: list[int]
    disabled: frozenset[str] = frozenset()  # fused operators, or graphs, that failed their check


class Submit(NamedTuple):
    id: int
    request: Request
    stream: bool = False
    adapter_id: int | None = None


class Cancel(NamedTuple):
    id: int


class UnloadAdapter(NamedTuple):
    id: int


Command = Submit | Cancel | Adapter | UnloadAdapter  # to a worker that is ready; an `Adapter` is loaded


class AdapterLoaded(NamedTuple):
    id: int
    fault: RequestError | None


class Checking(NamedTuple):
    """The worker is about to check this feature, which is to blame if it dies. None ends the check."""

    feature: str | None


class Ready(NamedTuple):
    numerics: str
    num_blocks: int


class Streamed(NamedTuple):
    """The answer's tokens from index `start` on."""

    id: int
    start: int
    tokens: tuple[Token, ...]


class Finished(NamedTuple):
    id: int
    outcome: Answer | RequestError


class ReplicaLoad(NamedTuple):
    """Sent after every step, so it is also the watchdog's heartbeat."""

    requests: int = 0
    used_blocks: int = 0


class ProbeRequest(NamedTuple):
    kind: str
    indices: list[int]  # of the devices to try; empty for all
    max_devices: int | None  # try no more than this many
    dtype: DType


class Memory(NamedTuple):
    """In bytes."""

    free: int
    total: int
    held: int  # reserved by this process's allocator


class DeviceReport(NamedTuple):
    number: int
    name: str = ""
    numerics: str = ""
    memory: Memory | None = None
    fault: str | None = None


class ProbeResult(NamedTuple):
    devices: Sequence[DeviceReport] = ()
    fault: str | None = None  # of the whole backend
