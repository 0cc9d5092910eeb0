"""File in, typed document out. The names below are Pagelift's public Python API."""

from ..layout.geometry import Box
from ..layout.regions import Kind
from ..vlm_engine import EngineError, EngineSettings
from .document.schema import Block, Cell, Location, Page, Span, Style
from .limits import Limits
from .options import Layout, Mode, TableFormat
from .parser import Parser, parse
from .progress import Progress
from .readers.detection import InputError
from .render.chunks import Chunk
from .result import Document

__all__ = [
    "Block",
    "Box",
    "Cell",
    "Chunk",
    "Document",
    "EngineError",
    "EngineSettings",
    "InputError",
    "Kind",
    "Layout",
    "Limits",
    "Location",
    "Mode",
    "Page",
    "Parser",
    "Progress",
    "Span",
    "Style",
    "TableFormat",
    "parse",
]
