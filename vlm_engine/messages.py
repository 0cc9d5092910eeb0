"""What goes into the engine and what comes out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from PIL.Image import Image

# Stands in a draft wherever its author cannot tell what the answer holds, such as coordinates.
DRAFT_GAP = "\x00"

FinishReason = Literal["stop", "length", "loop"]


class TileGrid(NamedTuple):
    rows: int
    columns: int


@dataclass(frozen=True)
class Picture:
    """An image in a prompt. Without a `grid`, a model that sees in tiles uses its checkpoint's tiling."""

    image: Image
    grid: TileGrid | None = None


@dataclass(frozen=True)
class Message:
    role: str
    parts: tuple[str | Picture, ...]


@dataclass(frozen=True)
class Request:
    """A conversation to continue greedily. A `draft` is a guess at the answer: it only saves time."""

    messages: tuple[Message, ...]
    max_tokens: int | None = None
    draft: str = ""

    @classmethod
    def about(cls, picture: Picture, task: str, max_tokens: int | None = None, draft: str = "") -> "Request":
        """The usual request: one image, then what to do with it."""
        return cls((Message("user", (picture, task)),), max_tokens, draft)


class Token(NamedTuple):
    id: int
    text: str  # empty while a character is still incomplete
    logprob: float


@dataclass(frozen=True)
class Answer:
    tokens: tuple[Token, ...]
    finish_reason: FinishReason
    draft_tokens: int = 0
    accepted_draft_tokens: int = 0

    @property
    def text(self) -> str:
        return "".join(token.text for token in self.tokens)
