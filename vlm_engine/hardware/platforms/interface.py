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
# Records a function's kernels. What it gives runs them again, on the same buffers.
Capture = Callable[[Forward], Forward]


class Platform(ABC):
    """Making one initialises its device, so only a worker may."""

    device: torch.device
    name: str
    capture: Capture | None = None

    @abstractmethod
    def __init__(self, index: int = 0) -> None: ...

    @staticmethod
    def count() -> int:
        """Raises `EngineError` if there is none and the reason is known."""
        return 1

    @abstractmethod
    def numerics(self, dtype: DType, disabled: frozenset[str] = frozenset()) -> Numerics:
        """Raises `EngineError` for a dtype that the device lacks."""

    def memory(self) -> Memory | None:
        """None if it is the host's."""
        return None

    def explain(self, error: Exception) -> Exception:
        """Why the first kernel failed, if the platform can tell."""
        return error


def float_for(dtype: DType, name: str, has_bfloat16: bool) -> torch.dtype:
    """On an accelerator."""
    if dtype == "int8":
        raise EngineError("int8 runs on the CPU only; leave --dtype out")
    if dtype == "bfloat16" and not has_bfloat16:
        raise EngineError(f"{name} has no bfloat16; leave --dtype out, which gives float16")
    return FLOATS.get(dtype, torch.bfloat16 if has_bfloat16 else torch.float16)
