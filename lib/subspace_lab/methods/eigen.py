"""The eigenproblems behind the methods, and the rules that make their answers unique."""

import warnings
from contextlib import suppress

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from subspace_lab.errors import UsageError
from subspace_lab.methods.base import Array, check_count, check_square_fits

NULL = 1e-10  # an eigenvalue below this share of the largest counts as zero
TIE = 1e-8  # eigenvalues that differ by less than this share count as equal
ROUNDING = 1e-12  # a column whose spread is below this share of the largest holds only rounding errors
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


def warn_of_arbitrary_cut(count: int) -> None:
    warnings.warn(
        f"The cut after component {count} is arbitrary: it falls inside a repeated eigenvalue, where other "
        "components would do equally well. Keep more or fewer.",
        stacklevel=3,
    )


def check_cut(values: Array, count: int, gap: float) -> None:
    """Warn if the last eigenvalue that is kept and the first that is not lie within `gap`."""
    if 0 < count < len(values) and abs(values[count - 1] - values[count]) <= gap:
        warn_of_arbitrary_cut(count)


def check_principal_cut(variances: Array, count: int) -> None:
    """`check_cut` for principal components, whose variances may differ by many orders of magnitude."""
    if 0 < count < len(variances):
        check_cut(variances, count, TIE * variances[count])


def tie_gap(values: Array) -> float:
    """How close two eigenvalues must be to count as equal. One huge value does not make all the others ties."""
    return float(max(TIE * np.median(np.abs(values)), 1e-14 * np.abs(values).max()))


def unit_directions(values: Array, V: Array, count: int) -> Array:
    """The first `count` columns of V, made unique and scaled to unit length. Warns if that cut is arbitrary."""
    gap = tie_gap(values[:count])
    check_cut(values, count, gap)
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


def column_units(X: Array) -> Array:
    """The length of each column about its mean. A constant one gets the largest, so that dividing leaves it small."""
    lengths = X.std(axis=0) * np.sqrt(len(X))
    return np.where(lengths > ROUNDING * lengths.max(), lengths, lengths.max())


def _products(X: Array) -> Array:
    """The smaller of X'X and XX', so that wide data never meets a features x features matrix."""
    return X @ X.T if X.shape[0] < X.shape[1] else X.T @ X


def _rank(values: Array) -> int:
    return int(np.sum(values > NULL * values.max()))


def principal_axes(X: Array, energy: float = 1.0, most: int | None = None) -> tuple[Array, Array]:
    """The scatter along each principal axis of centred rows, and the axes (features x rank), largest first.

    With `energy` below 1 there are only enough to keep that share of the scatter, and there are never more than `most`.
    """
    check_square_fits(min(X.shape), "Finding the span of the data")
    values, V = largest_eigenpairs(_products(X), min(*X.shape, most if most and energy == 1 else len(X)))
    if values[0] <= 0:
        raise UsageError("All samples are equal, so there is nothing to project on.")
    rank = _rank(values)
    if rank < min(len(X) - 1, len(values)) and (units := column_units(X)).max() > 10 * units.min():
        rank = max(rank, _rank(linalg.eigvalsh(_products(X / units))))  # a column in large units hides the others
    among_samples = X.shape[0] < X.shape[1]  # V then holds the eigenvectors of XX'
    if rank > _rank(values):  # squaring has lost the small components; the slower SVD keeps them
        _, singular, rows = linalg.svd(X, full_matrices=False)
        values, V, among_samples = singular**2, rows.T, False
    count = rank
    if energy < 1:
        count = min(rank, int(np.searchsorted(np.cumsum(values), energy * values.sum())) + 1)
        check_principal_cut(values[:rank], count)
    values = values[:count][:most]
    V = np.ascontiguousarray(V[:, : len(values)])
    if among_samples:
        V = ((V / np.sqrt(values)).T @ X).T
    return values, fix_signs(V)


def span(X: Array, energy: float = 1.0, most: int | None = None) -> Array:
    """Orthonormal principal axes (features x rank) of centred rows: all, enough to keep `energy`, or `most`."""
    return principal_axes(X, energy, most)[1]


def leading_span(X: Array, n_principal: int | str | None, n_components: int) -> Array:
    """The axes within which a graph's projection looks for `n_components` directions: `n_principal`, or all for None.

    Along axes of little variance a few samples can be put anywhere, so in the whole span a projection fits noise.
    "auto" leaves it a quarter more axes than it has to find, and at least 20.
    """
    if n_principal is None:
        return span(X)
    count = max(20, n_components + n_components // 4) if n_principal == "auto" else n_principal
    check_count("n_principal", count, least=n_components)
    return span(X, most=int(count))


def whitener(B: Array) -> Array:
    """T with T'BT = I on the range of the positive semi-definite B."""
    values, V = linalg.eigh(B, driver="evd")
    keep = values > NULL * values[-1]
    if not keep.any():
        raise UsageError("The denominator of the criterion is zero: the samples or the graph's weights vanish.")
    return V[:, keep] / np.sqrt(values[keep])


def largest_quotients(A: Array, B: Array, rows: Array | None = None) -> tuple[Array, Array]:
    """Solve A v = λ B v on the range of B. Returns λ, largest first, and the v as columns with v'Bv = 1.

    Given the `rows` that B was made from, it tells a direction in small units from one in which B is zero.
    """
    T = whitener(B)
    if rows is not None and T.shape[1] < len(B):
        units = np.sqrt(column_units(rows) ** 2 + np.abs(B.diagonal()))
        if units.max() > 100 * units.min():  # otherwise B is singular for a reason of its own
            in_equal_units = whitener(B / units / units[:, None])
            if in_equal_units.shape[1] > T.shape[1]:
                T = in_equal_units / units[:, None]
    values, U = linalg.eigh(T.T @ A @ T, driver="evd")
    return values[::-1], T @ np.ascontiguousarray(U[:, ::-1])


def some_eigenpairs(A: Array, first: int, end: int, lower: bool = True) -> tuple[Array, Array]:
    """Those from `first` to `end` of a symmetric matrix, counted from the least, by its `lower` or upper triangle."""
    if end - first < len(A) / 2:
        values, V = linalg.eigh(A, lower=lower, subset_by_index=(first, end - 1))
        if len(values) == end - first:  # LAPACK may lose some, if they are copies of a repeated eigenvalue
            return values, V
    values, V = linalg.eigh(A, lower=lower, driver="evd")
    return values[first:end], V[:, first:end]


def largest_eigenpairs(A: Array, count: int) -> tuple[Array, Array]:
    """The `count` largest eigenvalues of a symmetric matrix, of which A holds the upper triangle, and their vectors."""
    n = len(A)

    def times(v: Array) -> Array:
        return linalg.blas.dsymv(1.0, A.T, v, lower=True)  # reads half of the matrix, so it takes half the time of @

    if n > max(DENSE, 5 * count):
        start, other_start = np.random.RandomState(0).standard_normal((2, n))
        with suppress(ArpackError):
            values, V = eigsh(LinearOperator(A.shape, times), count, which="LA", v0=start, tol=1e-10, maxiter=100)
            # From one start, Lanczos iteration can miss copies of a repeated eigenvalue. They would lead what is left.
            rest = LinearOperator(A.shape, lambda v: times(v) - V @ (values * (v @ V)))
            [largest_left], _ = eigsh(rest, 1, which="LA", v0=other_start, tol=1e-3, maxiter=100)
            if largest_left <= values[0] + 1e-13 * values[-1]:
                return values[::-1], V[:, ::-1]
    values, V = some_eigenpairs(A, n - count, n, lower=False)
    return values[::-1].copy(), V[:, ::-1]
