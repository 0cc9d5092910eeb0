"""Quantised linear layers. Weights have a scale per output channel, and activations a scale per token.

Both are first "mixed" by a Hadamard transform. That keeps their product and spreads out the outliers, which
would otherwise use up the integer range.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import prange
from numpy import float32, int32
from numpy.typing import NDArray

from .compiler import Floats, inner_kernel, kernel, signed
from .products import COLUMNS, ROWS, multiply
from .rowwise import largest_size
from .simd import MIXED, mix

INT8_MAX, INT16_MAX, INT32_MAX = 2**7 - 1, 2**15 - 1, 2**31 - 1
BYTE_ZERO = 128  # the zero point of uint8 activations: VNNI needs one operand unsigned
BLOCK_ROWS = 8 * ROWS  # rows multiplied by one panel while that is in the L1 cache


class Int8Weight(NamedTuple):
    panels: NDArray[np.int8]
    scales: Floats  # `scales` and `offsets` are padded to whole panels
    offsets: Floats  # the zero point's share of each sum, to be subtracted
    bias: Floats


@kernel()
def quantise(x: Floats, kind: Any) -> tuple[NDArray[Any], Floats]:
    """Mix and quantise rows, and return their scales too. int16 uses only the bits that cannot overflow."""
    rows, width = x.shape
    depth = -(-width // MIXED) * MIXED
    out, scales, mixed = np.empty((rows, depth), kind), np.empty(rows, float32), np.empty(depth, float32)
    limit = INT8_MAX if out.itemsize == 1 else min(INT16_MAX, INT32_MAX // (INT8_MAX * depth))
    zero = float32(BYTE_ZERO if out.itemsize == 1 else 0)
    for row in range(rows):
        for i in range(width):
            mixed[i] = x[row, i]
        mixed[width:] = 0
        for start in range(0, depth, MIXED):
            mix(mixed, start)
        scales[row] = largest_size(mixed) / limit
        factor = float32(1) / scales[row]
        for i in range(depth):
            out[row, i] = int32(np.rint(mixed[i] * factor + zero))
    return out, scales


def pack_panels(rows: Floats, kind: Any) -> tuple[NDArray[np.int8], Floats, Floats]:
    """Panels, scales and offsets of an `Int8Weight` for inputs of type `kind`. `rows` fill whole panels."""
    unsigned, scales = quantise(rows, np.uint8)
    values, is_bytes = (unsigned ^ BYTE_ZERO).view(np.int8), kind is np.uint8
    groups = values.view(np.int32 if is_bytes else np.int16).reshape(len(rows) // COLUMNS, COLUMNS, -1)
    offsets = BYTE_ZERO * values.sum(axis=1, dtype=int32) if is_bytes else np.zeros(len(rows))
    return groups.transpose(0, 2, 1).copy().view(np.int8), scales / float32(MIXED), offsets.astype(float32)


@inner_kernel
def _project_panel(inputs: NDArray[Any], scales: Floats, weight: Int8Weight, panel: int, out: Floats) -> None:
    first = panel * COLUMNS
    multiply(inputs, weight.panels[panel : panel + 1], out[:, first:], False)
    own_scales, offsets, bias = weight.scales[first:], weight.offsets[first:], weight.bias[first:]
    for row in range(len(inputs)):
        sums, scale = out[row, first:], scales[row]
        for i in range(min(COLUMNS, len(bias))):
            sums[i] = (sums[i] - offsets[i]) * own_scales[i] * scale + bias[i]


@kernel()
def project(x: Floats, weight: Int8Weight, kind: Any) -> Floats:
    """x @ weight.T + bias for a block of rows, on this thread. The result is padded to whole panels."""
    (inputs, scales), out = quantise(x, kind), np.empty((len(x), len(weight.scales)), float32)
    for panel in range(len(weight.panels)):
        _project_panel(inputs, scales, weight, panel, out)
    return out


@kernel(parallel=True)
def _project_all(inputs: NDArray[Any], scales: Floats, weight: Int8Weight, out: Floats) -> None:
    panels = len(weight.panels)
    for task in prange(-(-len(inputs) // BLOCK_ROWS) * panels):
        block, panel = divmod(signed(task), panels)
        first, last = block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS
        _project_panel(inputs[first:last], scales[first:last], weight, panel, out[first:last])


@kernel()
def linear_as(x: Floats, weight: Int8Weight, kind: Any) -> Floats:
    """x @ weight.T + bias, on all threads, with activations of type `kind`."""
    (inputs, scales), out = quantise(x, kind), np.empty((len(x), len(weight.scales)), float32)
    _project_all(inputs, scales, weight, out)
    return np.ascontiguousarray(out[:, : len(weight.bias)])


@kernel()
def linear(x: Floats, weight: Int8Weight) -> Floats:
    return linear_as(x, weight, np.int16)
