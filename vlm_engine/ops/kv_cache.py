"""The KV cache of paged attention, and the metadata that says where a step's tokens are in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .upload import upload

HOST = torch.device("cpu")
# A step uses decode attention, which gathers the blocks of each row separately, only within these limits.
MAX_DECODE_ROWS = 8  # for one sequence: a token and a short proposal
MAX_DECODE_SLOTS = 2**19  # gathered for the whole step

Indices = NDArray[np.int32]


class LayerCache(NamedTuple):
    """Each is [blocks, block size, kv heads, head size], unless a set of operators says otherwise."""

    keys: Tensor
    values: Tensor


class RotaryEmbedding(NamedTuple):
    """The cosines and sines of the rotary position embedding (RoPE) of each row."""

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
    """Where each row of a step is in its sequence and in the KV cache.

    The `host_` arrays are NumPy's, and the tensors are their copies on the device. Each is made once a
    step and shared by every layer. All are int32, which NPUs need.
    """

    segments: list[Segment]
    block_size: int
    device: torch.device = HOST

    @cached_property
    def most_rows(self) -> int:
        return max(segment.length for segment in self.segments)

    @cached_property
    def is_decode(self) -> bool:
        gathered_slots = len(self.host_segment_ids) * self.host_tables.shape[1] * self.block_size
        return self.most_rows <= MAX_DECODE_ROWS and gathered_slots <= MAX_DECODE_SLOTS

    @cached_property
    def host_positions(self) -> Indices:
        """[rows]: each row's position in its sequence."""
        positions = [
            np.arange(segment.context - segment.length, segment.context, dtype=np.int32)
            for segment in self.segments
        ]
        return np.concatenate(positions)

    @cached_property
    def host_segment_ids(self) -> Indices:
        """[rows]: the index of each row's segment."""
        lengths = [segment.length for segment in self.segments]
        return np.arange(len(self.segments), dtype=np.int32).repeat(lengths)

    @cached_property
    def host_tables(self) -> Indices:
        """[segments, most blocks]: the block tables, padded with zeros."""
        width = max(len(segment.blocks) for segment in self.segments)
        tables = [segment.blocks + [0] * (width - len(segment.blocks)) for segment in self.segments]
        return np.array(tables, np.int32)

    @cached_property
    def host_slots(self) -> Indices:
        """[rows]: the slot mapping. A row's slot is its block times the block size, plus its offset."""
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
    def tables(self) -> Tensor:
        return self._to_device(self.host_tables)

    @cached_property
    def contexts(self) -> Tensor:
        """[segments]: the tokens that each has in the cache."""
        return self._to_device(np.array([segment.context for segment in self.segments], np.int32))

    @cached_property
    def row_starts(self) -> Tensor:
        """[segments + 1]: each one's first row, and then the number of rows."""
        return self._to_device(np.array([0, *(segment.rows.stop for segment in self.segments)], np.int32))

    @cached_property
    def context_slots(self) -> Tensor:
        """The slots of all the segments' contexts, one after another."""
        slots = [
            self._slots_at(index, np.arange(segment.context, dtype=np.int32))
            for index, segment in enumerate(self.segments)
        ]
        return self._to_device(np.concatenate(slots))

    @cached_property
    def segment_slots(self) -> tuple[Tensor, ...]:
        return tuple(self.context_slots.split([segment.context for segment in self.segments]))

    def _slots_at(self, segment_ids: Indices | int, positions: Indices) -> Indices:
        blocks = self.host_tables[segment_ids, positions // self.block_size]
        return np.asarray(blocks * self.block_size + positions % self.block_size, np.int32)

    def _to_device(self, indices: Indices) -> Tensor:
        return upload(torch.from_numpy(indices), self.device)
