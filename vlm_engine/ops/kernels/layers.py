"""Whole transformer layers in int8, each one call from Python. They add their result to `x` in place."""

import numpy as np
from numba import prange
from numpy import float32

from .compiler import HAS_VNNI, Floats, Indices, kernel, signed
from .paged_attention import Cache, attend, rotate_and_store
from .quantised import BLOCK_ROWS, Int8Weight, linear, project
from .rowwise import add_into, gelu, layer_norm, rms_norm, swiglu
from .tile_attention import attend_tiles

# The integer type of a vision tower's activations. Without VNNI, bytes multiply no faster than int16.
VISION_KIND = np.uint8 if HAS_VNNI else np.int16


@kernel()
def decoder_layer(
    x: Floats, norms: Floats, eps: float, weights: tuple[Int8Weight, ...], cos: Floats, sin: Floats,
    keys: Cache, values: Cache, slots: Indices, tables: Indices, owners: Indices, positions: Indices,
) -> None:  # fmt: skip
    to_qkv, attention_out, gate_and_up, down = weights
    qkv = linear(rms_norm(x, norms[0], eps), to_qkv).reshape(len(x), -1, keys.shape[3])
    queries = rotate_and_store(qkv, cos, sin, keys, values, slots)
    attended = attend(queries, keys, values, tables, owners, positions)
    add_into(x, linear(attended.reshape(len(x), -1), attention_out))
    add_into(x, linear(swiglu(linear(rms_norm(x, norms[1], eps), gate_and_up)), down))


@kernel()
def _before_attention(x: Floats, norms: Floats, eps: float, to_qkv: Int8Weight, qkv: Floats) -> None:
    projected = project(layer_norm(x, norms[0], norms[1], eps), to_qkv, VISION_KIND)
    for row in range(len(x)):
        for i in range(qkv.shape[1]):
            qkv[row, i] = projected[row, i]


@kernel()
def _after_attention(
    x: Floats, attended: Floats, norms: Floats, eps: float, weights: tuple[Int8Weight, ...]
) -> None:
    attention_out, up, down = weights
    add_into(x, project(attended, attention_out, VISION_KIND))
    inner = project(layer_norm(x, norms[2], norms[3], eps), up, VISION_KIND)
    gelu(inner.reshape(-1))
    add_into(x, project(inner, down, VISION_KIND))


@kernel(parallel=True)
def vision_layer(
    x: Floats, tiles: int, heads: int, norms: Floats, eps: float,
    to_qkv: Int8Weight, attention_out: Int8Weight, up: Int8Weight, down: Int8Weight,
) -> None:  # fmt: skip
    """Each thread runs consecutive steps on one block of rows, so that the block stays in its CPU cache."""
    (rows, width), blocks = x.shape, -(-len(x) // BLOCK_ROWS)
    qkv = np.empty((rows, 3 * width), float32)
    for block in prange(blocks):
        first, last = signed(block) * BLOCK_ROWS, (signed(block) + 1) * BLOCK_ROWS
        _before_attention(x[first:last], norms, eps, to_qkv, qkv[first:last])
    attended = attend_tiles(qkv.reshape(tiles, rows // tiles, 3 * heads, width // heads)).reshape(rows, width)
    for block in prange(blocks):
        first, last = signed(block) * BLOCK_ROWS, (signed(block) + 1) * BLOCK_ROWS
        _after_attention(x[first:last], attended[first:last], norms, eps, (attention_out, up, down))
