"""Qwen2-VL's vision tower, over images of any size packed into one run of patches."""

from typing import Literal

import torch
from pydantic import BaseModel
from torch import Tensor
from torch.nn import functional

from ..ops.kv_cache import RotaryEmbedding
from ..ops.plain import Operators
from .weights import Weights

NORM_EPS = 1e-6
ROPE_THETA = 10_000.0
QUICK_GELU_SLOPE = 1.702


class QwenVisionConfig(BaseModel):
    depth: int = 32
    embed_dim: int = 1280
    num_heads: int = 16
    patch_size: int = 14
    spatial_merge_size: int = 2
    hidden_act: Literal["quick_gelu"] = "quick_gelu"


class QwenVisionLayer:
    def __init__(self, config: QwenVisionConfig, weights: Weights, ops: Operators) -> None:
        self._ops = ops
        self._heads = config.num_heads
        self._attention_norm = ops.layer_norm(weights["norm1.weight"], weights["norm1.bias"], NORM_EPS)
        self._qkv = ops.linear(*weights.linear("attn.qkv"))
        self._attention_out = ops.linear(*weights.linear("attn.proj"))
        self._mlp_norm = ops.layer_norm(weights["norm2.weight"], weights["norm2.bias"], NORM_EPS)
        self._up = ops.linear(*weights.linear("mlp.fc1"))
        self._down = ops.linear(*weights.linear("mlp.fc2"))

    def __call__(self, x: Tensor, rotary: RotaryEmbedding, lengths: list[int]) -> Tensor:
        queries, keys, values = self._qkv(self._attention_norm(x)).view(len(x), 3, self._heads, -1).unbind(1)
        queries = self._ops.rotate(queries, rotary)
        keys = self._ops.rotate(keys, rotary)
        x = x + self._attention_out(self._ops.attend_images(queries, keys, values, lengths).flatten(1))
        up = self._up(self._mlp_norm(x))
        return x + self._down(up * torch.sigmoid(QUICK_GELU_SLOPE * up))


class QwenVision:
    def __init__(self, config: QwenVisionConfig, weights: Weights, ops: Operators) -> None:
        self._patch = config.patch_size
        self._merge = config.spatial_merge_size
        self._ops = ops
        # The convolution spans several video frames. A still image is the same in each, so their weights add.
        self._embed = ops.linear(weights["patch_embed.proj.weight"].float().sum(dim=2).flatten(1))
        self._layers = [
            QwenVisionLayer(config, weights.under(f"blocks.{n}"), ops) for n in range(config.depth)
        ]
        self._norm = ops.layer_norm(weights["merger.ln_q.weight"], weights["merger.ln_q.bias"], NORM_EPS)
        self._merge_in = ops.linear(*weights.linear("merger.mlp.0"))
        self._merge_out = ops.linear(*weights.linear("merger.mlp.2"))
        per_axis = config.embed_dim // config.num_heads // 2
        self._frequencies = 1 / ROPE_THETA ** (torch.arange(0, per_axis, 2) / per_axis)

    def __call__(self, images: list[Tensor]) -> list[Tensor]:
        """Each [height, width, 3] to [tokens, decoder width]."""
        size = self._patch
        grids = [image.unfold(0, size, size).unfold(1, size, size).flatten(2) for image in images]
        rotary = self._rotary(grids)
        lengths = [grid.shape[0] * grid.shape[1] for grid in grids]
        x = self._embed(self._ops.place(torch.cat([self._in_merge_order(grid) for grid in grids])))
        for layer in self._layers:
            x = layer(x, rotary, lengths)
        squares = self._norm(x).view(len(x) // self._merge**2, -1)
        tokens = self._merge_out(functional.gelu(self._merge_in(squares)))
        return list(tokens.split([length // self._merge**2 for length in lengths]))

    def _rotary(self, grids: list[Tensor]) -> RotaryEmbedding:
        """The 2D rotary embedding of each patch's row and column. It stays in float32."""
        positions = []
        for grid in grids:
            rows, columns, _ = grid.shape
            coordinates = torch.cartesian_prod(torch.arange(rows), torch.arange(columns))
            positions.append(self._in_merge_order(coordinates.view(rows, columns, 2)))
        angles = (torch.cat(positions)[:, :, None] * self._frequencies).flatten(1)
        return RotaryEmbedding(angles.cos().to(self._ops.device), angles.sin().to(self._ops.device))

    def _in_merge_order(self, grid: Tensor) -> Tensor:
        """[rows, columns, n] to [patches, n], with the patches that merge into one token adjacent."""
        rows, columns, n = grid.shape
        side = self._merge
        return grid.reshape(rows // side, side, columns // side, side, n).transpose(1, 2).reshape(-1, n)
