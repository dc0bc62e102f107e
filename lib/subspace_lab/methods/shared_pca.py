"""PCA and kernel PCA for the large tables. They give scikit-learn's coordinates, up to the sign of each.

scikit-learn would decompose the rows, or measure their distances, once more. These take both from the other methods on
the split: see `sharing.py`.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from subspace_lab.methods import eigen
from subspace_lab.methods.base import (
    Array,
    Projection,
    Reducer,
    check_below_samples,
    check_positive,
    check_square_fits,
)
from subspace_lab.methods.graphs import distances_in_batches, shared_distances


class SharedPCA(Projection):
    """PCA (Huang & Yin, Eqs. 1 and 2). With `whiten`, each coordinate is divided by its standard deviation."""

    def __init__(self, n_components: int = 2, whiten: bool = False) -> None:
        self.n_components = n_components
        self.whiten = whiten

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X)
        check_below_samples("n_components", self.n_components, len(X))
        self.mean_ = X.mean(axis=0)
        scatter, axes = eigen.principal_axes(X - self.mean_, most=self.n_components + 1)  # one more, to check the cut
        d = eigen.available(self.n_components, len(scatter), "directions with any variance")
        eigen.check_principal_cut(scatter, d)
        self._keep(axes[:, :d] / (np.sqrt(scatter[:d] / (len(X) - 1)) if self.whiten else 1.0))
        return self


class SharedKPCA(Reducer):
    """Kernel PCA (Huang & Yin, section 2.2) with the Gaussian kernel exp(-d² / 2σ²)."""

    def __init__(self, n_components: int = 2, sigma: float = 1.0) -> None:
        self.n_components = n_components
        self.sigma = sigma

    def _kernel(self, squared: Array) -> Array:
        """Less 1, which centring takes away in any case. A wide kernel would otherwise lose its digits to that 1."""
        K = squared * (-0.5 / self.sigma**2)
        return np.expm1(K, out=K)

    def _centre(self, K: Array) -> Array:
        """About the training mean in the kernel's space, in place."""
        K -= self._column_means
        K -= K.mean(axis=1, keepdims=True)
        return K

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X)
        check_below_samples("n_components", self.n_components, len(X))
        check_positive("sigma", self.sigma)
        check_square_fits(len(X), "KPCA")
        K = self._kernel(shared_distances(X))
        self._X, self._column_means = X.copy(), K.mean(axis=0)
        self.embedding_, self._axes = eigen.embed(self._centre(K), self.n_components)
        self.n_components_ = self.embedding_.shape[1]
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        batches = distances_in_batches(self._new_rows(X), self._X)
        return np.vstack([self._centre(self._kernel(squared)) @ self._axes for _, squared in batches])
