"""What differs between devices."""

import importlib
from typing import TYPE_CHECKING

from ..backends import BACKENDS

if TYPE_CHECKING:
    from .interface import Platform


def platform_for(kind: str) -> "type[Platform]":
    """Imported on demand: each needs its vendor's libraries, and may fail for want of them."""
    module, _, name = next(backend.platform for backend in BACKENDS if backend.kind == kind).partition(".")
    platform: type[Platform] = getattr(importlib.import_module(f".{module}", __package__), name)
    return platform
