"""Calls a student's function, and compares what it returns without minding how it is written."""

import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from subspace_lab.classroom.shapes import Shape, as_arrays, one_array, several_arrays

# Every scikit-learn estimator passes through sklearn.base. Plain helpers, such as `pairwise_distances`, do not.
FINISHED = (
    "subspace_lab.methods",
    "subspace_lab.experiments",
    "subspace_lab.papers.printed_statistics",
    "minisom",
    "statsmodels",
    "sklearn.base",
    "sklearn.decomposition",
    "sklearn.discriminant_analysis",
    "sklearn.manifold",
    "sklearn.neighbors",
)


def _importing(frame: FrameType | None, until: FrameType) -> bool:
    while frame and frame is not until:
        if frame.f_code.co_name == "<module>":
            return True
        frame = frame.f_back
    return False


def ask(function: Callable[..., Any], *arguments: Any, shape: Shape | Mapping[str, Shape] | None = None) -> Any:
    """Call a student's function on copies of the arrays given.

    Fails if the call runs a finished method. The code that runs is watched, not the names in the source, so it makes
    no difference how the method was imported. This stops a short cut; it is not a sandbox.

    Parameters
    ----------
    function : callable
        The answer.
    *arguments : object
        What to call it with.
    shape : tuple or mapping of str to tuple, optional
        What the result's shape must be, with None for any length; or the name and shape of each of several results.
        Anything else fails with advice.

    Returns
    -------
    ndarray or tuple of ndarray

    Examples
    --------
    >>> from subspace_lab.classroom import ask
    >>> ask(lambda x: [x, 2 * x], 3)
    array([3, 6])
    """
    used: list[str] = []
    here = sys._getframe()

    def watch(frame: FrameType, event: str, _: object) -> None:
        module = str(frame.f_globals.get("__name__")) if event == "call" and not used else ""
        if module.startswith(FINISHED) and not _importing(frame, here):
            used.append(module.partition(".")[0])

    copies = [argument.copy() if isinstance(argument, np.ndarray) else argument for argument in arguments]
    before = sys.getprofile()
    with redirect_stderr(sys.stdout):  # nbgrader gives no marks to a cell with anything on stderr, even a warning
        sys.setprofile(watch)
        try:
            result = function(*copies)
        finally:
            sys.setprofile(before)
    if used:
        raise AssertionError(f"Your answer runs a finished method of {used[0]}. Build it from NumPy and SciPy.")
    if result is None:
        raise AssertionError("Your function returned None. Is a `return` missing?")
    if shape is None:
        return as_arrays(result)
    return several_arrays(result, shape) if isinstance(shape, Mapping) else one_array(result, shape)


def close(found: ArrayLike, expected: ArrayLike) -> bool:
    """Whether the shapes are the same, and the numbers too up to rounding.

    Parameters
    ----------
    found, expected : array-like
        The student's result, and the right one.

    Returns
    -------
    bool

    Examples
    --------
    >>> from subspace_lab.classroom import close
    >>> close([0.1 + 0.2], [0.3]), close([[0.3]], [0.3])
    (True, False)
    """
    try:
        a, b = np.asarray(found, dtype=float), np.asarray(expected, dtype=float)
    except (TypeError, ValueError):
        return False
    return a.shape == b.shape and bool(np.allclose(a, b, rtol=1e-5, atol=1e-6))


def same_span(found: ArrayLike, expected: ArrayLike) -> bool:
    """Whether the columns are a basis of the same subspace, whatever their signs, lengths, order or rotation.

    Parameters
    ----------
    found, expected : array-like of shape (n_features, n_directions)
        The student's directions, and the right ones.

    Returns
    -------
    bool

    Examples
    --------
    >>> from subspace_lab.classroom import same_span
    >>> same_span([[-2], [-2]], [[1], [1]]), same_span([[1], [0]], [[1], [1]])
    (True, False)
    """
    a, b = np.asarray(found, dtype=float), np.asarray(expected, dtype=float)
    if a.shape != b.shape or not np.isfinite(a).all() or np.linalg.matrix_rank(a) < b.shape[1]:
        return False
    ours, theirs = np.linalg.qr(b)[0], np.linalg.qr(a)[0]
    return bool(np.linalg.norm(theirs - ours @ (ours.T @ theirs)) < 1e-4)
