"""Elementwise operators as one CUDA kernel each.

torch's jiterator compiles them on first use with NVRTC, which ships with torch, so no compiler is needed.
It takes strided and broadcast inputs, and computes in float32.
"""

import functools
from collections.abc import Callable

from torch import Tensor
from torch.cuda import jiterator

from .kv_cache import RotaryEmbedding
from .plain import QUICK_GELU_SLOPE

SWIGLU = "template <typename T> T gated_silu(T gate, T up) { return gate / (T(1) + exp(-gate)) * up; }"
QUICK_GELU = (
    f"template <typename T> T quick_gelu(T x) {{ return x / (T(1) + exp(T(-{QUICK_GELU_SLOPE}) * x)); }}"
)
# `side` is 0 for the first half of a head, and 1 for the second.
ROTATE = """template <typename T> T rotate_pair(T x, T y, T c, T s, T side) {
    return (T(1) - side) * (x * c - y * s) + side * (y * c + x * s);
}"""


@functools.cache
def _kernel(source: str) -> Callable[..., Tensor]:
    return jiterator._create_jit_fn(source)


def swiglu(gate_and_up: Tensor) -> Tensor:
    return _kernel(SWIGLU)(*gate_and_up.chunk(2, dim=-1))


def quick_gelu(x: Tensor) -> Tensor:
    return _kernel(QUICK_GELU)(x)


def rotate(x: Tensor, rotary: RotaryEmbedding, sides: Tensor) -> Tensor:
    """`sides` is [[0], [1]], so that the inputs broadcast to [rows, heads, 2, head size / 2]."""
    first, second = x[:, :, None].chunk(2, dim=-1)
    rotated = _kernel(ROTATE)(first, second, rotary.cos[:, None, None], rotary.sin[:, None, None], sides)
    return rotated.to(x.dtype).flatten(2)
