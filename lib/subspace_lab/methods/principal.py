"""Two uses of the principal components that scikit-learn does not offer."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from subspace_lab.kinds import Count, Whole
from subspace_lab.methods.base import Array, Projection, as_usage_error, check_count, validated
from subspace_lab.methods.eigen import check_principal_cut, principal_axes


def nonlinearity_rate(X: ArrayLike, dimensions: ArrayLike) -> Array:
    """The share of the variance that lies outside the first d principal components: Huang & Yin's Eq. 18.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The samples.
    dimensions : int or array-like of int
        The values of d, each at least 0.

    Returns
    -------
    ndarray of the shape of `dimensions`
        The rate for each d, from 0 to 1.

    Examples
    --------
    >>> from subspace_lab import nonlinearity_rate
    >>> nonlinearity_rate([[-2, 0], [2, 0], [0, -1], [0, 1]], [0, 1, 2]).round(2)
    array([1. , 0.2, 0. ])
    """
    with as_usage_error():
        rows = check_array(X, dtype=np.float64, ensure_min_samples=2)
    wanted = np.asarray(dimensions)
    for d in wanted.ravel().tolist():
        check_count("dimensions", d, least=0)
    values, _ = principal_axes(rows - rows.mean(axis=0))
    beyond = np.append(np.cumsum(values[::-1])[::-1], 0) / values.sum()  # Eq. 18: 1 - (λ_1 + ... + λ_d) / Σ λ
    return beyond[np.asarray(np.minimum(wanted, len(values)), dtype=int)]


@dataclass(eq=False, repr=False)
class PrunedPCA(Projection):
    """PCA without its first components, which in images of faces mostly hold the lighting (Qiao, section 4.2).

    Parameters
    ----------
    n_components : int, default=2
        The number of principal components to keep.
    n_discarded : int, default=0
        The number of leading ones to pass over first.

    Examples
    --------
    >>> from subspace_lab import PrunedPCA
    >>> X = [[-9, 0], [9, 0], [0, -1], [0, 1]]
    >>> abs(PrunedPCA(1, n_discarded=1).fit(X).components_).round(2)
    array([[0., 1.]])
    """

    n_components: Count = 2
    n_discarded: Whole = 0

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = validated(self, X, ensure_min_samples=2)
        self.mean_ = X.mean(axis=0)
        variances, axes = principal_axes(X - self.mean_, most=self.n_discarded + self.n_components + 1)
        rank, size = axes.shape[1], f"n_samples={len(X)} and n_features={X.shape[1]}"
        check_count("n_discarded", self.n_discarded, rank - 1, size, least=0)
        check_count("n_components", self.n_components, rank - self.n_discarded, size)
        first, end = self.n_discarded, self.n_discarded + self.n_components
        check_principal_cut(variances, first)
        check_principal_cut(variances, end)
        self._keep(axes[:, first:end])
        return self
