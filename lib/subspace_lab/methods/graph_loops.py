"""The compiled loops behind distances, neighbours, LLE's weights and Isomap's paths."""

import numpy as np

from subspace_lab.methods.base import Array, compiled
from subspace_lab.methods.lanes import DOUBLES, aligned, load, store

NOISE = 1e-13  # entries of a row that differ by less than this share of its largest count as equal


@compiled
def to_squared_distances(products: Array, of_rows: Array, of_columns: Array) -> None:
    """|a - b|² = |a|² + |b|² - 2 a·b in one pass, in place, given the squared lengths. None falls below 0."""
    for i in range(products.shape[0]):
        for j in range(products.shape[1]):
            value = products[i, j] * -2 + of_rows[i] + of_columns[j]
            products[i, j] = 0.0 if value < 0 else value


@compiled
def _replace_top(heap: Array, value: float) -> None:
    """In a heap whose first entry is its largest."""
    at, child = 0, 1
    while child < len(heap):
        child += child + 1 < len(heap) and heap[child + 1] > heap[child]
        if heap[child] <= value:
            break
        heap[at], at, child = heap[child], child, 2 * child + 1
    heap[at] = value


@compiled
def take_smallest(D: Array, noise: Array, own: Array, chosen: Array) -> None:
    """Fill `chosen` with the columns, other than `own`, that lie clearly below a row's k-th, or are first to tie."""
    k = chosen.shape[1]
    heap, near = np.empty(k), np.empty(D.shape[1], np.intp)
    for i in range(len(D)):
        row, kth = D[i], np.inf
        heap[:] = np.inf
        for j in range(len(row)):
            if row[j] < kth and j != own[i]:
                _replace_top(heap, row[j])
                kth = heap[0]
        low, high = kth - noise[i], kth + noise[i]
        n_near, n_tied, taken = 0, k, 0
        for j in range(len(row)):
            if not row[j] > high and j != own[i]:
                near[n_near] = j
                n_near += 1
                n_tied -= row[j] < low
        for j in near[:n_near]:
            if row[j] < low or n_tied > 0:
                chosen[i, taken] = j
                taken += 1
                n_tied -= not row[j] < low


def solve_weights(to_train: Array, within: Array, index: Array, ridge: float) -> Array:
    """LLE's weights, from the squared distances of each point to its neighbours and of those to each other.

    A row is not finite if its Gram matrix has no inverse.
    """
    k, d = index.shape[1], np.take_along_axis(to_train, index, axis=1)
    G, scaled = aligned((k + 1, k, DOUBLES), float), aligned((k, DOUBLES), float)
    weights = _solve_for_ones(d, within, index, ridge, G, scaled)
    weights[d.sum(axis=1) <= NOISE * to_train.max(axis=1)] = 1  # all neighbours are copies of the point
    with np.errstate(all="ignore"):
        return weights / weights.sum(axis=1, keepdims=True)


@compiled
def _solve_for_ones(d: Array, within: Array, index: Array, ridge: float, G: Array, scaled: Array) -> Array:
    """G w = 1 for eight points at a time, one in each lane. G holds a lower triangle, and under it the right side."""
    n, k = index.shape
    weights = np.empty((n, k))
    for first in range(0, n, DOUBLES):
        for lane in range(DOUBLES):
            i = min(first + lane, n - 1)
            lift = ridge * d[i].sum()
            for a in range(k):  # (x_a - x)·(x_b - x) from three distances, whatever the number of features
                row = within[index[i, a]]
                for b in range(a + 1):
                    G[a, b, lane] = (d[i, a] + d[i, b] - row[index[i, b]]) / 2
                G[a, a, lane] += lift
                G[k, a, lane] = 1
        _eliminate(G, scaled)
        for lane in range(min(DOUBLES, n - first)):
            for a in range(k):
                weights[first + lane, a] = G[k, a, lane]
    return weights


@compiled
def _eliminate(G: Array, scaled: Array) -> None:
    """G = L D L' column by column, in place, and then the solution in its last row."""
    k = G.shape[1]
    stride = k * DOUBLES
    for b in range(k):
        for c in range(b):
            store(scaled, c * DOUBLES, load(G, b * stride + c * DOUBLES) * load(G, c * stride + c * DOUBLES))
        for a in range(b, k + 1, 2):  # two sums at a time keep the processor busy
            upper, lower = a * stride, min(a + 1, k) * stride
            p, q = load(G, upper + b * DOUBLES), load(G, lower + b * DOUBLES)
            for at in range(0, b * DOUBLES, DOUBLES):
                p, q = p - load(G, upper + at) * load(scaled, at), q - load(G, lower + at) * load(scaled, at)
            store(G, upper + b * DOUBLES, p)
            store(G, lower + b * DOUBLES, q)
        inverse = 1 / load(G, b * stride + b * DOUBLES)
        for a in range(b + 1, k + 1):
            store(G, a * stride + b * DOUBLES, load(G, a * stride + b * DOUBLES) * inverse)
    for a in range(k - 1, 0, -1):
        w = load(G, k * stride + a * DOUBLES)
        for at in range(0, a * DOUBLES, DOUBLES):
            store(G, k * stride + at, load(G, k * stride + at) - w * load(G, a * stride + at))


@compiled
def route(D: Array, joined: Array, geodesic: Array) -> bool:
    """Shorten D[i, j] for the pairs with no edge, by one edge from i and a known path on to j.

    By the triangle inequality an edge is already a shortest path, so joined pairs need no search.
    """
    changed = False
    for i in range(len(D)):
        missing, row = np.flatnonzero(~joined[i]), D[i]
        if len(missing) == 0:
            continue
        for k in np.flatnonzero(joined[i]):
            step, onward = D[i, k], geodesic[k]
            for j in missing:
                if step + onward[j] < row[j]:
                    row[j], changed = step + onward[j], True
    return changed
