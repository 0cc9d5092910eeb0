"""One `Platform` class for each kind of device.

Each is imported only when asked for, since it needs torch and its vendor's libraries, which may be missing.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .interface import Platform


def _cpu() -> "type[Platform]":
    from .cpu import Cpu

    return Cpu


def _cuda() -> "type[Platform]":
    from .cuda import Cuda

    return Cuda


def _mps() -> "type[Platform]":
    from .mps import Mps

    return Mps


def _ascend() -> "type[Platform]":
    from .ascend import Ascend

    return Ascend


# By `AcceleratorBackend.kind`.
PLATFORMS: dict[str, Callable[[], "type[Platform]"]] = {
    "cpu": _cpu,
    "cuda": _cuda,
    "mps": _mps,
    "npu": _ascend,
}


def platform_for(kind: str) -> "type[Platform]":
    return PLATFORMS[kind]()
