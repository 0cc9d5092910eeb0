"""Choosing number formats from what the CPU is quick at."""

from dataclasses import dataclass
from pathlib import Path

import torch

from ..settings import DType
from .cpu import Bfloat16VisionOperators, Float32Operators, Int8Operators
from .plain import Operators

# Without one of these, bfloat16 is emulated, and several times slower than float32.
BFLOAT16_FLAGS = {"avx512_bf16", "amx_bf16"}


@dataclass(frozen=True)
class Numerics:
    vision: Operators
    decoder: Operators
    description: str


def cpu_flags() -> set[str]:
    """What the CPU has, less what torch has been told not to use (`ATEN_CPU_CAPABILITY`)."""
    cpuinfo = Path("/proc/cpuinfo")
    if not cpuinfo.exists() or torch.backends.cpu.get_cpu_capability() != "AVX512":
        return set()
    return set(cpuinfo.read_text().split())


def choose_numerics(dtype: DType, flags: set[str]) -> Numerics:
    if dtype in ("float32", "float"):
        return Numerics(Float32Operators(), Float32Operators(), "float32")
    if dtype == "bfloat16":
        return Numerics(Operators(torch.bfloat16), Operators(torch.bfloat16), "bfloat16")
    if dtype in ("float16", "half"):
        return Numerics(Operators(torch.float16), Operators(torch.float16), "float16")
    # The vision tower is bound by arithmetic, not by memory, so it takes the CPU's quickest float.
    if flags & BFLOAT16_FLAGS:
        return Numerics(Bfloat16VisionOperators(), Int8Operators(), "int8, vision in bfloat16")
    return Numerics(Float32Operators(), Int8Operators(), "int8, vision in float32")
