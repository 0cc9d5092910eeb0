"""The CPU: number formats chosen from what it is quick at."""

import platform
from pathlib import Path

import torch

from ..ops.cpu import Bfloat16VisionOperators, Float32Operators, Int8Operators
from ..ops.numerics import FLOATS, Numerics
from ..ops.paging import HOST
from ..ops.plain import Operators
from ..settings import DType
from .interface import Platform

# Without one of these, bfloat16 is emulated, and several times slower than float32.
BFLOAT16_FLAGS = {"avx512_bf16", "amx_bf16"}


class Cpu(Platform):
    def __init__(self, index: int = 0) -> None:
        self.device, self.name = HOST, f"{platform.machine()}, {torch.backends.cpu.get_cpu_capability()}"

    def numerics(self, dtype: DType, without: frozenset[str] = frozenset()) -> Numerics:
        return choose_numerics(dtype, _cpu_flags())


def _cpu_flags() -> set[str]:
    """What the CPU has, less what torch has been told not to use (`ATEN_CPU_CAPABILITY`)."""
    cpuinfo = Path("/proc/cpuinfo")
    if not cpuinfo.exists() or torch.backends.cpu.get_cpu_capability() != "AVX512":
        return set()
    return set(cpuinfo.read_text().split())


def choose_numerics(dtype: DType, flags: set[str]) -> Numerics:
    if chosen := FLOATS.get(dtype):
        return Numerics.throughout(Float32Operators() if chosen is torch.float32 else Operators(chosen))
    # The vision tower is bound by arithmetic, not by memory, so it takes the CPU's quickest float.
    if flags & BFLOAT16_FLAGS:
        return Numerics(Bfloat16VisionOperators(), Int8Operators(), "int8, vision in bfloat16")
    return Numerics(Float32Operators(), Int8Operators(), "int8, vision in float32")
