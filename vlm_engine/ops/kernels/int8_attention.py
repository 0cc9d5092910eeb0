"""Paged attention over a KV cache in int8, with a scale for each token's key and one for its value.

Keys are mixed as weights are, and queries and attention weights are int16. Each block is stored in panels:
keys as [kv heads, blocks, panels of tokens, bytes], each panel followed by its tokens' scales, and
values as [kv heads, blocks, panels of the head, bytes].
"""

import numpy as np
from numba import prange
from numpy import float32, int8, int16
from numpy.typing import NDArray

from .compiler import Floats, Indices, inner_kernel, kernel, signed
from .paged_attention import rotate, runs_of
from .products import COLUMNS, multiply
from .quantised import INT8_MAX, INT16_MAX, INT32_MAX, mix_into, mixed_length, quantise
from .rowwise import LOG2_E, ROUGH, largest_size, power_of_two, round_into
from .simd import larger

# Where the scales start in a panel of keys, counted in floats from its end.
KEY_SCALES, VALUE_SCALES = -2 * COLUMNS, -COLUMNS

Cache = NDArray[np.int8]


def block_shapes(block_size: int, head_size: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """Of one head's keys, and of its values."""
    key_bytes = mixed_length(head_size) * COLUMNS - KEY_SCALES * float32().itemsize
    value_bytes = (block_size + block_size % 2) * COLUMNS
    return (-(-block_size // COLUMNS), key_bytes), (-(-head_size // COLUMNS), value_bytes)


@kernel()
def rotate_and_store(
    qkv: Floats, cos: Floats, sin: Floats, keys: Cache, values: Cache, slots: Indices, block_size: int
) -> Floats:
    """Apply the rotary embedding, write the keys and values to their slots, and return the queries."""
    kv_heads, size = len(keys), qkv.shape[2]
    queries, new_keys = rotate(qkv, cos, sin, kv_heads)
    mixed, rounded = np.empty(mixed_length(size), float32), np.empty(mixed_length(size), int8)
    scales = keys.view(float32)
    for row in range(len(qkv)):
        block, offset = divmod(slots[row], block_size)
        panel, column = divmod(offset, COLUMNS)
        for head in range(kv_heads):
            gain = mix_into(mixed, new_keys[row, head])
            scales[head, block, panel, KEY_SCALES + column] = _round_to_bytes(rounded, mixed) / gain
            _store_key(keys[head, block, panel], column, rounded)
            value = qkv[row, head - kv_heads]
            scales[head, block, panel, VALUE_SCALES + column] = _round_to_bytes(rounded, value)
            _store_value(values[head, block], offset, rounded[:size])
    return queries


@inner_kernel
def _round_to_bytes(out: Cache, row: Floats) -> float32:
    """Returns the scale."""
    scale = largest_size(row) / float32(INT8_MAX)
    round_into(out, row, float32(1) / scale, float32(0))
    return scale


@inner_kernel
def _store_key(panel: Cache, column: int, key: Cache) -> None:
    for i in range(len(key)):
        panel[2 * (i // 2 * COLUMNS + column) + i % 2] = key[i]


@inner_kernel
def _store_value(panels: Cache, token: int, value: Cache) -> None:
    """A step holds two tokens. The first clears the second's place, which a block of odd size never fills."""
    for i in range(len(value)):
        pair = 2 * (token // 2 * COLUMNS + i % COLUMNS)
        panels[i // COLUMNS, pair + 1] = 0
        panels[i // COLUMNS, pair + token % 2] = value[i]


@inner_kernel
def _round_shares(
    out: NDArray[np.int16], scores: Floats, scales: Floats, scale: float, limit: int
) -> float32:
    """The attention weights times the values' scales, as integers within `limit`. Returns their unit."""
    factor, top = float32(scale * LOG2_E), scores[0] * scales[0, 0]
    for i in range(len(scores)):
        scores[i] *= scales[0, i]
        top = larger(top, scores[i])
    total = largest = float32(0)
    for i in range(len(scores)):
        numerator = power_of_two((scores[i] - top) * factor, ROUGH)
        total += numerator
        scores[i] = numerator * scales[1, i]
        largest = larger(largest, scores[i])
    round_into(out, scores, float32(limit) / largest, float32(0))
    return float32(largest / (limit * total))


@kernel()
def _attend_run(
    queries: Floats, keys: Cache, values: Cache, table: Indices, block_size: int, position: int, out: Floats
) -> None:
    """Attention for one run of tokens from `position` on, for the query heads of one key/value head."""
    tokens, group, size = queries.shape
    rows, context = tokens * group, position + tokens
    padded = context + keys.shape[1] * COLUMNS
    flat, query_scales = quantise(np.ascontiguousarray(queries).reshape(rows, size), False)
    scores, shares = np.empty((rows, padded), float32), np.empty((rows, padded), int16)
    scales, units = np.empty((2, padded), float32), np.empty(rows, float32)
    sums = np.empty((rows, values.shape[1] * COLUMNS), float32)
    _score(flat, keys, table[: -(-context // block_size)], block_size, scores, scales)
    limit = min(INT16_MAX, INT32_MAX // (INT8_MAX * block_size))
    for row in range(rows):
        seen = position + row // group + 1
        units[row] = _round_shares(
            shares[row], scores[row, :seen], scales, query_scales[row] * size**-0.5, limit
        )
        shares[row, seen:] = 0
    for token in range(0, context, block_size):
        count = min(block_size, context - token)
        multiply(
            shares[:, token : token + count + count % 2], values[table[token // block_size]], sums, token > 0
        )
    for row in range(rows):
        for i in range(size):
            out[row // group, row % group, i] = sums[row, i] * units[row]


@inner_kernel
def _score(
    queries: NDArray[np.int16], keys: Cache, table: Indices, block_size: int, scores: Floats, scales: Floats
) -> None:
    """Multiply the queries by the blocks' keys, and gather the scales of those keys and of their values."""
    stored = keys.view(float32)
    for index in range(len(table)):
        multiply(queries, keys[table[index]], scores[:, index * block_size :], False)
        for panel in range(keys.shape[1]):
            own, first = stored[table[index], panel, KEY_SCALES:], index * block_size + panel * COLUMNS
            key_scales, value_scales = scales[0, first:], scales[1, first:]
            for i in range(COLUMNS):
                key_scales[i], value_scales[i] = own[i], own[COLUMNS + i]


@kernel(parallel=True)
def attend(
    queries: Floats, keys: Cache, values: Cache,
    tables: Indices, owners: Indices, positions: Indices, block_size: int,
) -> Floats:  # fmt: skip
    """Attention of each row over its sequence. `owners` says which of the block `tables` is each row's."""
    starts, out = runs_of(owners), np.empty(queries.shape, float32)
    runs, group = len(starts) - 1, queries.shape[1] // len(keys)
    for task in prange(len(keys) * runs):
        head, run = divmod(signed(task), runs)
        first, last, low, high = starts[run], starts[run + 1], head * group, (head + 1) * group
        own, into = queries[first:last, low:high], out[first:last, low:high]
        _attend_run(own, keys[head], values[head], tables[owners[first]], block_size, positions[first], into)
    return out
