"""Curvilinear component analysis (Huang & Yin, Eq. 13)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import ortho_group

from subspace_lab.kinds import Count
from subspace_lab.methods.base import MOST_STEPS, Array, Embedding, check_count, random_generator
from subspace_lab.methods.compiling import compiled, each
from subspace_lab.methods.eigen import available, span
from subspace_lab.methods.graphs import distances_in_batches, first_least, squared_distances

RATES = (0.5, 0.005)  # the first and last α
RADII = (1.0, 0.05)  # the first and last radius θ of φ, in mean distances between samples
PLACING_STEPS = 10


@compiled
def _phi(O: Array, theta: float) -> Array:
    """φ = (1 + O / 16θ)^-16: close to exp(-O / θ), but plain arithmetic, which is the same on every processor."""
    return np.square(np.square(np.square(np.square(theta / (theta + O * np.float32(1 / 16))))))


@compiled
def _train(Y: Array, I: Array, order: Array, rates: Array, radii: Array) -> None:
    """Descend Eq. 13, holding each point of `order` in turn. Y has a column for each point, and 4, 8, ... rows."""
    n, push = Y.shape[1], np.empty_like(Y[0])
    for i, alpha, theta in zip(order, rates, radii):
        y_i, squared = Y[:, i].copy(), np.zeros(n, np.float32)
        for f in range(0, len(Y), 4):  # four coordinates at a time save passes through the sums
            for j in each(n):
                p, q = Y[f, j] - y_i[f], Y[f + 1, j] - y_i[f + 1]
                r, s = Y[f + 2, j] - y_i[f + 2], Y[f + 3, j] - y_i[f + 3]
                squared[j] += (p * p + q * q) + (r * r + s * s)
        for j in each(n):
            O = np.sqrt(squared[j]) + np.float32(1e-6)
            push[j] = alpha * _phi(O, theta) * (I[i, j] / O - np.float32(1))
        for f in range(len(Y)):
            for j in each(n):
                Y[f, j] += push[j] * (Y[f, j] - y_i[f])


def _placed(Y: Array, fixed: Array, I: Array) -> Array:
    """New points, moved from Y until their distances to the `fixed` points are close to I."""
    lengths = np.sum(fixed**2, axis=1)
    for theta in np.geomspace(*RADII, PLACING_STEPS):
        O = np.sqrt(np.abs(-2 * Y @ fixed.T + lengths + np.sum(Y**2, axis=1, keepdims=True))) + 1e-6
        phi = _phi(O, theta)
        push = phi * (I / O - 1)
        Y = Y + (push.sum(axis=1, keepdims=True) * Y - push @ fixed) / phi.sum(axis=1, keepdims=True)
    nearest = first_least(I)
    seen = I[np.arange(len(Y)), nearest] < 1e-6
    Y[seen] = fixed[nearest[seen]]  # a training point keeps its place
    return Y


@dataclass(eq=False, repr=False)
class CurvilinearCA(Embedding):
    """Curvilinear component analysis: keeps distances, the more faithfully the closer two points lie in the output.

    It lowers Huang & Yin's Eq. 13, E = ½ Σ (I_ij - O_ij)² φ(O_ij, θ), where I and O are input and output distances.
    From PCA's coordinates, each step holds one point i and moves every other by α φ (I_ij / O_ij - 1) (y_j - y_i). A
    new point starts from its principal components and takes the φ-weighted mean of such moves, with the training points
    frozen.

    Parameters
    ----------
    n_components : int, default=2
        The number of coordinates.
    n_epochs : int, default=20
        The number of passes. An epoch holds every point once.
    random_state : int, default=None
        Fixes the order in which the points are held, and the rotation.
    rotate : bool, default=False
        Turn the result by a random rotation. The cost depends on distances alone, so it prefers none, and a random
        start would end in any. Otherwise the axes stay near the principal ones, which a vote by coordinates notices.

    Examples
    --------
    Three quarters of a unit circle, which PCA would fold into a width of 2, open out to nearly their length of 4.7.

    >>> import numpy as np
    >>> from subspace_lab import CurvilinearCA
    >>> angles = np.linspace(0, 1.5 * np.pi, 30)
    >>> arc = np.column_stack([np.cos(angles), np.sin(angles)])
    >>> position = CurvilinearCA(1, n_epochs=50, random_state=0).fit_transform(arc)
    >>> bool(4 < np.ptp(position) < 4.8)
    True
    """

    n_components: Count = 2
    n_epochs: Count = 20
    random_state: Any = None
    rotate: bool = False

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X, squares=4)
        n = len(X)
        check_count("n_epochs", self.n_epochs, MOST_STEPS // n, f"n_samples={n}")
        self._X, self._mean = X.copy(), X.mean(axis=0)
        axes = span(X - self._mean, most=self.n_components)
        d = available(self.n_components, axes.shape[1], "directions with any variance")
        I = np.sqrt(squared_distances(X))
        self._unit = I.sum() / (n * (n - 1))
        self._axes = axes / self._unit

        random = random_generator(self.random_state)
        order = np.concatenate([random.permutation(n) for _ in range(self.n_epochs)])
        rates, radii = (np.geomspace(*ends, len(order)).astype(np.float32) for ends in (RATES, RADII))
        Y = np.zeros((d + -d % 4, n), np.float32)
        Y[:d] = ((X - self._mean) @ self._axes).T
        _train(Y, (I / self._unit).astype(np.float32), order, rates, radii)
        self.embedding_ = Y[:d].T.astype(float, order="C") * self._unit
        if self.rotate and d > 1:
            rotation = ortho_group.rvs(d, random_state=random)
            self.embedding_, self._axes = self.embedding_ @ rotation, self._axes @ rotation
        self.n_components_ = d
        return self

    def transform(self, X: ArrayLike) -> Array:
        X = self._new_rows(X)
        fixed, placed = self.embedding_ / self._unit, (X - self._mean) @ self._axes
        for rows, squared in distances_in_batches(X, self._X):
            placed[rows] = _placed(placed[rows], fixed, np.sqrt(squared) / self._unit)
        return placed * self._unit
