"""Reading a checkpoint's tensors one at a time, by name."""

from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor

from ..errors import EngineError


@dataclass(frozen=True)
class Weights:
    files: dict[str, Path]  # by tensor name
    prefix: str = ""

    @classmethod
    def in_folder(cls, folder: Path) -> "Weights":
        files: dict[str, Path] = {}
        for path in sorted(folder.glob("*.safetensors")):
            with safe_open(path, "pt") as file:
                files |= dict.fromkeys(file.keys(), path)
        return cls(files)

    def under(self, name: str) -> "Weights":
        return replace(self, prefix=f"{self.prefix}{name}.")

    def __contains__(self, name: str) -> bool:
        return self.prefix + name in self.files

    def __getitem__(self, name: str) -> Tensor:
        if name not in self:
            raise EngineError(f"the checkpoint lacks the tensor {self.prefix}{name}; fetch the model again")
        with safe_open(self.files[self.prefix + name], "pt") as file:
            tensor: Tensor = file.get_tensor(self.prefix + name)
        return tensor

    def get(self, name: str) -> Tensor | None:
        return self[name] if self.prefix + name in self.files else None

    def linear(self, *names: str) -> tuple[Tensor, Tensor | None]:
        """The weight and bias of the named layers, stacked so that one product computes them all."""
        weight = torch.cat([self[f"{name}.weight"] for name in names])
        has_bias = f"{names[0]}.bias" in self
        return weight, torch.cat([self[f"{name}.bias"] for name in names]) if has_bias else None
