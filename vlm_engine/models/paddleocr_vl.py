"""PaddleOCR-VL: Qwen2-VL's design, with SigLIP's layers in the tower and ERNIE-4.5 as the decoder.

Here ERNIE-4.5 rotates each head's halves along three axes, as Qwen2-VL's decoder does, so it needs no code.
"""

from functools import partial
from typing import Any

from torch.nn import functional

from ..ops.layers import Affine
from ..ops.plain import Operators
from .qwen2_vl import Qwen2VL
from .qwen_vision import TowerWeights
from .siglip import SiglipConfig, siglip_layer_weights
from .weights import Weights

PROJECTOR_NORM_EPS = 1e-5


class PaddleVisionConfig(SiglipConfig):
    image_size: int = 384
    patch_size: int = 14
    num_hidden_layers: int = 27
    spatial_merge_size: int = 2


class PaddleOcrVL(Qwen2VL):
    IMAGE = "<|IMAGE_PLACEHOLDER|>"

    def _tower_weights(self, config: dict[str, Any], weights: Weights, ops: Operators) -> TowerWeights:
        """It was trained with its patches in row order, but attention knows them only by their positions."""
        vision = PaddleVisionConfig.model_validate(config)
        tower = weights.under("visual.vision_model")
        projector = weights.under("mlp_AR")
        kernel, bias, _ = tower.linear("embeddings.patch_embedding")
        side = vision.image_size // vision.patch_size
        table = tower["embeddings.position_embedding.weight"].float().view(side, side, -1)
        layers = (tower.under(f"encoder.layers.{index}") for index in range(vision.num_hidden_layers))
        last_norm = tower.under("post_layernorm")
        return TowerWeights(
            patch_size=vision.patch_size,
            merge_size=vision.spatial_merge_size,
            head_size=vision.hidden_size // vision.num_attention_heads,
            embed=Affine(kernel.flatten(1), bias),
            layers=(siglip_layer_weights(vision, layer) for layer in layers),
            activation=partial(functional.gelu, approximate="tanh"),
            norms=[
                ops.layer_norm(last_norm["weight"], last_norm["bias"], vision.layer_norm_eps),
                ops.layer_norm(projector["pre_norm.weight"], projector["pre_norm.bias"], PROJECTOR_NORM_EPS),
            ],
            merge_in=projector.linear("linear_1"),
            merge_out=projector.linear("linear_2"),
            position_table=table.to(ops.device),
        )

    def _token_grid(self, size: tuple[int, int]) -> list[int]:
        """An image that is thinner than one token counts as enlarged to that."""
        width, height = size
        side = self._token_side
        if height < side:
            width = round(width * side / height)
            height = side
        if width < side:
            height = round(height * side / width)
            width = side
        return super()._token_grid((width, height))
