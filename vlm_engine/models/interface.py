"""What the engine needs of an architecture."""

from dataclasses import dataclass
from typing import Protocol

from torch import Tensor

from ..messages import Message
from ..scheduling.sequence import ImageSpan
from .decoder import Decoder
from .tokenizer import ChatTokenizer


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    images: list[ImageSpan]
    pixels: list[Tensor]  # for each span, what `Model.encode_images` takes


class Model(Protocol):
    decoder: Decoder
    tokenizer: ChatTokenizer

    def prompt(self, messages: tuple[Message, ...]) -> Prompt:
        """Tokenise a conversation and prepare its images. Raises `RequestError`."""

    def encode_images(self, pixels: list[Tensor]) -> list[Tensor]:
        """Run the vision tower over one batch: [span length, decoder width] for each item."""
