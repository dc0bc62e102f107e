"""How the maps of `maps.py` learn (Huang & Yin, Eqs. 14 and 15), and how they find a sample's winner.

W holds the weights in float32, one column for each node, with the grid's rows of `cols` nodes one after the other.
Step t presents the sample X[order[t]], with α = rates[t] and σ = radii[t].
"""

import numpy as np

from subspace_lab.methods.base import Array
from subspace_lab.methods.compiling import compiled, each

TAIL = 1e-4  # the Gaussian is cut to 0 below this along each grid axis; denormal numbers are very slow


@compiled
def train_som(W: Array, cols: int, X: Array, order: Array, rates: Array, radii: Array) -> None:
    """Eq. 14: Δw_l = α η (x - w_l)."""
    for t, i in enumerate(order):
        x = X[i]
        # Distances read as whole numbers keep their order, and finding the least of those makes a step 10% quicker.
        u = _squared_distances(x, W, 0, W.shape[1]).view(np.int32).argmin()
        first, end, alpha_eta = _neighbourhood(u, W.shape[1] // cols, cols, rates[t], radii[t])
        for f in range(len(x)):
            w, x_f = W[f, first:end], x[f]
            for l in each(len(w)):
                w[l] += alpha_eta[l] * (x_f - w[l])  # Eq. 14


@compiled
def train_visom(
    W: Array, cols: int, X: Array, order: Array, rates: Array, radii: Array, resolution: float, reach: float
) -> float:
    """Eq. 15: Δw_l = α η [(x - w_u) + β (w_u - w_l)], with β = ρ / (λ d) - 1.

    An entry -1 - l in `order` presents the weight of node l as the input. Samples further than `reach` from their
    winner are passed over. Stops and returns α η β once the map diverges; otherwise returns 0.
    """
    n = W.shape[1]
    down, across = np.arange(n) // cols * 1.0, np.arange(n) % cols * 1.0  # each node's place on the grid
    for t, i in enumerate(order):
        x = X[i] if i >= 0 else W[:, -1 - i].copy()
        squared = _squared_distances(x, W, 0, n)
        u = squared.argmin()
        if float(squared[u]) > reach * reach:
            continue
        first, end, alpha_eta = _neighbourhood(u, n // cols, cols, rates[t], radii[t])
        w_u, row, col = W[:, u].copy(), down[first:end], across[first:end]
        rho_squared, pull = _squared_distances(w_u, W, first, end), np.empty_like(alpha_eta)
        for l in each(end - first):
            d = np.sqrt(np.maximum((row[l] - down[u]) ** 2 + (col[l] - across[u]) ** 2, 1.0))  # at u itself ρ is 0
            beta = np.sqrt(rho_squared[l]) * np.float32(1 / (resolution * d)) - np.float32(1)
            pull[l] = alpha_eta[l] * beta
        if np.count_nonzero(pull > 2):
            return float(pull.max())
        for f in range(len(x)):
            w, x_f, w_uf = W[f, first:end], x[f], w_u[f]
            for l in each(len(w)):
                w[l] += alpha_eta[l] * (x_f - w_uf) + pull[l] * (w_uf - w[l])  # Eq. 15
    return 0.0


@compiled
def _neighbourhood(u: int, rows: int, cols: int, alpha: float, sigma: float) -> tuple[int, int, Array]:
    """The first and end node of the grid rows near node u, and for those α η, with η = exp(-|u - l|² / 2σ²)."""
    middle = max(rows, cols) - 1
    reach = min(middle, int(sigma * np.sqrt(-2 * np.log(TAIL))))
    bell = np.zeros(2 * middle + 1, np.float32)  # η is the product of one such Gaussian down and one across
    right, left, steps = bell[middle:], bell[middle::-1], np.arange(reach + 1)
    for k in each(reach + 1):
        left[k] = right[k] = np.exp(-steps[k] * steps[k] / (2 * sigma * sigma))
    row, col = divmod(u, cols)
    top, bottom = max(0, row - reach), min(rows, row + reach + 1)
    alpha_eta = np.empty((bottom - top, cols), np.float32)
    down, across = np.broadcast_to(bell[middle - row :][top:bottom, None], alpha_eta.shape), bell[middle - col :]
    for r in each(bottom - top):
        for c in each(cols):
            alpha_eta[r, c] = np.float32(alpha) * down[r, c] * across[c]
    return top * cols, bottom * cols, alpha_eta.ravel()


@compiled
def _squared_distances(x: Array, W: Array, first: int, end: int) -> Array:
    """|x - w_l|² for the nodes from `first` to `end`. Four features at a time save passes through the sums."""
    squared, whole = np.zeros(end - first, np.float32), len(x) - len(x) % 4
    for f in range(0, whole, 4):
        a, b, c, d = W[f, first:end], W[f + 1, first:end], W[f + 2, first:end], W[f + 3, first:end]
        for l in each(len(squared)):
            p, q, r, s = a[l] - x[f], b[l] - x[f + 1], c[l] - x[f + 2], d[l] - x[f + 3]
            squared[l] += (p * p + q * q) + (r * r + s * s)
    for f in range(whole, len(x)):
        a = W[f, first:end]
        for l in each(len(squared)):
            p = a[l] - x[f]
            squared[l] += p * p
    return squared


def winners(W: Array, X: Array) -> Array:
    """The nearest node to each row of X; of several, the first.

    Two points of n features whose sums differ by s are at least s / √n apart. So the nodes are sorted by their sums,
    and only those whose sum is near a sample's are measured: on ORL's blocks, 2 to 4 times as fast as trying all.
    """
    sums = W.sum(axis=0, dtype=float)
    nodes = np.argsort(sums)
    return _search(np.ascontiguousarray(W[:, nodes]), nodes, sums[nodes], X, X.sum(axis=1, dtype=float))


@compiled
def _search(W: Array, nodes: Array, sums: Array, X: Array, own_sums: Array) -> Array:
    found, n = np.empty(len(X), np.intp), len(nodes)
    for i, own in enumerate(own_sums):
        first = max(0, min(np.searchsorted(sums, own) - 16, n - 32))
        squared = _squared_distances(X[i], W, first, min(first + 32, n))  # a first guess, from 32 nodes
        reach = 1.001 * np.sqrt(len(W) * float(squared.min())) + 1e-15  # with room for rounding
        low, high = np.searchsorted(sums, own - reach), np.searchsorted(sums, own + reach)
        if low < first or high > first + 32:
            first, high = min(low, first), max(high, first + 32)
            count = (high - first + 31) // 32 * 32  # whole 32s are quicker
            squared = _squared_distances(X[i], W, first, min(first + count, n))
        least = 2**62  # a distance's bits, which are ordered as it is, and behind them the node: the first wins a tie
        for bits, node in zip(squared.view(np.uint32), nodes[first:]):
            least = min(least, (int(bits) << 24) + int(node))
        found[i] = least % 2**24
    return found
