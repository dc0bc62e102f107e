"""Curvilinear component analysis (Huang & Yin, Eq. 13)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import ortho_group
from sklearn.utils import gen_batches

from subspace_lab.methods.base import (
    MOST_STEPS,
    Array,
    Reducer,
    check_below_samples,
    check_count,
    check_square_fits,
    compiled,
    random_generator,
)
from subspace_lab.methods.eigen import available, span
from subspace_lab.methods.graphs import smallest, squared_distances

RATES = (0.5, 0.005)  # the first and last step size
RADII = (1.0, 0.05)  # the first and last radius of F, in mean distances between samples
TILE = 64  # points that move together, few enough to stay in the processor's first cache
PLACING_STEPS = 10


@compiled
def _weight(distance: float, radius: float) -> float:
    """F = (1 + distance / 16 radius)^-16: close to exp(-distance / radius), but plain arithmetic."""
    f = radius / (radius + distance * np.float32(1 / 16))
    f *= f
    f *= f
    f *= f
    return f * f  # type: ignore[return-value]


@compiled
def _move(tile: Array, held: Array, wanted: Array, rate: float, radius: float, pull: Array) -> None:
    """One step for the points in `tile` (dimensions x points), away from or towards the held point."""
    pull[:] = 0
    for f in range(0, len(held), 4):
        a, b, c, d = held[f], held[f + 1], held[f + 2], held[f + 3]
        for j in range(len(pull)):
            p, q, r, s = tile[f, j] - a, tile[f + 1, j] - b, tile[f + 2, j] - c, tile[f + 3, j] - d
            pull[j] += (p * p + q * q) + (r * r + s * s)
    for j in range(len(pull)):
        distance = np.sqrt(pull[j]) + np.float32(1e-6)
        pull[j] = rate * _weight(distance, radius) * (wanted[j] / distance - np.float32(1))
    for f in range(len(held)):
        a = held[f]
        for j in range(len(pull)):
            tile[f, j] += pull[j] * (tile[f, j] - a)


@compiled
def _train(tiles: Array, wanted: Array, order: Array, rates: Array, radii: Array) -> None:
    """Hold each point of `order` in turn and move all others.

    Points move independently once the held points' positions are known. So each run of steps first moves only the
    points that it will hold, and then takes one tile at a time through the whole run: the same arithmetic as the
    plain loop, without streaming the embedding through memory at every step.
    """
    n_tiles, d, size = tiles.shape
    pull, scouts = np.empty(size, np.float32), np.empty((d, size), np.float32)
    held = np.empty((size, d), np.float32)
    for start in range(0, len(order), size):
        run = order[start : start + size]
        for step, i in enumerate(run):
            scouts[:, step] = tiles[i // size, :, i % size]
        for step, i in enumerate(run):
            held[step] = scouts[:, step]
            _move(scouts, held[step], wanted[i][run], rates[start + step], radii[start + step], pull[: len(run)])
        for t in range(n_tiles):
            for step, i in enumerate(run):
                _move(tiles[t], held[step], wanted[i, t * size :], rates[start + step], radii[start + step], pull)


@compiled
def _placing_weights(squared: Array, wanted: Array, radius: float) -> tuple[Array, Array]:
    """F and F (X / Y - 1) for new points (rows) against the training points."""
    F, push = np.empty_like(squared), np.empty_like(squared)
    for i in range(squared.shape[0]):
        for j in range(squared.shape[1]):
            distance = np.sqrt(squared[i, j]) + 1e-6
            F[i, j] = _weight(distance, radius)
            push[i, j] = F[i, j] * (wanted[i, j] / distance - 1)
    return F, push


class CurvilinearCA(Reducer):
    """Curvilinear component analysis: keeps distances, the more faithfully the closer two points lie in the output.

    Starts from PCA. Each step holds one point i and moves every other by α F(Y_ij) (X_ij / Y_ij - 1) (y_j - y_i), where
    X and Y are input and output distances. A new point starts from its principal components and takes the F-weighted
    mean of such moves, with the training points frozen.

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

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components_)
        The coordinates of the training samples.
    n_components_ : int
        The number of coordinates that `transform` returns.
    n_features_in_ : int
        The number of features seen in `fit`.

    Notes
    -----
    An offset and a common scale do not change the result. Another order of the rows acts like another seed. Learning
    online amplifies rounding, so after many steps the match is in quality, not in digits.

    References
    ----------
    Huang & Yin, "On nonlinear dimensionality reduction for face recognition", section 2.6, Eq. 13, which writes I, O
    and φ for X, Y and F.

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

    def __init__(
        self, n_components: int = 2, n_epochs: int = 20, random_state: int | None = None, rotate: bool = False
    ) -> None:
        self.n_components = n_components
        self.n_epochs = n_epochs
        self.random_state = random_state
        self.rotate = rotate

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X)
        n = len(X)
        check_below_samples("n_components", self.n_components, n)
        check_count("n_epochs", self.n_epochs, MOST_STEPS // n, f"n_samples={n}")
        check_square_fits(n, "CurvilinearCA")
        self._X, self._mean = X.copy(), X.mean(axis=0)
        axes = span(X - self._mean)
        d = available(self.n_components, axes.shape[1], "directions with any variance")
        D = np.sqrt(squared_distances(X))
        self._unit = D.sum() / (n * (n - 1))
        self._axes = axes[:, :d] / self._unit

        # The loop takes whole tiles of points, and four dimensions at a time.
        start = np.pad((X - self._mean) @ self._axes, ((0, -n % TILE), (0, -d % 4))).astype(np.float32)
        tiles = np.ascontiguousarray(start.reshape(-1, TILE, start.shape[1]).transpose(0, 2, 1))
        wanted = np.pad((D / self._unit).astype(np.float32), ((0, 0), (0, -n % TILE)))
        random = random_generator(self.random_state)
        order = np.concatenate([random.permutation(n) for _ in range(self.n_epochs)])
        rates = np.geomspace(*RATES, len(order)).astype(np.float32)
        radii = np.geomspace(*RADII, len(order)).astype(np.float32)
        _train(tiles, wanted, order, rates, radii)
        self.embedding_ = tiles.transpose(0, 2, 1).reshape(start.shape)[:n, :d].astype(float) * self._unit
        if self.rotate and d > 1:
            rotation = ortho_group.rvs(d, random_state=random)
            self.embedding_, self._axes = self.embedding_ @ rotation, self._axes @ rotation
        self.n_components_ = d
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        X = self._new_rows(X)
        fixed, placed = self.embedding_ / self._unit, (X - self._mean) @ self._axes
        for rows in gen_batches(len(X), 256):
            Y = placed[rows]  # a view: moving Y moves these rows of `placed`
            wanted = np.sqrt(squared_distances(X[rows], self._X)) / self._unit
            for radius in np.geomspace(*RADII, PLACING_STEPS):
                F, push = _placing_weights(squared_distances(Y, fixed), wanted, radius)
                Y += (push.sum(axis=1, keepdims=True) * Y - push @ fixed) / F.sum(axis=1, keepdims=True)
            nearest = smallest(wanted, 1)[:, 0]
            seen = wanted[np.arange(len(Y)), nearest] < 1e-6
            Y[seen] = fixed[nearest[seen]]  # a training point keeps its place
        return placed * self._unit
