"""NVIDIA's GPUs, and the other cards that PyTorch drives as `cuda`: PPU, MACA and DCU."""

import re

import torch

from ...errors import EngineError
from ...ops.cuda import CudaOperators, flash_operators
from ...ops.numerics import Numerics
from ...runtime.ipc import Memory
from ...settings import DType
from .interface import Forward, Platform, float_for

AMPERE = (8, 0)
WARM_UP_RUNS = 2


class Cuda(Platform):
    samples_on_device = True

    def __init__(self, index: int = 0) -> None:
        torch.cuda.set_device(index)
        self.device = torch.device("cuda", index)
        self.name = torch.cuda.get_device_name(index)
        self._capability = torch.cuda.get_device_capability(index)
        torch.backends.cuda.enable_cudnn_sdp(False)  # it would build a plan for every new shape
        self._pool = torch.cuda.graph_pool_handle()  # graphs never run together, so they share their memory
        self.capture = self._capture

    @staticmethod
    def count() -> int:
        if not torch.backends.cuda.is_built():
            raise EngineError(f"torch {torch.__version__} is a CPU build; install the build for your GPU")
        torch.cuda.init()  # raises the driver's own error, where `device_count` would only return zero
        return torch.cuda.device_count()

    def numerics(self, dtype: DType, disabled: frozenset[str] = frozenset()) -> Numerics:
        is_ampere_or_later = self._capability >= AMPERE
        chosen = float_for(dtype, self.name, has_bfloat16=is_ampere_or_later)
        ops = flash_operators if is_ampere_or_later and chosen is not torch.float32 else CudaOperators
        return Numerics.uniform(ops(chosen, self.device, disabled))

    def memory(self) -> Memory:
        return Memory(*torch.cuda.mem_get_info(self.device), torch.cuda.memory_reserved(self.device))

    def explain(self, error: Exception) -> Exception:
        built = torch.cuda.get_arch_list()
        if "no kernel image" not in str(error) or has_kernels_for(self._capability, built):
            return error
        major, minor = self._capability
        is_too_new = all(self._capability > _capability_of(arch) for arch in built)
        wanted = "CUDA 13.0 or later (cu130)" if is_too_new else "an older CUDA (cu126)"
        return EngineError(
            f"{self.name} is sm_{major}{minor}, and torch {torch.__version__} has kernels only for "
            f"{', '.join(built)}; install a torch built for {wanted}"
        )

    def _capture(self, forward: Forward) -> Forward:
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):  # libraries set themselves up on first use, which cannot be captured
            for _ in range(WARM_UP_RUNS):
                forward()
        torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=self._pool):
            out = forward()

        def replay() -> torch.Tensor:
            graph.replay()
            return out

        return replay


def has_kernels_for(capability: tuple[int, int], built: list[str]) -> bool:
    """Whether a torch built for these architectures runs on a card of that compute capability."""
    return any(_runs_on(arch, capability) for arch in built)


def _runs_on(arch: str, capability: tuple[int, int]) -> bool:
    target = _capability_of(arch)
    if arch.endswith("a"):  # built for exactly one chip
        return target == capability
    if arch.startswith("compute"):  # PTX runs on any later card
        return target <= capability
    return target[0] == capability[0] and target <= capability  # a binary, only within its major version


def _capability_of(arch: str) -> tuple[int, int]:
    """(8, 6) for `sm_86`."""
    return divmod(int(re.sub(r"\D", "", arch) or 0), 10)
