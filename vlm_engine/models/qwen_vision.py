"""Qwen2-VL's vision tower, and PaddleOCR-VL's: images of any size, packed into one run of patches."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import torch
from pydantic import BaseModel
from torch import Tensor
from torch.nn import functional

from ..ops.kv_cache import RotaryEmbedding
from ..ops.layers import Affine, LayerWeights
from ..ops.plain import Linear, Operators
from ..ops.upload import upload
from .weights import Weights

NORM_EPS = 1e-6
ROPE_THETA = 10_000.0


class QwenVisionConfig(BaseModel):
    depth: int = 32
    embed_dim: int = 1280
    num_heads: int = 16
    patch_size: int = 14
    spatial_merge_size: int = 2
    hidden_act: Literal["quick_gelu"] = "quick_gelu"


class TowerWeights(NamedTuple):
    """All that differs between the towers of this design."""

    patch_size: int
    merge_size: int  # a square of patches with this side becomes one token
    head_size: int
    embed: Affine
    layers: Iterable[LayerWeights]  # read one at a time
    activation: Callable[[Tensor], Tensor]
    norms: list[Linear]  # after the last layer
    merge_in: Affine
    merge_out: Affine
    position_table: Tensor | None = None  # learned, [side, side, width], beside the rotary embedding


def qwen_tower_weights(config: QwenVisionConfig, weights: Weights, ops: Operators) -> TowerWeights:
    head_size = config.embed_dim // config.num_heads
    return TowerWeights(
        patch_size=config.patch_size,
        merge_size=config.spatial_merge_size,
        head_size=head_size,
        # The convolution spans several video frames. A still image is the same in each, so their weights add.
        embed=Affine(weights["patch_embed.proj.weight"].float().sum(dim=2).flatten(1), None),
        layers=(_layer_weights(weights.under(f"blocks.{n}"), head_size) for n in range(config.depth)),
        activation=ops.quick_gelu,
        norms=[ops.layer_norm(weights["merger.ln_q.weight"], weights["merger.ln_q.bias"], NORM_EPS)],
        merge_in=weights.linear("merger.mlp.0"),
        merge_out=weights.linear("merger.mlp.2"),
    )


def _layer_weights(weights: Weights, head_size: int) -> LayerWeights:
    return LayerWeights(
        norms=[weights[name] for name in ("norm1.weight", "norm1.bias", "norm2.weight", "norm2.bias")],
        eps=NORM_EPS,
        head_size=head_size,
        qkv=weights.linear("attn.qkv"),
        attention_out=weights.linear("attn.proj"),
        up=weights.linear("mlp.fc1"),
        down=weights.linear("mlp.fc2"),
    )


class QwenVisionLayer:
    def __init__(self, weights: LayerWeights, activation: Callable[[Tensor], Tensor], ops: Operators) -> None:
        self._ops = ops
        self._heads = len(weights.norms[0]) // weights.head_size
        self._attention_norm = ops.layer_norm(weights.norms[0], weights.norms[1], weights.eps)
        self._qkv = ops.linear(*weights.qkv)
        self._attention_out = ops.linear(*weights.attention_out)
        self._mlp_norm = ops.layer_norm(weights.norms[2], weights.norms[3], weights.eps)
        self._up = ops.linear(*weights.up)
        self._activation = activation
        self._down = ops.linear(*weights.down)

    def __call__(self, x: Tensor, rotary: RotaryEmbedding, lengths: list[int]) -> Tensor:
        queries, keys, values = self._qkv(self._attention_norm(x)).view(len(x), 3, self._heads, -1).unbind(1)
        queries = self._ops.rotate(queries, rotary)
        keys = self._ops.rotate(keys, rotary)
        x = x + self._attention_out(self._ops.attend_images(queries, keys, values, lengths).flatten(1))
        up = self._up(self._mlp_norm(x))
        return x + self._down(self._activation(up))


class QwenVision:
    def __init__(self, weights: TowerWeights, ops: Operators) -> None:
        self._patch = weights.patch_size
        self._merge = weights.merge_size
        self._ops = ops
        self._embed = ops.linear(*weights.embed)
        self._position_table = weights.position_table
        self._layers = [QwenVisionLayer(layer, weights.activation, ops) for layer in weights.layers]
        self._norms = weights.norms
        self._merge_in = ops.linear(*weights.merge_in)
        self._merge_out = ops.linear(*weights.merge_out)
        per_axis = weights.head_size // 2
        self._frequencies = 1 / ROPE_THETA ** (torch.arange(0, per_axis, 2) / per_axis)

    def __call__(self, images: list[Tensor]) -> list[Tensor]:
        """Each [height, width, 3] to [tokens, decoder width]."""
        size = self._patch
        grids = [image.unfold(0, size, size).unfold(1, size, size).flatten(2) for image in images]
        rotary = self._rotary(grids)
        lengths = [grid.shape[0] * grid.shape[1] for grid in grids]
        x = self._embed(self._ops.place(torch.cat([self._in_merge_order(grid) for grid in grids])))
        if self._position_table is not None:
            x = x + self._learned_positions(self._position_table, grids)
        for layer in self._layers:
            x = layer(x, rotary, lengths)
        for norm in self._norms:
            x = norm(x)
        squares = x.view(len(x) // self._merge**2, -1)
        tokens = self._merge_out(functional.gelu(self._merge_in(squares)))
        return list(tokens.split([length // self._merge**2 for length in lengths]))

    def _learned_positions(self, table: Tensor, grids: list[Tensor]) -> Tensor:
        """The table, stretched over each image's patches."""
        channels_first = table.permute(2, 0, 1)[None]
        positions = []
        for grid in grids:
            stretched = functional.interpolate(channels_first, grid.shape[:2], mode="bilinear")
            positions.append(self._in_merge_order(stretched[0].permute(1, 2, 0)))
        return torch.cat(positions).to(self._ops.dtype)

    def _rotary(self, grids: list[Tensor]) -> RotaryEmbedding:
        """The 2D rotary embedding of each patch's row and column. It stays in float32."""
        positions = []
        for grid in grids:
            rows, columns, _ = grid.shape
            coordinates = torch.cartesian_prod(torch.arange(rows), torch.arange(columns))
            positions.append(self._in_merge_order(coordinates.view(rows, columns, 2)))
        angles = (torch.cat(positions)[:, :, None] * self._frequencies).flatten(1)
        return RotaryEmbedding(upload(angles.cos(), self._ops.device), upload(angles.sin(), self._ops.device))

    def _in_merge_order(self, grid: Tensor) -> Tensor:
        """[rows, columns, n] to [patches, n], with the patches that merge into one token adjacent."""
        rows, columns, n = grid.shape
        side = self._merge
        return grid.reshape(rows // side, side, columns // side, side, n).transpose(1, 2).reshape(-1, n)
