"""The operators on a CPU, with weights in int8 and whole layers fused."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .cpu import Float32Operators, as_array
from .kernels import layers, quantised
from .kernels.products import COLUMNS
from .kernels.quantised import Int8Weight
from .kernels.tile_attention import attend_tiles
from .kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from .layers import DecoderLayer, LayerWeights, VisionLayer
from .plain import Linear

PACKED_ROWS = 4 * COLUMNS  # of a weight at a time, to stay in the CPU's cache


class Int8Operators(Float32Operators):
    """Activations keep 12 bits or more, but for a vision layer's on a CPU with VNNI, which keep 8."""

    @property
    def cache_dtype(self) -> torch.dtype:
        return torch.bfloat16  # decoding is bound by reading the weights and the cache

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        packed = _pack(weight, bias, np.int16)

        def apply(x: Tensor) -> Tensor:
            rows = x.reshape(-1, x.shape[-1]).contiguous().numpy()
            return torch.from_numpy(quantised.linear(rows, packed)).view(*x.shape[:-1], -1)

        return apply

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        images = torch.cat([queries, keys, values], dim=1).split(lengths)
        return torch.cat([torch.from_numpy(attend_tiles(image[None].numpy())[0]) for image in images])

    def decoder_layer(self, weights: LayerWeights) -> DecoderLayer:
        norms, eps = torch.stack(weights.norms).float().numpy(), weights.eps
        packed = tuple(_pack(*affine, np.int16) for affine in weights.projections)

        def apply(
            x: Tensor, rotary: RotaryEmbedding, cache: LayerCache, metadata: AttentionMetadata
        ) -> Tensor:
            rows, cos, sin, keys, values = map(as_array, (x, *rotary, *cache))
            indices = (
                metadata.host_slots,
                metadata.host_tables,
                metadata.host_segment_ids,
                metadata.host_positions,
            )
            layers.decoder_layer(rows, norms, eps, packed, cos, sin, keys, values, *indices)
            return x

        return apply

    def vision_layer(self, weights: LayerWeights) -> VisionLayer:
        norms, eps, head_size = torch.stack(weights.norms).float().numpy(), weights.eps, weights.head_size
        packed = tuple(_pack(*affine, layers.VISION_KIND) for affine in weights.projections)

        def apply(x: Tensor) -> Tensor:
            tiles, _, width = x.shape
            layers.vision_layer(x.view(-1, width).numpy(), tiles, width // head_size, norms, eps, *packed)
            return x

        return apply


def _pack(weight: Tensor, bias: Tensor | None, kind: Any) -> Int8Weight:
    parts = (
        quantised.pack_panels(functional.pad(rows.float(), (0, 0, 0, -len(rows) % COLUMNS)).numpy(), kind)
        for rows in weight.split(PACKED_ROWS)
    )
    panels, scales, offsets = map(np.concatenate, zip(*parts, strict=True))
    return Int8Weight(
        panels, scales, offsets, (torch.zeros(len(weight)) if bias is None else bias.float()).numpy()
    )
