"""Projections whose graph does not come from nearest neighbours (Qiao, Zhang & Chen, section 4.2)."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize
from scipy.special import softmax, xlogy

from subspace_lab.kinds import Count, PositiveWeight
from subspace_lab.methods import eigen
from subspace_lab.methods.base import Array, Projection
from subspace_lab.methods.graphs import laplacian_scatter, squared_distances
from subspace_lab.methods.lasso_loop import lasso_within

SUM_WEIGHT = 30.0  # how much harder "the weights sum to 1" is enforced than the fit


def _is_solution(s: Array, A: Array, b: Array, error: float) -> bool:
    """Whether s has the least L1 norm with |As - b| = error. The lasso's path may go astray, or end before that."""
    slope = A.T @ (b - A @ s)
    optimal = s @ slope >= 0.999 * np.abs(s).sum() * np.abs(slope).max()  # the lasso's optimality test
    return bool(optimal and np.isclose(np.linalg.norm(b - A @ s), error, rtol=1e-3, atol=0))


def _by_nonnegative_fits(A: Array, b: Array, error: float) -> Array:
    """That s, or else the best fit. With s = p - q and p, q ≥ 0, a penalty on (Σp + Σq)² is one more row."""

    @cache
    def weights(log_penalty: float) -> Array:
        system = np.vstack([np.hstack([A, -A]), np.full(2 * A.shape[1], np.exp(log_penalty / 2))])
        p, q = optimize.nnls(system, np.append(b, 0), maxiter=50 * max(system.shape))[0].reshape(2, -1)
        return p - q

    def excess(log_penalty: float) -> float:
        return float(np.linalg.norm(A @ weights(log_penalty) - b)) - error

    if excess(-20) >= 0:
        return weights(-20)
    if excess(5) <= 0:
        return weights(5)
    return weights(optimize.brentq(excess, -20, 5, xtol=1e-4))


def sparse_weights(x: Array, others: Array, tolerance: float) -> Array:
    """Weights of least L1 norm that sum to 1 and rebuild x from the rows of `others` within `tolerance`.

    Where that cannot be reached they give the best fit. The sum enters as one more, heavily weighted, equation.
    The lasso path is four times as fast as the other solver, but ties (repeated or integer samples) can derail it.
    """
    A = (others - x).T
    unit = np.linalg.norm(A, axis=0).mean() or 1.0
    A = np.vstack([A / unit, np.full(len(others), SUM_WEIGHT)])
    A[-1] *= 1 - 1e-9 * np.sum(A[:-1] ** 2, axis=0)  # all columns tie at the start; let the nearest enter first
    b = np.append(np.zeros(len(x)), SUM_WEIGHT)
    error = min(tolerance / unit, SUM_WEIGHT / 2)  # any more would let the weights sum to nearly 0
    with np.errstate(all="ignore"):  # its NaNs are expected, but without numba they would warn
        s = lasso_within(np.ascontiguousarray(A.T), b, error)
    if not _is_solution(s, A, b, error):
        s = _by_nonnegative_fits(A, b, error)
    return s / s.sum()


@dataclass(eq=False, repr=False)
class SPP(Projection):
    """Sparsity preserving projection: the largest eigenvectors of X'(S + S' - S'S)X against X'X.

    Row i of S rebuilds sample i from the others, with weights of least L1 norm that sum to 1. It costs one lasso path
    per sample. Qiao's section 4.2 suggests it without an equation; this form is our reading.

    Parameters
    ----------
    n_components : int, default=2
        The number of directions.
    tolerance : float, default=0.05
        The error allowed in rebuilding a sample, as a multiple of the samples' root-mean-square distance from their
        mean.

    Examples
    --------
    The first sample lies midway between the next two, and the last has no part in rebuilding it.

    >>> from subspace_lab import SPP
    >>> X = [[1, 0], [0, 0], [2, 0], [1, 5]]
    >>> abs(SPP(1, tolerance=1e-4).fit(X).graph_[0]).round(2)
    array([0. , 0.5, 0.5, 0. ])
    """

    n_components: Count = 2
    tolerance: PositiveWeight = 0.05

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X, squares=4)
        self.mean_ = X.mean(axis=0)
        axes = eigen.span(X - self.mean_)
        Z = (X - self.mean_) @ axes
        error = self.tolerance * np.sqrt(np.sum(Z**2) / len(Z))
        self.graph_ = np.zeros((len(Z), len(Z)))
        for i, sample in enumerate(Z):
            others = np.arange(len(Z)) != i
            self.graph_[i, others] = sparse_weights(sample, Z[others], error)
        residual = Z - self.graph_ @ Z  # S + S' - S'S = I - (I - S)'(I - S)
        values, V = eigen.largest_quotients(Z.T @ Z - residual.T @ residual, Z.T @ Z, Z)
        count = eigen.available(self.n_components, len(values), "directions with any variance")
        self._keep(eigen.unit_directions(values, axes @ V, count))
        return self


@dataclass(eq=False, repr=False)
class GoLPP(Projection):
    """Graph-optimised LPP: minimises Σ S_ij ‖W'(x_i - x_j)‖² + η Σ S_ij ln S_ij over both W and the graph S.

    Rows of S sum to 1 and W'X'XW = I. From the principal axes it alternates a softmax for S and an eigenproblem for W.
    The directions kept are then scaled to unit length. Qiao's section 4.2 suggests it without an equation; this form is
    our reading. It appears to be the method of Zhang, Qiao and Chen, "Graph-optimized locality preserving projections",
    Pattern Recognition 43(6), 2010, which we have not seen.

    Parameters
    ----------
    n_components : int, default=2
        The number of directions.
    eta : float, default=None
        The weight η of the entropy: the larger, the more evenly a row of S is spread. The constraint on W fixes the
        mean squared distance at 2 n_components / (n_samples - 1), and the default is a tenth of that.
    max_iter : int, default=30
        The most rounds. It stops earlier once the objective has settled.
    n_principal : int, "auto" or None, default="auto"
        As in `ONPP`.

    Attributes
    ----------
    objective_ : ndarray of shape (n_iter_,)
        The objective after each round.
    n_iter_ : int
        The number of rounds run.

    Examples
    --------
    No round raises the objective.

    >>> import numpy as np
    >>> from sklearn.datasets import load_iris
    >>> from subspace_lab import GoLPP
    >>> objective = GoLPP(2).fit(load_iris().data).objective_
    >>> bool(objective[-1] < objective[0]), bool(np.all(np.diff(objective) < 1e-12))
    (True, True)
    """

    n_components: Count = 2
    eta: PositiveWeight | None = None
    max_iter: Count = 30
    n_principal: Count | Literal["auto"] | None = "auto"

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X, squares=6)
        self.mean_ = X.mean(axis=0)
        axes = eigen.leading_span(X - self.mean_, self.n_principal, self.n_components)
        axes = axes / np.linalg.norm((X - self.mean_) @ axes, axis=0)
        Z = (X - self.mean_) @ axes  # Z'Z = I, so any orthonormal W meets the constraint
        d = eigen.available(self.n_components, Z.shape[1], "directions with any variance")
        eta = 0.2 * d / (len(X) - 1) if self.eta is None else self.eta

        W = np.eye(Z.shape[1])
        objective: list[float] = []
        for _ in range(self.max_iter):
            squared = squared_distances(Z @ W[:, :d])
            np.fill_diagonal(squared, np.inf)
            squared -= squared.min(axis=1, keepdims=True)  # the nearest keeps its weight, however small η is
            with np.errstate(over="ignore"):
                S = softmax(-squared / eta, axis=1)
            values, W = linalg.eigh(laplacian_scatter(Z, S + S.T))
            objective.append(values[:d].sum() + eta * xlogy(S, S).sum())
            if len(objective) > 1 and objective[-2] - objective[-1] < 1e-6 * abs(objective[-1]):
                break
        self.graph_, self.objective_, self.n_iter_ = S, np.array(objective), len(objective)
        values[values < eigen.NULL] = 0  # directions that collapse every edge are equally good
        self._keep(eigen.unit_directions(values, axes @ W, d))
        return self
