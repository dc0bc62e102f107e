"""Distances, neighbours and the weighted graphs built on them."""

import warnings
from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize

from subspace_lab.errors import UsageError
from subspace_lab.kinds import checked
from subspace_lab.methods.base import Array, check_below_samples, check_count, check_square_fits

NOISE = 1e-13  # entries of a row that differ by less than this share of its largest count as equal


def _from_products(products: Array, of_rows: Array, of_columns: Array) -> Array:
    """|a - b|² = |a|² + |b|² - 2 a·b in place, given the squared lengths. None falls below 0."""
    products *= -2
    products += of_rows[:, None]
    products += of_columns
    return np.maximum(products, 0, out=products)


def squared_distances(X: Array) -> Array:
    """Between all rows. It centres them first, so that an offset costs no precision."""
    X = X - X.mean(axis=0)
    lengths = np.einsum("ij,ij->i", X, X)
    D = _from_products(X @ X.T, lengths, lengths)
    np.fill_diagonal(D, 0)
    return D


def distances_in_batches(queries: Array, X: Array) -> Iterator[tuple[slice, Array]]:
    """Slices of the queries, each with its squared distances to X, so that memory does not grow with their number."""
    centre = X.mean(axis=0)
    X = X - centre
    lengths = np.einsum("ij,ij->i", X, X)
    for first in range(0, len(queries), 256):
        rows = slice(first, first + 256)
        A = queries[rows] - centre
        yield rows, _from_products(A @ X.T, np.einsum("ij,ij->i", A, A), lengths)


def first_least(D: Array, noise: float = NOISE) -> Array:
    """The column of each row's smallest entry; of those equal to it up to rounding, the first."""
    least = D.min(axis=1) + noise * D.max(axis=1)
    return np.argmax(least[:, None] >= D, axis=1)


def smallest(D: Array, k: int, own: Array | None = None) -> Array:
    """Columns of the k smallest entries in each row, leaving out column `own[i]` in row i.

    Entries equal up to rounding are taken in order of index. Integer features and repeated samples tie often,
    and rounding would settle those ties differently on each machine.
    """
    check_count("n_neighbors", k, D.shape[1] - (own is not None), f"n_samples={D.shape[1]}")
    if k == 1 and own is None:
        return first_least(D)[:, None]
    noise, ranked = NOISE * D.max(axis=1), D.copy()
    left_out = np.s_[:0] if own is None else (np.arange(len(D)), own)
    ranked[left_out] = np.inf
    ranked.partition(k - 1, axis=1)
    kth = ranked[:, k - 1]
    chosen = (kth + noise)[:, None] >= D
    chosen[left_out] = False
    surplus = np.count_nonzero(chosen, axis=1) - k
    for i in np.flatnonzero(surplus):
        tied = np.flatnonzero(chosen[i] & (D[i] >= kth[i] - noise[i]))
        chosen[i, tied[-surplus[i] :]] = False
    return np.flatnonzero(chosen).reshape(len(D), k) % D.shape[1]


def neighbours(X: Array, k: int, queries: Array | None = None) -> tuple[Array, Array]:
    """Indices and distances (queries x k, unsorted) of the nearest rows of X; by default of each row's others."""
    if queries is None:
        check_below_samples("n_neighbors", k, len(X))
    asked = X if queries is None else queries
    index, distance = np.empty((len(asked), k), dtype=np.intp), np.empty((len(asked), k))
    is_small = queries is None and len(X) <= 2048  # then all at once: being symmetric, the distances cost half
    for rows, D in [(slice(None), squared_distances(X))] if is_small else distances_in_batches(asked, X):
        index[rows] = smallest(D, k, np.arange(len(X))[rows] if queries is None else None)
        distance[rows] = np.sqrt(np.take_along_axis(D, index[rows], axis=1))
    return index, distance


def neighbours_in_class(X: Array, y: Array, k: int) -> tuple[Array, Array]:
    """As `neighbours`, but each row's are sought among the rows of its own class."""
    index, distance = np.empty((len(X), k), dtype=np.intp), np.empty((len(X), k))
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        check_count("n_neighbors", k, len(rows) - 1, f"a class of {len(rows)} samples")
        near, distance[rows] = neighbours(X[rows], k)
        index[rows] = rows[near]
    return index, distance


def rows_to_sparse(index: Array, values: Array, n_columns: int) -> sparse.csr_array:
    """The matrix that has values[i, a] at (i, index[i, a])."""
    starts = np.arange(0, index.size + 1, index.shape[1])
    return sparse.csr_array((values.ravel(), index.ravel(), starts), shape=(len(index), n_columns))


def heat_weights(distance: Array, sigma: float) -> Array:
    """exp(-d² / 2σ²). As σ goes to 0, that is 1 between copies and 0 elsewhere."""
    with np.errstate(over="ignore"):
        return np.exp(-((distance / max(float(sigma), np.finfo(float).tiny)) ** 2) / 2)


def heat_graph(index: Array, distance: Array, sigma: float) -> sparse.csr_array:
    """Qiao's Eq. 4: exp(-d² / 2σ²) wherever either end is a neighbour of the other."""
    W = rows_to_sparse(index, heat_weights(distance, sigma), len(index))
    return W.maximum(W.T)


def _points(X: Array, weight: str) -> Array:
    """The rows; for a cosine at unit length, where scikit-learn alone would take very short ones for zero."""
    if checked(Literal["heat", "cosine"], "weight", weight) == "heat":
        return X
    largest = np.abs(X).max()
    return normalize(X / largest if 0 < largest < 1e-6 else X)


def knn_graph(
    X: Array,
    k: int,
    weight: str = "heat",
    sigma: float | None = None,
    sigma_scale: float = 1.0,
    classes: Array | None = None,
) -> sparse.csr_array:
    """The union of k-NN edges, without self loops. Given `classes`, neighbours are sought within each.

    "heat" uses σ = `sigma` (by default the mean neighbour distance) times `sigma_scale`. "cosine" both picks
    and weights neighbours by the cosine of the rows as given, and counts a negative cosine as 0.
    """
    points = _points(X, weight)
    index, distance = neighbours(points, k) if classes is None else neighbours_in_class(points, classes, k)
    if weight == "heat":
        width = distance.mean() if sigma is None else sigma
        return heat_graph(index, distance, float(width) * sigma_scale)
    cosines = 1 - distance**2 / 2
    W = rows_to_sparse(index, np.maximum(cosines, 0), len(X))
    return W.maximum(W.T)


def class_graph(X: Array, y: Array, weight: str = "heat", sigma: float | None = None) -> sparse.csr_array:
    """All pairs within a class, weighted as in `knn_graph`; σ defaults to their mean distance."""
    classes = [np.flatnonzero(y == label) for label in np.unique(y)]
    check_square_fits(int(sum(len(rows) ** 2 for rows in classes) ** 0.5), "The same-class graph", copies=8)
    points = _points(X, weight)
    edges = []
    for rows in classes:
        i, j = np.triu_indices(len(rows), 1)
        edges.append((rows[i], rows[j], squared_distances(points[rows])[i, j]))
    i, j, squared = map(np.concatenate, zip(*edges))
    if len(squared) == 0:
        raise UsageError("Every class has one sample, so the same-class graph has no edge.")
    if weight == "heat":
        distance = np.sqrt(squared)
        values = heat_weights(distance, distance.mean() if sigma is None else sigma)
    else:
        values = np.maximum(1 - squared / 2, 0)
    W = sparse.csr_array((values, (i, j)), shape=(len(X), len(X)))
    return W + W.T


def same_class_edges(W: sparse.csr_array, y: Array) -> sparse.csr_array:
    """W without its edges between classes."""
    edges = W.tocoo()
    weights = np.where(y[edges.row] == y[edges.col], edges.data, 0.0)
    return sparse.csr_array((weights, edges.coords), shape=W.shape)


def laplacian_scatter(X: Array, W: sparse.csr_array | Array) -> Array:
    """X'LX with L = D - W: half the sum over all pairs of w_ij (x_i - x_j)(x_i - x_j)'."""
    return X.T @ (W.sum(axis=1)[:, None] * X - W @ X)


def joining_count(squared: Array) -> int:
    """The first of 5, 10, 20, 40 and 80 neighbours that leaves the graph of these distances in one piece."""
    n = len(squared)
    for k in (min(count, n - 1) for count in (5, 10, 20, 40, 80)):
        index = smallest(squared, k, np.arange(n))
        graph = rows_to_sparse(index, np.ones(index.shape), n)
        if connected_components(graph, directed=False)[0] == 1:
            break
    return k


def components(graph: sparse.csr_array, consequence: str) -> Array:
    """Each node's connected component, with a warning if there are several."""
    count, labels = connected_components(graph, directed=False)
    if count > 1:
        warnings.warn(f"The neighbour graph has {count} connected components: {consequence}", stacklevel=3)
    return labels
