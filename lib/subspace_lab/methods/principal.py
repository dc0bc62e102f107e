"""Two uses of the principal components that scikit-learn does not offer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.utils import check_array

from subspace_lab.methods.base import Array, Projection, check_count, check_square_fits
from subspace_lab.methods.eigen import span


def nonlinearity_rate(X: ArrayLike, dimensions: ArrayLike) -> Array:
    """Huang & Yin's Eq. 18: the share of variance outside the first d principal components, for each d given."""
    rows, wanted = check_array(X, dtype=np.float64, ensure_min_samples=2), np.asarray(dimensions)
    for d in wanted.ravel().tolist():
        check_count("dimensions", d, least=0)
    check_square_fits(min(rows.shape), "The nonlinearity rate")
    rows = rows - rows.mean(axis=0)
    values = np.maximum(linalg.eigvalsh(rows @ rows.T if len(rows) < rows.shape[1] else rows.T @ rows), 0)
    if values[-1] == 0:
        raise ValueError("All samples are equal, so they have no nonlinearity rate.")
    beyond = np.append(np.cumsum(values)[::-1], 0) / values.sum()
    return beyond[np.minimum(wanted, len(values))]


class PrunedPCA(Projection):
    """The `n_components` principal components that follow the first `n_discarded`."""

    def __init__(self, n_components: int = 2, n_discarded: int = 0) -> None:
        self.n_components = n_components
        self.n_discarded = n_discarded

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X)
        self.mean_ = X.mean(axis=0)
        axes = span(X - self.mean_)
        rank, size = axes.shape[1], f"n_samples={len(X)} and n_features={X.shape[1]}"
        check_count("n_discarded", self.n_discarded, rank - 1, size, least=0)
        check_count("n_components", self.n_components, rank - self.n_discarded, size)
        self._keep(axes[:, self.n_discarded : self.n_discarded + self.n_components])
        return self
