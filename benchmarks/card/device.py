"""A CUDA card that computes nothing: its tensors are torch's `meta` tensors, which have only a shape."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from pagelift.vlm_engine.hardware.platforms.interface import Forward

CUDA = torch.device("cuda", 0)
META = torch.device("meta")
LETTERS = 96  # the tokens that the tokenizer has for characters
READS = Tensor.cpu, Tensor.item, Tensor.__bool__, Tensor.__int__, Tensor.__float__
WRITES = Tensor.copy_, Tensor.__setitem__


class SimulatedCard(TorchFunctionMode):
    """Counts as CUDA behaves: the host waits when it reads a result, and in any copy from unpinned memory."""

    def __init__(self) -> None:
        self.waits = 0
        self.cache_copies = 0
        self.replays = 0
        self.cache: list[torch.UntypedStorage] = []
        self._pinned: Tensor | None = None
        self._random = np.random.default_rng(0)

    def capture(self, forward: Forward) -> Forward:
        """A replay repeats the copies that were captured."""
        before = self.cache_copies
        out = forward()
        copies = self.cache_copies - before

        def replay() -> Tensor:
            self.replays += 1
            self.cache_copies += copies
            return out

        return replay

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        if kwargs.get("device") == CUDA:
            self.waits += func is torch.tensor
            return func(*args, **kwargs | {"device": META})
        if func is Tensor.pin_memory:
            self._pinned = args[0]
            return args[0]
        if func is Tensor.to and CUDA in args[1:]:
            is_asynchronous = kwargs.get("non_blocking") and args[0] is self._pinned
            self.waits += args[0].is_cpu and not is_asynchronous
            return torch.empty_like(args[0], device=META)
        if args and isinstance(args[0], Tensor) and args[0].is_meta:
            return self._run_on_card(func, args, kwargs)
        return func(*args, **kwargs)

    def _run_on_card(self, func: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
        tensor = args[0]
        if func is Tensor.tolist:  # a step's tokens, a few of which are frequent, as in text
            self.waits += 1
            return (self._random.zipf(1.3, tensor.shape) % LETTERS).tolist()
        if func in READS:
            self.waits += 1
            return func(torch.ones(tensor.shape, dtype=tensor.dtype))
        if func in WRITES:
            self.waits += isinstance(args[-1], Tensor) and args[-1].is_cpu
            return tensor
        if func is torch.ops.aten._flash_attention_forward:
            return (torch.empty_like(tensor),)
        result = func(*args, **kwargs)
        if isinstance(result, Tensor) and self._is_in_cache(tensor) and not self._is_in_cache(result):
            self.cache_copies += 1
        return result

    def _is_in_cache(self, tensor: Tensor) -> bool:
        return any(tensor.untyped_storage() is storage for storage in self.cache)
