"""Turns whatever an answer returns into arrays, and says in a student's terms if their shapes are wrong."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

Shape: TypeAlias = tuple[int | None, ...]  # None stands for any length


def as_arrays(value: Any) -> Any:
    """An array, or a tuple of them for a tuple or a list of unequal parts."""
    if isinstance(value, tuple):
        return tuple(map(as_arrays, value))
    try:
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    except ValueError:  # a list of arrays that differ in shape
        return as_arrays(tuple(value))
    return array.real if np.iscomplexobj(array) and np.allclose(array.imag, 0) else array


def _fits(found: tuple[int, ...], wanted: Shape) -> bool:
    return len(found) == len(wanted) and all(length in (None, own) for own, length in zip(found, wanted))


def _advice(found: tuple[int, ...], wanted: Shape) -> str:
    if not wanted:
        return "Sum or average over every axis, or take the number out with `.item()`."
    if _fits(found[::-1], wanted):
        return "Rows and columns have changed places: transpose it."
    if len(found) > len(wanted) and _fits(tuple(length for length in found if length != 1), wanted):
        return "Drop the axis of length 1, which `keepdims=True` or a pair of brackets leaves behind."
    if len(found) < len(wanted) and _fits(found, tuple(length for length in wanted if length != 1)):
        return "Keep the axis of length 1: a slice such as `[:, :1]` does, and an index such as `[:, 0]` does not."
    return "The docstring says what each axis stands for. Print the shapes on the way, to see where yours differ."


def one_array(value: Any, wanted: Shape | None, what: str = "the result") -> Any:
    """`value` as an array of real numbers of the wanted shape."""
    array = as_arrays(list(value) if isinstance(value, tuple) else value)
    if isinstance(array, tuple):
        raise AssertionError(f"Return one array as {what}, not {len(array)} parts that differ in shape.")
    if np.iscomplexobj(array):
        raise AssertionError(f"There are complex numbers in {what}. For symmetric matrices use `eigh`, not `eig`.")
    if array.dtype.kind not in "biuf":
        raise AssertionError(f"Return numbers as {what}, not a {type(value).__name__} such as {value!r:.60}.")
    if wanted is not None and not _fits(array.shape, wanted):
        expected = f"have the shape {str(wanted).replace('None', 'any')}" if wanted else "be a single number"
        found = f"has the shape {array.shape}" if array.shape else "is a single number"
        raise AssertionError(f"Here {what} should {expected}, but it {found}. {_advice(array.shape, wanted)}")
    return array


def several_arrays(value: Any, wanted: Mapping[str, Shape]) -> tuple[Any, ...]:
    """The parts of `value` as arrays. `wanted` gives each part's name and shape, in order."""
    only_numbers = all(shape == () for shape in wanted.values())
    is_several = isinstance(value, tuple | list) or (only_numbers and np.ndim(value) == 1)
    parts = list(value) if is_several else [value]
    in_order = ", then ".join(wanted)
    if len(parts) != len(wanted):
        raise AssertionError(f"Return {len(wanted)} values, with commas between: {in_order}. Yours has {len(parts)}.")
    arrays = [one_array(part, None, what) for part, what in zip(parts, wanted)]
    shapes = [array.shape for array in arrays]
    if not all(map(_fits, shapes, wanted.values())) and all(map(_fits, shapes[::-1], wanted.values())):
        raise AssertionError(f"The values seem to be swapped. Return {in_order}.")
    return tuple(one_array(array, shape, what) for array, (what, shape) in zip(arrays, wanted.items()))
