"""The operators on a CPU, with weights in int8 and whole layers fused."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .cpu import Float32Operators, as_array
from .kernels import layers, quantised
from .kernels.compiler import Floats
from .kernels.products import COLUMNS
from .kernels.quantised import Int8Weight
from .kernels.tile_attention import attend_tiles
from .kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from .layers import DecoderLayer, LayerWeights, VisionLayer, llama_layer, siglip_layer
from .plain import Linear, with_gelu

PACKED_ROWS = 4 * COLUMNS  # rows of a weight that are quantised at a time, to stay in the CPU's cache

Kernel = Callable[[Floats, Int8Weight], Floats]


class Int8Operators(Float32Operators):
    """Activations keep 12 bits or more, except in vision layers on a CPU with VNNI, where they keep 8."""

    @property
    def cache_dtype(self) -> torch.dtype:
        return torch.bfloat16  # decoding is bound by reading the weights and the cache

    def product(self, weight: Tensor, bias: Tensor | None) -> Linear:
        return _product(_quantise_weight(weight, bias, np.int16), quantised.linear)

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        images = torch.cat([queries, keys, values], dim=1).split(lengths)
        return torch.cat([torch.from_numpy(attend_tiles(image[None].numpy())[0]) for image in images])

    def decoder_layer(self, weights: LayerWeights) -> DecoderLayer:
        norms = torch.stack(weights.norms).float().numpy()
        eps = weights.eps
        packed = _quantise_layer(weights, np.int16)
        unfused = llama_layer(self, weights, self._linears(weights, packed, quantised.linear))
        is_adapted = _adapter_test(weights)

        def apply(
            x: Tensor, rotary: RotaryEmbedding, cache: LayerCache, metadata: AttentionMetadata
        ) -> Tensor:
            if is_adapted():
                return unfused(x, rotary, cache, metadata)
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
        packed = _quantise_layer(weights, layers.VISION_KIND)
        kernel = partial(quantised.linear_as, kind=layers.VISION_KIND)
        to_qkv, attention_out, up, down = self._linears(weights, packed, kernel)
        unfused = siglip_layer(self, weights, (to_qkv, attention_out, with_gelu(up), down))
        is_adapted = _adapter_test(weights)

        def apply(x: Tensor) -> Tensor:
            if is_adapted():
                return unfused(x)
            tiles, _, width = x.shape
            layers.vision_layer(x.view(-1, width).numpy(), tiles, width // head_size, norms, eps, *packed)
            return x

        return apply

    def _linears(self, weights: LayerWeights, packed: tuple[Int8Weight, ...], kernel: Kernel) -> list[Linear]:
        """A fused layer's projections one by one, for a step with an adapter. They share its weights."""
        pairs = zip(packed, weights.projections, strict=True)
        return [self.adaptable(_product(weight, kernel), affine.lora) for weight, affine in pairs]


def _product(weight: Int8Weight, kernel: Kernel) -> Linear:
    def apply(x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1]).contiguous().numpy()
        return torch.from_numpy(kernel(rows, weight)).view(*x.shape[:-1], -1)

    return apply


def _adapter_test(weights: LayerWeights) -> Callable[[], bool]:
    """Tells whether an adapter in the running batch changes the layer."""
    slots = [affine.lora for affine in weights.projections if affine.lora]
    return lambda: bool(slots and slots[0].router.batch) and any(slot.is_active for slot in slots)


def _quantise_layer(weights: LayerWeights, activation_type: Any) -> tuple[Int8Weight, ...]:
    return tuple(_quantise_weight(weight, bias, activation_type) for weight, bias, _ in weights.projections)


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
