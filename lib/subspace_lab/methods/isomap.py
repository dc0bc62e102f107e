"""Isomap (Huang & Yin, section 2.5): classical scaling of shortest paths in a neighbour graph."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from subspace_lab.errors import UsageError
from subspace_lab.kinds import Count, Positive
from subspace_lab.methods import eigen, graphs
from subspace_lab.methods.base import Array, Embedding


def _bridge(D: Array, joined: Array, parts: Array) -> None:
    """Connect the graph by the shortest links between its components: their minimum spanning tree."""
    inside = np.zeros(len(D), dtype=bool)
    gap, via = np.full(len(D), np.inf), np.zeros(len(D), dtype=np.intp)
    reached = 0
    for _ in range(parts.max()):
        for i in np.flatnonzero(parts == parts[reached]):
            closer = D[i] < gap
            gap[closer] = D[i, closer]
            via[closer] = i
            inside[i] = True
        reached = int(np.argmin(np.where(inside, np.inf, gap)))
        joined[reached, via[reached]] = joined[via[reached], reached] = True


def _route(D: Array, joined: Array, geodesic: Array) -> None:
    """Shorten D[i, j] for the pairs with no edge to the least D[i, k] + geodesic[k, j].

    By the triangle inequality an edge is already a shortest path, so joined pairs need no search. On the nearly
    complete graph that the paper's radius gives on PIE, that makes Isomap over 50 times as fast as with Dijkstra's.
    """
    for row, edges in zip(D, joined):
        if np.count_nonzero(edges) < len(edges) / 2:
            row[:] = np.min(row[edges, None] + geodesic[edges], axis=0)
        elif not edges.all():
            row[~edges] = np.min(row + geodesic[~edges], axis=1)


def _shortest_paths(D: Array, joined: Array) -> Array:
    """The geodesic distances. It may overwrite D."""
    if np.count_nonzero(joined) < joined.size / 2:
        graph = sparse.csr_array(joined, dtype=float)
        graph.data = D[joined]  # keeps the edges of length 0 between copies
        return dijkstra(graph)
    D[~joined] = np.inf
    while True:
        before = D[~joined]
        _route(D, joined, D)
        if np.allclose(D[~joined], before, rtol=1e-14, atol=0):
            return D


@dataclass(eq=False, repr=False)
class Isomap(Embedding):
    """Coordinates whose distances follow the shortest paths in a neighbour graph (Huang & Yin, section 2.5).

    A graph in pieces is bridged by the shortest links between them, and a new point outside every radius is joined to
    its nearest training point; both warn.

    Parameters
    ----------
    n_components : int, default=2
        The number of coordinates.
    n_neighbors : int, default=None
        Join each point to this many nearest ones. Without a `radius` either, the first of 5, 10, 20, 40 and 80 that
        leaves the graph in one piece.
    radius : float, default=None
        Join all points within this distance instead.

    Attributes
    ----------
    dist_matrix_ : ndarray of shape (n_samples, n_samples)
        The geodesic distances.
    joined_ : float
        The share of pairs with an edge. At 1, Isomap is PCA.
    n_neighbors_ : int
        The number of neighbours that was used; 0 with a `radius`.

    Examples
    --------
    Three quarters of a unit circle unroll to their length, 1.5 π.

    >>> import numpy as np
    >>> from subspace_lab import Isomap
    >>> angles = np.linspace(0, 1.5 * np.pi, 30)
    >>> arc = np.column_stack([np.cos(angles), np.sin(angles)])
    >>> np.ptp(Isomap(1, n_neighbors=2).fit_transform(arc)).round(1).item()
    4.7
    """

    n_components: Count = 2
    n_neighbors: Count | None = None
    radius: Positive | None = None

    def _edges(self, squared: Array, own: Array | None = None) -> Array:
        if self.radius is not None:
            with np.errstate(over="ignore"):
                return squared <= np.square(float(self.radius))
        joined = np.zeros(squared.shape, dtype=bool)
        np.put_along_axis(joined, graphs.smallest(squared, self.n_neighbors_, own), True, axis=1)
        return joined

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = self._training_rows(X, squares=4)
        n = len(X)
        if self.n_neighbors is not None and self.radius is not None:
            raise UsageError("Give n_neighbors or radius, not both.")
        squared = graphs.squared_distances(X)
        self.n_neighbors_ = 0 if self.radius else self.n_neighbors or graphs.joining_count(squared)
        joined = self._edges(squared, np.arange(n))
        D = np.sqrt(squared, out=squared)
        joined |= joined.T
        np.fill_diagonal(joined, True)
        self.joined_ = (np.count_nonzero(joined) - n) / (n * (n - 1))
        if not joined.all(axis=1).any():  # one point that is joined to all others would settle it
            advice = "they are bridged by their shortest links. Raise n_neighbors or radius."
            _bridge(D, joined, graphs.components(sparse.csr_array(joined), advice))
        self._X, self.dist_matrix_ = X.copy(), _shortest_paths(D, joined)

        B = np.square(self.dist_matrix_)
        self._column_means = B.mean(axis=0)
        values, V = eigen.largest_eigenpairs(self._centre(B), self.n_components + 1)  # one more, to check the cut
        positive = int(np.sum(values > eigen.NULL * max(values[0], 0)))
        d = eigen.available(self.n_components, positive, "positive eigenvalues")
        V = eigen.unit_directions(values[:positive], V[:, :positive], d)
        self.embedding_, self._axes = V * np.sqrt(values[:d]), V / np.sqrt(values[:d])  # B = YY', so Y = B @ axes
        self.n_components_ = d
        return self

    def _centre(self, squared: Array) -> Array:
        """Turn squared distances into inner products about the training mean, in place."""
        squared -= self._column_means
        squared -= squared.mean(axis=1, keepdims=True)
        squared *= -0.5
        return squared

    def transform(self, X: ArrayLike) -> Array:
        places, n_alone = [], 0
        for _, squared in graphs.distances_in_batches(self._new_rows(X), self._X):
            D, joined = np.sqrt(squared), self._edges(squared)
            alone = np.flatnonzero(~joined.any(axis=1))
            joined[alone, graphs.first_least(squared[alone])] = True
            n_alone += len(alone)
            D[~joined] = np.inf
            _route(D, joined, self.dist_matrix_)
            places.append(self._centre(D**2) @ self._axes)
        Y = np.vstack(places)
        if n_alone:
            remedy = "each is joined to its nearest training point"
            warnings.warn(f"{n_alone} of {len(Y)} new points lie outside every radius: {remedy}.", stacklevel=2)
        return Y
