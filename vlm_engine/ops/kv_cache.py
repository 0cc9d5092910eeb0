"""The paged KV cache, and where a step's tokens live in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

HOST = torch.device("cpu")
# A step decodes if no sequence has more rows than a token and its guesses, and gathering their blocks row
# by row takes no more than so many slots.
MAX_DECODE_ROWS, MAX_DECODE_SLOTS = 8, 2**19

Indices = NDArray[np.int32]


class LayerCache(NamedTuple):
    """Each is [blocks, block size, kv heads, head size], unless a set of operators says otherwise."""

    keys: Tensor
    values: Tensor


class RotaryEmbedding(NamedTuple):
    """Each row's position, as the angles of a rotary embedding."""

    cos: Tensor  # [rows, head size / 2]
    sin: Tensor


class Segment(NamedTuple):
    """One sequence's run of rows in a step."""

    rows: slice
    context: int  # tokens in the cache once these rows are in it
    blocks: list[int]

    @property
    def length(self) -> int:
        return int(self.rows.stop - self.rows.start)


@dataclass
class AttentionMetadata:
    """The tensors are made on the host, once a step, and shared by every layer. NPUs want them in int32."""

    segments: list[Segment]
    block_size: int
    device: torch.device = HOST

    @cached_property
    def is_decode(self) -> bool:
        is_short = all(segment.length <= MAX_DECODE_ROWS for segment in self.segments)
        return (
            is_short
            and len(self.host_segment_ids) * self.host_tables.shape[1] * self.block_size <= MAX_DECODE_SLOTS
        )

    @cached_property
    def host_positions(self) -> Indices:
        """[rows]: each row's place in its sequence."""
        return np.concatenate(
            [np.arange(s.context - s.length, s.context, dtype=np.int32) for s in self.segments]
        )

    @cached_property
    def host_segment_ids(self) -> Indices:
        """[rows]: the index of each row's segment."""
        return np.arange(len(self.segments), dtype=np.int32).repeat([s.length for s in self.segments])

    @cached_property
    def host_tables(self) -> Indices:
        """[segments, most blocks], padded with zeros."""
        width = max(len(segment.blocks) for segment in self.segments)
        return np.array([s.blocks + [0] * (width - len(s.blocks)) for s in self.segments], np.int32)

    @cached_property
    def host_slots(self) -> Indices:
        """[rows]: where each row is stored, as its block times the block size plus its offset."""
        return self._slots_at(self.host_segment_ids, self.host_positions)

    @cached_property
    def positions(self) -> Tensor:
        return self._to_device(self.host_positions)

    @cached_property
    def slots(self) -> Tensor:
        return self._to_device(self.host_slots)

    @cached_property
    def row_tables(self) -> Tensor:
        """[rows, most blocks]: in decoding, each row is a sequence of its own."""
        return self._to_device(self.host_tables[self.host_segment_ids])

    @cached_property
    def context_slots(self) -> Tensor:
        """The slots of all the segments' contexts, one after another."""
        slots = [
            self._slots_at(index, np.arange(s.context, dtype=np.int32))
            for index, s in enumerate(self.segments)
        ]
        return self._to_device(np.concatenate(slots))

    @cached_property
    def segment_slots(self) -> tuple[Tensor, ...]:
        return tuple(self.context_slots.split([segment.context for segment in self.segments]))

    def _slots_at(self, owners: Indices | int, positions: Indices) -> Indices:
        blocks = self.host_tables[owners, positions // self.block_size]
        return np.asarray(blocks * self.block_size + positions % self.block_size, np.int32)

    def _to_device(self, indices: Indices) -> Tensor:
        return torch.from_numpy(indices).to(self.device)
