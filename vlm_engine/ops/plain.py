"""The operators in plain PyTorch: the reference that every faster set is tested against."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .paging import LayerCache, Paging, Segment

Linear = Callable[[Tensor], Tensor]


class Rotation(NamedTuple):
    cos: Tensor  # [rows, head size / 2]
    sin: Tensor


def rotate(x: Tensor, rotation: Rotation) -> Tensor:
    """Rotary embedding of [rows, heads, head size], which pairs each head's two halves."""
    first, second = x.chunk(2, dim=-1)
    cos, sin = rotation.cos[:, None], rotation.sin[:, None]
    return torch.cat([first * cos - second * sin, second * cos + first * sin], dim=-1)


class Operators:
    def __init__(self, dtype: torch.dtype) -> None:
        self.dtype = dtype  # of activations and of the KV cache

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        """Prepare a weight once, and give the function that applies it."""
        weight, bias = weight.to(self.dtype), None if bias is None else bias.to(self.dtype)
        return lambda x: functional.linear(x, weight, bias)

    def gelu_linear(self, weight: Tensor, bias: Tensor) -> Linear:
        """A linear layer followed by the tanh form of GELU."""
        linear = self.linear(weight, bias)
        return lambda x: functional.gelu(linear(x), approximate="tanh")

    def layer_norm(self, weight: Tensor, bias: Tensor, eps: float) -> Linear:
        weight, bias = weight.to(self.dtype), bias.to(self.dtype)
        return lambda x: functional.layer_norm(x, weight.shape, weight, bias, eps)

    def rms_norm(self, x: Tensor, weight: Tensor, eps: float) -> Tensor:
        wide = x.float()
        return weight * (wide * torch.rsqrt(wide.square().mean(-1, keepdim=True) + eps)).to(x.dtype)

    def swiglu(self, gate_and_up: Tensor) -> Tensor:
        gate, up = gate_and_up.chunk(2, dim=-1)
        return functional.silu(gate) * up

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        """Over [patches, heads, head size], in which each patch sees its own image."""
        images = zip(
            *(x.transpose(0, 1)[None].split(lengths, dim=2) for x in (queries, keys, values)), strict=True
        )
        attended = [functional.scaled_dot_product_attention(q, k, v)[0].transpose(0, 1) for q, k, v in images]
        return torch.cat(attended)

    def rotate_and_store(self, qkv: Tensor, rotation: Rotation, cache: LayerCache, paging: Paging) -> Tensor:
        """Split [rows, all heads, head size], cache its keys and values, and give the queries."""
        kv_heads = cache.keys.shape[1]
        rotated = rotate(qkv[:, :-kv_heads], rotation)
        blocks, offsets = paging.slots
        cache.keys[blocks, :, :, offsets] = rotated[:, -kv_heads:]
        cache.values[blocks, :, offsets] = qkv[:, -kv_heads:]
        return rotated[:, :-kv_heads]

    def attend(self, queries: Tensor, cache: LayerCache, paging: Paging) -> Tensor:
        """Causal attention of [rows, heads, head size] over each row's own sequence."""
        return torch.cat([self.attend_segment(queries, cache, segment) for segment in paging.segments])

    def attend_segment(self, queries: Tensor, cache: LayerCache, segment: Segment) -> Tensor:
        keys = cache.keys[segment.blocks].permute(1, 0, 3, 2).contiguous().flatten(1, 2)
        values = cache.values[segment.blocks].transpose(0, 1).flatten(1, 2)
        visible = torch.ones(segment.length, segment.context, dtype=torch.bool)
        attended = functional.scaled_dot_product_attention(
            queries[None, segment.rows].transpose(1, 2),
            keys[None, :, : segment.context],
            values[None, :, : segment.context],
            attn_mask=visible.tril(segment.context - segment.length),
            enable_gqa=True,
        )
        return attended[0].transpose(0, 1)
