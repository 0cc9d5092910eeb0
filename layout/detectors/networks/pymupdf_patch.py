"""The one patch of `pymupdf.layout`: it is imported for its weights and helpers, and loads no network.

Importing it loads them all, unless PyMuPDF has a layout function already. So it is lent one meanwhile.
"""

import functools
import importlib
from pathlib import Path
from types import ModuleType

import pymupdf

RESOURCES = Path(pymupdf.__file__).parent / "layout" / "resources" / "onnx"


@functools.cache
def layout_module(name: str) -> ModuleType:
    original = pymupdf._get_layout
    pymupdf._get_layout = original or (lambda *_, **__: None)
    try:
        return importlib.import_module(f"pymupdf.layout.{name}")
    finally:
        pymupdf._get_layout = original
