"""What the engine needs of a kind of device."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor

from ...errors import EngineError
from ...ops.numerics import FLOATS, Numerics
from ...runtime.ipc import Memory
from ...settings import DType

Forward = Callable[[], Tensor]
# Captures a function's kernels as a graph, and returns a function that replays them on the same buffers.
Capture = Callable[[Forward], Forward]


class Platform(ABC):
    """Constructing one initialises its device, so only worker processes do."""

    device: torch.device
    name: str
    capture: Capture | None = None
    samples_on_device = False  # it needs fast int64 and float64

    @abstractmethod
    def __init__(self, index: int = 0) -> None: ...

    @staticmethod
    def count() -> int:
        """The number of visible devices. Raises `EngineError` if there is none, for a known reason."""
        return 1

    @abstractmethod
    def numerics(self, dtype: DType, disabled: frozenset[str] = frozenset()) -> Numerics:
        """The operators for `dtype`, less the `disabled` fused ones. Raises `EngineError` if it has none."""

    def memory(self) -> Memory | None:
        """The device's memory, or None if it uses the host's."""
        return None

    def explain(self, error: Exception) -> Exception:
        """A clearer error for a first kernel that failed, or the same one if the cause is unknown."""
        return error


def float_for(dtype: DType, name: str, has_bfloat16: bool) -> torch.dtype:
    """The float type that an accelerator uses for `--dtype`."""
    if dtype == "int8":
        raise EngineError("int8 runs on the CPU only; leave --dtype out")
    if dtype == "bfloat16" and not has_bfloat16:
        raise EngineError(f"{name} has no bfloat16; leave --dtype out, which gives float16")
    return FLOATS.get(dtype, torch.bfloat16 if has_bfloat16 else torch.float16)
