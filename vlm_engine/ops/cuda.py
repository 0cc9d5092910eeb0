"""The operators on `cuda` devices, through kernels that ship inside PyTorch, or that it compiles."""

import functools
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional

from . import cuda_elementwise
from .gathering import GatheringOperators
from .kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from .plain import Linear, for_each_query_head
from .upload import upload

# The memory-efficient kernel's mask types.
UNMASKED = 0
CAUSAL_FROM_BOTTOM_RIGHT = 2

PAGED = "attend_paged"
PAGED_BLOCK_MULTIPLE = 256  # FlashAttention 2 takes a block table only for such block sizes

Lengths = tuple[int, ...]


@functools.lru_cache(maxsize=8)
def _cumulative_lengths(lengths: Lengths, device: torch.device) -> Tensor:
    """Cached, so that they are copied to the device once a step, and not in every layer."""
    return upload(torch.tensor([0, *accumulate(lengths)], dtype=torch.int32), device)


class CudaOperators(GatheringOperators):
    """Uses the memory-efficient attention kernel, which runs on every card and in every float type."""

    FUSED: tuple[str, ...] = (
        "embedding",
        "normalise",
        "rms_norm",
        "swiglu",
        "quick_gelu",
        "rotate",
        "attend_images",
        "attend_prefill",
        "attend_decode",
    )

    def embedding(self, table: Tensor) -> Linear:
        table = self.place(table)
        return lambda tokens: table.index_select(0, upload(tokens, self.device))

    def normalise(self, pixels: Tensor, mean: list[float], std: list[float]) -> Tensor:
        """On the device, to which bytes are also quicker to copy than floats."""
        means, deviations = upload(torch.tensor([mean, std]), self.device)
        return (upload(pixels, self.device) / 255).sub_(means).div_(deviations)

    def rms_norm(self, x: Tensor, weight: Tensor, eps: float) -> Tensor:
        """One kernel in recent releases of torch."""
        return functional.rms_norm(x, list(weight.shape), weight, eps)

    def swiglu(self, gate_and_up: Tensor) -> Tensor:
        return cuda_elementwise.swiglu(gate_and_up)

    def quick_gelu(self, x: Tensor) -> Tensor:
        return cuda_elementwise.quick_gelu(x)

    def rotate(self, x: Tensor, rotary: RotaryEmbedding) -> Tensor:
        return cuda_elementwise.rotate(x, rotary, self._sides)

    @functools.cached_property
    def _sides(self) -> Tensor:
        """Kept, since graphs read it."""
        return self.place(torch.tensor([[0], [1]]))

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


class PagedOperators(FlashOperators):
    """Gives FlashAttention the cache and the block tables, so that no step copies the cache."""

    FUSED = (*FlashOperators.FUSED, PAGED)

    def attends_in_place(self, block_size: int) -> bool:
        return block_size % PAGED_BLOCK_MULTIPLE == 0

    def attend(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        if not self.attends_in_place(metadata.block_size):
            return super().attend(queries, cache, metadata)
        if len(queries) == len(metadata.segments):  # as in a graph, which refills these two buffers
            tables = metadata.row_tables
            contexts = metadata.positions + 1
        else:
            tables = metadata.tables
            contexts = metadata.contexts
        out: Tensor = torch.ops.aten._flash_attention_forward(
            queries.contiguous(),
            cache.keys,
            cache.values,
            metadata.row_starts,
            metadata.row_starts,  # the keys' must be given, but `seqused_k` and the table take their place
            metadata.most_rows,
            tables.shape[1] * metadata.block_size,
            0.0,  # dropout
            True,  # is_causal
            False,  # return_debug_mask
            seqused_k=contexts,
            block_table=tables,
        )[0]
        return out


def flash_operators(dtype: torch.dtype, device: torch.device, disabled: frozenset[str]) -> FlashOperators:
    """The paged ones if this torch has them, and they have not failed their check."""
    arguments = torch.ops.aten._flash_attention_forward.default._schema.arguments
    has_block_table = any(argument.name == "block_table" for argument in arguments)
    kind = PagedOperators if has_block_table and PAGED not in disabled else FlashOperators
    return kind(dtype, device, disabled)
