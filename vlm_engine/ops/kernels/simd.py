"""Single operations that Numba lacks, written in LLVM's portable vectors and scalars."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .compiler import intrinsic

I8, I16, I32, I64, F32 = ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.IntType(64), ir.FloatType()
MIXED = 64  # values in one Hadamard transform


def call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    """Emit a call to an LLVM intrinsic."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments, **options)


def pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    """Emit a shuffle that selects these lanes of a vector."""
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(I32, len(lanes)), lanes))


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    """`max`, in the one form whose reductions LLVM vectorises."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return call(builder, "llvm.maxnum.f32", F32, *args, fastmath=("nnan", "nsz"))

    return types.float32(types.float32, types.float32), emit


@intrinsic
def whole_power_of_two(_: Any, exponent: Any) -> Any:
    """2 ** exponent, for a whole float from -126 to 127."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        biased = builder.add(builder.fptosi(args[0], I32), I32(127))
        return builder.bitcast(builder.shl(biased, I32(23)), F32)

    return types.float32(types.float32), emit


def floats_at(context: Any, builder: Any, kind: Any, array: Any, start: Any, count: int) -> Any:
    """Emit the address of a vector of `count` floats, from element `start` of a contiguous array on."""
    data = cgutils.create_struct_proxy(kind)(context, builder, value=array).data
    return builder.bitcast(builder.gep(data, [start]), ir.VectorType(F32, count).as_pointer())


def spread(builder: Any, value: Any, count: int) -> Any:
    """Emit a vector that has the value in every lane."""
    return pick(
        builder, builder.insert_element(ir.VectorType(value.type, count)(None), value, I32(0)), [0] * count
    )


@intrinsic
def mix(_: Any, array: Any, start: Any, sign: Any) -> Any:
    """The Hadamard transform of `MIXED` floats from `start` on, times `sign`, in place.

    The product of two mixed vectors is `MIXED` times that of the originals.
    """

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        floats, lanes = ir.VectorType(F32, MIXED), range(MIXED)
        address = floats_at(context, builder, array, args[0], args[1], MIXED)
        # These signs spread a constant evenly too, which the bare transform would pile into one value.
        signs = ir.Constant(floats, [(-1.0) ** (lane & lane >> 3).bit_count() for lane in lanes])
        values = builder.fmul(
            builder.load(address, align=4), builder.fmul(signs, spread(builder, args[2], MIXED))
        )
        for bit in (1 << stage for stage in range(MIXED.bit_length() - 1)):
            signs = ir.Constant(floats, [-1.0 if lane & bit else 1.0 for lane in lanes])
            partners = pick(builder, values, [lane ^ bit for lane in lanes])
            values = builder.fadd(
                builder.fmul(values, signs, flags=["contract"]), partners, flags=["contract"]
            )
        builder.store(values, address, align=4)

    return types.void(array, types.int64, types.float32), emit


@intrinsic
def butterfly(_: Any, array: Any, first: Any, second: Any) -> Any:
    """Replace two runs of `MIXED` floats by their sum and difference, which doubles a transform's width."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        addresses = [floats_at(context, builder, array, args[0], start, MIXED) for start in args[1:]]
        a, b = (builder.load(address, align=4) for address in addresses)
        builder.store(builder.fadd(a, b), addresses[0], align=4)
        builder.store(builder.fsub(a, b), addresses[1], align=4)

    return types.void(array, types.int64, types.int64), emit
