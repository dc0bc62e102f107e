"""A type for compiled loops: 64 bytes of floats that are added or multiplied in one instruction.

numba vectorises a plain loop itself, but keeps the running sums in memory. Lanes stay in the processor's registers,
which makes the tuned loops two to five times as fast. Each lane does just what the plain arithmetic would, so the bits
are the same on every processor; one with narrower registers takes several instructions.

Lanes work with + - * /, also with a number on one side. `load` and `store` check no bounds, so their arrays come from
`tiled` or `aligned`. Nothing here is needed to understand a method.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from subspace_lab.methods.base import Array

BYTES = 64
SINGLES, DOUBLES = 16, 8  # lanes of float32 and of float64


def aligned(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that begin on a line of the processor's cache."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + BYTES, np.uint8)
    start = -room.ctypes.data % BYTES
    return room[start : start + size].view(dtype).reshape(shape)


def tiled(rows: Array) -> Array:
    """As (tiles, features, lanes), with one row in each lane. Copies of the last row fill the last tile."""
    width = BYTES // rows.itemsize
    places = np.minimum(np.arange(math.ceil(len(rows) / width) * width), len(rows) - 1)
    tiles = aligned((len(places) // width, rows.shape[1], width), rows.dtype)
    tiles[...] = rows[places].reshape(len(tiles), width, -1).transpose(0, 2, 1)
    return tiles


def untiled(tiles: Array, n_rows: int) -> Array:
    return tiles.transpose(0, 2, 1).reshape(-1, tiles.shape[1])[:n_rows]


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, 8 * BYTES // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _AsVector(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.count))


def _as_lanes(context: Any, builder: Any, kind: Lanes, given: Any, values: Any) -> list[Any]:
    """The `values`, whose types are `given`, with each number among them repeated in all lanes."""
    empty, zero = ir.Constant(context.get_value_type(kind), None), ir.IntType(32)(0)
    from_first = ir.Constant(ir.VectorType(zero.type, kind.count), None)
    found = []
    for own, value in zip(given, values):
        if not isinstance(own, Lanes):
            first = builder.insert_element(empty, context.cast(builder, value, own, kind.dtype), zero)
            value = builder.shuffle_vector(first, empty, from_first)
        found.append(value)
    return found


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = signature.args[0]
    first = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
    return builder.bitcast(first, context.get_value_type(Lanes(array.dtype)).as_pointer())


def _call(builder: Any, name: str, lanes: Any, returns: Any) -> Any:
    """One of LLVM's own functions on vectors."""
    full_name = f"llvm.{name}.v{lanes.type.count}{lanes.type.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(returns, [lanes.type]), full_name)
    return builder.call(function, [lanes])


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """The entries from `start` on, counted through a C-contiguous array as if it were flat."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1)

    return (Lanes(array.dtype)(array, types.intp), code) if array.layout == "C" else None


@intrinsic
def store(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    """The reverse of `load`."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)

    return (types.none(array, types.intp, Lanes(array.dtype)), code) if array.layout == "C" else None


@intrinsic
def filled(typing: Any, number: Any) -> Any:
    """The number in every lane."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_lanes(context, builder, signature.return_type, signature.args, arguments)[0]

    return Lanes(number)(number), code


@intrinsic
def size_of(typing: Any, lanes: Any) -> Any:
    """np.abs(lanes)."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "fabs", arguments[0], arguments[0].type)

    return lanes(lanes), code


@intrinsic
def root_of(typing: Any, lanes: Any) -> Any:
    """np.sqrt(lanes)."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "sqrt", arguments[0], arguments[0].type)

    return lanes(lanes), code


@intrinsic
def least(typing: Any, lanes: Any) -> Any:
    """The smallest of the lanes."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "vector.reduce.fmin", arguments[0], arguments[0].type.element)

    return lanes.dtype(lanes), code


@intrinsic
def if_at_most(typing: Any, lanes: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    """np.where(lanes <= limit, then, otherwise)."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right, *choices = _as_lanes(context, builder, lanes, signature.args, arguments)
        return builder.select(builder.fcmp_ordered("<=", left, right), *choices)

    return lanes(lanes, limit, then, otherwise), code


def _teach_operator(operation: Callable[..., Any], instruction: str) -> None:
    @type_callable(operation)
    def typing(context: Any) -> Any:
        return lambda a, b: next((kind for kind in (a, b) if isinstance(kind, Lanes)), None)

    @lower_builtin(operation, Lanes, Lanes)
    @lower_builtin(operation, Lanes, types.Number)
    @lower_builtin(operation, types.Number, Lanes)
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sides = _as_lanes(context, builder, signature.return_type, signature.args, arguments)
        return getattr(builder, instruction)(*sides)


_teach_operator(operator.add, "fadd")
_teach_operator(operator.sub, "fsub")
_teach_operator(operator.mul, "fmul")
_teach_operator(operator.truediv, "fdiv")
