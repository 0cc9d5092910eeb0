"""What the engine needs of an architecture."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from ..errors import RequestError
from ..messages import Message
from ..scheduling.sequence import ImageSpan
from .decoder import Decoder
from .tokenizer import ChatTokenizer


class HeadShape(NamedTuple):
    query: int
    key: int
    size: int


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    images: list[ImageSpan]
    pixels: list[Tensor]  # for each span, what `Model.encode_images` takes
    positions: Tensor  # [tokens, axes]: one axis for plain rotary embeddings, three for M-RoPE

    @cached_property
    def _next_position(self) -> int:
        return int(self.positions.max()) + 1

    def positions_of(self, start: int, end: int) -> Tensor:
        """The answer's tokens count on from the prompt's highest position, along every axis."""
        known = len(self.tokens)
        later = torch.arange(max(start, known), max(end, known)) + (self._next_position - known)
        return torch.cat([self.positions[start:end], later[:, None].expand(-1, self.positions.shape[1])])


def check_prompt_length(context: int, tokens: int) -> None:
    """Called as a prompt grows, so that a flood of images is refused before it fills the memory."""
    if tokens >= context:
        raise RequestError(
            f"the prompt has {tokens} tokens or more and the context holds {context}; "
            "send less text or fewer images"
        )


class Model(Protocol):
    decoder: Decoder
    tokenizer: ChatTokenizer
    vision_heads: HeadShape

    def prompt(self, messages: tuple[Message, ...]) -> Prompt:
        """Tokenise a conversation and prepare its images. Raises `RequestError`."""

    def encode_images(self, pixels: list[Tensor]) -> list[Tensor]:
        """Run the vision tower over one batch: [span length, decoder width] for each item."""
