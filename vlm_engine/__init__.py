"""Images and prompts in, tokens out. Importing this package does not import torch."""

from typing import TYPE_CHECKING

from .runtime.imports import on_demand

if TYPE_CHECKING:
    from .engines.interface import Engine, open_engine
    from .engines.local import LocalEngine
    from .errors import EngineError, RequestError
    from .messages import DRAFT_GAP, Answer, Message, Picture, Request, Sampling, TileGrid, Token
    from .settings import EngineSettings
else:
    __getattr__, __dir__ = on_demand(__name__)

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
    "Sampling",
    "TileGrid",
    "Token",
    "open_engine",
]
