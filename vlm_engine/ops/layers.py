"""The Llama and SigLIP layers, written in single operators. A set of operators may fuse either whole."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from torch import Tensor

from .kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from .lora import LoraSlot

if TYPE_CHECKING:
    from .plain import Operators

Linear = Callable[[Tensor], Tensor]
# Over [rows, width].
DecoderLayer = Callable[[Tensor, RotaryEmbedding, LayerCache, AttentionMetadata], Tensor]
# Over [tiles, patches, width].
VisionLayer = Callable[[Tensor], Tensor]


class Affine(NamedTuple):
    weight: Tensor
    bias: Tensor | None
    lora: LoraSlot | None = None


class LayerWeights(NamedTuple):
    norms: list[Tensor]  # of attention and of the MLP: each one's weight, then its bias if it has one
    eps: float
    head_size: int
    qkv: Affine
    attention_out: Affine
    up: Affine  # in a gated MLP: the gate and up projections, stacked in that order
    down: Affine

    @property
    def projections(self) -> tuple[Affine, ...]:
        return self.qkv, self.attention_out, self.up, self.down


def llama_layer(ops: "Operators", weights: LayerWeights, linears: Sequence[Linear]) -> DecoderLayer:
    """`linears` apply the layer's projections."""
    attention_norm, mlp_norm = map(ops.place, weights.norms)
    eps = weights.eps
    head_size = weights.head_size
    to_qkv, attention_out, gate_and_up, down = linears

    def apply(x: Tensor, rotary: RotaryEmbedding, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        qkv = to_qkv(ops.rms_norm(x, attention_norm, eps)).view(x.shape[0], -1, head_size)
        queries = ops.rotate_and_store(qkv, rotary, cache, metadata)
        x = x + attention_out(ops.attend(queries, cache, metadata).flatten(1))
        return x + down(ops.swiglu(gate_and_up(ops.rms_norm(x, mlp_norm, eps))))

    return apply


def siglip_layer(ops: "Operators", weights: LayerWeights, linears: Sequence[Linear]) -> VisionLayer:
    """`linears` apply the layer's projections, and the third its GELU too."""
    attention_norm = ops.layer_norm(weights.norms[0], weights.norms[1], weights.eps)
    mlp_norm = ops.layer_norm(weights.norms[2], weights.norms[3], weights.eps)
    head_size = weights.head_size
    to_qkv, attention_out, up, down = linears

    def apply(x: Tensor) -> Tensor:
        tiles, patches, _ = x.shape
        queries, keys, values = to_qkv(attention_norm(x)).view(tiles * patches, 3, -1, head_size).unbind(1)
        attended = ops.attend_images(queries, keys, values, [patches] * tiles)
        x = attention_out(attended.reshape(x.shape)).add_(x)
        return down(up(mlp_norm(x))).add_(x)

    return apply
