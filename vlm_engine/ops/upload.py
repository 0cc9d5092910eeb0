"""Copying a step's inputs to the device."""

import torch
from torch import Tensor


def upload(tensor: Tensor, device: torch.device) -> Tensor:
    """On CUDA the host does not wait, as it would in an ordinary copy, for all the kernels queued before.

    Not for weights: torch keeps the pinned memory that this takes, and reuses it once the copy is done.
    """
    if device.type != "cuda":
        return tensor.to(device)
    return tensor.contiguous().pin_memory().to(device, non_blocking=True)
