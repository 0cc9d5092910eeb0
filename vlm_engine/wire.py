"""What a parent and an engine worker tell each other."""

from typing import NamedTuple

from .checkpoint import Checkpoint
from .errors import RequestError
from .messages import Answer, Request, Token
from .settings import EngineSettings


class Start(NamedTuple):
    checkpoint: Checkpoint
    settings: EngineSettings
    cores: list[int]


class Submit(NamedTuple):
    id: int
    request: Request
    stream: bool = False


class Cancel(NamedTuple):
    id: int


class Ready(NamedTuple):
    numerics: str


class Streamed(NamedTuple):
    """The answer's tokens from index `start` on."""

    id: int
    start: int
    tokens: tuple[Token, ...]


class Ended(NamedTuple):
    id: int
    outcome: Answer | RequestError


class Load(NamedTuple):
    """Sent after every step, so it is also the watchdog's sign of life."""

    requests: int = 0
    used_blocks: int = 0
