"""Decode steps as captured graphs, which spare the host a thousand kernel launches a step.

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
from .operator_checks import expect_close

MAX_ROWS, MIN_CONTEXT = 256, 512


class Shape(NamedTuple):
    rows: int
    blocks: int


def _doublings(start: int, most: int) -> list[int]:
    return [min(most, start * 2**n) for n in range(max(0, math.ceil(math.log2(most / start))) + 1)]


def graph_shapes(max_sequences: int, context: int, block_size: int) -> list[Shape]:
    """Smallest first. A sequence may bring a guess with its token."""
    widths = {math.ceil(tokens / block_size) for tokens in _doublings(MIN_CONTEXT, context)}
    shapes = (
        Shape(rows, blocks) for rows in _doublings(1, min(MAX_ROWS, 2 * max_sequences)) for blocks in widths
    )
    return sorted(shape for shape in shapes if shape.rows * shape.blocks * block_size <= MAX_DECODE_SLOTS)


class _Graph:
    def __init__(
        self, shape: Shape, decoder: Decoder, cache: list[LayerCache], block_size: int, capture: Capture
    ) -> None:
        self._shape, self._scratch = shape, len(cache[0].keys) - 1
        # An idle row is the first token of a sequence in the scratch block.
        idle = [Segment(slice(row, row + 1), 1, [self._scratch] * shape.blocks) for row in range(shape.rows)]
        self._metadata = metadata = AttentionMetadata(idle, block_size, decoder.ops.device)
        self._indices = metadata.positions, metadata.slots, metadata.row_tables
        self._floats = x, *rotary = (
            decoder.embed([0] * shape.rows),
            *_rotary_at(decoder, [0] * shape.rows),
        )
        self.run_eagerly: Forward = lambda: decoder(x, RotaryEmbedding(*rotary), cache, metadata)
        self._replay = capture(self.run_eagerly)

    def __call__(self, x: Tensor, rotary: RotaryEmbedding, metadata: AttentionMetadata) -> Tensor:
        """The result holds until any graph runs again."""
        rows, spare = len(x), self._shape.rows - len(x)
        for buffer, given in zip(self._floats, (x, *rotary), strict=True):
            buffer[:rows] = given
        tables = metadata.host_tables[metadata.host_segment_ids]
        padded = (
            np.pad(metadata.host_positions, (0, spare)),
            np.pad(metadata.host_slots, (0, spare), constant_values=self._scratch * metadata.block_size),
            np.pad(
                tables, ((0, spare), (0, self._shape.blocks - tables.shape[1])), constant_values=self._scratch
            ),
        )
        for buffer, indices in zip(self._indices, padded, strict=True):
            buffer.copy_(torch.from_numpy(indices))
        return self._replay()[:rows]


class DecodeGraphs:
    """The cache's last block must be one that no sequence is given."""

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
            _check(graph, min(shape.rows, 3), decoder, cache, block_size)

    def for_step(self, metadata: AttentionMetadata) -> _Graph | None:
        rows, blocks = len(metadata.host_segment_ids), metadata.host_tables.shape[1]
        fitting = (shape for shape in self._shapes if shape.rows >= rows and shape.blocks >= blocks)
        shape = next(fitting, None) if metadata.is_decode else None
        return self._graphs[shape] if shape else None


def _rotary_at(decoder: Decoder, positions: list[int]) -> RotaryEmbedding:
    return decoder.rotary(torch.tensor(positions)[:, None].expand(-1, decoder.position_axes))


def _check(graph: _Graph, rows: int, decoder: Decoder, cache: list[LayerCache], block_size: int) -> None:
    """On other inputs than it was captured with. The graph goes first, so it must fill the cache itself.

    The eager run has the same padded shape, as another would round differently in every layer.
    """
    metadata = AttentionMetadata(
        [Segment(slice(0, rows), rows, list(range(math.ceil(rows / block_size))))],
        block_size,
        decoder.ops.device,
    )
    x, rotary = decoder.embed(list(range(1, rows + 1))), _rotary_at(decoder, list(range(rows)))
    for layer in cache:
        for tensor in layer:
            tensor[: len(metadata.segments[0].blocks)] = 0
    expect_close(graph(x, rotary, metadata).cpu().clone(), graph.run_eagerly()[:rows])
