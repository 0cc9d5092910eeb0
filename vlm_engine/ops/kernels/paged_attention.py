"""Paged attention: causal attention that reads the KV cache in place, in float32.

Each block is stored in the panel layout of `products.py`:
keys as [kv heads, blocks, panels of tokens, head size, COLUMNS], and
values as [kv heads, blocks, panels of the head, block size, COLUMNS].
"""

import numpy as np
from numba import prange
from numpy import float32

from .compiler import Floats, Indices, kernel, signed
from .products import COLUMNS, multiply
from .rowwise import exponentiate

RUN_TOKENS = 8  # a run is up to this many tokens of one sequence, which share one pass over its cache


@kernel()
def rotate(qkv: Floats, cos: Floats, sin: Floats, kv_heads: int) -> tuple[Floats, Floats]:
    """The queries and the keys of [rows, all heads, head size], with the rotary embedding applied."""
    rows, all_heads, size = qkv.shape
    heads, half = all_heads - 2 * kv_heads, size // 2
    queries, keys = np.empty((rows, heads, size), float32), np.empty((rows, kv_heads, size), float32)
    for row in range(rows):
        for head in range(heads + kv_heads):
            rotated = queries[row, head] if head < heads else keys[row, head - heads]
            lower, upper, second = qkv[row, head], qkv[row, head, half:], rotated[half:]
            for i in range(half):
                rotated[i] = lower[i] * cos[row, i] - upper[i] * sin[row, i]
                second[i] = upper[i] * cos[row, i] + lower[i] * sin[row, i]
    return queries, keys


@kernel()
def rotate_and_store(
    qkv: Floats, cos: Floats, sin: Floats, keys: Floats, values: Floats, slots: Indices
) -> Floats:
    """Apply the rotary embedding, write the keys and values to their slots, and return the queries."""
    kv_heads = len(keys)
    queries, new_keys = rotate(qkv, cos, sin, kv_heads)
    for row in range(len(qkv)):
        block, offset = divmod(slots[row], values.shape[3])
        panel, column = divmod(offset, COLUMNS)
        for head in range(kv_heads):
            for i in range(qkv.shape[2]):
                keys[head, block, panel, i, column] = new_keys[row, head, i]
                values[head, block, i // COLUMNS, offset, i % COLUMNS] = qkv[row, head - kv_heads, i]
    return queries


@kernel()
def _attend_run(
    queries: Floats, keys: Floats, values: Floats, table: Indices, position: int, out: Floats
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
def runs_of(owners: Indices) -> Indices:
    """The row at which each run starts, followed by the number of rows."""
    starts, count = np.zeros(len(owners) + 1, np.int32), 1
    for row in range(1, len(owners)):
        if owners[row] != owners[row - 1] or row - starts[count - 1] == RUN_TOKENS:
            starts[count], count = row, count + 1
    starts[count] = len(owners)
    return starts[: count + 1]


@kernel(parallel=True)
def attend(
    queries: Floats, keys: Floats, values: Floats, tables: Indices, owners: Indices, positions: Indices
) -> Floats:
    """Attention of each row over its sequence. `owners` says which of the block `tables` is each row's."""
    starts, out = runs_of(owners), np.empty(queries.shape, float32)
    runs, group = len(starts) - 1, queries.shape[1] // len(keys)
    for task in prange(len(keys) * runs):
        # Head by head, so that each thread's share has long and short sequences alike.
        head, run = divmod(signed(task), runs)
        first, last, low, high = starts[run], starts[run + 1], head * group, (head + 1) * group
        own, into = queries[first:last, low:high], out[first:last, low:high]
        _attend_run(own, keys[head], values[head], tables[owners[first]], positions[first], into)
    return out
