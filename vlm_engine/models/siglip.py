"""The SigLIP vision tower, over a batch of equal square tiles."""

from typing import Literal

from pydantic import BaseModel
from torch import Tensor

from ..ops.plain import Linear, Operators
from .weights import Weights


class SiglipConfig(BaseModel):
    """The defaults are transformers', which leaves them out of some configs."""

    hidden_size: int = 1152
    image_size: int = 224
    patch_size: int = 32
    num_hidden_layers: int = 12
    num_attention_heads: int = 16
    layer_norm_eps: float = 1e-6
    hidden_act: Literal["gelu_pytorch_tanh"] = "gelu_pytorch_tanh"


def _layer_norm(config: SiglipConfig, weights: Weights, ops: Operators) -> Linear:
    return ops.layer_norm(weights["weight"], weights["bias"], config.layer_norm_eps)


class SiglipLayer:
    def __init__(self, config: SiglipConfig, weights: Weights, ops: Operators) -> None:
        self._ops, self._heads = ops, config.num_attention_heads
        self._attention_norm = _layer_norm(config, weights.under("layer_norm1"), ops)
        self._qkv = ops.linear(*weights.under("self_attn").linear("q_proj", "k_proj", "v_proj"))
        self._attention_out = ops.linear(*weights.linear("self_attn.out_proj"))
        self._mlp_norm = _layer_norm(config, weights.under("layer_norm2"), ops)
        self._up = ops.gelu_linear(weights["mlp.fc1.weight"], weights["mlp.fc1.bias"])
        self._down = ops.linear(*weights.linear("mlp.fc2"))

    def __call__(self, x: Tensor) -> Tensor:
        tiles, patches, _ = x.shape
        qkv = self._qkv(self._attention_norm(x)).view(tiles * patches, 3, self._heads, -1)
        queries, keys, values = qkv.unbind(1)
        attended = self._ops.attend_images(queries, keys, values, [patches] * tiles)
        x = self._attention_out(attended.reshape(x.shape)).add_(x)
        return self._down(self._up(self._mlp_norm(x))).add_(x)


class Siglip:
    def __init__(self, config: SiglipConfig, weights: Weights, ops: Operators) -> None:
        self._patch_size, self._ops = config.patch_size, ops
        # Patches do not overlap, so their convolution is a matrix product.
        kernel, bias = weights.linear("embeddings.patch_embedding")
        self._embed = ops.linear(kernel.flatten(1), bias)
        self._positions = ops.place(weights["embeddings.position_embedding.weight"])
        self._layers = [
            SiglipLayer(config, weights.under(f"encoder.layers.{index}"), ops)
            for index in range(config.num_hidden_layers)
        ]
        self._norm = _layer_norm(config, weights.under("post_layernorm"), ops)

    def __call__(self, pixels: Tensor) -> Tensor:
        """[tiles, height, width, 3] to [tiles, patches, hidden size]."""
        size = self._patch_size
        patches = pixels.unfold(1, size, size).unfold(2, size, size)
        x = self._embed(self._ops.place(patches.flatten(3).flatten(1, 2))) + self._positions
        for layer in self._layers:
            x = layer(x)
        return self._norm(x)
