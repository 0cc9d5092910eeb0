"""The operators on the Ascend 310P, which lacks some of the kernels that plain PyTorch calls."""

import torch
from torch import Tensor

from .gathering import GatheringOperators

LARGEST = torch.finfo(torch.float16).max


class Ascend310POperators(GatheringOperators):
    def finite(self, x: Tensor) -> Tensor:
        """CANN lists `nan_to_num` only for A2 and A3."""
        return torch.where(x.abs() <= LARGEST, x, 0)

    def attention(self, queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor | None) -> Tensor:
        """Plain products and a finite mask. PyTorch's own attention would call `isneginf` here."""
        scaled = queries * queries.shape[-1] ** -0.5  # before the product, which could overflow
        scores = scaled @ keys.transpose(-2, -1)
        if visible is not None:
            scores = torch.where(visible, scores, -LARGEST)
        return torch.matmul(scores.softmax(-1), values)
