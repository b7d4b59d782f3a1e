"""Comparing a run of float32 scores with one vector instruction, which the compiler does not find itself."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

__all__ = ["LANES", "lanes_at_most", "trailing_zeros"]

LANES = 32


def _lanes_at_most(typing_context: Any, scores: Any, first: Any, ceiling: Any) -> Any:
    """In a kernel: a mask whose bit k says whether `scores.flat[first + k] <= ceiling`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        run = ir.VectorType(ir.FloatType(), LANES)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        values = builder.load(builder.bitcast(builder.gep(data, [arguments[1]]), run.as_pointer()), align=4)
        ceilings = ir.Constant(run, None)
        for lane in range(LANES):
            ceilings = builder.insert_element(ceilings, arguments[2], cgutils.int32_t(lane))
        mask = builder.bitcast(builder.fcmp_ordered("<=", values, ceilings), ir.IntType(LANES))
        return builder.zext(mask, ir.IntType(64))

    return types.int64(types.float32[:, ::1], types.intp, types.float32), emit


lanes_at_most = intrinsic(_lanes_at_most)
