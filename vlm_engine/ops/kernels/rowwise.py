"""Kernels that work on one row at a time: norms, activations and softmax."""

import math
from typing import Any

import numpy as np
from numpy import float32, int32
from numpy.typing import NDArray

from .compiler import Floats, inner_kernel, kernel
from .simd import larger, whole_power_of_two

LOG2_E = math.log2(math.e)
MAX_EXPONENT = 60.0
EXACT, ROUGH = 6, 3  # terms of the series to use, for errors of 1e-7 and of 8e-4
# The Taylor coefficients of 2 ** x.
SERIES = tuple(float32(math.log(2) ** term / math.factorial(term)) for term in range(EXACT + 1))
GELU_SLOPE, GELU_CUBIC = 2 * math.sqrt(2 / math.pi) * LOG2_E, 0.044715


@kernel(inline="always")
def power_of_two(x: float32, terms: int) -> float32:
    """2 ** x, for x <= MAX_EXPONENT. A call to libm would not vectorise."""
    x = larger(x, float32(-MAX_EXPONENT))
    whole, series = np.rint(x), SERIES[terms]
    for term in range(terms - 1, -1, -1):
        series = series * (x - whole) + SERIES[term]
    return float32(series * whole_power_of_two(whole))


@inner_kernel
def largest_size(row: Floats) -> float32:
    """The largest absolute value."""
    top = float32(1e-20)  # never zero, since callers divide by it
    for i in range(len(row)):
        top = larger(top, abs(row[i]))
    return top


@inner_kernel
def round_into(out: NDArray[Any], row: Floats, factor: float32, zero: float32) -> None:
    for i in range(len(row)):
        out[i] = int32(np.rint(row[i] * factor + zero))


@inner_kernel
def largest(row: Floats) -> float32:
    top: float32 = row[0]
    for i in range(len(row)):
        top = larger(top, row[i])
    return top


@inner_kernel
def exponentiate(scores: Floats, scale: float, is_exact: bool) -> float32:
    """The numerators of softmax(scores * scale), in place. Returns their sum, the denominator."""
    top, factor, total = largest(scores), float32(scale * LOG2_E), float32(0)
    for i in range(len(scores)):
        exponent = (scores[i] - top) * factor
        scores[i] = power_of_two(exponent, EXACT) if is_exact else power_of_two(exponent, ROUGH)
        total += scores[i]
    return total


@kernel()
def rms_norm(x: Floats, weight: Floats, eps: float) -> Floats:
    rows, width = x.shape
    out = np.empty((rows, width), float32)
    for row in range(rows):
        squares = float32(0)
        for i in range(width):
            squares += x[row, i] * x[row, i]
        scale = float32(1 / np.sqrt(squares / width + eps))
        for i in range(width):
            out[row, i] = x[row, i] * scale * weight[i]
    return out


@kernel()
def layer_norm(x: Floats, weight: Floats, bias: Floats, eps: float) -> Floats:
    rows, width = x.shape
    out = np.empty((rows, width), float32)
    for row in range(rows):
        total = squares = float32(0)
        for i in range(width):
            total += x[row, i]
        mean = total / float32(width)
        for i in range(width):
            squares += (x[row, i] - mean) * (x[row, i] - mean)
        scale = float32(1 / np.sqrt(squares / width + eps))
        for i in range(width):
            out[row, i] = (x[row, i] - mean) * scale * weight[i] + bias[i]
    return out


@kernel()
def swiglu(gate_and_up: Floats) -> Floats:
    rows, width = gate_and_up.shape[0], gate_and_up.shape[1] // 2
    out = np.empty((rows, width), float32)
    for row in range(rows):
        gate, up = gate_and_up[row, :width], gate_and_up[row, width:]
        for i in range(width):
            exponent = -larger(gate[i] * float32(LOG2_E), float32(-MAX_EXPONENT))
            out[row, i] = gate[i] * up[i] / (float32(1) + power_of_two(exponent, EXACT))
    return out


@inner_kernel
def gelu(x: Floats) -> None:
    """GELU's tanh approximation, in place, computed as x times a sigmoid."""
    for row in range(len(x)):
        for i in range(x.shape[1]):
            value = x[row, i]
            inner = value * (float32(GELU_SLOPE) + float32(GELU_SLOPE * GELU_CUBIC) * value * value)
            x[row, i] = value / (float32(1) + power_of_two(-larger(inner, float32(-MAX_EXPONENT)), ROUGH))


@inner_kernel
def add_into(x: Floats, addend: Floats) -> None:
    for row in range(len(x)):
        for i in range(x.shape[1]):
            x[row, i] += addend[row, i]
