"""The GEMM microkernel that all kernels share: it keeps a tile of accumulators in the CPU's registers.

The right-hand matrix is packed in panels of `COLUMNS` columns, each [steps, COLUMNS * group]. A step
takes four bytes of a left-hand row, which is a group of one float32, two int16 or four uint8, and multiplies
them with as many neighbouring values of each column. Numba's own vectoriser cannot do this.
"""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from .compiler import HAS_AVX2, HAS_AVX512, HAS_SSE2, HAS_VNNI, Floats, inner_kernel, intrinsic
from .simd import F32, I8, I16, I32, I64, call, floats_at, pick, spread

# A tile's sums take 24 of AVX-512's 32 registers, or 12 of AVX2's 16.
ROWS = 6
LANES, VECTORS = (16, 4) if HAS_AVX512 else (8, 2)
COLUMNS = LANES * VECTORS
PREFETCH_BYTES, LINE_BYTES = 2048, 64
# Without VNNI, products of bytes are summed in int16 for a stretch of steps, and only then widened.
HAS_SHORT_SUMS = HAS_AVX2 and not HAS_VNNI
STRETCH = 8

_FLOATS, _INTS, _SHORTS = ir.VectorType(F32, LANES), ir.VectorType(I32, LANES), ir.VectorType(I16, 2 * LANES)
_BYTES = ir.VectorType(I8, 4 * LANES)


def _add_floats(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    products = builder.fmul(builder.bitcast(left, _FLOATS), right, flags=["contract"])
    return builder.fadd(sums, products, flags=["contract"])


def _add_pairs(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    left = builder.bitcast(left, _SHORTS)
    if HAS_AVX2:
        name = "llvm.x86.avx512.pmaddw.d.512" if HAS_AVX512 else "llvm.x86.avx2.pmadd.wd"
        return builder.add(sums, call(builder, name, _INTS, left, right))
    halves = [list(range(first, 2 * LANES, 2)) for first in (0, 1)]
    if HAS_SSE2:  # LLVM knows this form as the same instruction, in narrower vectors
        products = builder.mul(*(builder.sext(side, ir.VectorType(I32, 2 * LANES)) for side in (left, right)))
        return builder.add(sums, builder.add(*(pick(builder, products, lanes) for lanes in halves)))
    for lanes in halves:  # ARM has no such instruction, but multiplies by one lane, widens and adds in one
        sides = pick(builder, left, lanes[:1] * LANES), pick(builder, right, lanes)
        sums = builder.add(sums, builder.mul(*(builder.sext(side, _INTS) for side in sides)))
    return sums


def _add_quads(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    return call(builder, f"llvm.x86.avx512.vpdpbusd.{32 * LANES}", _INTS, sums, left, right)


def _add_byte_pairs(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    name = "llvm.x86.avx512.pmaddubs.w.512" if HAS_AVX512 else "llvm.x86.avx2.pmadd.ub.sw"
    sums = builder.add(sums, call(builder, name, _SHORTS, builder.bitcast(left, _BYTES), right))
    # Empty assembly keeps the additions in order. LLVM would regroup them, and run out of registers.
    return builder.asm(ir.FunctionType(_SHORTS, [_SHORTS]), "", "=v,0", [sums], side_effect=True)


class _Arithmetic(NamedTuple):
    sums: Any
    add: Callable[..., Any]
    stored: Any  # one vector of a panel
    widen: Callable[..., Any] = lambda _, vector: vector


_ARITHMETIC = {
    (types.float32, types.float32): _Arithmetic(_FLOATS, _add_floats, _FLOATS),
    (types.int16, types.int16): _Arithmetic(_INTS, _add_pairs, _SHORTS),
    (types.int16, types.int8): _Arithmetic(
        _INTS, _add_pairs, ir.VectorType(I8, 2 * LANES), lambda builder, vector: builder.sext(vector, _SHORTS)
    ),
    (types.uint8, types.int8): (
        _Arithmetic(_INTS, _add_byte_pairs, _BYTES)
        if HAS_SHORT_SUMS
        else _Arithmetic(_INTS, _add_quads, _INTS)
    ),
}


class _Tile:
    """Emits the unrolled LLVM code for one tile of the output."""

    def __init__(self, builder: Any, arithmetic: _Arithmetic, rows: int) -> None:
        self._builder, self._arithmetic = builder, arithmetic
        zero = ir.Constant(arithmetic.sums, None)
        self._memory = cgutils.alloca_once(builder, zero.type, size=rows * VECTORS)
        cells = [builder.gep(self._memory, [I64(index)]) for index in range(rows * VECTORS)]
        for cell in cells:
            builder.store(zero, cell)
        self._sums = [cells[row * VECTORS : (row + 1) * VECTORS] for row in range(rows)]

    def multiply(self, left: Any, panel: Any, steps: Any) -> None:
        with cgutils.for_range(self._builder, steps) as step:
            self._add_step(self._sums, left, step.index, self._columns(panel, step.index))

    def _columns(self, panel: Any, step: Any) -> list[Any]:
        builder, arithmetic = self._builder, self._arithmetic
        start = builder.bitcast(panel.data, arithmetic.stored.as_pointer())
        at = builder.gep(start, [builder.mul(step, I64(VECTORS))])
        self._prefetch(at)
        loaded = [builder.load(builder.gep(at, [I64(n)]), align=1) for n in range(VECTORS)]
        return [arithmetic.widen(builder, vector) for vector in loaded]

    def _add_step(self, sums: list[list[Any]], left: Any, step: Any, columns: list[Any]) -> None:
        builder = self._builder
        for row, cells in enumerate(sums):
            group = builder.load(builder.gep(self._row(left, row, I32), [step]), align=1)
            groups = spread(builder, group, LANES)
            for column, cell in zip(columns, cells, strict=True):
                builder.store(self._arithmetic.add(builder, builder.load(cell), groups, column), cell)

    def write(self, out: Any, adds: Any) -> None:
        builder = self._builder
        for row, cells in enumerate(self._sums):
            for index, cell in enumerate(cells):
                sums, address = builder.load(cell), builder.gep(self._row(out, row, _FLOATS), [I64(index)])
                sums = sums if sums.type == _FLOATS else builder.sitofp(sums, _FLOATS)
                added = builder.fadd(builder.load(address, align=4), sums)
                builder.store(builder.select(adds, added, sums), address, align=4)

    def _row(self, matrix: Any, row: int, of: Any) -> Any:
        offset = self._builder.mul(self._builder.extract_value(matrix.strides, 0), I64(row))
        return cgutils.pointer_add(self._builder, matrix.data, offset, of.as_pointer())

    def _prefetch(self, at: Any) -> None:
        """The CPU's own prefetcher stops at the end of each page of memory."""
        stored = self._arithmetic.stored
        step_bytes = VECTORS * stored.count * getattr(stored.element, "width", 32) // 8
        for offset in range(PREFETCH_BYTES, PREFETCH_BYTES + step_bytes, LINE_BYTES):
            ahead = self._builder.gep(self._builder.bitcast(at, I8.as_pointer()), [I64(offset)])
            call(self._builder, "llvm.prefetch.p0", ir.VoidType(), ahead, I32(0), I32(3), I32(1))


class _ShortSumTile(_Tile):
    """Multiplies bytes without VNNI, at nearly twice the rate of int16.

    In the panel, each stretch starts with an extra step: the int16 sums' first values, which cancel the
    left-hand zero point. The sums may wrap on the way. `quantised.py` sees to it that their ends fit.
    """

    def multiply(self, left: Any, panel: Any, steps: Any) -> None:
        builder = self._builder
        short_sums = [[cgutils.alloca_once(builder, _SHORTS) for _ in row] for row in self._sums]
        with cgutils.for_range(builder, builder.udiv(steps, I64(STRETCH))) as stretch:
            first, stored = (builder.mul(stretch.index, I64(length)) for length in (STRETCH, STRETCH + 1))
            starts = self._columns(panel, stored)
            for cells in short_sums:
                for start, cell in zip(starts, cells, strict=True):
                    builder.store(builder.bitcast(start, _SHORTS), cell)
            for step in range(STRETCH):
                columns = self._columns(panel, builder.add(stored, I64(step + 1)))
                self._add_step(short_sums, left, builder.add(first, I64(step)), columns)
            for short, cell in zip(chain(*short_sums), chain(*self._sums), strict=True):
                sums = _add_pairs(builder, builder.load(cell), builder.load(short), _SHORTS([1] * 2 * LANES))
                builder.store(sums, cell)
            # The short sums need all the registers, so the totals must stay in memory.
            pin = ir.FunctionType(ir.VoidType(), [self._memory.type])
            builder.asm(pin, "", "r,~{memory}", [self._memory], side_effect=True)


@intrinsic
def _multiply_tile(_: Any, left: Any, panel: Any, steps: Any, out: Any, adds: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        a, b, c = (
            cgutils.create_struct_proxy(kind)(context, builder, value=args[index])
            for kind, index in ((left, 0), (panel, 1), (out, 3))
        )
        tile_type = _ShortSumTile if HAS_SHORT_SUMS and left.dtype == types.uint8 else _Tile
        for rows in range(1, ROWS + 1):
            with builder.if_then(builder.icmp_signed("==", builder.extract_value(a.shape, 0), I64(rows))):
                tile = tile_type(builder, _ARITHMETIC[left.dtype, panel.dtype], rows)
                tile.multiply(a, b, args[2])
                tile.write(c, args[4])

    return types.void(left, panel, types.int64, out, types.boolean), emit


@inner_kernel
def multiply(left: NDArray[Any], panels: NDArray[Any], out: Floats, adds: bool) -> None:
    """out = left @ panels, or += if `adds`. Rows must be contiguous, and `out` must fit whole panels."""
    steps = left.shape[1] * left.itemsize // 4
    for panel in range(len(panels)):
        for row in range(0, len(left), ROWS):
            _multiply_tile(left[row : row + ROWS], panels[panel], steps, out[row:, panel * COLUMNS :], adds)


@intrinsic
def rescale(_: Any, sums: Any, terms: Any, scale: Any) -> Any:
    """sums = (sums - terms[0]) * terms[1] * scale + terms[2], for one panel's columns."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        address = floats_at(context, builder, sums, args[0], I64(0), COLUMNS)
        offsets, scales, bias = (
            builder.load(floats_at(context, builder, terms, args[1], I64(row * COLUMNS), COLUMNS), align=4)
            for row in range(3)
        )
        scales = builder.fmul(scales, spread(builder, args[2], COLUMNS))
        scaled = builder.fmul(builder.fsub(builder.load(address, align=4), offsets), scales)
        builder.store(builder.fadd(scaled, bias), address, align=4)

    return types.void(sums, terms, types.float32), emit
