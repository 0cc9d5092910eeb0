"""What differs between devices. Nothing else in a worker names a vendor."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .interface import Platform

# Imported on demand: each needs its vendor's libraries, and may fail for want of them.
PLATFORMS = {"cpu": "cpu.Cpu", "cuda": "cuda.Cuda", "npu": "ascend.Ascend", "mps": "mps.Mps"}


def platform_for(kind: str) -> "type[Platform]":
    module, _, name = PLATFORMS[kind].partition(".")
    platform: type[Platform] = getattr(importlib.import_module(f".{module}", __package__), name)
    return platform
