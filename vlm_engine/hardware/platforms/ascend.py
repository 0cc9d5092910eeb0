"""Huawei's Ascend NPUs: fused operators on A2 and A3, and plain ones in float16 on the 310P."""

import re

import torch
import torch_npu

from ...errors import EngineError
from ...ops.ascend import AscendOperators
from ...ops.ascend_310p import Ascend310POperators
from ...ops.numerics import Numerics
from ...runtime.ipc import Memory
from ...settings import DType
from .interface import Platform, float_for

# `Ascend910B` with no digit after it is a first-generation chip, like the 910A.
_A2_OR_A3 = re.compile(r"910B\d|910_93\d\d")


class Ascend(Platform):
    """It captures no graphs: sequence lengths live on the host, and a graph would freeze them."""

    def __init__(self, index: int = 0) -> None:
        torch_npu.npu.set_device(index)  # before any other call, or a 310P claims device 0
        torch_npu.npu.set_compile_mode(jit_compile=False)  # it would compile for each new shape
        self.device = torch.device("npu", index)
        self.name = str(torch_npu.npu.get_device_name(index))
        self._is_310p = "310P" in self.name
        if not self._is_310p and not _A2_OR_A3.search(self.name):
            what = (
                "a first-generation 910 (910A)"
                if "910" in self.name
                else "a chip that Pagelift does not know"
            )
            raise EngineError(f"{self.name} is {what}; only A2 (910B1 to 910B4), A3 and 310P are supported")

    @staticmethod
    def count() -> int:
        return int(torch_npu.npu.device_count())

    def numerics(self, dtype: DType, disabled: frozenset[str] = frozenset()) -> Numerics:
        chosen = float_for(dtype, self.name, has_bfloat16=not self._is_310p)
        if self._is_310p:
            if chosen is torch.float32:
                raise EngineError(f"{self.name} computes in float16 whatever is asked; leave --dtype out")
            return Numerics.uniform(Ascend310POperators(chosen, self.device, disabled))
        if chosen is torch.float32:  # the paged operator takes 16 bits only
            disabled |= {"attend_decode"}
        return Numerics.uniform(AscendOperators(chosen, self.device, disabled))

    def memory(self) -> Memory:
        free, total = torch_npu.npu.mem_get_info(self.device)
        return Memory(free, total, torch_npu.npu.memory_reserved(self.device))
