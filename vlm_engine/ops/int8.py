"""The operators on a CPU, with weights in int8 and whole layers fused."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from .cpu import Float32Operators
from .kernels import int8_attention, layers, quantised
from .kernels.compiler import HAS_AVX2, Floats
from .kernels.logits import refine
from .kernels.products import COLUMNS
from .kernels.quantised import Int8Weight
from .kernels.tile_attention import attend_tiles
from .kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from .layers import DecoderLayer, LayerWeights, VisionLayer, llama_layer, siglip_layer
from .plain import Linear, with_gelu

PACKED_ROWS = 256  # rows of a weight that are quantised at a time, to stay in the CPU's cache


class Int8WeightOperators(Float32Operators):
    """Activations keep 12 bits or more, except on x86 in vision layers and the head, where they keep 8."""

    def product(self, weight: Tensor, bias: Tensor | None) -> Linear:
        return _product(_quantise_weight(weight, bias, takes_bytes=False))

    def head(self, weight: Tensor) -> Linear:
        """A coarse pass over the whole vocabulary, then the highest logits again from weights in bfloat16."""
        packed = _quantise_weight(weight, None, takes_bytes=HAS_AVX2)
        exact = weight.bfloat16().view(torch.uint16).numpy()

        def apply(x: Tensor) -> Tensor:
            logits = quantised.linear(x.numpy(), packed)
            refine(logits, x.numpy(), exact)
            return torch.from_numpy(logits)

        return apply

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        images = torch.cat([queries, keys, values], dim=1).split(lengths)
        return torch.cat([torch.from_numpy(attend_tiles(image[None].numpy())[0]) for image in images])

    def vision_layer(self, weights: LayerWeights) -> VisionLayer:
        norms = torch.stack(weights.norms).float().numpy()
        eps = weights.eps
        head_size = weights.head_size
        packed = _quantise_layer(weights, takes_bytes=HAS_AVX2)
        to_qkv, attention_out, up, down = self._linears(weights, packed)
        unfused = siglip_layer(self, weights, (to_qkv, attention_out, with_gelu(up), down))
        is_adapted = _adapter_test(weights)

        def apply(x: Tensor) -> Tensor:
            if is_adapted():
                return unfused(x)
            tiles, patches, width = x.shape
            rows = x.view(-1, width).numpy()
            qkv = layers.before_vision_attention(rows, norms, eps, packed[0])
            attended = attend_tiles(qkv.reshape(tiles, patches, -1, head_size))
            layers.after_vision_attention(rows, attended.reshape(rows.shape), norms, eps, *packed[1:])
            return x

        return apply

    def _linears(self, weights: LayerWeights, packed: tuple[Int8Weight, ...]) -> list[Linear]:
        """A fused layer's projections one by one, for a step with an adapter. They share its weights."""
        pairs = zip(packed, weights.projections, strict=True)
        return [self.adaptable(_product(weight), affine.lora) for weight, affine in pairs]


class Int8Operators(Int8WeightOperators):
    """The KV cache is in int8 too, and the decoder's layers are fused around it."""

    @property
    def cache_dtype(self) -> torch.dtype:
        return torch.int8  # decoding is bound by reading the weights and the cache

    def for_biased_keys(self) -> Int8WeightOperators:
        """A large bias would take up most of a key's 8 bits, so the cache stays in float32."""
        return Int8WeightOperators()

    def empty_cache(self, blocks: int, block_size: int, heads: int, head_size: int) -> LayerCache:
        shapes = int8_attention.block_shapes(block_size, head_size)
        return LayerCache(*(torch.empty(heads, blocks, *shape, dtype=self.cache_dtype) for shape in shapes))

    def rotate_and_store(
        self, qkv: Tensor, rotary: RotaryEmbedding, cache: LayerCache, metadata: AttentionMetadata
    ) -> Tensor:
        rows, cos, sin, keys, values = map(Tensor.numpy, (qkv, *rotary, *cache))
        places = metadata.host_slots, metadata.block_size
        return torch.from_numpy(int8_attention.rotate_and_store(rows, cos, sin, keys, values, *places))

    def attend(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        rows, keys, values = map(Tensor.numpy, (queries, *cache))
        indices = metadata.host_tables, metadata.host_segment_ids, metadata.host_positions
        return torch.from_numpy(int8_attention.attend(rows, keys, values, *indices, metadata.block_size))

    def decoder_layer(self, weights: LayerWeights) -> DecoderLayer:
        norms = torch.stack(weights.norms).float().numpy()
        eps = weights.eps
        packed = _quantise_layer(weights, takes_bytes=False)
        unfused = llama_layer(self, weights, self._linears(weights, packed))
        is_adapted = _adapter_test(weights)

        def apply(
            x: Tensor, rotary: RotaryEmbedding, cache: LayerCache, metadata: AttentionMetadata
        ) -> Tensor:
            if is_adapted():
                return unfused(x, rotary, cache, metadata)
            rows, cos, sin, keys, values = map(Tensor.numpy, (x, *rotary, *cache))
            places = (
                metadata.host_slots,
                metadata.host_tables,
                metadata.host_segment_ids,
                metadata.host_positions,
                metadata.block_size,
            )
            layers.decoder_layer(rows, norms, eps, packed, cos, sin, keys, values, *places)
            return x

        return apply


def _product(weight: Int8Weight) -> Linear:
    def apply(x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1]).contiguous().numpy()
        return torch.from_numpy(quantised.linear(rows, weight)).view(*x.shape[:-1], -1)

    return apply


def _adapter_test(weights: LayerWeights) -> Callable[[], bool]:
    """Tells whether an adapter in the running batch changes the layer."""
    slots = [affine.lora for affine in weights.projections if affine.lora]
    return lambda: bool(slots and slots[0].router.batch) and any(slot.is_active for slot in slots)


def _quantise_layer(weights: LayerWeights, takes_bytes: bool) -> tuple[Int8Weight, ...]:
    return tuple(_quantise_weight(weight, bias, takes_bytes) for weight, bias, _ in weights.projections)


def _quantise_weight(weight: Tensor, bias: Tensor | None, takes_bytes: bool) -> Int8Weight:
    bias = torch.zeros(len(weight)) if bias is None else bias
    parts = []
    for rows, biases in zip(weight.split(PACKED_ROWS), bias.split(PACKED_ROWS), strict=True):
        parts.append(quantised.pack_panels(_whole_panels(rows), _whole_panels(biases), takes_bytes))
    panels, terms = map(np.concatenate, zip(*parts, strict=True))
    return Int8Weight(panels, terms, len(weight), takes_bytes)


def _whole_panels(rows: Tensor) -> Floats:
    if padding := -len(rows) % COLUMNS:
        rows = torch.cat([rows, rows.new_zeros(padding, *rows.shape[1:])])
    return rows.float().contiguous().numpy()
