"""Reading a checkpoint's tensors one at a time, by name, with any adapter merged in."""

from dataclasses import dataclass, field, replace

import torch
from safetensors import safe_open
from torch import Tensor

from ..errors import EngineError
from ..loading.checkpoint import Checkpoint
from ..loading.model_files import StoredTensor
from ..ops.layers import Affine
from ..ops.lora import LoraRouter, LoraSlot


@dataclass(frozen=True)
class Weights:
    checkpoint: Checkpoint
    prefix: str = ""
    lora: LoraRouter = field(default_factory=LoraRouter)  # shared by all the model's submodules

    def under(self, name: str) -> "Weights":
        """The weights of a submodule."""
        return replace(self, prefix=f"{self.prefix}{name}.")

    def __contains__(self, name: str) -> bool:
        return self.prefix + name in self.checkpoint.tensors

    def __getitem__(self, name: str) -> Tensor:
        tensor = self.get(name)
        if tensor is None:
            raise EngineError(f"the checkpoint lacks the tensor {self.prefix}{name}; fetch the model again")
        return tensor

    def get(self, name: str) -> Tensor | None:
        if name not in self:
            return None
        tensor = _read(self.checkpoint.tensors[self.prefix + name])
        if update := self.checkpoint.updates.get(self.prefix + name):
            # In float32, since a small update is lost in bfloat16's rounding.
            return tensor.float() + update.scale * _read(update.up).float() @ _read(update.down).float()
        return tensor

    def linear(self, *names: str) -> Affine:
        """The weight and bias of the named layers, stacked so that one product computes them all."""
        parts = {f"{self.prefix}{name}.weight": self[f"{name}.weight"] for name in names}
        weight = torch.cat(list(parts.values()))
        slot = LoraSlot(self.lora, {name: tuple(part.shape) for name, part in parts.items()})
        if f"{names[0]}.bias" not in self:
            return Affine(weight, None, slot)
        return Affine(weight, torch.cat([self[f"{name}.bias"] for name in names]), slot)


def _read(stored: StoredTensor) -> Tensor:
    with safe_open(stored.file, "pt") as file:
        tensor: Tensor = file.get_tensor(stored.key)
    return tensor
