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
        self.device = HOST
        self.name = f"{platform.machine()}, {torch.backends.cpu.get_cpu_capability()}"

    def numerics(self, dtype: DType, disabled: frozenset[str] = frozenset()) -> Numerics:
        chosen = FLOATS.get(dtype)
        if chosen is None:
            return Numerics(Int8Operators(), Int8Operators(), "int8")
        if chosen is torch.float32:
            return Numerics.uniform(Float32Operators())
        return Numerics.uniform(Operators(chosen))
