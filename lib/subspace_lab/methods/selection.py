"""Cross-validated RDA and LapLDA, with one decomposition per penalty serving every α."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Gt, Le
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.model_selection import check_cv

from subspace_lab.kinds import Count, Grid, Share
from subspace_lab.methods import eigen
from subspace_lab.methods.base import Array, as_usage_error
from subspace_lab.methods.discriminant import RDA, LapLDA, between_factor
from subspace_lab.methods.graphs import heat_graph, laplacian_scatter, neighbours, neighbours_in_class, same_class_edges
from subspace_lab.methods.labels import Supervised

ALPHAS = (1e-3, 1e-2, 1e-1, 1.0, 1e1, 1e2, 1e3)
Multiples = Grid[Annotated[float, Gt(0), Le(1e50)]]  # which leaves room for the data's own scale


def _path(H: Array, scale: Array, R: Array, alphas: Array) -> Iterator[tuple[Array, Array]]:
    """The λ above 0, largest first, and the w of H'H w = λ (S_t + α R) w for each α, where S_t = diag(scale²).

    In a basis T with T'S_tT = I and T'RT = diag(r), each denominator is diag(1 + α r), and what is left is an
    eigenproblem of the size of the number of classes. An R that is diagonal comes as a vector.
    """
    if R.ndim == 1:
        r, T = R / scale**2, np.eye(len(R))
    else:
        r, T = linalg.eigh(R / np.outer(scale, scale), driver="evd")
    T /= scale[:, None]
    G = H @ T
    for alpha in alphas:
        solved = G / (1 + alpha * np.maximum(r, 0))
        values, U = np.linalg.eigh(solved @ G.T)
        kept = np.flatnonzero(values > eigen.NULL * values[-1])[::-1]
        yield values[kept], T @ (solved.T @ U[:, kept])


class _Selected(Supervised):
    """Scores every graph and α on every fold, and refits the best."""

    cv: Any
    energy: float | None = None

    def _candidates(self, X: Array) -> tuple[RDA | LapLDA, list[dict[str, Any]], Array]:
        """The estimator, its settings for each penalty R, and the values of α."""
        raise NotImplementedError

    def _penalties(self, Z: Array, y: Array) -> Iterator[Array]:
        """Those R, for the rows of one fold."""
        raise NotImplementedError

    def _fold_scores(
        self, X: Array, y: Array, train: Array, held: Array, alphas: Array, frame: Array
    ) -> Iterator[float]:
        """The accuracy of each graph and α on one fold. The columns of `frame` are the axes in which X is given."""
        centred = X - X[train].mean(axis=0)
        axes = eigen.span(centred[train], self.energy or 1.0)
        known, unseen = centred[train] @ axes, centred[held] @ axes
        H, scale = between_factor(known, y[train]), np.linalg.norm(known, axis=0)
        for R in self._penalties(known, y[train]):
            for values, W in _path(H, scale, R, alphas):
                if np.any(-np.diff(values) <= eigen.TIE * values[:1]):  # ties are settled in the features, as in `fit`
                    W = axes.T @ (frame.T @ eigen.unit_directions(values, frame @ (axes @ W), len(values)))
                W /= np.linalg.norm(W, axis=0)
                nearest = neighbours(known @ W, 1, unseen @ W)[0][:, 0]
                yield np.mean(y[train][nearest] == y[held])

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = self._rows_and_codes(X, y)
        X, y = X[y >= 0], y[y >= 0]
        estimator, settings, alphas = self._candidates(X)
        Z = X - X.mean(axis=0)
        # A rotation changes no distance, and the folds need not carry the width.
        frame = eigen.span(Z) if Z.shape[1] > len(Z) else np.eye(Z.shape[1])
        Z = Z @ frame
        with as_usage_error(f"cv={self.cv!r} is not possible: "):
            folds = list(check_cv(self.cv, y, classifier=True).split(Z, y))
        by_fold = [list(self._fold_scores(Z, y, train, held, alphas, frame)) for train, held in folds]
        self.cv_scores_ = np.mean(by_fold, axis=0).reshape(len(settings), len(alphas))
        graph, step = divmod(int(np.argmax(self.cv_scores_ >= self.cv_scores_.max() - 1e-12)), len(alphas))
        self.best_params_ = {**settings[graph], "alpha": float(alphas[step])}
        self.best_estimator_ = estimator.set_params(**self.best_params_).fit(X, y)
        self.mean_ = self.best_estimator_.mean_
        self._keep(self.best_estimator_.components_.T)
        return self


@dataclass(eq=False, repr=False)
class RDACV(_Selected):
    """RDA with α chosen by cross-validation, as in Qiao's section 3.2.

    It picks the setting with the best mean 1-NN accuracy over the folds, and refits on all labelled rows. Of equal
    settings the first wins, as in GridSearchCV.

    Parameters
    ----------
    alphas : sequence of float, default=None
        The grid for α, in multiples of the mean eigenvalue of S_t. By default the powers of ten from 1000 down to
        0.001, and further down until α is below a tenth of the least eigenvalue.
    cv : int, splitter or iterable of index pairs, default=5
        The number of stratified folds, or the folds themselves, as in scikit-learn.

    Attributes
    ----------
    best_params_ : dict
        The chosen `alpha`, in the units of S_t.
    best_estimator_ : RDA
        The estimator with those settings, fitted on all labelled rows.
    cv_scores_ : ndarray of shape (1, n_alphas)
        The mean accuracy of each α over the folds.

    Examples
    --------
    On the irises a light ridge does better than a heavy one.

    >>> from sklearn.datasets import load_iris
    >>> from subspace_lab import RDACV
    >>> X, y = load_iris(return_X_y=True)
    >>> RDACV(alphas=[0.01, 0.1, 1000]).fit(X, y).cv_scores_.round(2)
    array([[0.95, 0.96, 0.94]])
    """

    alphas: Multiples | None = None
    cv: Any = 5

    def _candidates(self, X: Array) -> tuple[RDA, list[dict[str, Any]], Array]:
        multiples = np.array(ALPHAS if self.alphas is None else self.alphas, float)
        alphas = multiples * len(X) * X.var(axis=0).sum() / min(len(X) - 1, X.shape[1])
        if self.alphas is None:  # one column in large units lifts the mean eigenvalue, and the whole grid with it
            least = eigen.principal_axes(X - X.mean(axis=0))[0][-1]
            while alphas[0] > least / 10:
                alphas = np.append(alphas[0] / 10, alphas)
        return RDA(), [{}], alphas

    def _penalties(self, Z: Array, y: Array) -> Iterator[Array]:
        yield np.ones(Z.shape[1])


@dataclass(eq=False, repr=False)
class LapLDACV(_Selected):
    """LapLDA with α, k and σ chosen by cross-validation, in the way of `RDACV`.

    Parameters
    ----------
    alphas : sequence of float, default=(0.001, 0.01, ..., 1000)
        The grid for α.
    n_neighbors : sequence of int, default=(5,)
        The grid for k.
    sigma_scales : sequence of float, default=(1.0,)
        The grid for σ, in multiples of the mean neighbour distance.
    class_specific, energy, cv : optional
        The first two as in `LapLDA`, and the folds as in `RDACV`.

    Attributes
    ----------
    best_params_, best_estimator_, cv_scores_
        As in `RDACV`. The settings include `n_neighbors` and `sigma_scale`, and the scores have a row for each graph.

    Examples
    --------
    Three values of k and two of σ make six graphs, each tried with seven values of α.

    >>> from sklearn.datasets import load_iris
    >>> from subspace_lab import LapLDACV
    >>> X, y = load_iris(return_X_y=True)
    >>> search = LapLDACV(n_neighbors=[5, 10, 20], sigma_scales=[1, 2]).fit(X, y)
    >>> search.cv_scores_.shape, bool(search.cv_scores_.max() > 0.95)
    ((6, 7), True)
    """

    alphas: Multiples = ALPHAS
    n_neighbors: Grid[Count] = (5,)
    sigma_scales: Multiples = (1.0,)
    class_specific: bool | Literal["within"] = False
    energy: Share | None = None
    cv: Any = 5

    def _candidates(self, X: Array) -> tuple[LapLDA, list[dict[str, Any]], Array]:
        graphs = [{"n_neighbors": k, "sigma_scale": scale} for k in self.n_neighbors for scale in self.sigma_scales]
        return LapLDA(class_specific=self.class_specific, energy=self.energy), graphs, np.array(self.alphas, float)

    def _penalties(self, Z: Array, y: Array) -> Iterator[Array]:
        for k in self.n_neighbors:
            index, distance = neighbours_in_class(Z, y, k) if self.class_specific == "within" else neighbours(Z, k)
            for scale in self.sigma_scales:
                W = heat_graph(index, distance, scale * distance.mean())
                yield laplacian_scatter(Z, same_class_edges(W, y) if self.class_specific else W)
