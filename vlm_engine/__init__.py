"""Images and prompts in, tokens out. Importing this package does not import torch."""

from .client import Engine, LocalEngine
from .errors import EngineError, RequestError
from .messages import DRAFT_GAP, Answer, Message, Picture, Request, TileGrid, Token
from .settings import EngineSettings

__all__ = [
    "DRAFT_GAP",
    "Answer",
    "Engine",
    "EngineError",
    "EngineSettings",
    "LocalEngine",
    "Message",
    "Picture",
    "Request",
    "RequestError",
    "TileGrid",
    "Token",
]
