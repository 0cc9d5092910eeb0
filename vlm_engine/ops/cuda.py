"""The operators on `cuda` devices, through attention kernels that ship inside PyTorch."""

import functools
from itertools import accumulate

import torch
from torch import Tensor

from .gathering import GatheringOperators
from .kv_cache import AttentionMetadata, LayerCache
from .plain import for_each_query_head

# The memory-efficient kernel's mask types.
UNMASKED = 0
CAUSAL_FROM_BOTTOM_RIGHT = 2

Lengths = tuple[int, ...]


@functools.lru_cache(maxsize=8)
def _cumulative_lengths(lengths: Lengths, device: torch.device) -> Tensor:
    """Cached, since copying them to the device would make the host wait in every layer."""
    return torch.tensor([0, *accumulate(lengths)], dtype=torch.int32).to(device)


class CudaOperators(GatheringOperators):
    """Uses the memory-efficient attention kernel, which runs on every card and in every float type."""

    FUSED = ("attend_images", "attend_prefill", "attend_decode")

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        return self._varlen_attention(queries, keys, values, tuple(lengths), tuple(lengths), is_causal=False)

    def attend_prefill(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        query_lengths = tuple(segment.length for segment in metadata.segments)
        key_lengths = tuple(segment.context for segment in metadata.segments)
        keys, values = self.read(cache, metadata.context_slots)
        return self._varlen_attention(queries, keys, values, query_lengths, key_lengths, is_causal=True)

    def _varlen_attention(
        self,
        queries: Tensor,
        keys: Tensor,
        values: Tensor,
        query_lengths: Lengths,
        key_lengths: Lengths,
        is_causal: bool,
    ) -> Tensor:
        """Attention over sequences that are packed one after another."""
        heads = queries.shape[1]
        out: Tensor = torch.ops.aten._efficient_attention_forward(
            queries.contiguous()[None],
            for_each_query_head(keys, heads).contiguous()[None],
            for_each_query_head(values, heads).contiguous()[None],
            None,  # bias
            _cumulative_lengths(query_lengths, self.device),
            _cumulative_lengths(key_lengths, self.device),
            max(query_lengths),
            max(key_lengths),
            0.0,  # dropout
            CAUSAL_FROM_BOTTOM_RIGHT if is_causal else UNMASKED,
        )[0]
        return out[0]


class FlashOperators(CudaOperators):
    """Uses FlashAttention, which needs Ampere and 16 bits. Its causal mask too aligns with the last key."""

    def _varlen_attention(
        self,
        queries: Tensor,
        keys: Tensor,
        values: Tensor,
        query_lengths: Lengths,
        key_lengths: Lengths,
        is_causal: bool,
    ) -> Tensor:
        out: Tensor = torch.ops.aten._flash_attention_forward(
            queries.contiguous(),
            keys.contiguous(),
            values.contiguous(),
            _cumulative_lengths(query_lengths, self.device),
            _cumulative_lengths(key_lengths, self.device),
            max(query_lengths),
            max(key_lengths),
            0.0,  # dropout
            is_causal,
            False,  # return_debug_mask
        )[0]
        return out
