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

PACKED_ROWS = 4 * COLUMNS  # rows of a weight that are quantised at a time, to stay in the CPU's cache


class Int8Operators(Float32Operators):
    """Activations keep 12 bits or more, except in vision layers on a CPU with VNNI, where they keep 8."""

    @property
    def cache_dtype(self) -> torch.dtype:
        return torch.bfloat16  # decoding is bound by reading the weights and the cache

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        packed = _quantise_weight(weight, bias, np.int16)

        def apply(x: Tensor) -> Tensor:
            rows = x.reshape(-1, x.shape[-1]).contiguous().numpy()
            return torch.from_numpy(quantised.linear(rows, packed)).view(*x.shape[:-1], -1)

        return apply

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        images = torch.cat([queries, keys, values], dim=1).split(lengths)
        return torch.cat([torch.from_numpy(attend_tiles(image[None].numpy())[0]) for image in images])

    def decoder_layer(self, weights: LayerWeights) -> DecoderLayer:
        norms = torch.stack(weights.norms).float().numpy()
        eps = weights.eps
        packed = tuple(_quantise_weight(*affine, np.int16) for affine in weights.projections)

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
        norms = torch.stack(weights.norms).float().numpy()
        eps = weights.eps
        head_size = weights.head_size
        packed = tuple(_quantise_weight(*affine, layers.VISION_KIND) for affine in weights.projections)

        def apply(x: Tensor) -> Tensor:
            tiles, _, width = x.shape
            layers.vision_layer(x.view(-1, width).numpy(), tiles, width // head_size, norms, eps, *packed)
            return x

        return apply


def _quantise_weight(weight: Tensor, bias: Tensor | None, activation_type: Any) -> Int8Weight:
    parts = []
    for rows in weight.split(PACKED_ROWS):
        padding = -len(rows) % COLUMNS  # up to whole panels
        padded = functional.pad(rows.float(), (0, 0, 0, padding))
        parts.append(quantised.pack_panels(padded.numpy(), activation_type))
    panels, scales, offsets = map(np.concatenate, zip(*parts, strict=True))
    if bias is None:
        bias = torch.zeros(len(weight))
    return Int8Weight(panels, scales, offsets, bias.float().numpy())
