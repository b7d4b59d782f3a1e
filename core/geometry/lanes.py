"""The two loops that the compiler does not vectorise by itself, written in its own language.

One finds the next low score in a row of float32 values. Its run of lanes may reach past the end of a row, so
the arrays need that much room after their last one. The other fills a table of squared distances.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..base.arrays import Floats, Singles
from .compiled import kernel

Place = int | np.intp

LANES = 32
_FUSED = ("contract",)
_QUERIES, PANEL = 4, 8  # the running sums of so many queries and points fit the registers


def _load(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=4)


def _vector(builder: Any, values: list[Any]) -> Any:
    vector = ir.Constant(ir.VectorType(values[0].type, len(values)), None)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


def _first_at_most(typing_context: Any, scores: Any, ceilings: Any, lift: Any) -> Any:
    """In a kernel: the first k with scores[k] ≤ ceilings[k] + lift, or LANES.

    Both are addresses, and `ceilings` may be None for zeros.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        most = _vector(builder, [arguments[2]] * LANES)
        if ceilings != types.none:
            most = builder.fadd(_load(builder, arguments[1], most.type), most)
        is_low = builder.fcmp_ordered("<=", _load(builder, arguments[0], most.type), most)
        mask = builder.bitcast(is_low, ir.IntType(LANES))
        return builder.zext(builder.cttz(mask, ir.IntType(1)(0)), ir.IntType(64))

    return types.int64(
        types.int64, types.none if ceilings == types.none else types.int64, types.float32
    ), emit


first_at_most = intrinsic(_first_at_most)


@kernel
def next_site(scores: Singles, row: Place, start: Place, first: Place, stop: Place, most: float) -> int:
    """The next site from `first` that scores at most `most`, or none before `stop`. Column 0 is `start`."""
    ceiling = np.float32(most + abs(most) * 2.0**-22)  # rounded upwards
    origin = np.int64(scores.ctypes.data) + 4 * (row * scores.shape[1] - start)
    for site in range(first, stop, LANES):
        lane: int = first_at_most(origin + 4 * site, None, ceiling)
        if lane < LANES:
            return site + lane
    return int(stop)


@kernel
def next_under(scores: Singles, row: Place, first: Place, stop: int, ceilings: Singles, lift: float) -> int:
    """The next column that scores at most its own ceiling plus `lift`, a sum that is rounded to float32."""
    origin = np.int64(scores.ctypes.data) + 4 * row * scores.shape[1]
    for column in range(first, stop, LANES):
        own = np.int64(ceilings.ctypes.data) + 4 * column
        lane: int = first_at_most(origin + 4 * column, own, np.float32(lift))
        if lane < LANES:
            return column + lane
    return stop


def _square_tile(typing_context: Any, panel: Any, features: Any, queries: Any, out: Any, mirror: Any) -> Any:
    """In a kernel: the squared distances from _QUERIES addresses to a panel of PANEL columns.

    They are summed in float64 and stored in float32, at `out` and transposed at `mirror`. Each of those is
    an address and the bytes from one line to the next.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole, run = ir.IntType(64), ir.VectorType(ir.DoubleType(), PANEL)
        before, loop, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
        builder.branch(loop)
        builder.position_at_end(loop)
        feature, totals, sums = builder.phi(whole), [builder.phi(run) for _ in range(_QUERIES)], []
        column = _load(builder, builder.add(arguments[0], builder.mul(feature, whole(8 * PANEL))), run)
        for query, total in enumerate(totals):
            address = builder.add(builder.extract_value(arguments[2], query), builder.mul(feature, whole(8)))
            apart = builder.fsub(column, _vector(builder, [_load(builder, address, run.element)] * PANEL))
            sums.append(builder.fadd(total, builder.fmul(apart, apart, flags=_FUSED), flags=_FUSED))
        following = builder.add(feature, whole(1))
        for value, new in zip([feature, *totals], [following, *sums], strict=True):
            value.add_incoming(ir.Constant(value.type, None), before)
            value.add_incoming(new, loop)
        builder.cbranch(builder.icmp_signed("<", following, arguments[1]), loop, after)
        builder.position_at_end(after)
        lines = [builder.fptrunc(total, ir.VectorType(ir.FloatType(), PANEL)) for total in sums]
        across = [
            _vector(builder, [builder.extract_element(line, whole(lane)) for line in lines])
            for lane in range(PANEL)
        ]
        for target, vectors in [(arguments[3], lines), (arguments[4], across)]:
            address = builder.extract_value(target, 0)
            for vector in vectors:
                builder.store(vector, builder.inttoptr(address, vector.type.as_pointer()), align=4)
                address = builder.add(address, builder.extract_value(target, 1))
        return context.get_dummy_value()

    lines = types.UniTuple(types.int64, 2)
    return types.none(types.int64, types.int64, types.UniTuple(types.int64, _QUERIES), lines, lines), emit


square_tile = intrinsic(_square_tile)


@kernel
def fill_squares(queries: Floats, points: Floats, panel: Floats, table: Singles, mirrored: bool) -> None:
    """`table` has whole panels each way, and a spare line. Queries that are the points are `mirrored`."""
    features, line = points.shape[1], 4 * table.shape[1]
    source, origin, last = np.int64(queries.ctypes.data), np.int64(table.ctypes.data), len(queries) - 1
    for first in range(0, len(points), PANEL):
        for lane in range(min(PANEL, len(points) - first)):
            for feature in range(features):
                panel[feature, lane] = points[first + lane, feature]
        for query in range(first if mirrored else 0, len(queries), _QUERIES):
            at, step, most = source + 8 * features * query, 8 * features, source + 8 * features * last
            four = at, min(at + step, most), min(at + 2 * step, most), min(at + 3 * step, most)
            out = origin + query * line + 4 * first, line
            spare = origin + (len(table) - 1) * line, 0 * line
            mirror = (origin + first * line + 4 * query, line) if mirrored else spare
            square_tile(np.int64(panel.ctypes.data), features, four, out, mirror)
