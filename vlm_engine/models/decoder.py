"""A Llama-style decoder over packed rows and a paged cache."""

import math
from typing import Any, Literal

import torch
from pydantic import BaseModel, model_validator
from torch import Tensor

from ..loading.model_files import rope_settings
from ..ops.kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from ..ops.layers import LayerWeights
from ..ops.plain import Operators
from ..ops.upload import upload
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
    # Declared so that a checkpoint with any other value is refused instead of run wrongly.
    hidden_act: Literal["silu"] = "silu"
    rope_type: Literal["default", "mrope", "linear", "llama3"] = "default"
    use_sliding_window: Literal[False] | None = None
    mrope_section: list[int] | None = None  # how many frequencies follow each axis of a position
    # RoPE scaling. The last three are Llama 3's, with its values.
    factor: float = 1
    low_freq_factor: float = 1
    high_freq_factor: float = 4
    original_max_position_embeddings: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _flatten_rope_settings(cls, config: dict[str, Any]) -> dict[str, Any]:
        return config | rope_settings(config)

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads


def _rope_frequencies(config: DecoderConfig) -> Tensor:
    frequencies: Tensor = 1 / config.rope_theta ** (torch.arange(0, config.head_size, 2) / config.head_size)
    if config.rope_type == "linear":
        return frequencies / config.factor
    if config.rope_type != "llama3":
        return frequencies
    # Those that turn often within the original context are kept, the slow ones scaled, and the rest blended.
    original_context = config.original_max_position_embeddings or config.max_position_embeddings
    turns = original_context / (2 * math.pi / frequencies)
    kept = ((turns - config.low_freq_factor) / (config.high_freq_factor - config.low_freq_factor)).clamp(0, 1)
    return (1 - kept) * frequencies / config.factor + kept * frequencies


def _layer_weights(config: DecoderConfig, weights: Weights) -> LayerWeights:
    attention = weights.under("self_attn")
    mlp = weights.under("mlp")
    return LayerWeights(
        norms=[weights["input_layernorm.weight"], weights["post_attention_layernorm.weight"]],
        eps=config.rms_norm_eps,
        head_size=config.head_size,
        qkv=attention.linear("q_proj", "k_proj", "v_proj"),
        attention_out=attention.linear("o_proj"),
        up=mlp.linear("gate_proj", "up_proj"),
        down=mlp.linear("down_proj"),
    )


class Decoder:
    def __init__(self, config: DecoderConfig, weights: Weights, head: Tensor | None, ops: Operators) -> None:
        """Without a `head`, the embeddings are tied."""
        if "layers.0.self_attn.k_proj.bias" in weights:
            ops = ops.for_biased_keys()
        self.config = config
        self.ops = ops
        self.lora = weights.lora
        self._embeddings = weights["embed_tokens.weight"]
        self._layers = [
            ops.decoder_layer(_layer_weights(config, weights.under(f"layers.{index}")))
            for index in range(config.num_hidden_layers)
        ]
        self._embed = ops.embedding(self._embeddings)
        self._norm = ops.place(weights["norm.weight"])
        self._head = ops.head(self._embeddings if head is None else head)
        self._frequencies = _rope_frequencies(config)
        sections = torch.tensor(config.mrope_section or [len(self._frequencies)])
        self._axis_of_frequency = torch.repeat_interleave(sections)
        self.position_axes = len(sections)

    @property
    def vocabulary_size(self) -> int:
        return len(self._embeddings)

    @property
    def cache_bytes_per_token(self) -> int:
        key_bytes = self.config.num_key_value_heads * self.config.head_size * self.ops.cache_dtype.itemsize
        return 2 * key_bytes * len(self._layers)  # a key and a value in each layer

    def empty_cache(self, blocks: int, block_size: int) -> list[LayerCache]:
        heads = self.config.num_key_value_heads
        head_size = self.config.head_size
        return [self.ops.empty_cache(blocks, block_size, heads, head_size) for _ in self._layers]

    def embed(self, tokens: list[int]) -> Tensor:
        return self._embed(torch.tensor(tokens))

    def rotary(self, positions: Tensor) -> RotaryEmbedding:
        """For positions of [rows, axes]. Computed on the host: some devices run float32 as float16."""
        angles = positions[:, self._axis_of_frequency] * self._frequencies
        cos = upload(angles.cos().to(self.ops.dtype), self.ops.device)
        sin = upload(angles.sin().to(self.ops.dtype), self.ops.device)
        return RotaryEmbedding(cos, sin)

    def __call__(
        self, x: Tensor, rotary: RotaryEmbedding, cache: list[LayerCache], metadata: AttentionMetadata
    ) -> Tensor:
        """[rows, width] to the same, storing each row's keys and values. `x` may be overwritten."""
        for layer, layer_cache in zip(self._layers, cache, strict=True):
            x = layer(x, rotary, layer_cache, metadata)
        return x

    def logits(self, hidden: Tensor) -> Tensor:
        return self._head(self.ops.rms_norm(hidden, self._norm, self.config.rms_norm_eps)).float()
