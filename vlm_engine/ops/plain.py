"""The operators in plain PyTorch: the reference that every faster set is tested against."""

from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from .kv_cache import HOST, AttentionMetadata, LayerCache, RotaryEmbedding
from .layers import DecoderLayer, LayerWeights, VisionLayer, llama_layer, siglip_layer
from .layers import Linear as Linear
from .lora import LoraSlot

MAX_SCORES = 2**26  # attention scores in one call: some devices hold them all in memory at once
QUICK_GELU_SLOPE = 1.702


class Operators:
    FUSED: tuple[str, ...] = ()  # the methods that a subclass replaces with a vendor's kernels

    def __init__(
        self, dtype: torch.dtype, device: torch.device = HOST, disabled: frozenset[str] = frozenset()
    ) -> None:
        self.dtype = dtype  # of activations
        self.device = device
        self.fused = [name for name in self.FUSED if name not in disabled]
        for name in disabled.intersection(self.FUSED):  # fall back to the plain method
            setattr(self, name, partial(getattr(Operators, name), self))

    def place(self, tensor: Tensor) -> Tensor:
        """Cast, then move to the device: some devices cannot hold a checkpoint's bfloat16 even briefly."""
        return tensor.to(self.dtype).to(self.device)

    @property
    def cache_dtype(self) -> torch.dtype:
        return self.dtype

    def for_biased_keys(self) -> "Operators":
        """The operators for a decoder that adds a bias to its keys. Qwen2's can dwarf the keys themselves."""
        return self

    def decoder_layer(self, weights: LayerWeights) -> DecoderLayer:
        return llama_layer(self, weights, [self.linear(*affine) for affine in weights.projections])

    def vision_layer(self, weights: LayerWeights) -> VisionLayer:
        linears = (
            self.linear(*weights.qkv),
            self.linear(*weights.attention_out),
            self.gelu_linear(*weights.up),
            self.linear(*weights.down),
        )
        return siglip_layer(self, weights, linears)

    def linear(self, weight: Tensor, bias: Tensor | None = None, lora: LoraSlot | None = None) -> Linear:
        """Prepare a weight once, and give the function that applies it, with any adapters."""
        return self.adaptable(self.product(weight, bias), lora)

    def adaptable(self, product: Linear, lora: LoraSlot | None) -> Linear:
        return lora.around(product, self.place) if lora else product

    def product(self, weight: Tensor, bias: Tensor | None) -> Linear:
        weight = self.place(weight)
        bias = None if bias is None else self.place(bias)
        return lambda x: functional.linear(x, weight, bias)

    def head(self, weight: Tensor) -> Linear:
        """The linear layer that gives the logits."""
        return self.linear(weight)

    def gelu_linear(self, weight: Tensor, bias: Tensor | None, lora: LoraSlot | None = None) -> Linear:
        """A linear layer followed by the tanh form of GELU."""
        return with_gelu(self.linear(weight, bias, lora))

    def layer_norm(self, weight: Tensor, bias: Tensor, eps: float) -> Linear:
        weight = self.place(weight)
        bias = self.place(bias)
        return lambda x: functional.layer_norm(x, weight.shape, weight, bias, eps)

    def embedding(self, table: Tensor) -> Linear:
        """Gives the function that looks tokens up. The table stays on the host, where they are too."""
        return lambda tokens: self.place(table[tokens])

    def normalise(self, pixels: Tensor, mean: list[float], std: list[float]) -> Tensor:
        """Bytes on the host, with the channels last, to float32. The result has yet to be placed."""
        return (pixels / 255 - torch.tensor(mean)) / torch.tensor(std)

    def quick_gelu(self, x: Tensor) -> Tensor:
        return x * torch.sigmoid(QUICK_GELU_SLOPE * x)

    def rms_norm(self, x: Tensor, weight: Tensor, eps: float) -> Tensor:
        wide = x.float()
        return weight * (wide * torch.rsqrt(wide.square().mean(-1, keepdim=True) + eps)).to(x.dtype)

    def swiglu(self, gate_and_up: Tensor) -> Tensor:
        gate, up = gate_and_up.chunk(2, dim=-1)
        return functional.silu(gate) * up

    def rotate(self, x: Tensor, rotary: RotaryEmbedding) -> Tensor:
        """Rotary embedding of [rows, heads, head size], which pairs each head's two halves."""
        first, second = x.to(rotary.cos.dtype).chunk(2, dim=-1)
        cos = rotary.cos[:, None]
        sin = rotary.sin[:, None]
        return torch.cat([first * cos - second * sin, second * cos + first * sin], dim=-1).to(x.dtype)

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        """Attention over [patches, heads, head size], in which each patch attends to its own image."""
        images = zip(queries.split(lengths), keys.split(lengths), values.split(lengths), strict=True)
        return torch.cat([self._attend_in_chunks(q, k, v) for q, k, v in images])

    def empty_cache(self, blocks: int, block_size: int, heads: int, head_size: int) -> LayerCache:
        """Zeros, since masked slots past a context's end are still read, and must not be NaN."""
        shape = blocks, block_size, heads, head_size
        return LayerCache(
            keys=torch.zeros(shape, dtype=self.dtype, device=self.device),
            values=torch.zeros(shape, dtype=self.dtype, device=self.device),
        )

    def store(self, keys: Tensor, values: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> None:
        cache.keys.flatten(0, 1).index_put_((metadata.slots,), keys)
        cache.values.flatten(0, 1).index_put_((metadata.slots,), values)

    def read(self, cache: LayerCache, slots: Tensor) -> tuple[Tensor, Tensor]:
        """The keys and the values in these slots, each as [slots, kv heads, head size]."""
        keys = cache.keys.flatten(0, 1).index_select(0, slots)
        values = cache.values.flatten(0, 1).index_select(0, slots)
        return keys, values

    def rotate_and_store(
        self, qkv: Tensor, rotary: RotaryEmbedding, cache: LayerCache, metadata: AttentionMetadata
    ) -> Tensor:
        """Split [rows, all heads, head size], cache its keys and values, and give the queries."""
        kv_heads = cache.keys.shape[2]
        rotated = self.rotate(qkv[:, :-kv_heads], rotary)
        self.store(rotated[:, -kv_heads:], qkv[:, -kv_heads:], cache, metadata)
        return rotated[:, :-kv_heads]

    def attends_in_place(self, block_size: int) -> bool:
        """Whether a graph's attention reads the paged cache itself, and so needs no memory for a copy."""
        return False

    def attend(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        """Causal attention of [rows, heads, head size] over each row's own sequence."""
        if metadata.is_decode:
            return self.attend_decode(queries, cache, metadata)
        return self.attend_prefill(queries, cache, metadata)

    def attend_prefill(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        return torch.cat(
            [self.attend_segment(queries, cache, metadata, n) for n in range(len(metadata.segments))]
        )

    def attend_decode(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        """Prefill can do it too, and may be fused where this is not."""
        return self.attend_prefill(queries, cache, metadata)

    def attend_segment(
        self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata, index: int
    ) -> Tensor:
        rows = metadata.segments[index].rows
        keys, values = self.read(cache, metadata.segment_slots[index])
        return self._attend_in_chunks(queries[rows], keys, values, metadata.positions[rows])

    def attention(self, queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor | None) -> Tensor:
        """Scaled dot-product attention over [batch, heads, rows, head size]."""
        return functional.scaled_dot_product_attention(queries, keys, values, visible)

    def _attend_in_chunks(
        self, queries: Tensor, keys: Tensor, values: Tensor, positions: Tensor | None = None
    ) -> Tensor:
        """Attention within one sequence or image. It is causal if the queries' `positions` are given."""
        heads = queries.shape[1]
        attended = []
        keys = for_each_query_head(keys, heads).transpose(0, 1)[None]
        values = for_each_query_head(values, heads).transpose(0, 1)[None]
        step = max(1, MAX_SCORES // (heads * keys.shape[2]))
        for start in range(0, len(queries), step):
            visible = None
            if positions is not None:
                key_positions = torch.arange(keys.shape[2], dtype=torch.int32, device=positions.device)
                visible = key_positions <= positions[start : start + step, None]
            part = queries[None, start : start + step].transpose(1, 2)
            attended.append(self.attention(part, keys, values, visible)[0].transpose(0, 1))
        return torch.cat(attended)


def with_gelu(linear: Linear) -> Linear:
    return lambda x: functional.gelu(linear(x), approximate="tanh")


def for_each_query_head(x: Tensor, heads: int) -> Tensor:
    """Repeat grouped-query attention's [rows, kv heads, head size] to [rows, heads, head size]."""
    return x[:, :, None].expand(-1, -1, heads // x.shape[1], -1).flatten(1, 2)
