"""The architectures, written for inference only."""

from collections.abc import Callable
from pathlib import Path

from ..checkpoint import model_type
from ..ops.numerics import Numerics
from .idefics3 import Idefics3
from .interface import Model

ARCHITECTURES: dict[str, Callable[[Path, Numerics], Model]] = {"idefics3": Idefics3}


def load_model(folder: Path, numerics: Numerics) -> Model:
    return ARCHITECTURES[model_type(folder)](folder, numerics)
