"""The discriminant methods of Qiao, Zhang & Chen. Each is one eigenproblem, A w = λ B w:

    method       A               B
    RDA          S_b             S_t + α I                   Eq. 2
    LapLDA       S_b             S_t + α X'LX                Eq. 5
    SDA          S_b             S_t + α X'LX + β I          Eq. 6
    GPDA         S_b + α X'X     S_t                         Eq. 7
    CompactSDA   S_t             X'LX                        Eq. 8

Scatter matrices are sums over the labelled rows; X'LX and X'X use all rows. The label -1 marks an unlabelled row.
Directions have unit length, and by default there are classes - 1 of them.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from subspace_lab.methods import eigen
from subspace_lab.methods.base import Array, Projection, check_count, check_positive, check_square_fits
from subspace_lab.methods.graphs import knn_graph, laplacian_scatter, same_class_edges


def between_factor(Z: Array, y: Array) -> Array:
    """H with S_b = H'H for centred rows Z: each class's mean times the root of its size."""
    members = y == np.unique(y)[:, None]
    return members @ Z / np.sqrt(members.sum(axis=1, keepdims=True))


def scatters(Z: Array, y: Array) -> tuple[Array, Array]:
    """S_b and S_t of the labelled rows, about the origin."""
    H = between_factor(Z[y >= 0], y[y >= 0])
    labelled = Z[y >= 0]
    return H.T @ H, labelled.T @ labelled


class Supervised(Projection):
    """A projection that needs labels."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _rows_and_codes(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """The rows, and their classes as 0, 1, ... with -1 kept for unlabelled rows."""
        rows, labels = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        known = labels != -1
        codes = np.full(len(rows), -1)
        self.classes_, codes[known] = np.unique(labels[known], return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(
                f"Two labelled classes are needed, but y has {len(self.classes_)} class (-1 means unlabelled)."
            )
        return rows, codes


class _Discriminant(Supervised):
    n_components: int | None
    energy: float | None = None

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        """A and B in the working coordinates Z. X holds the rows as given."""
        raise NotImplementedError

    def _frame(self, X: Array, y: Array) -> tuple[Array, Array]:
        """The origin and axes of the working coordinates: by default the mean and span of the labelled rows."""
        mean = X[y >= 0].mean(axis=0)
        return mean, eigen.span(X[y >= 0] - mean, self.energy or 1.0)

    def _solve(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        return eigen.largest_quotients(*self._terms(X, Z, y))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._rows_and_codes(X, y)
        for name in {"alpha", "beta"} & set(self.get_params()):
            check_positive(name, getattr(self, name), zero=True)
        if self.energy is not None and not 0 < self.energy <= 1:
            raise ValueError(f"energy={self.energy!r} is not possible: use a share above 0 and up to 1.")
        most = len(self.classes_) - 1
        if self.n_components is not None:
            check_count("n_components", self.n_components, len(X) - 1, f"n_samples={len(X)}")
        self.mean_, axes = self._frame(X, y)
        values, V = self._solve(X, (X - self.mean_) @ axes, y)
        found = max(1, int(np.sum(values > eigen.NULL * values[0])))
        count = eigen.available(self.n_components or min(most, found), found, "discriminant directions")
        self.eigenvalues_ = values[:count]
        self._keep(eigen.unit_directions(values[:found], axes @ V[:, :found], count))
        return self


class RDA(_Discriminant):
    """Regularised discriminant analysis. `alpha=0` is LDA in the span of the data."""

    def __init__(self, n_components: int | None = None, alpha: float = 1.0) -> None:
        self.n_components = n_components
        self.alpha = alpha

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        Sb, St = scatters(Z, y)
        return Sb, St + self.alpha * np.eye(len(St))


class LapLDA(_Discriminant):
    """LDA with a penalty on separating neighbours in the heat-weighted graph of Eq. 4 (fitted: `graph_`).

    σ is `sigma`, by default the mean neighbour distance, times `sigma_scale`. `class_specific` drops the edges
    between classes. `energy` first keeps the principal components with that share of the variance.
    """

    def __init__(
        self,
        n_components: int | None = None,
        alpha: float = 1.0,
        n_neighbors: int = 5,
        sigma: float | None = None,
        class_specific: bool = False,
        sigma_scale: float = 1.0,
        energy: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.class_specific = class_specific
        self.sigma_scale = sigma_scale
        self.energy = energy

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        check_positive("sigma_scale", self.sigma_scale)
        W = knn_graph(Z if self.energy else X, self.n_neighbors, "heat", self.sigma, self.sigma_scale)
        self.graph_: sparse.csr_array = same_class_edges(W, y) if self.class_specific else W
        Sb, St = scatters(Z, y)
        return Sb, St + self.alpha * laplacian_scatter(Z, self.graph_)


class SDA(_Discriminant):
    """Semi-supervised discriminant analysis, centred on the mean of all rows, labelled or not.

    The defaults are the paper's. `weight` and `sigma` shape the graph (fitted: `graph_`) as in LPP.
    """

    def __init__(
        self,
        n_components: int | None = None,
        alpha: float = 0.1,
        beta: float = 0.01,
        n_neighbors: int = 2,
        weight: str = "cosine",
        sigma: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.beta = beta
        self.n_neighbors = n_neighbors
        self.weight = weight
        self.sigma = sigma

    def _frame(self, X: Array, y: Array) -> tuple[Array, Array]:
        if len(X) > X.shape[1] and np.ptp(X, axis=0).any():  # the span would be no smaller than the whole space
            check_square_fits(X.shape[1], "SDA")
            return X.mean(axis=0), np.eye(X.shape[1])
        return X.mean(axis=0), eigen.span(X - X.mean(axis=0))

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        self.graph_ = knn_graph(X, self.n_neighbors, self.weight, self.sigma)
        Sb, St = scatters(Z, y)
        return Sb, St + self.alpha * laplacian_scatter(Z, self.graph_) + self.beta * np.eye(len(St))

    def _solve(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        A, B = self._terms(X, Z, y)
        if self.beta <= eigen.NULL * np.trace(B):
            return eigen.largest_quotients(A, B)
        # B has an inverse, so every w with λ > 0 is B⁻¹ times a mix of the class means: search only among those.
        T = np.linalg.qr(linalg.cho_solve(linalg.cho_factor(B), between_factor(Z[y >= 0], y[y >= 0]).T))[0]
        values, V = eigen.largest_quotients(T.T @ A @ T, T.T @ B @ T)
        return values, T @ V


class _InPrincipalComponents(_Discriminant):
    """Works in l - 1 principal components for l labelled rows, so that S_t has an inverse.

    The paper does not say whose components. Those of all rows fit its Table 3; `pca_rows="labelled"` is the other
    reading. With every row labelled the two are the same.
    """

    pca_rows: str

    def _frame(self, X: Array, y: Array) -> tuple[Array, Array]:
        if self.pca_rows not in ("all", "labelled"):
            raise ValueError(f"pca_rows={self.pca_rows!r} is not possible: use 'all' or 'labelled'.")
        rows = X if self.pca_rows == "all" else X[y >= 0]
        axes = eigen.span(rows - rows.mean(axis=0), self.energy or 1.0)
        return X[y >= 0].mean(axis=0), np.ascontiguousarray(axes[:, : np.sum(y >= 0) - 1])


class CompactSDA(_InPrincipalComponents):
    """SDA for one labelled row per class, where S_b = S_t, in l - 1 principal components of the `pca_rows`.

    The cosine graph (fitted: `graph_`) is built on the rows as given.
    """

    def __init__(self, n_components: int | None = None, n_neighbors: int = 2, pca_rows: str = "all") -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.pca_rows = pca_rows

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        self.graph_ = knn_graph(X, self.n_neighbors, "cosine")
        return scatters(Z, y)[1], laplacian_scatter(Z, self.graph_)


class GPDA(_InPrincipalComponents):
    """Globality preserving discriminant analysis, in at most l - 1 principal components of the `pca_rows`.

    With every row labelled X'X = S_t, and this is LDA for any α. `energy` is as in LapLDA.
    """

    def __init__(
        self, n_components: int | None = None, alpha: float = 1.0, energy: float | None = None, pca_rows: str = "all"
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.energy = energy
        self.pca_rows = pca_rows

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        Sb, St = scatters(Z, y)
        centred = Z - Z.mean(axis=0)
        return Sb + self.alpha * centred.T @ centred, St
