"""Linear projections that keep a fixed graph's neighbours together (Huang & Yin, sections 2.3 and 2.4)."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.utils import Tags

from subspace_lab.errors import UsageError
from subspace_lab.kinds import Count, Positive
from subspace_lab.methods import eigen
from subspace_lab.methods.base import Array, Projection, check_below_samples, validated
from subspace_lab.methods.graphs import class_graph, knn_graph, squared_distances
from subspace_lab.methods.labels import read_labels
from subspace_lab.methods.lle import local_weights


@dataclass(eq=False, repr=False)
class LPP(Projection):
    """Locality preserving projection: the directions that keep a graph's neighbours together.

    With the graph's weights W, their row sums D and L = D - W, Huang & Yin's Eq. 12 is X'LX v = (1 - λ) X'DX v, or
    X'WX v = λ X'DX v. Directions with λ < 0.001 do not keep neighbours together and are dropped with a warning, so a
    supervised fit keeps about classes - 1.

    Parameters
    ----------
    n_components : int, default=2
        The number of directions.
    n_neighbors : int, default=5
        The k of the k-NN graph. Not used with `supervised`.
    weight : {"heat", "cosine"}, default="heat"
        "heat" weights an edge of length d by exp(-d² / 2σ²). "cosine" both picks and weights neighbours by the cosine
        of the rows as given.
    sigma : float, default=None
        The width σ of the heat weights; by default the mean edge length.
    supervised : bool, default=False
        Whether the graph joins all pairs of one class instead of neighbours. `fit` then needs `y`.
    n_principal : int, "auto" or None, default="auto"
        As in `ONPP`, but "auto" is None for a supervised fit, and with ten samples or more for each feature.

    Examples
    --------
    PCA would project two long horizontal lines onto each other. LPP keeps them apart.

    >>> from subspace_lab import LPP
    >>> X = [[x, height] for height in (0, 3) for x in range(20)]
    >>> abs(LPP(1, n_neighbors=2).fit(X).components_).round(2)
    array([[0., 1.]])
    """

    _enough = 10.0  # samples for each feature, at which the whole span no longer fits noise

    n_components: Count = 2
    n_neighbors: Count = 5
    weight: Literal["heat", "cosine"] = "heat"
    sigma: Positive | None = None
    supervised: bool = False
    n_principal: Count | Literal["auto"] | None = "auto"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.supervised
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        if self.supervised:
            X, labels = validated(self, X, y, ensure_min_samples=2)
            _, codes = read_labels(labels, semi_supervised=False)
            X = X[codes >= 0]
            check_below_samples("n_components", self.n_components, len(X))
            W = class_graph(X, codes[codes >= 0], self.weight, self.sigma)
        else:
            X = self._training_rows(X)
            W = knn_graph(X, self.n_neighbors, self.weight, self.sigma)
        if W.max() < 1e-200:
            if self.weight == "heat":
                raise UsageError(f"sigma={self.sigma!r} is too small for these distances: the graph's weights vanish.")
            raise UsageError("With weight='cosine' the graph's weights vanish: no edge has a positive cosine.")
        self.mean_ = X.mean(axis=0)
        in_whole_span = self.n_principal == "auto" and (self.supervised or len(X) >= self._enough * X.shape[1])
        axes = eigen.leading_span(X - self.mean_, None if in_whole_span else self.n_principal, self.n_components)
        Z = (X - self.mean_) @ axes
        degrees = W.sum(axis=1)
        XWX, XDX = Z.T @ (W @ Z), Z.T @ (degrees[:, None] * Z)
        values, V = eigen.largest_quotients(XWX, XDX, Z)  # Eq. 12
        self._keep(self._directions(values, V, axes))
        return self

    def _directions(self, values: Array, V: Array, axes: Array) -> Array:
        useful = max(1, int(np.sum(values >= 1e-3)))
        count = eigen.available(self.n_components, useful, "directions that keep neighbours together")
        self.eigenvalues_ = values[:count]
        return eigen.unit_directions(values[:useful], axes @ V[:, :useful], count)


class OLPP(LPP):
    """Orthogonal LPP: Huang & Yin's Eq. 11 with V'V = I.

    LPP's quotient v'X'WXv / v'X'DXv is maximised one direction at a time, in the orthogonal complement of the earlier
    ones.

    Parameters
    ----------
    n_components, n_neighbors, weight, sigma, supervised, n_principal : optional
        As in `LPP`, but `n_principal="auto"` takes the whole span only in a supervised fit.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import load_iris
    >>> from subspace_lab import OLPP
    >>> V = OLPP(3).fit(load_iris().data).components_
    >>> np.allclose(V @ V.T, np.eye(3))
    True
    """

    _enough = np.inf  # orthogonal directions are drawn to axes of little variance, however many samples there are

    def _directions(self, values: Array, V: Array, axes: Array) -> Array:
        V = eigen.break_ties(values, axes @ V, eigen.TIE)
        count = eigen.available(self.n_components, len(values), "directions with any variance")
        overlap = V.T @ V  # in the basis V, B is the identity, A is diagonal, and this is the inner product
        found = np.eye(len(values), 1)
        n_equally_good = np.sum(values >= values[0] - eigen.TIE)
        while found.shape[1] < count:
            free = linalg.qr(overlap @ found)[0][:, found.shape[1] :]
            quotients, U = linalg.eigh(free.T @ (values[:, None] * free), driver="evd")
            best = free @ U[:, quotients >= quotients[-1] - eigen.TIE]
            n_equally_good = best.shape[1]
            tie_break = np.random.RandomState(0).standard_normal(len(V)) @ V @ best
            found = np.column_stack([found, best @ tie_break / np.linalg.norm(tie_break)])
        if n_equally_good > 1:
            eigen.warn_of_arbitrary_cut(count)
        self.eigenvalues_ = values @ found**2
        return eigen.fix_signs(np.linalg.qr(V @ found)[0])


@dataclass(eq=False, repr=False)
class ONPP(Projection):
    """Orthogonal neighbourhood preserving projection: directions along which LLE's weights W still rebuild each point.

    They are orthonormal: the lowest eigenvectors of X'(I - W)'(I - W)X. Directions with little variance would win that
    contest for free, so only the leading principal components take part. Huang & Yin's section 2.3 describes it in
    words, and W is that of Eq. 8.

    Parameters
    ----------
    n_components : int, default=2
        The number of directions.
    n_neighbors : int, default=5
        The number of neighbours that rebuild each point.
    n_principal : int, "auto" or None, default="auto"
        Look for the directions within this many principal components, or with None in the whole span, where they fit
        noise. "auto" is a quarter more than `n_components`, and at least 20.

    Examples
    --------
    On two horizontal lines, a point's neighbours rebuild its height exactly.

    >>> from subspace_lab import ONPP
    >>> X = [[x, height] for height in (0, 3) for x in range(20)]
    >>> abs(ONPP(1, n_neighbors=2).fit(X).components_).round(2)
    array([[0., 1.]])
    """

    n_components: Count = 2
    n_neighbors: Count = 5
    n_principal: Count | Literal["auto"] | None = "auto"

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X, squares=4)
        self.mean_ = X.mean(axis=0)
        axes = eigen.leading_span(X - self.mean_, self.n_principal, self.n_components)
        Z = (X - self.mean_) @ axes
        residual = Z - local_weights(squared_distances(X), self.n_neighbors, 1e-3) @ Z
        values, V = linalg.eigh(residual.T @ residual)
        values[values < eigen.NULL * np.sum((Z @ V) ** 2, axis=0)] = 0  # those rebuilt exactly are equally good
        count = eigen.available(self.n_components, len(values), "directions with any variance")
        self._keep(eigen.unit_directions(values, axes @ V, count))
        return self
