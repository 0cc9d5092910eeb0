"""Quantised linear layers. Weights have a scale per output channel, and activations a scale per token.

Both are first "mixed" by a Hadamard transform. That keeps their product and spreads out the outliers, which
would otherwise use up the integer range.
"""

from typing import NamedTuple

import numpy as np
from numba import prange
from numba.extending import register_jitable
from numpy import float32, int16, int32, uint8
from numpy.typing import NDArray

from .compiler import HAS_AVX2, Floats, inner_kernel, kernel, signed
from .products import COLUMNS, HAS_SHORT_SUMS, ROWS, STRETCH, multiply, rescale
from .rowwise import largest_size, round_into
from .simd import MIXED, butterfly, larger, mix

INT8_MAX, INT16_MAX, INT32_MAX = 2**7 - 1, 2**15 - 1, 2**31 - 1
BYTE_ZERO = 128  # the zero point of uint8 activations: x86 multiplies bytes only if one side is unsigned
BLOCK_ROWS = 8 * ROWS  # rows multiplied by one panel while that is in the L1 cache
# One for each block of the widest transform. Like those within a block, they spread a constant evenly.
BLOCK_SIGNS = np.array([(-1) ** (block & block >> 1).bit_count() for block in range(16)], float32)
# A short sum is the dot product of 16 weights and 16 inputs, so it is at most the product of their norms.
# Rounding adds up to 2 to each norm, and (160 + 2) * (200 + 2) still fits int16.
MAX_WEIGHT_NORM, MAX_INPUT_NORM = 160, 200


class Int8Weight(NamedTuple):
    panels: NDArray[np.int8]
    # [panels, 3, COLUMNS]: the zero point's share of each column's sum, the column's scale, and its bias
    terms: Floats
    outputs: int
    takes_bytes: bool  # whether its inputs are uint8 or int16. Only x86 has a kernel for bytes.


@register_jitable
def mixed_length(length: int) -> int:
    return -(-length // MIXED) * MIXED


@inner_kernel
def mix_into(mixed: Floats, row: Floats) -> int:
    """Pad a row with zeros and mix it, as widely as its length allows. Returns that width."""
    for i in range(len(row)):
        mixed[i] = row[i]
    mixed[len(row) :] = 0
    blocks = len(mixed) // MIXED
    joined = min(blocks & -blocks, len(BLOCK_SIGNS))  # the largest power of two that divides `blocks`
    for block in range(blocks):
        mix(mixed, block * MIXED, BLOCK_SIGNS[block & (joined - 1)])
    span = 1
    while span < joined:
        for block in range(blocks):
            if not block & span:
                butterfly(mixed, block * MIXED, (block + span) * MIXED)
        span *= 2
    return joined * MIXED


@inner_kernel
def _largest_norm(row: Floats) -> float32:
    """Among the sets of values that share a short sum: the first two, or the last two, of each step."""
    top = float32(0)
    for start in range(0, len(row), 4 * STRETCH):
        steps, first, second = row[start:], float32(0), float32(0)
        for i in range(0, 4 * STRETCH, 4):
            first += steps[i] * steps[i] + steps[i + 1] * steps[i + 1]
            second += steps[i + 2] * steps[i + 2] + steps[i + 3] * steps[i + 3]
        top = larger(top, larger(first, second))
    return float32(np.sqrt(top))


@inner_kernel
def _largest_pair(row: Floats) -> float32:
    top = float32(0)
    for i in range(len(row) // 2):
        top = larger(top, abs(row[2 * i] + row[2 * i + 1]))
    return top


@kernel()
def quantise(x: Floats, to_bytes: bool) -> tuple[NDArray[np.int16], Floats]:
    """Mix and quantise activations, and return their scales too. They use only what cannot overflow.

    Bytes are returned in pairs as int16, so that what passes them on is compiled only once.
    """
    rows, depth = len(x), mixed_length(x.shape[1])
    out = np.empty((rows, depth // 2 if to_bytes else depth), int16)
    scales, mixed = np.empty(rows, float32), np.empty(depth, float32)
    limit = INT8_MAX if to_bytes else min(INT16_MAX, INT32_MAX // (INT8_MAX * depth))
    for row in range(rows):
        mix_into(mixed, x[row])
        scales[row] = largest_size(mixed) / limit
        if to_bytes and HAS_SHORT_SUMS:
            scales[row] = max(scales[row], _largest_norm(mixed) / MAX_INPUT_NORM)
        if to_bytes:
            round_into(out[row].view(uint8), mixed, float32(1) / scales[row], float32(BYTE_ZERO))
        else:
            round_into(out[row], mixed, float32(1) / scales[row], float32(0))
    return out, scales


@kernel()
def _quantise_weights(rows: Floats, for_short_sums: bool) -> tuple[NDArray[np.int8], Floats]:
    depth = mixed_length(rows.shape[1])
    out, scales = np.empty((len(rows), depth), np.int8), np.empty(len(rows), float32)
    mixed = np.empty(depth, float32)
    for row in range(len(rows)):
        gain = mix_into(mixed, rows[row])
        scale = largest_size(mixed) / INT8_MAX
        if for_short_sums:  # the instruction saturates if two neighbours times 255 do not fit int16
            scale = max(scale, _largest_pair(mixed) / INT8_MAX, _largest_norm(mixed) / MAX_WEIGHT_NORM)
        round_into(out[row], mixed, float32(1 / scale), float32(0))
        scales[row] = scale / gain
    return out, scales


def pack_panels(rows: Floats, bias: Floats, takes_bytes: bool) -> tuple[NDArray[np.int8], Floats]:
    """The panels and terms of an `Int8Weight`. `rows` fill whole panels."""
    values, scales = _quantise_weights(rows, takes_bytes and HAS_SHORT_SUMS)
    groups = values.view(int32 if takes_bytes else int16).reshape(len(rows) // COLUMNS, COLUMNS, -1)
    panels = groups.transpose(0, 2, 1).copy().view(np.int8)
    offsets = np.zeros(len(rows), float32)
    if takes_bytes and HAS_SHORT_SUMS:
        panels = _with_first_sums(panels)
    elif takes_bytes:
        offsets[:] = BYTE_ZERO * values.sum(axis=1, dtype=int32)
    terms = np.stack([term.reshape(-1, COLUMNS) for term in (offsets, scales, bias)], axis=1)
    return panels.reshape(len(panels), -1), terms


def _with_first_sums(panels: NDArray[np.int8]) -> NDArray[np.int8]:
    """Put before each stretch what cancels the zero point in its short sums, wrapped to int16."""
    stretches = panels.reshape(len(panels), -1, STRETCH, 4 * COLUMNS)
    totals = stretches.sum(axis=2, dtype=int16, keepdims=True)
    first_sums = (totals[..., ::2] + totals[..., 1::2]) * int16(-BYTE_ZERO)
    return np.concatenate([first_sums.view(np.int8), stretches], axis=2)


@inner_kernel
def _project_panel(
    inputs: NDArray[np.int16], scales: Floats, weight: Int8Weight, panel: int, out: Floats
) -> None:
    own, columns = weight.panels[panel : panel + 1], out[:, panel * COLUMNS :]
    if HAS_AVX2 and weight.takes_bytes:
        multiply(inputs.view(uint8), own, columns, False)
    else:
        multiply(inputs, own, columns, False)
    for row in range(len(inputs)):
        rescale(columns[row], weight.terms[panel], scales[row])


@kernel()
def project(x: Floats, weight: Int8Weight) -> Floats:
    """x @ weight.T + bias for a block of rows, on this thread. The result is padded to whole panels."""
    inputs, scales = quantise(x, weight.takes_bytes)
    out = np.empty((len(x), len(weight.panels) * COLUMNS), float32)
    for panel in range(len(weight.panels)):
        _project_panel(inputs, scales, weight, panel, out)
    return out


@kernel(parallel=True)
def linear(x: Floats, weight: Int8Weight) -> Floats:
    """x @ weight.T + bias, on all threads."""
    (inputs, scales), panels = quantise(x, weight.takes_bytes), len(weight.panels)
    out = np.empty((len(x), panels * COLUMNS), float32)
    for task in prange(-(-len(x) // BLOCK_ROWS) * panels):
        block, panel = divmod(signed(task), panels)
        first, last = block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS
        _project_panel(inputs[first:last], scales[first:last], weight, panel, out[first:last])
    return np.ascontiguousarray(out[:, : weight.outputs])
