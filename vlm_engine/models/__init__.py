"""The architectures, written for inference only."""

import importlib

from ..loading.checkpoint import Checkpoint
from ..loading.families import FAMILIES
from ..ops.numerics import Numerics
from .interface import Model


def load_model(checkpoint: Checkpoint, numerics: Numerics) -> Model:
    module, _, name = FAMILIES[checkpoint.model_type].architecture.partition(".")
    model: Model = getattr(importlib.import_module(f".{module}", __package__), name)(checkpoint, numerics)
    return model
