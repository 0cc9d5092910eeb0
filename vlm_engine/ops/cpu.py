"""The operators on a CPU, in float32: packed matrix products and fused kernels."""

import math
import platform
from collections.abc import Callable

import torch
from torch import Tensor

from .kernels import paged_attention, rowwise
from .kernels.products import COLUMNS
from .kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from .lora import LoraSlot
from .plain import Linear, Operators, with_gelu


def has_onednn() -> bool:
    return platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()


class Float32Operators(Operators):
    """Matrix products use oneDNN, with weights that are packed for it once."""

    def __init__(self) -> None:
        super().__init__(torch.float32)

    def product(self, weight: Tensor, bias: Tensor | None) -> Linear:
        if not has_onednn():
            return super().product(weight, bias)
        return self._onednn_linear(weight, bias)

    def gelu_linear(self, weight: Tensor, bias: Tensor | None, lora: LoraSlot | None = None) -> Linear:
        if not has_onednn():
            return super().gelu_linear(weight, bias, lora)
        product = self._onednn_linear(weight, bias)
        unfused = with_gelu(self.adaptable(product, lora))
        return lambda x: unfused(x) if lora and lora.is_active else product(x, "gelu", "tanh")

    def _onednn_linear(self, weight: Tensor, bias: Tensor | None) -> Callable[..., Tensor]:
        """A linear layer and its activation, through the operators that `torch.compile` emits."""
        packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(self.dtype), None)
        bias = None if bias is None else bias.to(self.dtype)
        pointwise = torch.ops.mkldnn._linear_pointwise
        return lambda x, activation="none", variant="": pointwise(x, packed, bias, activation, [], variant)

    def rms_norm(self, x: Tensor, weight: Tensor, eps: float) -> Tensor:
        return torch.from_numpy(rowwise.rms_norm(x.numpy(), weight.numpy(), eps))

    def swiglu(self, gate_and_up: Tensor) -> Tensor:
        return torch.from_numpy(rowwise.swiglu(gate_and_up.numpy()))

    def empty_cache(self, blocks: int, block_size: int, heads: int, head_size: int) -> LayerCache:
        """In the kernels' layout. Memory is taken only as blocks are first used."""
        token_panels = math.ceil(block_size / COLUMNS)
        head_panels = math.ceil(head_size / COLUMNS)
        return LayerCache(
            keys=torch.empty(heads, blocks, token_panels, head_size, COLUMNS, dtype=self.dtype),
            values=torch.empty(heads, blocks, head_panels, block_size, COLUMNS, dtype=self.dtype),
        )

    def rotate_and_store(
        self, qkv: Tensor, rotary: RotaryEmbedding, cache: LayerCache, metadata: AttentionMetadata
    ) -> Tensor:
        rows, cos, sin, keys, values = map(Tensor.numpy, (qkv, *rotary, *cache))
        return torch.from_numpy(
            paged_attention.rotate_and_store(rows, cos, sin, keys, values, metadata.host_slots)
        )

    def attend(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        rows, keys, values = map(Tensor.numpy, (queries, *cache))
        indices = metadata.host_tables, metadata.host_segment_ids, metadata.host_positions
        return torch.from_numpy(paged_attention.attend(rows, keys, values, *indices))
