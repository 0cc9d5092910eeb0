"""Decode steps as CUDA graphs, which spare the host a thousand kernel launches a step.

A graph has fixed shapes and reads fixed buffers, so a step is padded to the smallest graph that holds it.
"""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..hardware.platforms.interface import Capture, Forward
from ..models.decoder import Decoder
from ..ops.kv_cache import MAX_DECODE_SLOTS, AttentionMetadata, LayerCache, RotaryEmbedding, Segment
from ..ops.upload import upload
from .operator_checks import expect_close

MAX_ROWS = 512
ROWS_PER_SEQUENCE = 4  # room for proposed tokens
MIN_CONTEXT = 512
CHECKED_ROWS = 3


class Shape(NamedTuple):
    rows: int
    blocks: int


def _doublings(start: int, limit: int) -> list[int]:
    """start, 2 * start, 4 * start and so on while below `limit`, and then `limit`."""
    sizes = []
    size = start
    while size < limit:
        sizes.append(size)
        size *= 2
    return [*sizes, limit]


def graph_shapes(max_sequences: int, context: int, block_size: int, is_in_place: bool) -> list[Shape]:
    """The shapes to capture, smallest first. Attention that copies the cache limits their size."""
    max_rows = min(MAX_ROWS, ROWS_PER_SEQUENCE * max_sequences)
    block_counts = {math.ceil(tokens / block_size) for tokens in _doublings(MIN_CONTEXT, context)}
    shapes = []
    for rows in _doublings(1, max_rows):
        for blocks in block_counts:
            if is_in_place or rows * blocks * block_size <= MAX_DECODE_SLOTS:
                shapes.append(Shape(rows, blocks))
    return sorted(shapes)


class _Graph:
    """One captured decoder pass, with the buffers that it reads."""

    def __init__(
        self, shape: Shape, decoder: Decoder, cache: list[LayerCache], block_size: int, capture: Capture
    ) -> None:
        self._shape = shape
        self._scratch_block = len(cache[0].keys) - 1
        # A padding row is the first token of a sequence that lives in the scratch block.
        scratch_table = [self._scratch_block] * shape.blocks
        padding = [Segment(slice(row, row + 1), 1, scratch_table) for row in range(shape.rows)]
        metadata = AttentionMetadata(padding, block_size, decoder.ops.device)
        x = decoder.embed([0] * shape.rows)
        rotary = _rotary_at(decoder, [0] * shape.rows)
        self._index_buffers = (metadata.positions, metadata.slots, metadata.row_tables)
        self._float_buffers = (x, rotary.cos, rotary.sin)
        self.run_eagerly: Forward = lambda: decoder(x, rotary, cache, metadata)
        self._replay = capture(self.run_eagerly)

    def __call__(self, x: Tensor, rotary: RotaryEmbedding, metadata: AttentionMetadata) -> Tensor:
        """Copy a step into the buffers and replay. The result is valid until any graph runs again."""
        rows = len(x)
        for buffer, given in zip(self._float_buffers, (x, rotary.cos, rotary.sin), strict=True):
            buffer[:rows] = given
        tables = metadata.host_tables[metadata.host_segment_ids]
        spare_rows = self._shape.rows - rows
        spare_blocks = self._shape.blocks - tables.shape[1]
        scratch_slot = self._scratch_block * metadata.block_size
        padded = (
            np.pad(metadata.host_positions, (0, spare_rows)),
            np.pad(metadata.host_slots, (0, spare_rows), constant_values=scratch_slot),
            np.pad(tables, ((0, spare_rows), (0, spare_blocks)), constant_values=self._scratch_block),
        )
        for buffer, indices in zip(self._index_buffers, padded, strict=True):
            buffer.copy_(upload(torch.from_numpy(indices), metadata.device))
        return self._replay()[:rows]


class DecodeGraphs:
    """A graph for each shape. Padding rows write to the cache's last block, so no sequence may have it."""

    def __init__(
        self,
        shapes: list[Shape],
        decoder: Decoder,
        cache: list[LayerCache],
        block_size: int,
        capture: Capture,
    ) -> None:
        # The largest goes first, so that the others fit into the memory that it took.
        largest_first = sorted(shapes, key=math.prod, reverse=True)
        self._graphs = {shape: _Graph(shape, decoder, cache, block_size, capture) for shape in largest_first}
        self._shapes = sorted(shapes)
        for shape, graph in self._graphs.items():
            _check(graph, min(shape.rows, CHECKED_ROWS), decoder, cache, block_size)

    def for_step(self, metadata: AttentionMetadata) -> _Graph | None:
        """The smallest graph that holds the step, or None if it must run eagerly.

        A graph takes each row as a sequence of its own, so a draft or a short prefill can run in one too.
        """
        rows = len(metadata.host_segment_ids)
        blocks = metadata.host_tables.shape[1]
        for shape in self._shapes:
            if shape.rows >= rows and shape.blocks >= blocks:
                return self._graphs[shape]
        return None


def _rotary_at(decoder: Decoder, positions: list[int]) -> RotaryEmbedding:
    return decoder.rotary(torch.tensor(positions)[:, None].expand(-1, decoder.position_axes))


def _check(graph: _Graph, rows: int, decoder: Decoder, cache: list[LayerCache], block_size: int) -> None:
    """Compare a replay with an eager run, on other inputs than the graph was captured with.

    The eager run has the same padded shape, since another would round differently in every layer.
    """
    blocks = math.ceil(rows / block_size)
    segment = Segment(slice(0, rows), rows, list(range(blocks)))
    metadata = AttentionMetadata([segment], block_size, decoder.ops.device)
    x = decoder.embed(list(range(1, rows + 1)))
    rotary = _rotary_at(decoder, list(range(rows)))
    # The replay goes first, on a cleared cache, so it passes only if it stores its own keys and values.
    for layer in cache:
        layer.keys[:blocks] = 0
        layer.values[:blocks] = 0
    replayed = graph(x, rotary, metadata).cpu().clone()
    expect_close(replayed, graph.run_eagerly()[:rows])
