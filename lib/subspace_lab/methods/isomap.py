"""Isomap (Huang & Yin, section 2.5): classical scaling of shortest paths in a neighbour graph."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from subspace_lab.methods import eigen
from subspace_lab.methods.base import (
    Array,
    Reducer,
    check_below_samples,
    check_positive,
    check_square_fits,
    compiled,
)
from subspace_lab.methods.graphs import components, smallest, squared_distances


@compiled
def _route(D: Array, joined: Array, geodesic: Array, out: Array) -> bool:
    """Shorten out[i, j] for the pairs with no edge, by one edge from i and a known path on to j.

    By the triangle inequality an edge is already a shortest path, so joined pairs need no search.
    """
    changed = False
    for i in range(len(D)):
        missing, row = np.flatnonzero(~joined[i]), out[i]
        if len(missing) == 0:
            continue
        for k in np.flatnonzero(joined[i]):
            step, onward = D[i, k], geodesic[k]
            for j in missing:
                if step + onward[j] < row[j]:
                    row[j], changed = step + onward[j], True
    return changed


def _bridge(D: Array, joined: Array, parts: Array) -> None:
    """Connect the graph by the shortest links between its components: their minimum spanning tree."""
    inside = np.zeros(len(D), dtype=bool)
    gap, via = np.full(len(D), np.inf), np.zeros(len(D), dtype=np.intp)
    reached = 0
    for _ in range(parts.max()):
        for i in np.flatnonzero(parts == parts[reached]):
            closer = D[i] < gap
            inside[i], gap[closer], via[closer] = True, D[i, closer], i
        reached = int(np.argmin(np.where(inside, np.inf, gap)))
        joined[reached, via[reached]] = joined[via[reached], reached] = True


def _shortest_paths(D: Array, joined: Array) -> Array:
    if joined.mean() < 0.5:
        graph = sparse.csr_array(joined, dtype=float)
        graph.data = D[joined]  # keeps the edges of length 0 between copies
        return dijkstra(graph)
    geodesic = np.where(joined, D, np.inf)
    while _route(D, joined, geodesic, geodesic):
        pass
    return geodesic


class Isomap(Reducer):
    """Coordinates whose distances follow the graph of `n_neighbors` nearest points, or of all within `radius`.

    With neither, 5 neighbours are used. A graph in pieces is bridged by the shortest links between them, and a new
    point outside every radius is joined to its nearest training point; both warn. Fitted: `embedding_`,
    `dist_matrix_` (the geodesic distances) and `joined_` (the share of pairs with an edge).
    """

    def __init__(self, n_components: int = 2, n_neighbors: int | None = None, radius: float | None = None) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.radius = radius

    def _edges(self, squared: Array, own: Array | None = None) -> Array:
        if self.radius is not None:
            return squared <= self.radius**2
        joined = np.zeros(squared.shape, dtype=bool)
        np.put_along_axis(joined, smallest(squared, self.n_neighbors or 5, own), True, axis=1)
        return joined

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X)
        n = len(X)
        if self.radius is None:
            check_below_samples("n_neighbors", 5 if self.n_neighbors is None else self.n_neighbors, n)
        elif self.n_neighbors is None:
            check_positive("radius", self.radius)
        else:
            raise ValueError("Give n_neighbors or radius, not both.")
        check_below_samples("n_components", self.n_components, n)
        check_square_fits(n, "Isomap")

        D = squared_distances(X)
        joined = self._edges(D, np.arange(n))
        joined |= joined.T | np.eye(n, dtype=bool)
        np.sqrt(D, out=D)
        self.joined_ = (joined.sum() - n) / (n * (n - 1))
        if not joined.all(axis=1).any():  # one point that is joined to all others would settle it
            advice = "they are bridged by their shortest links. Raise n_neighbors or radius."
            _bridge(D, joined, components(sparse.csr_array(joined), advice))
        self._X, self.dist_matrix_ = X.copy(), _shortest_paths(D, joined)

        B = np.square(self.dist_matrix_, out=D)
        self._column_means = B.mean(axis=0)
        values, V = eigen.largest_eigenpairs(self._centre(B), self.n_components)
        positive = int(np.sum(values > eigen.NULL * max(values[0], 0)))
        d = self.n_components_ = eigen.available(self.n_components, positive, "positive eigenvalues")
        V = eigen.unit_directions(values, V, d)
        self.embedding_, self._axes = V * np.sqrt(values[:d]), V / np.sqrt(values[:d])
        return self

    def _centre(self, squared: Array) -> Array:
        """Turn squared distances into inner products about the training mean, in place."""
        squared -= self._column_means
        squared -= squared.mean(axis=1, keepdims=True)
        squared *= -0.5
        return squared

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        D = squared_distances(self._new_rows(X), self._X)
        joined = self._edges(D)
        if len(alone := np.flatnonzero(~joined.any(axis=1))):
            joined[alone, smallest(D[alone], 1)[:, 0]] = True
            warnings.warn(
                f"{len(alone)} of {len(D)} new points lie outside every radius: each is joined to its nearest "
                "training point.",
                stacklevel=2,
            )
        np.sqrt(D, out=D)
        geodesic = np.where(joined, D, np.inf)
        _route(D, joined, self.dist_matrix_, geodesic)
        return self._centre(np.square(geodesic, out=geodesic)) @ self._axes
