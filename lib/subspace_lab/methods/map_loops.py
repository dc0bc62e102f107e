"""The compiled loops of the self-organising maps.

Weights are held as float32, features x nodes, so that each inner loop runs along the nodes in vector instructions
without reordering any sum.
"""

import numpy as np

from subspace_lab.methods.base import Array, compiled

TAIL = 1e-4  # the Gaussian is cut to 0 below this along each grid axis; denormal numbers are very slow


@compiled
def _squared(W: Array, x: Array, first: int, out: Array) -> None:
    """out[j] = |x - w|² for node first + j."""
    out[:] = 0
    whole = len(x) - len(x) % 4
    for f in range(0, whole, 4):
        a, b, c, d = W[f, first:], W[f + 1, first:], W[f + 2, first:], W[f + 3, first:]
        xa, xb, xc, xd = x[f], x[f + 1], x[f + 2], x[f + 3]
        for j in range(len(out)):
            p, q, r, s = a[j] - xa, b[j] - xb, c[j] - xc, d[j] - xd
            out[j] += (p * p + q * q) + (r * r + s * s)
    for f in range(whole, len(x)):
        a, xa = W[f, first:], x[f]
        for j in range(len(out)):
            out[j] += (a[j] - xa) * (a[j] - xa)


@compiled
def _winner(W: Array, x: Array, scratch: Array) -> int:
    _squared(W, x, 0, scratch)
    bits = scratch.view(np.int32)  # non-negative floats order like their bits, and an integer minimum vectorises
    least = bits[0]
    for j in range(len(bits)):
        least = min(least, bits[j])
    u = 0
    while bits[u] != least:
        u += 1
    return u


@compiled
def winners(W: Array, X: Array) -> Array:
    """The nearest node to each row of X."""
    scratch, found = np.empty(W.shape[1], np.float32), np.empty(len(X), np.intp)
    for i in range(len(X)):
        found[i] = _winner(W, X[i], scratch)
    return found


@compiled
def _neighbourhood(u: int, rows: int, cols: int, rate: float, radius: float, bell: Array, h: Array) -> tuple[int, int]:
    """Fill h with α η for the grid rows within reach of node u; return their first node and number of nodes."""
    middle = len(bell) // 2
    reach = min(middle, int(radius * np.sqrt(-2 * np.log(TAIL))))
    bell[:] = 0
    for k in range(reach + 1):
        bell[middle - k] = bell[middle + k] = np.exp(-k * k / (2 * radius * radius))
    row, col = divmod(u, cols)
    top, bottom = max(0, row - reach), min(rows, row + reach + 1)
    across = bell[middle - col :]
    for r in range(top, bottom):
        down, line = np.float32(rate) * bell[middle + r - row], h[(r - top) * cols :]
        for c in range(cols):
            line[c] = down * across[c]
    return top * cols, (bottom - top) * cols


@compiled
def train_som(W: Array, cols: int, X: Array, order: Array, rates: Array, radii: Array) -> None:
    """Eq. 14: Δw_l = α η (x - w_l), for each row of X named in `order`."""
    rows = W.shape[1] // cols
    scratch, h = np.empty(rows * cols, np.float32), np.empty(rows * cols, np.float32)
    bell = np.empty(2 * max(rows, cols) - 1, np.float32)
    for t, i in enumerate(order):
        x = X[i]
        first, count = _neighbourhood(_winner(W, x, scratch), rows, cols, rates[t], radii[t], bell, h)
        for f in range(len(x)):
            w, value = W[f, first:], x[f]
            for j in range(count):
                w[j] += h[j] * (value - w[j])


@compiled
def train_visom(
    W: Array, cols: int, X: Array, order: Array, rates: Array, radii: Array, resolution: float, reach: float
) -> float:
    """Eq. 15: Δw_l = α η [(x - w_u) + β (w_u - w_l)], with β = ρ / (λ d) - 1.

    An entry -1 - l in `order` presents the weight of node l as the input. Samples further than `reach` from their
    winner are passed over. Stops and returns α η β once the map diverges; otherwise returns 0.
    """
    rows = W.shape[1] // cols
    scratch, h = np.empty(rows * cols, np.float32), np.empty(rows * cols, np.float32)
    bell = np.empty(2 * max(rows, cols) - 1, np.float32)
    inverse = np.zeros((rows, 2 * cols - 1), np.float32)  # 1 / (λ d) by offset on the grid
    for r in range(rows):
        for c in range(1 - cols, cols):
            if r or c:
                inverse[r, c + cols - 1] = 1 / (resolution * np.sqrt(r * r + c * c))
    for t, i in enumerate(order):
        x = X[i] if i >= 0 else W[:, -1 - i].copy()
        u = _winner(W, x, scratch)
        if scratch[u] > reach * reach:
            continue
        winner = W[:, u].copy()
        first, count = _neighbourhood(u, rows, cols, rates[t], radii[t], bell, h)
        pull = scratch[:count]
        _squared(W, winner, first, pull)
        for k in range(count // cols):
            line, weights = pull[k * cols :], h[k * cols :]
            scale = inverse[abs(first // cols + k - u // cols), cols - 1 - u % cols :]
            for c in range(cols):
                line[c] = weights[c] * (np.sqrt(line[c]) * scale[c] - np.float32(1))
        overshoots = 0
        for j in range(count):
            overshoots += pull[j] > 2
        if overshoots:
            return pull.max()
        for f in range(len(x)):
            w, centre, shift = W[f, first:], winner[f], x[f] - winner[f]
            for j in range(count):
                w[j] += h[j] * shift + pull[j] * (centre - w[j])
    return 0.0
