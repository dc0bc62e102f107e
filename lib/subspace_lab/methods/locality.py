"""Linear projections that keep a fixed graph's neighbours together (Huang & Yin, sections 2.3 and 2.4)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from subspace_lab.methods import eigen
from subspace_lab.methods.base import Array, Projection, check_below_samples, check_square_fits
from subspace_lab.methods.graphs import class_graph, knn_graph, squared_distances
from subspace_lab.methods.lle import local_weights


class LPP(Projection):
    """Locality preserving projection, Eqs. 10 to 12, solved as X'WX v = λ X'DX v in the span of the data.

    W is the k-NN graph, or with `supervised` joins all pairs of one class. `weight` is "heat", exp(-d² / 2σ²) with
    σ by default the mean edge length, or "cosine". Directions have unit length. Those with λ < 0.001 do not keep
    neighbours together and are dropped with a warning, so a supervised fit keeps about classes - 1.
    """

    def __init__(
        self,
        n_components: int = 2,
        n_neighbors: int = 5,
        weight: str = "heat",
        sigma: float | None = None,
        supervised: bool = False,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.weight = weight
        self.sigma = sigma
        self.supervised = supervised

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.supervised
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        labels = validate_data(self, X, y)[1] if self.supervised else None
        X = self._training_rows(X)
        check_below_samples("n_components", self.n_components, len(X))
        if labels is None:
            W = knn_graph(X, self.n_neighbors, self.weight, self.sigma)
        else:
            W = class_graph(X, labels, self.weight, self.sigma)
        self.mean_ = X.mean(axis=0)
        axes = eigen.span(X - self.mean_)
        Z = (X - self.mean_) @ axes
        self._keep(self._directions(Z.T @ (W @ Z), Z.T @ (W.sum(axis=1)[:, None] * Z), axes))
        return self

    def _directions(self, A: Array, B: Array, axes: Array) -> Array:
        values, V = eigen.largest_quotients(A, B)
        useful = max(1, int(np.sum(values >= 1e-3)))
        count = eigen.available(self.n_components, useful, "directions that keep neighbours together")
        self.eigenvalues_ = values[:count]
        return eigen.unit_directions(values[:useful], axes @ V[:, :useful], count)


class OLPP(LPP):
    """LPP's quotient, maximised one direction at a time in the orthogonal complement of the earlier ones."""

    def _directions(self, A: Array, B: Array, axes: Array) -> Array:
        values, V = eigen.largest_quotients(A, B)
        V = eigen.break_ties(values, axes @ V, 1e-8)
        count = eigen.available(self.n_components, len(values), "directions with any variance")
        overlap = V.T @ V  # in the basis V, B is the identity, A is diagonal, and this is the inner product
        found = np.eye(len(values), 1)
        while found.shape[1] < count:
            free = linalg.qr(overlap @ found)[0][:, found.shape[1] :]
            quotients, U = linalg.eigh(free.T @ (values[:, None] * free), driver="evd")
            best = free @ U[:, quotients >= quotients[-1] - 1e-8]
            tie_break = np.random.RandomState(0).standard_normal(len(V)) @ V @ best
            found = np.column_stack([found, best @ tie_break / np.linalg.norm(tie_break)])
        self.eigenvalues_ = values @ found**2
        return eigen.fix_signs(np.linalg.qr(V @ found)[0])


class ONPP(Projection):
    """Orthonormal directions along which LLE's weights W still rebuild each point.

    They are the lowest eigenvectors of X'(I - W)'(I - W)X in the span of the data. Directions with little variance
    win that contest for free, so on noisy data put a PCA in front.
    """

    def __init__(self, n_components: int = 2, n_neighbors: int = 5) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X)
        check_below_samples("n_neighbors", self.n_neighbors, len(X))
        check_below_samples("n_components", self.n_components, len(X))
        check_square_fits(len(X), "ONPP")
        self.mean_ = X.mean(axis=0)
        axes = eigen.span(X - self.mean_)
        Z = (X - self.mean_) @ axes
        residual = Z - local_weights(squared_distances(X), self.n_neighbors, 1e-3) @ Z
        values, V = linalg.eigh(residual.T @ residual)
        count = eigen.available(self.n_components, len(values), "directions with any variance")
        self._keep(eigen.unit_directions(values, axes @ V, count))
        return self
