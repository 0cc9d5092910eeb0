"""The architectures, written for inference only."""

from collections.abc import Callable

from ..loading.checkpoint import Checkpoint
from ..ops.numerics import Numerics
from .chat import ChatModel
from .idefics3 import Idefics3
from .interface import Model
from .paddleocr_vl import PaddleOcrVL
from .qwen2_vl import Qwen2VL

# By the `model_type` in `config.json`. Each also has an entry in `loading/families.py`, which needs no torch.
ARCHITECTURES: dict[str, Callable[[Checkpoint, Numerics], Model]] = {
    "idefics3": Idefics3,
    "paddleocr_vl": PaddleOcrVL,
    "qwen2_vl": Qwen2VL,
    "llama": ChatModel,
    "qwen2": ChatModel,
}


def load_model(checkpoint: Checkpoint, numerics: Numerics) -> Model:
    return ARCHITECTURES[checkpoint.model_type](checkpoint, numerics)
