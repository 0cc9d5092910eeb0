"""Attention among the patches of one tile, in int16, which x86 multiplies up to twice as fast as float32."""

import numpy as np
from numba import prange
from numpy import float32, int16, int32
from numpy.typing import NDArray

from .compiler import Floats, kernel, signed
from .products import COLUMNS, ROWS, multiply
from .quantised import INT16_MAX, INT32_MAX
from .rowwise import exponentiate, largest_size, round_into

VALUE_LIMIT = 2**11 - 1  # leaves 20 bits of an int32 sum for the attention weights
QUERY_ROWS = 4 * ROWS


@kernel()
def _to_int16(
    qkv: Floats, head: int, rows: int, columns: int, limit: int
) -> tuple[NDArray[np.int16], float32]:
    """Quantise one head, padded with zeros to [rows, columns], and return its scale too."""
    top, out = float32(0), np.zeros((rows, columns), int16)
    for row in range(len(qkv)):
        top = max(top, largest_size(qkv[row, head]))
    for row in range(len(qkv)):
        round_into(out[row], qkv[row, head], float32(limit / top), float32(0))
    return out, float32(top / limit)


@kernel()
def _key_panels(keys: NDArray[np.int16]) -> NDArray[np.int16]:
    pairs = keys.view(int32)
    panels = np.empty((len(pairs) // COLUMNS, pairs.shape[1], COLUMNS), int32)
    for patch in range(len(pairs)):
        for step in range(pairs.shape[1]):
            panels[patch // COLUMNS, step, patch % COLUMNS] = pairs[patch, step]
    return panels.view(int16)


@kernel()
def _value_panels(values: NDArray[np.int16]) -> NDArray[np.int16]:
    panels = np.empty((values.shape[1] // COLUMNS, len(values) // 2, 2 * COLUMNS), int16)
    for panel in range(len(panels)):
        for step in range(len(values) // 2):
            even, odd = values[2 * step, panel * COLUMNS :], values[2 * step + 1, panel * COLUMNS :]
            for i in range(COLUMNS):
                panels[panel, step, 2 * i], panels[panel, step, 2 * i + 1] = even[i], odd[i]
    return panels


@kernel()
def _attend_head(qkv: Floats, head: int, out: Floats) -> None:
    patches, heads, size = out.shape
    padded, wide = -(-patches // COLUMNS) * COLUMNS, -(-size // COLUMNS) * COLUMNS
    depth, limit = size + size % 2, int(np.sqrt(INT32_MAX / size))
    queries, query_scale = _to_int16(qkv, head, patches, depth, limit)
    keys, key_scale = _to_int16(qkv, heads + head, padded, depth, limit)
    values, value_scale = _to_int16(qkv, 2 * heads + head, padded, wide, VALUE_LIMIT)
    keys, values = _key_panels(keys), _value_panels(values)
    scores, shares = np.empty((QUERY_ROWS, padded), float32), np.zeros((QUERY_ROWS, padded), int16)
    sums, scales = np.empty((QUERY_ROWS, wide), float32), np.empty(QUERY_ROWS, float32)
    for first in range(0, patches, QUERY_ROWS):
        rows = min(QUERY_ROWS, patches - first)
        multiply(queries[first : first + rows], keys, scores, False)
        for row in range(rows):
            total = exponentiate(scores[row, :patches], query_scale * key_scale * size**-0.5, False)
            factor = float32(min(INT16_MAX, (INT32_MAX // VALUE_LIMIT - patches) / total))
            round_into(shares[row], scores[row, :patches], factor, float32(0))
            scales[row] = value_scale / (factor * total)
        multiply(shares[:rows], values, sums, False)
        for row in range(rows):
            for i in range(size):
                out[first + row, head, i] = sums[row, i] * scales[row]


@kernel(parallel=True)
def attend_tiles(qkv: Floats) -> Floats:
    """[tiles, patches, 3 * heads, head size] to [tiles, patches, heads, head size]."""
    tiles, patches, heads, size = qkv.shape[0], qkv.shape[1], qkv.shape[2] // 3, qkv.shape[3]
    out = np.empty((tiles, patches, heads, size), float32)
    for task in prange(tiles * heads):
        tile, head = divmod(signed(task), heads)
        _attend_head(qkv[tile], head, out[tile])
    return out
