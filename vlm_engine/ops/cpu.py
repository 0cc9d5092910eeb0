"""The operators on a CPU, in float32: packed matrix products and fused kernels."""

import platform
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from .kernels import paged_attention, rowwise
from .kernels.products import COLUMNS
from .kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from .plain import Linear, Operators


def has_onednn() -> bool:
    return platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()


class Float32Operators(Operators):
    """Products are by oneDNN, on weights that are laid out for it once."""

    def __init__(self) -> None:
        super().__init__(torch.float32)

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        return self._packed(weight, bias, "none", "") if has_onednn() else super().linear(weight, bias)

    def gelu_linear(self, weight: Tensor, bias: Tensor | None) -> Linear:
        return (
            self._packed(weight, bias, "gelu", "tanh") if has_onednn() else super().gelu_linear(weight, bias)
        )

    def _packed(self, weight: Tensor, bias: Tensor | None, activation: str, variant: str) -> Linear:
        """Through the operators that `torch.compile` itself emits."""
        packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(self.dtype), None)
        bias = None if bias is None else bias.to(self.dtype)
        return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, activation, [], variant)

    def rms_norm(self, x: Tensor, weight: Tensor, eps: float) -> Tensor:
        return torch.from_numpy(rowwise.rms_norm(x.numpy(), weight.numpy(), eps))

    def swiglu(self, gate_and_up: Tensor) -> Tensor:
        return torch.from_numpy(rowwise.swiglu(gate_and_up.numpy()))

    def empty_cache(self, blocks: int, block_size: int, heads: int, head_size: int) -> LayerCache:
        """In the kernels' layout. Memory is taken only as blocks are first used."""
        return LayerCache(
            torch.empty(heads, blocks, -(-block_size // COLUMNS), head_size, COLUMNS, dtype=self.cache_dtype),
            torch.empty(heads, blocks, -(-head_size // COLUMNS), block_size, COLUMNS, dtype=self.cache_dtype),
        )

    def rotate_and_store(
        self, qkv: Tensor, rotary: RotaryEmbedding, cache: LayerCache, metadata: AttentionMetadata
    ) -> Tensor:
        rows, cos, sin, keys, values = map(as_array, (qkv, *rotary, *cache))
        return torch.from_numpy(
            paged_attention.rotate_and_store(rows, cos, sin, keys, values, metadata.host_slots)
        )

    def attend(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        rows, keys, values = map(as_array, (queries, *cache))
        indices = metadata.host_tables, metadata.host_segment_ids, metadata.host_positions
        return torch.from_numpy(paged_attention.attend(rows, keys, values, *indices))


def as_array(tensor: Tensor) -> NDArray[Any]:
    """The same memory. The kernels take bfloat16 as uint16."""
    return (tensor.view(torch.uint16) if tensor.dtype is torch.bfloat16 else tensor).numpy()
