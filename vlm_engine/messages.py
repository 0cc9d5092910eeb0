"""What goes into the engine and what comes out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from PIL.Image import Image

# Marks a place in a draft where the caller cannot predict the answer, such as coordinates.
DRAFT_GAP = "\x00"

FinishReason = Literal["stop", "length", "loop"]


class TileGrid(NamedTuple):
    rows: int
    columns: int


@dataclass(frozen=True)
class Picture:
    """An image in a prompt. Without a `grid`, a model that cuts tiles uses its checkpoint's tiling."""

    image: Image
    grid: TileGrid | None = None


@dataclass(frozen=True)
class Message:
    """One turn of a conversation."""

    role: str
    parts: tuple[str | Picture, ...]


@dataclass(frozen=True)
class Sampling:
    """How tokens are chosen: greedily, by default. Each field means what it does in vLLM."""

    temperature: float = 0.0
    top_p: float = 1.0
    top_k: int = 0  # 0 keeps every token
    seed: int | None = None
    presence_penalty: float = 0.0
    frequency_penalty: float = 0.0
    repetition_penalty: float = 1.0
    no_repeat_ngram_size: int = 0  # among the answer's own tokens; 0 bans nothing


@dataclass(frozen=True)
class Request:
    """A conversation to continue.

    A `draft` is the caller's guess at the answer, for speculative decoding. It only saves time.
    """

    messages: tuple[Message, ...]
    max_tokens: int | None = None
    draft: str = ""
    sampling: Sampling = Sampling()
    stop: tuple[str, ...] = ()
    cut_loops: bool = True  # end an answer that keeps repeating itself; off if long repeats are expected
    top_logprobs: int = 0
    priority: int = 0  # among waiting requests, the lowest number goes first
    skip_special_tokens: bool = False  # kept by default, since some models write their markup in them
    adapter: str | None = None  # the name of one of the engine's LoRA adapters

    @classmethod
    def about(cls, picture: Picture, task: str, max_tokens: int | None = None, draft: str = "") -> "Request":
        """The usual request: one image, then what to do with it."""
        return cls((Message("user", (picture, task)),), max_tokens, draft)


class Token(NamedTuple):
    id: int  # -1 from a remote engine, which gives none
    text: str  # empty while a character is still incomplete
    logprob: float  # the model's own, before penalties and temperature
    alternatives: tuple[tuple[str, float], ...] = ()  # the likeliest texts, if `top_logprobs` asks


@dataclass(frozen=True)
class Answer:
    tokens: tuple[Token, ...]
    finish_reason: FinishReason
    draft_tokens: int = 0
    accepted_draft_tokens: int = 0
    prompt_tokens: int = 0

    @property
    def text(self) -> str:
        return "".join(token.text for token in self.tokens)
