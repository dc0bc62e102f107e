"""The discriminant methods of Qiao, Zhang & Chen. Each is one eigenproblem, A w = λ B w:

    method       A               B
    RDA          S_b             S_t + α I                   Eq. 2
    LapLDA       S_b             S_t + α X'LX                Eq. 5
    SDA          S_b             S_t + α X'LX + β I          Eq. 6
    GPDA         S_b + α X'X     S_t                         Eq. 7
    CompactSDA   S_t             X'LX                        Eq. 8

Scatter matrices are sums over the labelled rows; X'LX and X'X use all rows. `labels.py` says which are which.
Directions have unit length, and by default there are classes - 1 of them.
As printed, Eqs. 5 and 6 have S_b in the denominator for S_t.
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse

from subspace_lab.kinds import Count, Positive, Share, Weight
from subspace_lab.methods import eigen
from subspace_lab.methods.base import Array, check_count, check_square_fits
from subspace_lab.methods.graphs import knn_graph, laplacian_scatter, same_class_edges
from subspace_lab.methods.labels import Supervised


def between_factor(Z: Array, y: Array) -> Array:
    """H with S_b = H'H for centred rows Z: each class's mean times the root of its size."""
    members = y == np.unique(y)[:, None]
    return members @ Z / np.sqrt(members.sum(axis=1, keepdims=True))


def scatters(Z: Array, y: Array) -> tuple[Array, Array]:
    """S_b and S_t of the labelled rows, about the origin."""
    labelled = Z[y >= 0]
    H = between_factor(labelled, y[y >= 0])
    return H.T @ H, labelled.T @ labelled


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
        return eigen.largest_quotients(*self._terms(X, Z, y), Z)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._rows_and_codes(X, y)
        if self.n_components is not None:
            check_count("n_components", self.n_components, len(X) - 1, f"n_samples={len(X)}")
        self.mean_, axes = self._frame(X, y)
        values, V = self._solve(X, (X - self.mean_) @ axes, y)
        found = max(1, int(np.sum(values > eigen.NULL * values[0])))
        wanted = min(len(self.classes_) - 1, found) if self.n_components is None else self.n_components
        count = eigen.available(wanted, found, "discriminant directions")
        self.eigenvalues_ = values[:count]
        self._keep(eigen.unit_directions(values[:found], axes @ V[:, :found], count))
        return self


@dataclass(eq=False, repr=False)
class RDA(_Discriminant):
    """Regularised discriminant analysis: S_b w = λ (S_t + α I) w, Qiao's Eq. 2.

    Parameters
    ----------
    n_components : int, default=None
        The number of directions; by default classes - 1.
    alpha : float, default=None
        The weight α of the ridge, in the units of S_t, which is a sum over the rows. By default the median of S_t's
        nonzero eigenvalues; `RDACV` looks for a better one. 0 gives LDA (Eq. 1) in the span of the data.

    Examples
    --------
    The classes differ in the second feature, but the first varies more.

    >>> from subspace_lab import RDA
    >>> X = [[-9, 0], [9, 0], [-9, 1], [9, 1]]
    >>> abs(RDA().fit(X, ["a", "a", "b", "b"]).components_).round(2)
    array([[0., 1.]])
    """

    n_components: Count | None = None
    alpha: Weight | None = None

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        Sb, St = scatters(Z, y)
        alpha = np.median(St.diagonal()) if self.alpha is None else self.alpha  # in principal axes, St is diagonal
        return Sb, St + alpha * np.eye(len(St))  # Eq. 2


@dataclass(eq=False, repr=False)
class LapLDA(_Discriminant):
    """Laplacian LDA, with a penalty on separating neighbours: S_b w = λ (S_t + α X'LX) w, Qiao's Eq. 5.

    L is the Laplacian of the k-NN graph with the heat weights exp(-d² / 2σ²) of Eq. 4.

    Parameters
    ----------
    n_components : int, default=None
        The number of directions; by default classes - 1.
    alpha : float, default=1.0
        The weight α of the penalty. 0 gives LDA.
    n_neighbors : int, default=5
        The k of the k-NN graph.
    sigma : float, default=None
        The width σ of the heat weights; by default the mean neighbour distance.
    class_specific : bool or "within", default=False
        Whether to drop the graph's edges between classes, as in section 4.2. "within" seeks each sample's neighbours in
        its own class instead, so that it keeps all k of them.
    sigma_scale : float, default=1.0
        A factor on σ, whether that is given or the default.
    energy : float, default=None
        If given, first keep the principal components that hold this share of the variance, such as 0.98.

    Examples
    --------
    Neighbours lie along the first feature, so a heavy penalty turns the direction away from it.

    >>> from subspace_lab import LapLDA
    >>> X = [[0, 0], [1, 0], [2, 0], [1, 3], [2, 3], [3, 3]]
    >>> laplda = LapLDA(alpha=100, n_neighbors=1).fit(X, [0, 0, 0, 1, 1, 1])
    >>> abs(laplda.components_).round(2)
    array([[0., 1.]])
    >>> laplda.graph_.toarray()[1].round(2)
    array([0.61, 0.  , 0.61, 0.  , 0.  , 0.  ])
    """

    n_components: Count | None = None
    alpha: Weight = 1.0
    n_neighbors: Count = 5
    sigma: Positive | None = None
    class_specific: bool | Literal["within"] = False
    sigma_scale: Positive = 1.0
    energy: Share | None = None

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        classes = y if self.class_specific == "within" else None
        W = knn_graph(Z if self.energy else X, self.n_neighbors, "heat", self.sigma, self.sigma_scale, classes)
        self.graph_: sparse.csr_array = same_class_edges(W, y) if self.class_specific else W
        Sb, St = scatters(Z, y)
        return Sb, St + self.alpha * laplacian_scatter(Z, self.graph_)  # Eq. 5


@dataclass(eq=False, repr=False)
class SDA(_Discriminant):
    """Semi-supervised discriminant analysis: S_b w = λ (S_t + α X'LX + β I) w, Qiao's Eq. 6.

    The data are centred on the mean of all rows, labelled or not, and the graph joins all rows too. The label -1 marks
    an unlabelled row. The defaults are those of section 3.3.

    Parameters
    ----------
    n_components : int, default=None
        The number of directions; by default classes - 1.
    alpha : float, default=0.1
        The weight α of the penalty on separating neighbours.
    beta : float, default=0.01
        The weight β of the ridge.
    n_neighbors, weight, sigma : optional
        The k-NN graph, as in `LPP`; but by default it has two neighbours and cosine weights.

    Examples
    --------
    Two horizontal lines have one label each, at opposite ends. The unlabelled rows show that the height is what counts.

    >>> from subspace_lab import SDA
    >>> X = [[x, height] for height in (0, 3) for x in range(1, 7)]
    >>> y = [0, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 1]
    >>> SDA(alpha=10, weight="heat").fit(X, y).components_.round(2)
    array([[0., 1.]])
    """

    _semi_supervised = True

    n_components: Count | None = None
    alpha: Weight = 0.1
    beta: Weight = 0.01
    n_neighbors: Count = 2
    weight: Literal["heat", "cosine"] = "cosine"
    sigma: Positive | None = None

    def _frame(self, X: Array, y: Array) -> tuple[Array, Array]:
        if len(X) > X.shape[1] and np.ptp(X, axis=0).any():  # the span would be no smaller than the whole space
            check_square_fits(X.shape[1], "SDA")
            return X.mean(axis=0), sparse.eye_array(X.shape[1], format="csr")
        return X.mean(axis=0), eigen.span(X - X.mean(axis=0))

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        self.graph_ = knn_graph(X, self.n_neighbors, self.weight, self.sigma)
        Sb, St = scatters(Z, y)
        return Sb, St + self.alpha * laplacian_scatter(Z, self.graph_) + self.beta * np.eye(len(St))  # Eq. 6

    def _solve(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        A, B = self._terms(X, Z, y)
        if self.beta <= eigen.NULL * np.trace(B):
            return eigen.largest_quotients(A, B, Z)
        # B has an inverse, so every w with λ > 0 is B⁻¹ times a mix of the class means: search only among those.
        H = between_factor(Z[y >= 0], y[y >= 0])
        T, _ = np.linalg.qr(linalg.cho_solve(linalg.cho_factor(B), H.T))
        values, V = eigen.largest_quotients(T.T @ A @ T, T.T @ B @ T)
        return values, T @ V


class _InPrincipalComponents(_Discriminant):
    """Works in l - 1 principal components for l labelled rows, so that S_t has an inverse."""

    pca_rows: str
    _semi_supervised = True

    def _frame(self, X: Array, y: Array) -> tuple[Array, Array]:
        rows = X if self.pca_rows == "all" else X[y >= 0]
        count = int(np.sum(y >= 0)) - 1
        variances, axes = eigen.principal_axes(rows - rows.mean(axis=0), self.energy or 1.0, most=count + 1)
        eigen.check_principal_cut(variances, count)
        return X[y >= 0].mean(axis=0), np.ascontiguousarray(axes[:, :count])


@dataclass(eq=False, repr=False)
class CompactSDA(_InPrincipalComponents):
    """SDA for one labelled row per class, where S_b = S_t: S_t w = λ X'LX w, Qiao's Eq. 8.

    It works in l - 1 principal components for l labelled rows. The cosine graph is built on the rows as given. The
    label -1 marks an unlabelled row.

    Parameters
    ----------
    n_components, n_neighbors : int, optional
        As in `SDA`.
    pca_rows : {"all", "labelled"}, default="all"
        Whose principal components to work in. The paper does not say; those of all rows fit its Table 3.

    Examples
    --------
    Three labelled rows give two directions, in which every row lies nearest to the labelled one of its class.

    >>> from sklearn.datasets import make_blobs
    >>> from subspace_lab import CompactSDA, NearestNeighbor
    >>> X, y = make_blobs(30, n_features=20, shuffle=False, random_state=0)
    >>> few = [label if row % 10 == 0 else -1 for row, label in enumerate(y)]
    >>> Z = CompactSDA().fit_transform(X, few)
    >>> Z.shape, NearestNeighbor().fit(Z[::10], y[::10]).score(Z, y)
    ((30, 2), 1.0)
    """

    n_components: Count | None = None
    n_neighbors: Count = 2
    pca_rows: Literal["all", "labelled"] = "all"

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        self.graph_ = knn_graph(X, self.n_neighbors, "cosine")
        _, St = scatters(Z, y)
        return St, laplacian_scatter(Z, self.graph_)  # Eq. 8


@dataclass(eq=False, repr=False)
class GPDA(_InPrincipalComponents):
    """Globality preserving discriminant analysis: (S_b + α X'X) w = λ S_t w, Qiao's Eq. 7.

    It works in at most l - 1 principal components for l labelled rows. The label -1 marks an unlabelled row. With every
    row labelled X'X = S_t, and this is LDA for any α. With one labelled row per class it is Eq. 9.

    Parameters
    ----------
    n_components : int, default=None
        The number of directions; by default classes - 1.
    alpha : float, default=1.0
        The weight α of the scatter of all rows, labelled or not.
    energy, pca_rows : optional
        As in `LapLDA`, and as in `CompactSDA`.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import load_iris
    >>> from subspace_lab import GPDA, RDA
    >>> X, y = load_iris(return_X_y=True)
    >>> np.allclose(GPDA(alpha=5).fit(X, y).components_, RDA(alpha=0).fit(X, y).components_)
    True
    """

    n_components: Count | None = None
    alpha: Weight = 1.0
    energy: Share | None = None
    pca_rows: Literal["all", "labelled"] = "all"

    def _terms(self, X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
        Sb, St = scatters(Z, y)
        centred = Z - Z.mean(axis=0)
        return Sb + self.alpha * centred.T @ centred, St  # Eq. 7
