"""File in, typed document out. The names below are Pagelift's public Python API."""

from typing import TYPE_CHECKING

from ..vlm_engine.runtime.imports import on_demand

if TYPE_CHECKING:
    from ..layout.geometry import Box
    from ..layout.regions import Kind
    from ..layout.text.glyphs import Style
    from ..vlm_engine import EngineError, EngineSettings
    from .document.errors import ErrorCode, InputError
    from .document.findings import Finding, FindingCode, Severity
    from .document.form_fields import FormField
    from .document.lines import TextLine, TextWord
    from .document.schema import Block, BlockState, Cell, Location, Page, Span
    from .limits import Limits
    from .options import Layout, Mode, OcrSettings, TableFormat
    from .parser import Parser, parse
    from .progress import Progress
    from .render.chunks import Chunk
    from .render.table_data import Table
    from .result import Document
    from .version import __version__ as __version__
else:
    __getattr__, __dir__ = on_demand(__name__)

__all__ = [
    "Block",
    "BlockState",
    "Box",
    "Cell",
    "Chunk",
    "Document",
    "EngineError",
    "EngineSettings",
    "ErrorCode",
    "Finding",
    "FindingCode",
    "FormField",
    "InputError",
    "Kind",
    "Layout",
    "Limits",
    "Location",
    "Mode",
    "OcrSettings",
    "Page",
    "Parser",
    "Progress",
    "Severity",
    "Span",
    "Style",
    "Table",
    "TableFormat",
    "TextLine",
    "TextWord",
    "parse",
]
