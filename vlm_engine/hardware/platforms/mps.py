"""Apple's GPUs, on plain PyTorch. Their memory is the host's, so the cache keeps the CPU's size."""

import torch

from ...errors import EngineError
from ...ops.gathering import GatheringOperators
from ...ops.numerics import Numerics
from ...settings import DType
from .interface import Platform, float_for


class Mps(Platform):
    def __init__(self, index: int = 0) -> None:
        self.device = torch.device("mps")
        self.name = "Apple GPU"

    @staticmethod
    def count() -> int:
        if not torch.backends.mps.is_available():
            raise EngineError(
                "this torch or this system has no MPS; it needs macOS 13 or later on Apple silicon"
            )
        return 1

    def numerics(self, dtype: DType, disabled: frozenset[str] = frozenset()) -> Numerics:
        has_bfloat16 = torch.backends.mps.is_macos_or_newer(14, 0)
        return Numerics.uniform(
            GatheringOperators(float_for(dtype, self.name, has_bfloat16), self.device, disabled)
        )
