"""The number format of a model: which operators its vision tower and its decoder run on."""

from dataclasses import dataclass

import torch

from ..settings import DType
from .plain import Operators

FLOATS: dict[DType, torch.dtype] = {
    "bfloat16": torch.bfloat16,
    "float16": torch.float16,
    "half": torch.float16,
    "float32": torch.float32,
    "float": torch.float32,
}


@dataclass(frozen=True)
class Numerics:
    vision: Operators
    decoder: Operators
    description: str

    @classmethod
    def uniform(cls, ops: Operators) -> "Numerics":
        """The same operators for the vision tower and the decoder."""
        return cls(ops, ops, str(ops.dtype).removeprefix("torch."))
