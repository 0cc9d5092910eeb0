"""A strict stand-in for torch_npu. Its tensors live on the host, and obey an NPU's rules.

SIMULATED_NPU is JSON: `chip`, `count`, `free` (bytes), `wrong` and `crash` (an operator's name), `no_cann`,
`parent` (the process that must never use it) and `log` (a file that hears of each device and operator used).
"""

from . import npu
from .device import SETUP
from .operators import (
    npu_fused_infer_attention_score,
    npu_fusion_attention,
    npu_rms_norm,
    npu_rotary_mul,
    npu_scatter_pa_kv_cache,
    npu_swiglu,
)

__all__ = [
    "npu",
    "npu_fused_infer_attention_score",
    "npu_fusion_attention",
    "npu_rms_norm",
    "npu_rotary_mul",
    "npu_scatter_pa_kv_cache",
    "npu_swiglu",
]

if SETUP.get("no_cann"):
    raise ImportError("libhccl.so: cannot open shared object file: No such file or directory")
