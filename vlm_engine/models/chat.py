"""Llama and Qwen2 as plain chat models: the decoder, with no vision tower."""

import torch
from torch import Tensor

from ..loading.checkpoint import Checkpoint
from ..loading.model_files import read_json
from ..messages import Message
from ..ops.numerics import Numerics
from .decoder import Decoder, DecoderConfig
from .interface import HeadShape, Prompt
from .tokenizer import ChatTokenizer
from .weights import Weights

DEFAULT_ROPE_THETA = 10_000.0  # transformers', which the oldest configs leave out


class ChatModel:
    def __init__(self, checkpoint: Checkpoint, numerics: Numerics) -> None:
        saved = read_json(checkpoint.folder / "config.json")
        saved.setdefault("rope_theta", DEFAULT_ROPE_THETA)
        saved["num_key_value_heads"] = saved.get("num_key_value_heads") or saved.get("num_attention_heads")
        config = DecoderConfig.model_validate(saved)
        weights = Weights(checkpoint)
        head = (
            weights.get("lm_head.weight") if saved.get("tie_word_embeddings") else weights["lm_head.weight"]
        )
        self.tokenizer = ChatTokenizer(checkpoint.folder)
        self.decoder = Decoder(config, weights.under("model"), head, numerics.decoder)
        # The start-up checks try every operator, so they need some shape here too.
        self.vision_heads = HeadShape(
            config.num_attention_heads, config.num_attention_heads, config.head_size
        )

    def prompt(self, messages: tuple[Message, ...]) -> Prompt:
        tokens = self.tokenizer.encode(self.tokenizer.render_text(messages))
        return Prompt(tokens, [], [], torch.arange(len(tokens))[:, None])

    def encode_images(self, pixels: list[Tensor]) -> list[Tensor]:
        """No prompt has any."""
        return []
