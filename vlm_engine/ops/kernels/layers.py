"""Transformer layers in int8, in as few calls from Python as pays. They add their result to `x` in place."""

import numpy as np
from numba import prange
from numpy import float32

from .compiler import Floats, Indices, kernel, signed
from .int8_attention import Cache, attend, rotate_and_store
from .quantised import BLOCK_ROWS, Int8Weight, linear, project
from .rowwise import add_into, gelu, layer_norm, rms_norm, swiglu


@kernel()
def decoder_layer(
    x: Floats, norms: Floats, eps: float, weights: tuple[Int8Weight, ...], cos: Floats, sin: Floats,
    keys: Cache, values: Cache, slots: Indices, tables: Indices, owners: Indices, positions: Indices,
    block_size: int,
) -> None:  # fmt: skip
    to_qkv, attention_out, gate_and_up, down = weights
    qkv = linear(rms_norm(x, norms[0], eps), to_qkv).reshape(len(x), -1, 2 * cos.shape[1])
    queries = rotate_and_store(qkv, cos, sin, keys, values, slots, block_size)
    attended = attend(queries, keys, values, tables, owners, positions, block_size)
    add_into(x, linear(attended.reshape(len(x), -1), attention_out))
    add_into(x, linear(swiglu(linear(rms_norm(x, norms[1], eps), gate_and_up)), down))


@kernel(parallel=True)
def before_vision_attention(x: Floats, norms: Floats, eps: float, to_qkv: Int8Weight) -> Floats:
    """The queries, keys and values of each row."""
    qkv = np.empty((len(x), to_qkv.outputs), float32)
    for block in prange(-(-len(x) // BLOCK_ROWS)):
        first, last = signed(block) * BLOCK_ROWS, (signed(block) + 1) * BLOCK_ROWS
        projected, own = project(layer_norm(x[first:last], norms[0], norms[1], eps), to_qkv), qkv[first:last]
        for row in range(len(own)):
            for i in range(own.shape[1]):
                own[row, i] = projected[row, i]
    return qkv


@kernel(parallel=True)
def after_vision_attention(
    x: Floats, attended: Floats, norms: Floats, eps: float,
    attention_out: Int8Weight, up: Int8Weight, down: Int8Weight,
) -> None:  # fmt: skip
    """Each thread runs consecutive steps on one block of rows, so that the block stays in its CPU cache."""
    for block in prange(-(-len(x) // BLOCK_ROWS)):
        first, last = signed(block) * BLOCK_ROWS, (signed(block) + 1) * BLOCK_ROWS
        rows = x[first:last]
        add_into(rows, project(attended[first:last], attention_out))
        inner = project(layer_norm(rows, norms[2], norms[3], eps), up)
        gelu(inner)
        add_into(rows, project(inner, down))
