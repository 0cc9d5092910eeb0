"""Sixteen-lane vectors for Numba, whose own vectoriser cannot keep sums in registers across a loop.

They are portable LLVM vectors, which become AVX2, AVX-512 or NEON as the CPU allows. Arrays must be
contiguous, an index counts elements from the array's start, and nothing checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

LANES = 16

# A definition takes Numba's typing context first, and its callers do not.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

_I8, _I16, _I32, _F32 = ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.FloatType()
_FLOATS, _INTS = ir.VectorType(_F32, LANES), ir.VectorType(_I32, LANES)


class _Vector(types.Type):
    def __init__(self, is_float: bool) -> None:
        self.is_float = is_float
        super().__init__(f"Vector({is_float=})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, _FLOATS if vector.is_float else _INTS)  # type: ignore[no-untyped-call]


_floats, _ints = _Vector(is_float=True), _Vector(is_float=False)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, of: Any) -> Any:
    data = cgutils.create_struct_proxy(array_type)(context, builder, value=array).data
    return builder.bitcast(builder.gep(data, [index]), of.as_pointer())


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_I32, len(lanes)), lanes))


@intrinsic
def zero_floats(_: Any) -> Any:
    return _floats(), lambda *_: ir.Constant(_FLOATS, None)


@intrinsic
def zero_ints(_: Any) -> Any:
    return _ints(), lambda *_: ir.Constant(_INTS, None)


@intrinsic
def add_scaled(_: Any, total: Any, factor: Any, array: Any, index: Any) -> Any:
    """total + factor * array[index : index + LANES]"""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        loaded = builder.load(_address(context, builder, array, args[2], args[3], _FLOATS), align=4)
        factors = _pick(
            builder, builder.insert_element(ir.Constant(_FLOATS, None), args[1], _I32(0)), [0] * LANES
        )
        return builder.fadd(args[0], builder.fmul(factors, loaded, flags=["contract"]), flags=["contract"])

    return _floats(_floats, types.float32, array, types.int64), emit


@intrinsic
def add_pair_products(_: Any, total: Any, inputs: Any, at: Any, weights: Any, index: Any) -> Any:
    """Lane n gains inputs[at : at + 2] (int16) dot weights[index + 2n : index + 2n + 2] (int8).

    LLVM knows this shape as x86's `pmaddwd`, or VNNI's `vpdpwssd`.
    """

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        wide = ir.VectorType(_I32, 2 * LANES)
        pair = builder.load(
            _address(context, builder, inputs, args[1], args[2], ir.VectorType(_I32, 1)), align=2
        )
        pairs = builder.bitcast(_pick(builder, pair, [0] * LANES), ir.VectorType(_I16, 2 * LANES))
        address = _address(context, builder, weights, args[3], args[4], ir.VectorType(_I8, 2 * LANES))
        products = builder.mul(builder.sext(pairs, wide), builder.sext(builder.load(address, align=1), wide))
        even, odd = (_pick(builder, products, list(range(first, 2 * LANES, 2))) for first in (0, 1))
        return builder.add(args[0], builder.add(even, odd))

    return _ints(_ints, inputs, types.int64, weights, types.int64), emit


@intrinsic
def add_into(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """array[index : index + LANES] += vector, as float32"""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        address = _address(context, builder, array, args[0], args[1], _FLOATS)
        addend = args[2] if vector.is_float else builder.sitofp(args[2], _FLOATS)
        builder.store(builder.fadd(builder.load(address, align=4), addend), address, align=4)

    return types.void(array, types.int64, vector), emit
