"""A Llama-style decoder over packed rows and a paged cache."""

from typing import Any, Literal

import torch
from pydantic import BaseModel, model_validator
from torch import Tensor

from ..ops.paging import LayerCache, Paging
from ..ops.plain import Operators, Rotation
from .weights import Weights


class DecoderConfig(BaseModel):
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    max_position_embeddings: int
    rms_norm_eps: float
    rope_theta: float
    head_dim: int | None = None
    # Named so that a checkpoint which needs something else is refused instead of misread.
    hidden_act: Literal["silu"] = "silu"
    rope_type: Literal["default", "mrope"] = "default"
    use_sliding_window: Literal[False] | None = None
    mrope_section: list[int] | None = None  # how many frequencies follow each axis of a position

    @model_validator(mode="before")
    @classmethod
    def _lift_rope(cls, config: dict[str, Any]) -> dict[str, Any]:
        """transformers 5 nests what earlier versions wrote at the top."""
        return config | (config.get("rope_parameters") or config.get("rope_scaling") or {})

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads


class DecoderLayer:
    def __init__(self, config: DecoderConfig, weights: Weights, ops: Operators) -> None:
        self._ops, self._eps, self._head_size = ops, config.rms_norm_eps, config.head_size
        attention, mlp = weights.under("self_attn"), weights.under("mlp")
        self._attention_norm = weights["input_layernorm.weight"].to(ops.dtype)
        self._qkv = ops.linear(*attention.linear("q_proj", "k_proj", "v_proj"))
        self._attention_out = ops.linear(*attention.linear("o_proj"))
        self._mlp_norm = weights["post_attention_layernorm.weight"].to(ops.dtype)
        self._gate_and_up = ops.linear(*mlp.linear("gate_proj", "up_proj"))
        self._down = ops.linear(*mlp.linear("down_proj"))

    def __call__(self, x: Tensor, rotation: Rotation, cache: LayerCache, paging: Paging) -> Tensor:
        ops = self._ops
        qkv = self._qkv(ops.rms_norm(x, self._attention_norm, self._eps))
        queries = ops.rotate_and_store(qkv.view(x.shape[0], -1, self._head_size), rotation, cache, paging)
        x = x + self._attention_out(ops.attend(queries, cache, paging).flatten(1))
        return x + self._down(ops.swiglu(self._gate_and_up(ops.rms_norm(x, self._mlp_norm, self._eps))))


class Decoder:
    def __init__(self, config: DecoderConfig, weights: Weights, head: Tensor | None, ops: Operators) -> None:
        """Without a `head`, the embeddings are tied."""
        self.config, self._ops = config, ops
        self._embeddings = weights["embed_tokens.weight"]
        self._layers = [
            DecoderLayer(config, weights.under(f"layers.{index}"), ops)
            for index in range(config.num_hidden_layers)
        ]
        self._norm = weights["norm.weight"].to(ops.dtype)
        self._head = ops.linear(self._embeddings if head is None else head)
        self._frequencies = 1 / config.rope_theta ** (torch.arange(0, config.head_size, 2) / config.head_size)
        sections = torch.tensor(config.mrope_section or [len(self._frequencies)])
        self._axis_of_frequency = torch.repeat_interleave(sections)

    @property
    def vocabulary_size(self) -> int:
        return len(self._embeddings)

    def empty_cache(self, blocks: int, block_size: int) -> list[LayerCache]:
        heads, head_size = self.config.num_key_value_heads, self.config.head_size
        return [LayerCache.empty(blocks, block_size, heads, head_size, self._ops.dtype) for _ in self._layers]

    def embed(self, tokens: list[int]) -> Tensor:
        return self._embeddings[torch.tensor(tokens)].to(self._ops.dtype)

    def __call__(self, x: Tensor, positions: Tensor, cache: list[LayerCache], paging: Paging) -> Tensor:
        """[rows, width] at [rows, axes] to [rows, width], storing each row's keys and values."""
        angles = positions[:, self._axis_of_frequency] * self._frequencies
        rotation = Rotation(angles.cos().to(x.dtype), angles.sin().to(x.dtype))
        for layer, layer_cache in zip(self._layers, cache, strict=True):
            x = layer(x, rotation, layer_cache, paging)
        return x

    def logits(self, hidden: Tensor) -> Tensor:
        return self._head(self._ops.rms_norm(hidden, self._norm, self.config.rms_norm_eps)).float()
