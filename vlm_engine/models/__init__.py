"""The architectures, written for inference only."""

from collections.abc import Callable

from ..checkpoint import Checkpoint
from ..ops.numerics import Numerics
from .idefics3 import Idefics3
from .interface import Model
from .qwen2_vl import Qwen2VL

ARCHITECTURES: dict[str, Callable[[Checkpoint, Numerics], Model]] = {
    "idefics3": Idefics3,
    "qwen2_vl": Qwen2VL,
}


def load_model(checkpoint: Checkpoint, numerics: Numerics) -> Model:
    return ARCHITECTURES[checkpoint.model_type](checkpoint, numerics)
