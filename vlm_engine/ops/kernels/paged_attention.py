"""Paged attention: causal attention that reads the KV cache in place, in float32 or bfloat16.

Each block is stored in the panel layout of `products.py`:
keys as [kv heads, blocks, panels of tokens, head size, COLUMNS], and
values as [kv heads, blocks, panels of the head, block size, COLUMNS].
"""

from typing import Any

import numpy as np
from numba import prange
from numpy import float32
from numpy.typing import NDArray

from .compiler import Floats, Indices, kernel, signed
from .products import COLUMNS, multiply
from .rowwise import exponentiate
from .simd import stored_in

RUN_TOKENS = 8  # a run is up to this many tokens of one sequence, which share one pass over its cache

Cache = NDArray[Any]


@kernel()
def rotate_and_store(
    qkv: Floats, cos: Floats, sin: Floats, keys: Cache, values: Cache, slots: Indices
) -> Floats:
    """Apply the rotary embedding, write the keys and values to their slots, and return the queries."""
    rows, all_heads, size = qkv.shape
    kv_heads, half = len(keys), size // 2
    heads = all_heads - 2 * kv_heads
    queries, key = np.empty((rows, heads, size), float32), np.empty(size, float32)
    for row in range(rows):
        block, offset = divmod(slots[row], values.shape[3])
        panel, column = divmod(offset, COLUMNS)
        for head in range(heads + kv_heads):
            rotated = queries[row, head] if head < heads else key
            for i in range(half):
                a, b = qkv[row, head, i], qkv[row, head, half + i]
                rotated[i] = a * cos[row, i] - b * sin[row, i]
                rotated[half + i] = b * cos[row, i] + a * sin[row, i]
            if head >= heads:
                for i in range(size):
                    keys[head - heads, block, panel, i, column] = stored_in(keys, key[i])
                    value = stored_in(values, qkv[row, head + kv_heads, i])
                    values[head - heads, block, i // COLUMNS, offset, i % COLUMNS] = value
    return queries


@kernel()
def _attend_run(
    queries: Floats, keys: Cache, values: Cache, table: Indices, position: int, out: Floats
) -> None:
    """Attention for one run of tokens from `position` on, for the query heads of one key/value head."""
    (tokens, group, size), block_size = queries.shape, values.shape[2]
    rows, context = tokens * group, position + tokens
    flat = np.ascontiguousarray(queries).reshape(rows, size)
    scores = np.empty((rows, context + keys.shape[1] * COLUMNS), float32)
    sums, totals = np.empty((rows, values.shape[1] * COLUMNS), float32), np.empty(rows, float32)
    for token in range(0, context, block_size):
        multiply(flat, keys[table[token // block_size]], scores[:, token:], False)
    for row in range(rows):
        seen = position + row // group + 1
        totals[row] = exponentiate(scores[row, :seen], size**-0.5, True)
        scores[row, seen:context] = 0
    for token in range(0, context, block_size):
        shares = scores[:, token : min(token + block_size, context)]
        multiply(shares, values[table[token // block_size]], sums, token > 0)
    for row in range(rows):
        for i in range(size):
            out[row // group, row % group, i] = sums[row, i] / totals[row]


@kernel()
def _runs(owners: Indices) -> Indices:
    """The row at which each run starts, followed by the number of rows."""
    starts, count = np.zeros(len(owners) + 1, np.int32), 1
    for row in range(1, len(owners)):
        if owners[row] != owners[row - 1] or row - starts[count - 1] == RUN_TOKENS:
            starts[count], count = row, count + 1
    starts[count] = len(owners)
    return starts[: count + 1]


@kernel(parallel=True)
def attend(
    queries: Floats, keys: Cache, values: Cache, tables: Indices, owners: Indices, positions: Indices
) -> Floats:
    """Attention of each row over its sequence. `owners` says which of the block `tables` is each row's."""
    starts, out = _runs(owners), np.empty(queries.shape, float32)
    runs, group = len(starts) - 1, queries.shape[1] // len(keys)
    for task in prange(len(keys) * runs):
        # Head by head, so that each thread's share has long and short sequences alike.
        head, run = divmod(signed(task), runs)
        first, last, low, high = starts[run], starts[run + 1], head * group, (head + 1) * group
        own, into = queries[first:last, low:high], out[first:last, low:high]
        _attend_run(own, keys[head], values[head], tables[owners[first]], positions[first], into)
    return out
