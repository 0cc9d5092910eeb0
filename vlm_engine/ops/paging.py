"""The paged KV cache, and where a step's tokens live in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor


class LayerCache(NamedTuple):
    """Keys are stored transposed, so that both of attention's products run along contiguous rows."""

    keys: Tensor  # [blocks, kv heads, head size, block size]
    values: Tensor  # [blocks, kv heads, block size, head size]

    @classmethod
    def empty(
        cls, blocks: int, block_size: int, heads: int, head_size: int, dtype: torch.dtype
    ) -> "LayerCache":
        return cls(
            torch.empty(blocks, heads, head_size, block_size, dtype=dtype),
            torch.empty(blocks, heads, block_size, head_size, dtype=dtype),
        )


class Segment(NamedTuple):
    """One sequence's run of rows in a step."""

    rows: slice
    context: int  # tokens in the cache once these rows are in it
    blocks: list[int]

    @property
    def length(self) -> int:
        return int(self.rows.stop - self.rows.start)


@dataclass
class Paging:
    """The tensors are made once a step and shared by every layer."""

    segments: list[Segment]
    block_size: int

    @cached_property
    def positions(self) -> Tensor:
        """[rows]: each row's place in its sequence."""
        return torch.tensor([p for s in self.segments for p in range(s.context - s.length, s.context)])

    @cached_property
    def owners(self) -> Tensor:
        """[rows]: the index of each row's segment."""
        return torch.tensor([i for i, segment in enumerate(self.segments) for _ in range(segment.length)])

    @cached_property
    def tables(self) -> Tensor:
        """[segments, most blocks], padded with zeros."""
        width = max(len(segment.blocks) for segment in self.segments)
        return torch.tensor([s.blocks + [0] * (width - len(s.blocks)) for s in self.segments])

    @cached_property
    def slots(self) -> tuple[Tensor, Tensor]:
        """[rows] twice: the block that each row is stored in, and its offset there."""
        return self.tables[self.owners, self.positions // self.block_size], self.positions % self.block_size
