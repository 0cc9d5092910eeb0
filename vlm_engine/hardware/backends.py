"""The accelerator backends: how to detect each, and what to advise when it fails. No torch is imported."""

import functools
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

# Larger batches, for a device with memory of its own.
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
    """The package's version, or an empty string if it is not installed."""
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ""


@functools.cache
def _torch_version() -> str:
    """Its metadata is long, and the backend is looked up for every file and page."""
    return installed("torch")


def _has_node(pattern: str) -> bool:
    return any(DEVICE_NODES.glob(pattern))


def _has_nvidia_device() -> bool:
    if _has_node("nvidia[0-9]*"):
        return True
    return _has_node("dxg") and bool(find_library("cuda"))  # on WSL


def _is_apple_silicon() -> bool:
    return sys.platform == "darwin" and platform.machine() == "arm64"


class AcceleratorBackend(NamedTuple):
    name: str
    kind: str  # torch's name for the device, and the one that `--devices` takes
    is_present: Callable[[], bool]
    variables: tuple[str, ...] = ()  # the environment variables that limit which devices a process sees
    nodes: tuple[str, ...] = ()  # the files in /dev that a container must be given
    defaults: Mapping[str, object] = ACCELERATOR_DEFAULTS  # for the settings that the user has not set
    ray_resource: str | None = "GPU"

    @property
    def variable(self) -> str | None:
        """The visibility variable that the user has set, else the vendor's usual one."""
        for name in self.variables:
            if name in os.environ:
                return name
        return self.variables[0] if self.variables else None

    @property
    def is_hidden(self) -> bool:
        """Whether the visibility variable is set to show no device."""
        return self.variable is not None and os.environ.get(self.variable) in ("", "-1")

    def pinned_to(self, index: int) -> dict[str, str]:
        """The environment in which a process sees only the device that this one knows by `index`."""
        if not self.variable:
            return {}
        visible = os.environ.get(self.variable)
        return {self.variable: visible.split(",")[index].strip() if visible else str(index)}

    def remedy(self, error: str) -> str:
        """What the user should try, given the vendor's error message."""
        for words, remedy in _REMEDIES.items():
            if words in error:
                return remedy
        if self.variable and self.variable in os.environ:
            order = ", which must ascend and hold no space" if self is ASCEND else ""
            return f"check {self.variable}={os.environ[self.variable]}{order}"
        missing = [f"/dev/{node}".replace("[0-9]*", "N") for node in self.nodes if not _has_node(node)]
        if missing:
            return f"there is no {', '.join(missing)}; load the driver, or pass each to Docker with --device"
        return "check the vendor's driver, and that torch is the vendor's build"


ASCEND = AcceleratorBackend(
    name="Ascend",
    kind="npu",
    is_present=lambda: _has_node(ASCEND_NODES[0]) or util.find_spec("torch_npu") is not None,
    variables=("ASCEND_RT_VISIBLE_DEVICES",),
    nodes=ASCEND_NODES,
    # 128 is the one block size that every fused operator is documented for.
    defaults={**ACCELERATOR_DEFAULTS, "block_size": 128},
    ray_resource="NPU",
)
PPU = AcceleratorBackend(
    name="T-Head PPU",
    kind="cuda",
    is_present=lambda: _has_node("alixpu") or "ppu" in _torch_version(),
    variables=("CUDA_VISIBLE_DEVICES",),
    nodes=("alixpu", "alixpu_ctl"),
)
MACA = AcceleratorBackend(
    name="MetaX MACA",
    kind="cuda",
    is_present=lambda: _has_node("mxcd") or "+metax" in _torch_version(),
    variables=("CUDA_VISIBLE_DEVICES", "MACA_VISIBLE_DEVICES"),
    nodes=("mxcd", "dri"),
)
DCU = AcceleratorBackend(
    name="Hygon DCU",
    kind="cuda",
    is_present=lambda: _has_node("mkfd") or "+das" in _torch_version(),
    variables=("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"),
    nodes=("kfd", "mkfd", "dri"),
)
NVIDIA = AcceleratorBackend(
    name="NVIDIA CUDA",
    kind="cuda",
    is_present=_has_nvidia_device,
    variables=("CUDA_VISIBLE_DEVICES",),
    nodes=("nvidia[0-9]*", "nvidiactl"),
    # FlashAttention reads the paged cache in place only at multiples of 256.
    defaults={**ACCELERATOR_DEFAULTS, "block_size": 256},
)
MPS = AcceleratorBackend(
    name="Apple MPS", kind="mps", is_present=_is_apple_silicon, defaults={}, ray_resource=None
)
CPU = AcceleratorBackend(name="CPU", kind="cpu", is_present=lambda: True, defaults={}, ray_resource=None)

# The first that is present is used. Those that torch also calls "cuda" come before NVIDIA's own.
BACKENDS = (ASCEND, PPU, MACA, DCU, NVIDIA, MPS, CPU)
KINDS = sorted({backend.kind for backend in BACKENDS})


def find_backend(kind: str | None = None) -> AcceleratorBackend:
    """The first backend that is present, of that kind if one is given.

    If none of that kind is present, the usual one is returned, so that probing can say what is missing.
    """
    if kind is None:
        return next(backend for backend in BACKENDS if backend.is_present() and not backend.is_hidden)
    of_kind = [backend for backend in BACKENDS if backend.kind == kind]
    return next((backend for backend in of_kind if backend.is_present()), of_kind[-1])


def version_fault(backend: AcceleratorBackend) -> str | None:
    """A message if torch_npu is for another torch. Its import would fail on an undefined symbol."""
    torch_version = installed("torch")
    npu_version = installed("torch_npu")
    if backend is not ASCEND or not npu_version or _release(torch_version) == _release(npu_version):
        return None
    return (
        f"torch_npu {npu_version} needs torch {_release(npu_version)}, and this is {torch_version}; "
        "install the pair that suits your CANN"
    )


def _release(version: str) -> str:
    """`2.8.0` for `2.8.0.post2` or `2.8.0+cpu`."""
    return ".".join(re.findall(r"\d+", version)[:3])
