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
def _least(squared: Array) -> int:
    """The first place of the least value."""
    bits = squared.view(np.int32)  # non-negative floats order like their bits, and an integer minimum vectorises
    least, u = bits[0], np.int32(len(bits))
    for j in range(len(bits)):
        least = min(least, bits[j])
    for j in range(len(bits)):
        u = min(u, np.int32(j) if bits[j] == least else np.int32(2**30))
    return int(u)


@compiled
def winners(W: Array, X: Array) -> Array:
    """The nearest node to each row of X."""
    squared, found = np.empty(W.shape[1], np.float32), np.empty(len(X), np.intp)
    for i in range(len(X)):
        _squared(W, X[i], 0, squared)
        found[i] = _least(squared)
    return found


@compiled
def _moved(w: float, centre: float, pull: float, shift: float, h: Array | None, j: int) -> float:
    if h is None:
        return w + pull * (centre - w)
    return w + (h[j] * shift + pull * (centre - w))


@compiled
def _move(
    W: Array, first: int, pull: Array, centre: Array, h: Array | None, x: Array, z: Array, squared: Array
) -> None:
    """Add pull (centre - w), and h (x - centre) if there is an h, to the nodes from `first` on.

    Leaves all nodes' squared distances from the next input z in `squared`: measuring each weight while it is at hand
    saves a pass through memory.
    """
    last, whole = first + len(pull), len(x) - len(x) % 4
    out = squared[first:last]
    out[:] = 0
    for f in range(0, whole, 4):
        a, b, c, d = W[f, first:], W[f + 1, first:], W[f + 2, first:], W[f + 3, first:]
        ca, cb, cc, cd = centre[f], centre[f + 1], centre[f + 2], centre[f + 3]
        sa, sb, sc, sd = x[f] - ca, x[f + 1] - cb, x[f + 2] - cc, x[f + 3] - cd
        za, zb, zc, zd = z[f], z[f + 1], z[f + 2], z[f + 3]
        for j in range(len(out)):
            p, q = _moved(a[j], ca, pull[j], sa, h, j), _moved(b[j], cb, pull[j], sb, h, j)
            r, s = _moved(c[j], cc, pull[j], sc, h, j), _moved(d[j], cd, pull[j], sd, h, j)
            a[j], b[j], c[j], d[j] = p, q, r, s
            p, q, r, s = p - za, q - zb, r - zc, s - zd
            out[j] += (p * p + q * q) + (r * r + s * s)
    for f in range(whole, len(x)):
        a, ca, sa, za = W[f, first:], centre[f], x[f] - centre[f], z[f]
        for j in range(len(out)):
            a[j] = p = _moved(a[j], ca, pull[j], sa, h, j)
            out[j] += (p - za) * (p - za)
    _squared(W, z, 0, squared[:first])
    _squared(W, z, last, squared[last:])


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
    squared, h = np.empty(rows * cols, np.float32), np.empty(rows * cols, np.float32)
    bell = np.empty(2 * max(rows, cols) - 1, np.float32)
    _squared(W, X[order[0]], 0, squared)
    for t, i in enumerate(order):
        first, count = _neighbourhood(_least(squared), rows, cols, rates[t], radii[t], bell, h)
        _move(W, first, h[:count], X[i], None, X[i], X[order[(t + 1) % len(order)]], squared)


@compiled
def train_visom(
    W: Array, cols: int, X: Array, order: Array, rates: Array, radii: Array, resolution: float, reach: float
) -> float:
    """Eq. 15: Δw_l = α η [(x - w_u) + β (w_u - w_l)], with β = ρ / (λ d) - 1.

    An entry -1 - l in `order` presents the weight of node l as the input. Samples further than `reach` from their
    winner are passed over. Stops and returns α η β once the map diverges; otherwise returns 0.
    """
    rows = W.shape[1] // cols
    squared, pulls, h = [np.empty(rows * cols, np.float32) for _ in range(3)]
    bell = np.empty(2 * max(rows, cols) - 1, np.float32)
    inverse = np.zeros((rows, 2 * cols - 1), np.float32)  # 1 / (λ d) by offset on the grid
    for r in range(rows):
        for c in range(1 - cols, cols):
            if r != 0 or c != 0:
                inverse[r, c + cols - 1] = 1 / (resolution * np.sqrt(r * r + c * c))
    measured = False
    for t, i in enumerate(order):
        x = X[i] if i >= 0 else W[:, -1 - i].copy()
        if not measured:
            _squared(W, x, 0, squared)
        u = _least(squared)
        measured = False
        if squared[u] > reach * reach:
            continue
        winner = W[:, u].copy()
        first, count = _neighbourhood(u, rows, cols, rates[t], radii[t], bell, h)
        pull = pulls[:count]
        if i >= 0:
            _squared(W, winner, first, pull)
        else:
            pull[:] = squared[first : first + count]  # the input is the winner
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
        following = order[(t + 1) % len(order)]
        _move(W, first, pull, winner, h, x, X[max(following, 0)], squared)
        measured = following >= 0
    return 0.0
