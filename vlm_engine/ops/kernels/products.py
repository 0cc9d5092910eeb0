"""The GEMM microkernel that all kernels share: it keeps a tile of accumulators in the CPU's registers.

The right-hand matrix is packed in panels of `COLUMNS` columns, as [panels, steps, COLUMNS * group]. A step
takes four bytes of a left-hand row, which is a group of one float32, two int16 or four uint8, and multiplies
them with as many neighbouring values of each column. Numba's own vectoriser cannot do this.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from .compiler import HAS_AVX2, HAS_AVX512, Floats, inner_kernel, intrinsic
from .simd import F32, I8, I16, I32, I64, call, pick

# A tile's sums take 24 of AVX-512's 32 registers, or 12 of AVX2's 16.
ROWS = 6
LANES, VECTORS = (16, 4) if HAS_AVX512 else (8, 2)
COLUMNS = LANES * VECTORS
PREFETCH_BYTES, LINE_BYTES = 2048, 64

_FLOATS, _INTS, _SHORTS = ir.VectorType(F32, LANES), ir.VectorType(I32, LANES), ir.VectorType(I16, 2 * LANES)


def _add_floats(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    products = builder.fmul(builder.bitcast(left, _FLOATS), right, flags=["contract"])
    return builder.fadd(sums, products, flags=["contract"])


def _add_pairs(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    left = builder.bitcast(left, _SHORTS)
    if HAS_AVX2:
        name = "llvm.x86.avx512.pmaddw.d.512" if HAS_AVX512 else "llvm.x86.avx2.pmadd.wd"
        return builder.add(sums, call(builder, name, _INTS, left, right))
    products = builder.mul(*(builder.sext(side, ir.VectorType(I32, 2 * LANES)) for side in (left, right)))
    even, odd = (pick(builder, products, list(range(first, 2 * LANES, 2))) for first in (0, 1))
    return builder.add(sums, builder.add(even, odd))


def _add_quads(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    return call(builder, f"llvm.x86.avx512.vpdpbusd.{32 * LANES}", _INTS, sums, left, right)


def _from_bfloat16(builder: Any, bits: Any) -> Any:
    return builder.bitcast(builder.shl(builder.zext(bits, _INTS), _INTS([16] * LANES)), _FLOATS)


class _Arithmetic(NamedTuple):
    sums: Any
    add: Callable[..., Any]
    stored: Any  # one vector of a panel
    widen: Callable[..., Any] = lambda _, vector: vector


_ARITHMETIC = {
    (types.float32, types.float32): _Arithmetic(_FLOATS, _add_floats, _FLOATS),
    (types.float32, types.uint16): _Arithmetic(
        _FLOATS, _add_floats, ir.VectorType(I16, LANES), _from_bfloat16
    ),
    (types.int16, types.int16): _Arithmetic(_INTS, _add_pairs, _SHORTS),
    (types.int16, types.int8): _Arithmetic(
        _INTS, _add_pairs, ir.VectorType(I8, 2 * LANES), lambda builder, vector: builder.sext(vector, _SHORTS)
    ),
    (types.uint8, types.int8): _Arithmetic(_INTS, _add_quads, _INTS),  # needs VNNI
}


class _Tile:
    """Emits the unrolled LLVM code for one tile of the output."""

    def __init__(self, builder: Any, arithmetic: _Arithmetic, rows: int) -> None:
        self._builder, self._arithmetic = builder, arithmetic
        zero = ir.Constant(arithmetic.sums, None)
        self._sums = [[cgutils.alloca_once(builder, zero.type) for _ in range(VECTORS)] for _ in range(rows)]
        for cell in (cell for row in self._sums for cell in row):
            builder.store(zero, cell)

    def multiply(self, left: Any, panel: Any, steps: Any) -> None:
        builder, arithmetic = self._builder, self._arithmetic
        start = builder.bitcast(panel.data, arithmetic.stored.as_pointer())
        rows = [self._row(left, row, I32) for row in range(len(self._sums))]
        with cgutils.for_range(builder, steps) as step:
            at = builder.gep(start, [builder.mul(step.index, I64(VECTORS))])
            self._prefetch(at)
            loaded = [builder.load(builder.gep(at, [I64(n)]), align=1) for n in range(VECTORS)]
            columns = [arithmetic.widen(builder, vector) for vector in loaded]
            for row, cells in zip(rows, self._sums, strict=True):
                group = builder.load(builder.gep(row, [step.index]), align=1)
                spread = pick(builder, builder.insert_element(_INTS(None), group, I32(0)), [0] * LANES)
                for column, cell in zip(columns, cells, strict=True):
                    builder.store(arithmetic.add(builder, builder.load(cell), spread, column), cell)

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


@intrinsic
def _multiply_tile(_: Any, left: Any, panel: Any, steps: Any, out: Any, adds: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        a, b, c = (
            cgutils.create_struct_proxy(kind)(context, builder, value=args[index])
            for kind, index in ((left, 0), (panel, 1), (out, 3))
        )
        for rows in range(1, ROWS + 1):
            with builder.if_then(builder.icmp_signed("==", builder.extract_value(a.shape, 0), I64(rows))):
                tile = _Tile(builder, _ARITHMETIC[left.dtype, panel.dtype], rows)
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
