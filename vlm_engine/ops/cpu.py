"""The operators on a CPU: packed matrix products, fused kernels and int8 weights."""

import platform

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from . import kernels
from .paging import LayerCache, Paging
from .plain import Linear, Operators, Rotation
from .simd import LANES

MAX_FUSED_ATTENTION_ROWS = 32  # of one sequence; past this, gathering its cache for PyTorch's kernel pays
HEADS_AT_ONCE, CACHED_SCORES = 2, 2**21
QUANTISED_ROWS = 512  # of a weight at a time, to stay in the CPU's cache


def has_onednn() -> bool:
    return platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()


class PackedOperators(Operators):
    """Products by oneDNN, on weights that are laid out for it once."""

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        return self._packed(weight, bias, "none", "") if has_onednn() else super().linear(weight, bias)

    def gelu_linear(self, weight: Tensor, bias: Tensor) -> Linear:
        return (
            self._packed(weight, bias, "gelu", "tanh") if has_onednn() else super().gelu_linear(weight, bias)
        )

    def _packed(self, weight: Tensor, bias: Tensor | None, activation: str, variant: str) -> Linear:
        """Through the operators that `torch.compile` itself emits."""
        packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(self.dtype), None)
        bias = None if bias is None else bias.to(self.dtype)
        return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, activation, [], variant)


class Bfloat16VisionOperators(PackedOperators):
    def __init__(self) -> None:
        super().__init__(torch.bfloat16)

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        """PyTorch's fused kernel multiplies at float32's rate. Plain products that fit the cache do not."""
        out, queries = torch.empty_like(queries), queries * queries.shape[-1] ** -0.5
        for q, k, v, own in zip(*(x.split(lengths) for x in (queries, keys, values, out)), strict=True):
            rows = max(1, CACHED_SCORES // (HEADS_AT_ONCE * len(k)))
            for first in range(0, q.shape[1], HEADS_AT_ONCE):
                heads = slice(first, first + HEADS_AT_ONCE)
                own_keys, own_values = k[:, heads].permute(1, 2, 0), v[:, heads].transpose(0, 1)
                for part, into in zip(q[:, heads].split(rows), own[:, heads].split(rows), strict=True):
                    into.copy_(((part.transpose(0, 1) @ own_keys).softmax(-1) @ own_values).transpose(0, 1))
        return out


class Float32Operators(PackedOperators):
    def __init__(self) -> None:
        super().__init__(torch.float32)

    def rms_norm(self, x: Tensor, weight: Tensor, eps: float) -> Tensor:
        return torch.from_numpy(kernels.rms_norm(x.numpy(), weight.numpy(), eps))

    def swiglu(self, gate_and_up: Tensor) -> Tensor:
        return torch.from_numpy(kernels.swiglu(gate_and_up.numpy()))

    def empty_cache(self, blocks: int, block_size: int, heads: int, head_size: int) -> LayerCache:
        """Keys are stored transposed, so that both of attention's products run along contiguous rows.

        Memory is taken only as blocks are first used.
        """
        return LayerCache(
            torch.empty(blocks, heads, head_size, block_size),
            torch.empty(blocks, heads, block_size, head_size),
        )

    def read(self, cache: LayerCache, slots: Tensor) -> tuple[Tensor, Tensor]:
        """Of one sequence, from its start."""
        block_size = cache.values.shape[2]
        blocks = slots[::block_size] // block_size
        keys, values = cache.keys[blocks].permute(0, 3, 1, 2), cache.values[blocks].transpose(1, 2)
        return keys.contiguous().flatten(0, 1)[: len(slots)], values.flatten(0, 1)[: len(slots)]

    def rotate_and_store(self, qkv: Tensor, rotation: Rotation, cache: LayerCache, paging: Paging) -> Tensor:
        rows, cos, sin, keys, values = (tensor.numpy() for tensor in (qkv, *rotation, *cache))
        return torch.from_numpy(kernels.rotate_and_store(rows, cos, sin, keys, values, paging.host_slots))

    def attend(self, queries: Tensor, cache: LayerCache, paging: Paging) -> Tensor:
        out = torch.zeros_like(queries)
        rows: list[int] = []
        for index, segment in enumerate(paging.segments):
            if segment.length > MAX_FUSED_ATTENTION_ROWS:
                out[segment.rows] = self.attend_segment(queries, cache, paging, index)
            else:
                rows += range(segment.rows.start, segment.rows.stop)
        if rows:
            indices = paging.host_tables, paging.host_owners, paging.host_positions, np.array(rows, np.int32)
            kernels.paged_attention(
                queries.numpy(), cache.keys.numpy(), cache.values.numpy(), *indices, out.numpy()
            )
        return out


class Int8Operators(Float32Operators):
    """Weights in int8, scaled by output row. Decoding is bound by reading them, so it gains the most.

    Activations keep 14 bits or more, scaled by token, as a small decoder's outliers do not fit in 8.
    """

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        outputs, inputs = weight.shape
        if inputs % 2:
            return super().linear(weight, bias)
        quantised, scales = _quantise(functional.pad(weight, (0, 0, 0, -outputs % LANES)))
        panels = quantised.view(torch.int16).view(-1, LANES, inputs // 2).transpose(1, 2).contiguous()
        arrays = panels.view(torch.int8).numpy(), scales.numpy()

        def apply(x: Tensor) -> Tensor:
            out = torch.from_numpy(kernels.int8_matmul(x.numpy(), *arrays))
            if outputs % LANES:
                out = out[:, :outputs].contiguous()
            return out if bias is None else out + bias

        return apply


def _quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    quantised, scales = [], []
    for rows in weight.split(QUANTISED_ROWS):
        rows = rows.float()
        scales.append(rows.abs().amax(dim=1).clamp(min=1e-12) / kernels.INT8_MAX)
        quantised.append((rows / scales[-1][:, None]).round_().to(torch.int8))
    return torch.cat(quantised), torch.cat(scales)
