"""Calls a student's function, and compares what it returns without minding how it is written."""

import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr
from types import FrameType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Shape: TypeAlias = tuple[int | None, ...]  # None stands for any length
# Every scikit-learn estimator passes through sklearn.base. Plain helpers, such as `pairwise_distances`, do not.
FINISHED = (
    "subspace_lab.methods",
    "subspace_lab.experiments",
    "subspace_lab.papers",
    "minisom",
    "statsmodels",
    "sklearn.base",
    "sklearn.decomposition",
    "sklearn.discriminant_analysis",
    "sklearn.manifold",
    "sklearn.neighbors",
)


def ask(function: Callable[..., Any], *arguments: Any, shape: Shape | Mapping[str, Shape] | None = None) -> Any:
    """Call a student's function on copies of the arrays given.

    Fails if the call runs a finished method. The code that runs is watched, not the names in the source, so it makes
    no difference how the method was imported. This stops a short cut; it is not a sandbox.

    `shape` is what the result's shape must be, with None for any length; or the name and shape of each of several
    results. Anything else fails with advice.
    """
    ran: set[str] = set()  # the modules whose code ran, other than as part of an import
    importing = 0

    def watch(frame: FrameType, event: str, _: object) -> None:
        nonlocal importing
        if frame.f_code.co_name == "<module>":
            importing += {"call": 1, "return": -1}.get(event, 0)
        elif event == "call" and not importing:
            ran.add(str(frame.f_globals.get("__name__")))

    copies = [argument.copy() if isinstance(argument, np.ndarray) else argument for argument in arguments]
    before = sys.getprofile()
    with redirect_stderr(sys.stdout):  # nbgrader gives no marks to a cell with anything on stderr, even a warning
        sys.setprofile(watch)
        try:
            result = function(*copies)
        finally:
            sys.setprofile(before)
    if used := {module.partition(".")[0] for module in ran if module.startswith(FINISHED)}:
        packages = " and ".join(sorted(used))
        raise AssertionError(f"Your answer runs a finished method of {packages}. Build it from NumPy and SciPy.")
    if result is None:
        raise AssertionError("Your function returned None. Is a `return` missing?")
    if shape is None:
        return _as_arrays(result)
    return _several_arrays(result, shape) if isinstance(shape, Mapping) else _one_array(result, shape)


def _as_arrays(value: Any) -> Any:
    """An array, or a tuple of them for a tuple or a list of unequal parts."""
    if isinstance(value, tuple):
        return tuple(map(_as_arrays, value))
    try:
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    except ValueError:  # a list of arrays that differ in shape
        return _as_arrays(tuple(value))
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


def _one_array(value: Any, wanted: Shape | None, what: str = "the result") -> Any:
    """`value` as an array of real numbers of the wanted shape."""
    array = _as_arrays(list(value) if isinstance(value, tuple) else value)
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


def _several_arrays(value: Any, wanted: Mapping[str, Shape]) -> tuple[Any, ...]:
    """The parts of `value` as arrays. `wanted` gives each part's name and shape, in order."""
    only_numbers = all(shape == () for shape in wanted.values())
    is_several = isinstance(value, tuple | list) or (only_numbers and np.ndim(value) == 1)
    parts = list(value) if is_several else [value]
    in_order = ", then ".join(wanted)
    if len(parts) != len(wanted):
        raise AssertionError(f"Return {len(wanted)} values, with commas between: {in_order}. Yours has {len(parts)}.")
    arrays = [_one_array(part, None, what) for part, what in zip(parts, wanted)]
    shapes = [array.shape for array in arrays]
    if not all(map(_fits, shapes, wanted.values())) and all(map(_fits, shapes[::-1], wanted.values())):
        raise AssertionError(f"The values seem to be swapped. Return {in_order}.")
    return tuple(_one_array(array, shape, what) for array, (what, shape) in zip(arrays, wanted.items()))


def close(found: ArrayLike, expected: ArrayLike) -> bool:
    """Whether the student's result has the shape of the right one, and its numbers too up to rounding."""
    try:
        a, b = np.asarray(found, dtype=float), np.asarray(expected, dtype=float)
    except (TypeError, ValueError):
        return False
    return a.shape == b.shape and bool(np.allclose(a, b, rtol=1e-5, atol=1e-6))


def same_span(found: ArrayLike, expected: ArrayLike) -> bool:
    """Whether the columns are a basis of the same subspace, whatever their signs, lengths, order or rotation."""
    a, b = np.asarray(found, dtype=float), np.asarray(expected, dtype=float)
    if a.shape != b.shape or not np.isfinite(a).all() or np.linalg.matrix_rank(a) < b.shape[1]:
        return False
    ours, theirs = np.linalg.qr(b)[0], np.linalg.qr(a)[0]
    return bool(np.linalg.norm(theirs - ours @ (ours.T @ theirs)) < 1e-4)
