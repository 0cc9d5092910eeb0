"""The vendors' software stacks, as far as they can be told apart and advised on without importing torch."""

import os
import platform
import re
import sys
from collections.abc import Callable, Mapping
from ctypes.util import find_library
from importlib import metadata, util
from pathlib import Path
from typing import NamedTuple

DEVICE_NODES = Path("/dev")
ASCEND_NODES = ("davinci[0-9]*", "davinci_manager", "devmm_svm", "hisi_hdc")
CANN_SCRIPT = "/usr/local/Ascend/ascend-toolkit/set_env.sh"

# For a device with memory of its own.
ACCELERATOR_DEFAULTS = {
    "max_num_seqs": 128,
    "max_num_batched_tokens": 8192,
    "max_num_batched_image_tokens": 4096,
}

# Words in a vendor's error, and what to do about it.
_REMEDIES = {
    "libhccl.so": f"CANN's environment is not set; run `source {CANN_SCRIPT}`",
    "libascendcl.so": f"CANN's environment is not set; run `source {CANN_SCRIPT}`",
    "libascend_hal.so": "the driver is not visible; mount /usr/local/Ascend/driver into the container",
    "No module named 'torch_npu'": "install the torch and torch_npu pair that suits your CANN",
    "Two accelerators cannot be used": "torch_npu needs torch's CPU build, and this is a CUDA build",
    "driver on your system is too old": "update the driver, or install a torch built for an older CUDA",
    "out of memory": "another program holds the device; stop it, or choose others with --devices",
}


def installed(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ""


def _has_node(pattern: str) -> bool:
    return any(DEVICE_NODES.glob(pattern))


def _is_apple_silicon() -> bool:
    return sys.platform == "darwin" and platform.machine() == "arm64"


class AcceleratorBackend(NamedTuple):
    name: str
    kind: str  # torch's name for the device, and the one that `--devices` takes
    platform: str  # a class in `platforms/`, which only a worker may import
    is_present: Callable[[], bool]
    variables: tuple[str, ...] = ()  # that limit which devices a process sees
    nodes: tuple[str, ...] = ()  # that a container must be given
    defaults: Mapping[str, object] = ACCELERATOR_DEFAULTS  # for the settings that the user has not set
    ray_resource: str | None = "GPU"

    @property
    def variable(self) -> str | None:
        """The one that the user has set, else the vendor's usual one."""
        return next((name for name in self.variables if name in os.environ), next(iter(self.variables), None))

    @property
    def is_hidden(self) -> bool:
        return bool(self.variable) and os.environ.get(self.variable or "") in ("", "-1")

    def pinned_to(self, index: int) -> dict[str, str]:
        """The environment in which a process sees only the device that this one knows by `index`."""
        if not self.variable:
            return {}
        visible = os.environ.get(self.variable)
        return {self.variable: visible.split(",")[index].strip() if visible else str(index)}

    def remedy(self, error: str) -> str:
        if known := next((remedy for words, remedy in _REMEDIES.items() if words in error), None):
            return known
        if (visible := os.environ.get(self.variable or "")) is not None:
            order = ", which must ascend and hold no space" if self is ASCEND else ""
            return f"check {self.variable}={visible}{order}"
        if missing := [f"/dev/{node}".replace("[0-9]*", "N") for node in self.nodes if not _has_node(node)]:
            return f"there is no {', '.join(missing)}; load the driver, or pass each to Docker with --device"
        return "check the vendor's driver, and that torch is the vendor's build"


ASCEND = AcceleratorBackend(
    "Ascend",
    "npu",
    "ascend.Ascend",
    lambda: _has_node(ASCEND_NODES[0]) or util.find_spec("torch_npu") is not None,
    ("ASCEND_RT_VISIBLE_DEVICES",),
    ASCEND_NODES,
    {**ACCELERATOR_DEFAULTS, "block_size": 128},  # the one size that every fused operator is documented for
    "NPU",
)
NVIDIA = AcceleratorBackend(
    "NVIDIA CUDA",
    "cuda",
    "cuda.Cuda",
    lambda: (
        _has_node("nvidia[0-9]*") or (_has_node("dxg") and bool(find_library("cuda")))
    ),  # the latter on WSL
    ("CUDA_VISIBLE_DEVICES",),
    ("nvidia[0-9]*", "nvidiactl"),
)
CPU = AcceleratorBackend("CPU", "cpu", "cpu.Cpu", lambda: True, defaults={}, ray_resource=None)
# The first that is present is used. The look-alikes come before the stack that they pose as.
BACKENDS = (
    ASCEND,
    AcceleratorBackend(
        "T-Head PPU",
        "cuda",
        "cuda.Cuda",
        lambda: _has_node("alixpu") or "ppu" in installed("torch"),
        ("CUDA_VISIBLE_DEVICES",),
        ("alixpu", "alixpu_ctl"),
    ),
    AcceleratorBackend(
        "MetaX MACA",
        "cuda",
        "cuda.Cuda",
        lambda: _has_node("mxcd") or "+metax" in installed("torch"),
        ("CUDA_VISIBLE_DEVICES", "MACA_VISIBLE_DEVICES"),
        ("mxcd", "dri"),
    ),
    AcceleratorBackend(
        "Hygon DCU",
        "cuda",
        "cuda.Cuda",
        lambda: _has_node("mkfd") or "+das" in installed("torch"),
        ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"),
        ("kfd", "mkfd", "dri"),
    ),
    NVIDIA,
    AcceleratorBackend("Apple MPS", "mps", "mps.Mps", _is_apple_silicon, defaults={}, ray_resource=None),
    CPU,
)
KINDS = sorted({backend.kind for backend in BACKENDS})


def find_backend(kind: str | None = None) -> AcceleratorBackend:
    """Of a kind that was asked for, there is always one, so that its absence can be explained."""
    if kind is None:
        return next(backend for backend in BACKENDS if backend.is_present() and not backend.is_hidden)
    of_kind = [backend for backend in BACKENDS if backend.kind == kind]
    return next((backend for backend in of_kind if backend.is_present()), of_kind[-1])


def version_fault(backend: AcceleratorBackend) -> str | None:
    """With such a mismatch, importing torch_npu fails on some undefined symbol."""
    torch, npu_version = installed("torch"), installed("torch_npu")
    have, wanted = (re.findall(r"\d+", version)[:3] for version in (torch, npu_version))
    if backend is not ASCEND or not npu_version or have == wanted:
        return None
    needs = f"torch_npu {npu_version} needs torch {'.'.join(wanted)}"
    return f"{needs}, and this is {torch}; install the pair that suits your CANN"
