"""Locally linear embedding (Huang & Yin, Eqs. 8 and 9)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse

from subspace_lab.errors import UsageError
from subspace_lab.kinds import Count, PositiveWeight
from subspace_lab.methods import eigen, graphs
from subspace_lab.methods.base import Array, Embedding

GAP = 1e-13  # eigenvalues of M that lie closer than this are equal up to rounding


def local_weights(within: Array, k: int, ridge: float, to_train: Array | None = None) -> sparse.csr_array:
    """Eq. 8: the rows of weights, summing to 1, with the least |x_i - Σ ω_ij x_j|² over the k nearest x_j.

    That error is ω'Gω for the Gram matrix G of the x_j - x_i, so ω is a multiple of G⁻¹1. `within` and `to_train` are
    squared distances among the training points, and from new points to them.
    """
    D = within if to_train is None else to_train
    index = graphs.smallest(D, k, np.arange(len(D)) if to_train is None else None)
    weights = np.ones(index.shape)
    for i, near in enumerate(index):
        d = D[i, near]
        if d.sum() <= graphs.NOISE * D[i].max():  # all neighbours are copies of the point
            continue
        between = within.take(len(within) * near[:, None] + near)  # a quicker within[np.ix_(near, near)]
        G = (d[:, None] + d - between) / 2  # (x_a - x)·(x_b - x) from three distances, whatever the number of features
        G.flat[:: k + 1] += ridge * d.sum()
        _, weights[i], failed = linalg.lapack.dposv(G.T, weights[i], lower=True)  # `linalg.solve` without its checks
        if failed:
            raise UsageError(f"reg={ridge!r} is too small: a local Gram matrix has no inverse. Try 0.001.")
    return graphs.rows_to_sparse(index, weights / weights.sum(axis=1, keepdims=True), len(within))


def _lowest_eigenpairs(W: sparse.csr_array, count: int, connected: bool) -> tuple[Array, Array]:
    """Eq. 9: Σ |y_i - Σ ω_ij y_j|² is least for the lowest non-constant eigenvectors of M = (I - W)'(I - W)."""
    n = W.shape[0]
    residual = sparse.eye_array(n, format="csr") - W
    M = (residual.T.tocsr() @ residual).toarray()
    M += 2 * linalg.norm(M, np.inf, check_finite=False) / n  # lifts the constant vector above all other eigenvalues
    if n <= max(eigen.DENSE, 5 * count) or not connected:
        return eigen.some_eigenpairs(M, 0, count)
    M[np.diag_indices(n)] += 1e-10
    factor = linalg.cholesky(M.T, lower=True, overwrite_a=True, check_finite=False)
    inverse, _ = linalg.lapack.dpotri(factor, lower=True, overwrite_c=True)
    values, V = eigen.largest_eigenpairs(inverse.T, count)  # the top of the inverse's spectrum is the bottom of M's
    return 1 / values - 1e-10, V


@dataclass(eq=False, repr=False)
class LLE(Embedding):
    """Locally linear embedding: coordinates that each point's neighbours rebuild with the weights of the input.

    These are Huang & Yin's Eqs. 8 and 9. The coordinates come in columns of unit length. A new point is placed by its
    weights on its nearest training points.

    Parameters
    ----------
    n_components : int, default=2
        The number of coordinates.
    n_neighbors : int, default=None
        The number of neighbours that rebuild each point. By default the first of 5, 10, 20, 40 and 80 that
        leaves the graph in one piece.
    reg : float, default=0.001
        This times the trace of each local Gram matrix is added to its diagonal.

    Attributes
    ----------
    n_neighbors_ : int
        The number of neighbours that was used.

    Examples
    --------
    One coordinate puts the points of three quarters of a circle in their order along it.

    >>> import numpy as np
    >>> from subspace_lab import LLE
    >>> angles = np.linspace(0, 1.5 * np.pi, 30)
    >>> arc = np.column_stack([np.cos(angles), np.sin(angles)])
    >>> position = LLE(1, n_neighbors=2).fit_transform(arc)[:, 0]
    >>> abs(np.corrcoef(position, angles)[0, 1]).round(2).item()
    1.0
    """

    n_components: Count = 2
    n_neighbors: Count | None = None
    reg: PositiveWeight = 1e-3

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X, squares=4)
        self._X, self._within = X.copy(), graphs.squared_distances(X)
        self.n_neighbors_ = graphs.joining_count(self._within) if self.n_neighbors is None else self.n_neighbors
        W = local_weights(self._within, self.n_neighbors_, self.reg)
        parts = graphs.components(W, "LLE collapses each to a point along its first axes. Raise n_neighbors.")
        count = min(max(self.n_components, parts.max()), len(X) - 1)
        values, V = _lowest_eigenpairs(W, min(count + 1, len(X) - 1), connected=parts.max() == 0)
        eigen.check_cut(values, self.n_components, GAP)  # the one further eigenvalue is for this
        V = eigen.break_ties(values[:count], V[:, :count], GAP)
        self.embedding_ = eigen.fix_signs(V[:, : self.n_components])
        self.n_components_ = self.n_components
        return self

    def transform(self, X: ArrayLike) -> Array:
        places = []
        for _, to_train in graphs.distances_in_batches(self._new_rows(X), self._X):
            places.append(local_weights(self._within, self.n_neighbors_, self.reg, to_train) @ self.embedding_)
            if self.n_neighbors is None:  # among many neighbours, the ridge would pull a training point off its place
                again = to_train.min(axis=1) <= GAP * self._within[0].max()
                places[-1][again] = self.embedding_[to_train[again].argmin(axis=1)]
        return np.vstack(places)
