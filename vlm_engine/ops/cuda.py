"""The operators on CUDA and its look-alikes, through kernels that ship inside PyTorch."""

import functools
from itertools import accumulate

import torch
from torch import Tensor

from .gathering import GatheringOperators
from .kv_cache import AttentionMetadata, LayerCache
from .plain import for_each_query_head

UNMASKED, CAUSAL_FROM_BOTTOM_RIGHT = 0, 2  # the efficient kernel's mask types

Lengths = tuple[int, ...]


@functools.lru_cache(maxsize=8)
def _starts(lengths: Lengths, device: torch.device) -> Tensor:
    """Remembered, since a copy to the device in every layer would make the host wait in every layer."""
    return torch.tensor([0, *accumulate(lengths)], dtype=torch.int32).to(device)


class CudaOperators(GatheringOperators):
    """With the memory-efficient kernel, which runs on every card and in every float."""

    FUSED = ("attend_images", "attend_prefill", "attend_decode")

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        return self._packed(queries, keys, values, (tuple(lengths), tuple(lengths)), is_causal=False)

    def attend_prefill(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        lengths = tuple(s.length for s in metadata.segments), tuple(s.context for s in metadata.segments)
        return self._packed(queries, *self.read(cache, metadata.context_slots), lengths, is_causal=True)

    def _packed(
        self, queries: Tensor, keys: Tensor, values: Tensor, lengths: tuple[Lengths, Lengths], is_causal: bool
    ) -> Tensor:
        heads, mask = queries.shape[1], CAUSAL_FROM_BOTTOM_RIGHT if is_causal else UNMASKED
        inputs = (
            x.contiguous()[None] for x in (queries, *(for_each_query_head(x, heads) for x in (keys, values)))
        )
        starts = (_starts(own, self.device) for own in lengths)
        out: Tensor = torch.ops.aten._efficient_attention_forward(
            *inputs, None, *starts, *map(max, lengths), 0.0, mask
        )[0]
        return out[0]


class FlashOperators(CudaOperators):
    """From Ampere on, in 16 bits. Its causal mask too is aligned with the last key."""

    def _packed(
        self, queries: Tensor, keys: Tensor, values: Tensor, lengths: tuple[Lengths, Lengths], is_causal: bool
    ) -> Tensor:
        inputs = (x.contiguous() for x in (queries, keys, values))
        starts = (_starts(own, self.device) for own in lengths)
        out: Tensor = torch.ops.aten._flash_attention_forward(
            *inputs, *starts, *map(max, lengths), 0.0, is_causal, False
        )[0]
        return out
