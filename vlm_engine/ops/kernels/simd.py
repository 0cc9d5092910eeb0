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


@intrinsic
def stored_in(_: Any, array: Any, value: Any) -> Any:
    """Convert a float to the array's element type. uint16 stands for bfloat16, which NumPy lacks."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if array.dtype == types.float32:
            return args[1]
        rounded = builder.add(builder.bitcast(args[1], I32), I32(0x8000))
        return builder.trunc(builder.lshr(rounded, I32(16)), I16)

    return array.dtype(array, types.float32), emit


@intrinsic
def mix(_: Any, array: Any, start: Any) -> Any:
    """The Hadamard transform of `MIXED` floats from `start` on, in place.

    The product of two mixed vectors is `MIXED` times that of the originals.
    """

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        floats, lanes = ir.VectorType(F32, MIXED), range(MIXED)
        data = cgutils.create_struct_proxy(array)(context, builder, value=args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), floats.as_pointer())
        # These signs spread a constant evenly too, which the bare transform would pile into one value.
        signs = ir.Constant(floats, [(-1.0) ** (lane & lane >> 3).bit_count() for lane in lanes])
        values = builder.fmul(builder.load(address, align=4), signs)
        for bit in (1 << stage for stage in range(MIXED.bit_length() - 1)):
            signs = ir.Constant(floats, [-1.0 if lane & bit else 1.0 for lane in lanes])
            partners = pick(builder, values, [lane ^ bit for lane in lanes])
            values = builder.fadd(
                builder.fmul(values, signs, flags=["contract"]), partners, flags=["contract"]
            )
        builder.store(values, address, align=4)

    return types.void(array, types.int64), emit
