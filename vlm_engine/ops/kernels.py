"""Fused CPU kernels for decoding, where PyTorch's cost per operator outweighs the arithmetic.

Numba compiles them for the CPU at hand on first use and caches the result. `plain.py` says what each must
compute.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import prange
from numpy import float32, int16
from numpy.typing import NDArray

from .simd import LANES, add_into, add_pair_products, add_scaled, zero_floats, zero_ints

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]
Kernel = TypeVar("Kernel", bound=Callable[..., Any])

INT8_MAX = 127
INT16_MAX = 2**15 - 1
INT32_MAX = 2**31 - 1
EXP_FLOOR = -24.0  # below this, exp is lost beside 1 in float32

_signed = cast(Callable[[int], int], np.int64)  # `prange` counts unsigned, and mixing the two gives floats


def _kernel(**options: Any) -> Callable[[Kernel], Kernel]:
    # Every fast-math flag but those that assume finite numbers: unwritten cache slots hold anything.
    flags = {"reassoc", "contract", "arcp", "nsz"}
    jit = numba.njit(cache=True, nogil=True, fastmath=flags, error_model="numpy", **options)
    return cast(Callable[[Kernel], Kernel], jit)


@_kernel(inline="always")
def _exp_of_negative(x: float32) -> float32:
    """exp(x) for x <= 0, as exp(x / 32) squared five times. A call to libm would not vectorise."""
    y = (x if x > float32(EXP_FLOOR) else float32(EXP_FLOOR)) * float32(1 / 32)
    series = float32(1)
    for term in range(9, 0, -1):
        series = float32(1) + series * y * float32(1 / term)
    for _ in range(5):
        series *= series
    return series


@_kernel()
def rms_norm(x: Floats, weight: Floats, eps: float) -> Floats:
    rows, width = x.shape
    out = np.empty_like(x)
    for row in range(rows):
        squares = float32(0)
        for i in range(width):
            squares += x[row, i] * x[row, i]
        scale = float32(1 / np.sqrt(squares / width + eps))
        for i in range(width):
            out[row, i] = x[row, i] * scale * weight[i]
    return out


@_kernel()
def swiglu(gate_and_up: Floats) -> Floats:
    rows, width = gate_and_up.shape[0], gate_and_up.shape[1] // 2
    out = np.empty((rows, width), float32)
    for row in range(rows):
        gate, up = gate_and_up[row, :width], gate_and_up[row, width:]
        for i in range(width):
            small = _exp_of_negative(-abs(gate[i]))
            sigmoid = (float32(1) if gate[i] > 0 else small) / (float32(1) + small)
            out[row, i] = gate[i] * sigmoid * up[i]
    return out


@_kernel()
def rotate_and_store(
    qkv: Floats, cos: Floats, sin: Floats, keys: Floats, values: Floats, slots: Indices
) -> Floats:
    rows, all_heads, size = qkv.shape
    kv_heads, half = keys.shape[1], size // 2
    heads = all_heads - 2 * kv_heads
    queries = np.empty((rows, heads, size), float32)
    for row in range(rows):
        block, offset = divmod(slots[row], values.shape[2])
        for head in range(heads + kv_heads):
            for i in range(half):
                a, b = qkv[row, head, i], qkv[row, head, half + i]
                first, second = a * cos[row, i] - b * sin[row, i], b * cos[row, i] + a * sin[row, i]
                if head < heads:
                    queries[row, head, i], queries[row, head, half + i] = first, second
                else:
                    keys[block, head - heads, i, offset] = first
                    keys[block, head - heads, half + i, offset] = second
        for head in range(kv_heads):
            for i in range(size):
                values[block, head, offset, i] = qkv[row, heads + kv_heads + head, i]
    return queries


@_kernel(_nrt=False)  # without reference counting, which would cost more than the work
def _add_weighted_rows(
    weights: Floats, first: int, rows: int, matrix: Floats, start: int, width: int, out: Floats, at: int
) -> None:
    """out[at:][:width] += weights[first:][:rows] @ (the matrix of that width at `start`); all are flat."""
    vectored = width - width % (4 * LANES)
    for column in range(0, vectored, 4 * LANES):
        a = b = c = d = zero_floats()
        for row in range(rows):
            weight, index = weights[first + row], start + row * width + column
            a = add_scaled(a, weight, matrix, index)
            b = add_scaled(b, weight, matrix, index + LANES)
            c = add_scaled(c, weight, matrix, index + 2 * LANES)
            d = add_scaled(d, weight, matrix, index + 3 * LANES)
        add_into(out, at + column, a)
        add_into(out, at + column + LANES, b)
        add_into(out, at + column + 2 * LANES, c)
        add_into(out, at + column + 3 * LANES, d)
    for column in range(vectored, width):
        for row in range(rows):
            out[at + column] += weights[first + row] * matrix[start + row * width + column]


@_kernel(_nrt=False)
def _largest(x: Floats) -> float32:
    """Four running maxima, so that no comparison waits for the one before it."""
    a = b = c = d = x[-1]
    for i in range(len(x) // 4):
        a, b, c, d = max(a, x[4 * i]), max(b, x[4 * i + 1]), max(c, x[4 * i + 2]), max(d, x[4 * i + 3])
    for i in range(len(x) - len(x) % 4, len(x)):
        a = max(a, x[i])
    return float32(max(a, b, c, d))


@_kernel(_nrt=False)
def _softmax(scores: Floats, scale: float32) -> None:
    top, total = _largest(scores), float32(0)
    for i in range(len(scores)):
        scores[i] = _exp_of_negative((scores[i] - top) * scale)
        total += scores[i]
    for i in range(len(scores)):
        scores[i] /= total


@_kernel()
def _attend_group(
    queries: Floats, keys: Floats, values: Floats, table: Indices, kv_head: int, context: int, out: Floats
) -> None:
    """The query heads that share one key/value head, so that each block is fetched from memory once."""
    (group, size), (_, kv_heads, _, block_size) = queries.shape, keys.shape
    padded = -(-context // block_size) * block_size
    scores = np.zeros(group * padded, float32)
    queries, keys, values, out = queries.ravel(), keys.ravel(), values.ravel(), out.ravel()
    for token in range(0, context, block_size):
        start = (table[token // block_size] * kv_heads + kv_head) * size * block_size
        for head in range(group):
            _add_weighted_rows(
                queries, head * size, size, keys, start, block_size, scores, head * padded + token
            )
    for head in range(group):
        _softmax(scores[head * padded : head * padded + context], float32(1 / np.sqrt(size)))
    for token in range(0, context, block_size):
        start = (table[token // block_size] * kv_heads + kv_head) * size * block_size
        filled = min(block_size, context - token)
        for head in range(group):
            _add_weighted_rows(scores, head * padded + token, filled, values, start, size, out, head * size)


@_kernel(parallel=True)
def paged_attention(
    queries: Floats, keys: Floats, values: Floats, tables: Indices, owners: Indices, positions: Indices,
    rows: Indices, out: Floats,
) -> None:  # fmt: skip
    """Add the attention of the given `rows` to `out`, reading the cache where it lies."""
    kv_heads = keys.shape[1]
    group = queries.shape[1] // kv_heads
    for task in prange(kv_heads * len(rows)):
        # Head by head, so that each thread's share has long and short sequences alike.
        kv_head, row = _signed(task) // len(rows), rows[_signed(task) % len(rows)]
        first, last = kv_head * group, (kv_head + 1) * group
        table, context = tables[owners[row]], positions[row] + 1
        _attend_group(queries[row][first:last], keys, values, table, kv_head, context, out[row][first:last])


@_kernel()
def _to_int16(x: Floats) -> tuple[NDArray[np.int16], Floats]:
    """Scale each row to as many bits as a sum in int32 has room for."""
    rows, width = x.shape
    limit = min(INT16_MAX, INT32_MAX // (INT8_MAX * width))
    out, scales = np.empty((rows, width), int16), np.empty(rows, float32)
    for row in range(rows):
        scales[row] = np.maximum(_largest(np.abs(x[row])), 1e-20) / limit
        factor = float32(1) / scales[row]
        for i in range(width):
            out[row, i] = int16(np.rint(x[row, i] * factor))
    return out, scales


@_kernel(_nrt=False)
def _multiply_panel(inputs: NDArray[np.int16], weight: NDArray[np.int8], panel: int, out: Floats) -> None:
    """One panel of outputs for every row: four rows at a time, which share the widening of the weights."""
    (rows, width), stride = inputs.shape, out.shape[1]
    start, column = panel * LANES * width, panel * LANES
    for row in range(0, rows - 3, 4):
        a = b = c = d = zero_ints()
        for pair in range(width // 2):
            at, index = row * width + 2 * pair, start + 2 * pair * LANES
            a = add_pair_products(a, inputs, at, weight, index)
            b = add_pair_products(b, inputs, at + width, weight, index)
            c = add_pair_products(c, inputs, at + 2 * width, weight, index)
            d = add_pair_products(d, inputs, at + 3 * width, weight, index)
        add_into(out, row * stride + column, a)
        add_into(out, (row + 1) * stride + column, b)
        add_into(out, (row + 2) * stride + column, c)
        add_into(out, (row + 3) * stride + column, d)
    for row in range(rows - rows % 4, rows):
        a = zero_ints()
        for pair in range(width // 2):
            a = add_pair_products(a, inputs, row * width + 2 * pair, weight, start + 2 * pair * LANES)
        add_into(out, row * stride + column, a)


@_kernel(parallel=True)
def _multiply_panels(inputs: NDArray[np.int16], weight: NDArray[np.int8], out: Floats) -> None:
    for panel in prange(len(weight)):
        _multiply_panel(inputs, weight, _signed(panel), out)


@_kernel()
def int8_matmul(x: Floats, weight: NDArray[np.int8], weight_scales: Floats) -> Floats:
    """x @ weight.T, with the weight packed as [outputs / LANES, inputs / 2, LANES, 2]."""
    inputs, scales = _to_int16(x)
    out = np.zeros((len(x), len(weight_scales)), float32)
    _multiply_panels(inputs, weight, out)
    for row in range(len(x)):
        for column in range(len(weight_scales)):
            out[row, column] *= scales[row] * weight_scales[column]
    return out
