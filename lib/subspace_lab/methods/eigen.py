"""The eigenproblems behind the methods, and the rules that make their answers unique."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, eigsh

from subspace_lab.errors import UsageError
from subspace_lab.methods.base import Array, check_square_fits

NULL = 1e-10  # an eigenvalue below this share of the largest counts as zero
DENSE = 800  # up to this order a full decomposition is quicker than Lanczos iteration


def fix_signs(V: Array) -> Array:
    """The one sign rule: each column's first entry of largest size is positive."""
    size = np.abs(V)
    first = np.argmax(size >= (1 - 1e-8) * size.max(axis=-2, keepdims=True), axis=-2, keepdims=True)
    return V * np.where(np.take_along_axis(V, first, axis=-2) < 0, -1.0, 1.0)


def break_ties(values: Array, V: Array, gap: float) -> Array:
    """Rotate the columns whose eigenvalues lie within `gap` to a fixed basis in general position.

    Any basis of a repeated eigenvalue's space is a solution, and a solver's choice depends on rounding. Supervised
    LPP and LDA meet this whenever features outnumber samples, and there the choice moves the accuracy.
    """
    V = V.copy()
    for tied in np.split(np.arange(len(values)), np.flatnonzero(np.abs(np.diff(values)) > gap) + 1):
        if len(tied) > 1:
            probe = np.random.RandomState(0).standard_normal((len(tied), len(V))).T
            V[:, tied] = V[:, tied] @ np.linalg.qr(V[:, tied].T @ probe)[0]
    return V


def unit_directions(values: Array, V: Array, count: int) -> Array:
    """The first `count` columns of V, made unique and scaled to unit length."""
    gap = 1e-8 * np.abs(values[:count]).max()
    last = np.flatnonzero(np.abs(values - values[count - 1]) <= gap)[-1] + 1
    V = break_ties(values[:last], V[:, :last], gap)[:, :count]
    return fix_signs(V / np.linalg.norm(V, axis=0))


def available(wanted: int, found: int, what: str) -> int:
    """How many components can be kept; says so when that is fewer than were asked for."""
    if found == 0:
        raise UsageError(f"These samples give no {what}, so there is nothing to project on.")
    if found < wanted:
        warnings.warn(f"n_components={wanted}, but there are only {found} {what}: keeping those.", stacklevel=3)
    return min(wanted, found)


def span(X: Array, energy: float = 1.0) -> Array:
    """Orthonormal principal axes (features x rank) of centred rows: all, or enough to keep `energy`.

    Decomposes the smaller of X'X and XX', so wide data never meets a features x features matrix.
    """
    check_square_fits(min(X.shape), "Finding the span of the data")
    wide = X.shape[0] < X.shape[1]
    values, V = linalg.eigh(X @ X.T if wide else X.T @ X, driver="evd")
    values, V = values[::-1], V[:, ::-1]
    if values[0] <= 0:
        raise UsageError("All samples are equal, so there is nothing to project on.")
    rank = int(np.sum(values > NULL * values[0]))
    if energy < 1:
        rank = min(rank, int(np.searchsorted(np.cumsum(values), energy * values.sum())) + 1)
    V = np.ascontiguousarray(V[:, :rank])
    return fix_signs(X.T @ (V / np.sqrt(values[:rank])) if wide else V)


def whitener(B: Array) -> Array:
    """T with T'BT = I on the range of the positive semi-definite B."""
    values, V = linalg.eigh(B, driver="evd")
    keep = values > NULL * values[-1]
    if not keep.any():
        raise UsageError("The denominator of the criterion is zero: the samples or the graph's weights vanish.")
    return V[:, keep] / np.sqrt(values[keep])


def largest_quotients(A: Array, B: Array) -> tuple[Array, Array]:
    """Solve A v = λ B v on the range of B. Returns λ, largest first, and the v as columns with v'Bv = 1."""
    T = whitener(B)
    values, U = linalg.eigh(T.T @ A @ T, driver="evd")
    return values[::-1], T @ np.ascontiguousarray(U[:, ::-1])


def lanczos(product: Callable[[Array], Array], n: int, count: int) -> tuple[Array, Array]:
    """The `count` largest eigenvalues and their vectors, of the symmetric map `product` on n numbers."""
    start = np.random.RandomState(0).standard_normal(n)
    values, V = eigsh(LinearOperator((n, n), product, dtype=float), count, which="LA", v0=start, tol=1e-11)
    return values[::-1], V[:, ::-1]


def largest_eigenpairs(A: Array, count: int) -> tuple[Array, Array]:
    """The `count` largest eigenvalues and their vectors. Only the upper triangle of A is read."""
    n = len(A)
    if n > max(DENSE, 5 * count):
        columns = np.asfortranarray(A.T)  # the symmetric product reads half the memory of A @ v
        return lanczos(lambda v: linalg.blas.dsymv(1.0, columns, v, lower=1), n, count)
    values, V = linalg.eigh(A, lower=False, subset_by_index=(n - count, n - 1))
    return values[::-1], V[:, ::-1]
