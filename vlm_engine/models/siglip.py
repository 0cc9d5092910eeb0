"""The SigLIP vision tower, over a batch of equal square tiles."""

from typing import Literal

from pydantic import BaseModel
from torch import Tensor

from ..ops.layers import LayerWeights
from ..ops.plain import Operators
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


def siglip_layer_weights(config: SiglipConfig, weights: Weights) -> LayerWeights:
    return LayerWeights(
        norms=[
            weights["layer_norm1.weight"],
            weights["layer_norm1.bias"],
            weights["layer_norm2.weight"],
            weights["layer_norm2.bias"],
        ],
        eps=config.layer_norm_eps,
        head_size=config.hidden_size // config.num_attention_heads,
        qkv=weights.under("self_attn").linear("q_proj", "k_proj", "v_proj"),
        attention_out=weights.linear("self_attn.out_proj"),
        up=weights.linear("mlp.fc1"),
        down=weights.linear("mlp.fc2"),
    )


class Siglip:
    def __init__(self, config: SiglipConfig, weights: Weights, ops: Operators) -> None:
        self._patch_size = config.patch_size
        self._ops = ops
        # Patches do not overlap, so their convolution is a matrix product.
        kernel, bias, _ = weights.linear("embeddings.patch_embedding")
        self._embed = ops.linear(kernel.flatten(1), bias)
        self._positions = ops.place(weights["embeddings.position_embedding.weight"])
        self._layers = [
            ops.vision_layer(siglip_layer_weights(config, weights.under(f"encoder.layers.{index}")))
            for index in range(config.num_hidden_layers)
        ]
        norm = weights.under("post_layernorm")
        self._norm = ops.layer_norm(norm["weight"], norm["bias"], config.layer_norm_eps)

    def __call__(self, pixels: Tensor) -> Tensor:
        """[tiles, height, width, 3] to [tiles, patches, hidden size]."""
        size = self._patch_size
        patches = pixels.unfold(1, size, size).unfold(2, size, size)
        x = self._embed(self._ops.place(patches.flatten(3).flatten(1, 2))) + self._positions
        for layer in self._layers:
            x = layer(x)
        return self._norm(x)
