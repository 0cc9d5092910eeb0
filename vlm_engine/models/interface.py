"""What the engine needs of an architecture."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from torch import Tensor

from ..errors import RequestError
from ..messages import Message
from ..scheduling.sequence import ImageSpan
from .decoder import Decoder
from .tokenizer import ChatTokenizer


class HeadShape(NamedTuple):
    query: int  # the number of query heads
    key: int  # the number of key/value heads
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

    def positions_of(self, start: int, end: int) -> list[list[int]]:
        """[end - start, axes]. The answer counts on from the prompt's highest position, on all axes.

        In lists, since tensors for each of a step's sequences would take longer than a card's step does.
        """
        prompt_length = len(self.tokens)
        positions: list[list[int]] = self.positions[start:end].tolist() if start < prompt_length else []
        for index in range(max(start, prompt_length), end):
            positions.append([self._next_position + index - prompt_length] * self.positions.shape[1])
        return positions


def check_prompt_length(context: int, tokens: int) -> None:
    """Raises `RequestError`. Called after each image, so that too many are refused before memory fills."""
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
