"""The CPU."""

import platform

import torch

from ...ops.cpu import Float32Operators
from ...ops.int8 import Int8Operators
from ...ops.kv_cache import HOST
from ...ops.numerics import FLOATS, Numerics
from ...ops.plain import Operators
from ...settings import DType
from .interface import Platform


class Cpu(Platform):
    def __init__(self, index: int = 0) -> None:
        self.device, self.name = HOST, f"{platform.machine()}, {torch.backends.cpu.get_cpu_capability()}"

    def numerics(self, dtype: DType, disabled: frozenset[str] = frozenset()) -> Numerics:
        if chosen := FLOATS.get(dtype):
            return Numerics.uniform(Float32Operators() if chosen is torch.float32 else Operators(chosen))
        return Numerics(Int8Operators(), Int8Operators(), "int8")
