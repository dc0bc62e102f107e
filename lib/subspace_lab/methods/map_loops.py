"""The compiled loops of the self-organising maps. `maps.py` explains the methods.

Weights come as float32, features x nodes. The loops hold them in tiles of 16 nodes, one in each lane, so that no sum is
reordered.
"""

from typing import Any

import numpy as np

from subspace_lab.methods.base import Array, compiled
from subspace_lab.methods.lanes import (
    SINGLES,
    Lanes,
    aligned,
    filled,
    if_at_most,
    least,
    load,
    root_of,
    store,
    tiled,
    untiled,
)

TAIL = 1e-4  # the Gaussian is cut to 0 below this along each grid axis; denormal numbers are very slow
ZERO, FAR = np.float32(0), np.float32(np.inf)


@compiled
def _squared(tiles: Array, tile: int, x: Array) -> Lanes:
    """|x - w|² for the nodes of one tile."""
    total, whole, at = filled(ZERO), len(x) - len(x) % 4, tile * len(x) * SINGLES
    for f in range(0, whole, 4):
        p, q = load(tiles, at) - x[f], load(tiles, at + SINGLES) - x[f + 1]
        r, s = load(tiles, at + 2 * SINGLES) - x[f + 2], load(tiles, at + 3 * SINGLES) - x[f + 3]
        total = total + ((p * p + q * q) + (r * r + s * s))
        at += 4 * SINGLES
    for f in range(whole, len(x)):
        p = load(tiles, at) - x[f]
        total = total + p * p
        at += SINGLES
    return total


# Mapping


def winners(W: Array, X: Array) -> Array:
    """The nearest node to each row of X; of several, the first.

    No node is nearer than its shadow on a line. So the nodes are sorted along their main axis, and the search goes
    outwards from the sample's own shadow until the shadows are too far.
    """
    centred = W - W.mean(axis=1, keepdims=True, dtype=float)
    axis = centred[:, np.argmax(np.sum(centred**2, axis=0))]
    for _ in range(3):  # the power method; a rough axis only costs time
        axis = centred @ (axis @ centred)
        axis /= np.linalg.norm(axis) or 1.0
    shadows = axis @ W
    order = np.argsort(shadows)
    lows = shadows[order[::SINGLES]]
    highs = np.maximum.reduceat(shadows[order], np.arange(0, len(order), SINGLES))
    return _search(tiled(W.T[order]), tiled(order[:, None].astype(np.float32)), lows, highs, axis, X)


@compiled
def _search(tiles: Array, numbers: Array, lows: Array, highs: Array, axis: Array, X: Array) -> Array:
    found, squared = np.empty(len(X), np.intp), np.empty(numbers.size, np.float32)
    for i in range(len(X)):
        x, shadow, home = X[i], 0.0, 0
        for f in range(len(x)):
            shadow += axis[f] * x[f]
        for tile in range(1, len(lows)):
            home += lows[tile] <= shadow
        nearest, first, end = filled(FAR), home, home
        below, above = True, True
        while below or above:
            if above:
                distances = _squared(tiles, end, x)
                store(squared, end * SINGLES, distances)
                nearest, end = if_at_most(distances, nearest, distances, nearest), end + 1
            if below and first > 0:
                first -= 1
                distances = _squared(tiles, first, x)
                store(squared, first * SINGLES, distances)
                nearest = if_at_most(distances, nearest, distances, nearest)
            reach = 1.001 * least(nearest) + 1e-30  # with room for rounding
            below = first > 0 and (shadow - highs[first - 1]) ** 2 <= reach
            above = end < len(lows) and (lows[end] - shadow) ** 2 <= reach
        found[i] = _first_at(squared, numbers, first, end, least(nearest))
    return found


@compiled
def _first_at(squared: Array, numbers: Array, first: int, end: int, distance: float) -> int:
    """The lowest number among the nodes of these tiles that are no further than this; 0 if the map has diverged."""
    lowest = filled(FAR)
    for at in range(first * SINGLES, end * SINGLES, SINGLES):
        candidates = if_at_most(load(squared, at), distance, load(numbers, at), FAR)
        lowest = if_at_most(candidates, lowest, candidates, lowest)
    number = least(lowest)
    return int(number) if number < FAR else 0


# Learning


def train_som(W: Array, cols: int, X: Array, order: Array, rates: Array, radii: Array) -> None:
    """Eq. 14: Δw_l = α η (x - w_l), for each row of X named in `order`."""
    tiles, rows = tiled(W.T), W.shape[1] // cols
    _train_som(tiles, rows, cols, _per_node(W.shape[1]), X, order, rates, radii)
    W[...] = untiled(tiles, W.shape[1]).T


def train_visom(
    W: Array, cols: int, X: Array, order: Array, rates: Array, radii: Array, resolution: float, reach: float
) -> float:
    """Eq. 15: Δw_l = α η [(x - w_u) + β (w_u - w_l)], with β = ρ / (λ d) - 1.

    An entry -1 - l in `order` presents the weight of node l as the input. Samples further than `reach` from their
    winner are passed over. Stops and returns α η β once the map diverges; otherwise returns 0.
    """
    tiles, rows = tiled(W.T), W.shape[1] // cols
    down, across = np.ogrid[:rows, 1 - cols : cols + SINGLES]
    steps = np.sqrt(down**2 + across**2)
    inverse = (1 / (resolution * np.where(steps > 0, steps, np.inf))).astype(np.float32)  # 1 / (λ d) by offset
    gain = _train_visom(tiles, rows, cols, _per_node(W.shape[1]), X, order, rates, radii, inverse, reach)
    W[...] = untiled(tiles, W.shape[1]).T
    return gain


def _per_node(n_nodes: int) -> Array:
    """A column for each node: its number, and room for its squared distance, its α η and its 1 / (λ d)."""
    values = aligned((4, (n_nodes // SINGLES + 2) * SINGLES), np.float32)
    values[0] = np.arange(values.shape[1])
    return values


@compiled
def _measure(tiles: Array, first: int, end: int, x: Array, squared: Array) -> None:
    for tile in range(first, end):
        store(squared, tile * SINGLES, _squared(tiles, tile, x))


@compiled
def _winner(squared: Array, numbers: Array, n_nodes: int) -> int:
    n_tiles, nearest = (n_nodes + SINGLES - 1) // SINGLES, filled(FAR)
    store(squared, n_nodes, nearest)  # the lanes that only fill the last tile
    for at in range(0, n_nodes, SINGLES):
        distances = load(squared, at)
        nearest = if_at_most(distances, nearest, distances, nearest)
    return _first_at(squared, numbers, 0, n_tiles, least(nearest))


@compiled
def _neighbourhood(u: int, rows: int, cols: int, rate: float, radius: float, bell: Array, h: Array) -> tuple[int, int]:
    """Fill h with α η for the grid rows within reach of node u, and with 0 around; return the first and the end row."""
    middle = max(rows, cols) - 1
    reach = min(middle, int(radius * np.sqrt(-2 * np.log(TAIL))))
    bell[:] = 0
    for k in range(reach + 1):
        bell[middle - k] = bell[middle + k] = np.exp(-k * k / (2 * radius * radius))
    row, col = divmod(u, cols)
    top, bottom = max(0, row - reach), min(rows, row + reach + 1)
    store(h, top * cols // SINGLES * SINGLES, filled(ZERO))
    for r in range(top, bottom):
        down = np.float32(rate) * bell[middle + r - row]
        for c in range(0, cols, SINGLES):  # what spills over is overwritten by the next row
            store(h, r * cols + c, down * load(bell, middle - col + c))
    store(h, bottom * cols, filled(ZERO))
    return top, bottom


@compiled
def _moved(tiles: Array, at: int, pull: Any, centre: float, h: Any, x: float) -> Lanes:
    w = load(tiles, at)
    w = w + pull * (centre - w) if h is None else w + (h * (x - centre) + pull * (centre - w))
    store(tiles, at, w)
    return w


@compiled
def _move(tiles: Array, tile: int, pull: Lanes, centre: Array, h: Lanes | None, x: Array, z: Array) -> Lanes:
    """Add pull (centre - w), and h (x - centre) if there is an h, to the nodes of one tile.

    Returns their squared distances from the next input z: measuring each weight while it is at hand saves a pass
    through memory.
    """
    total, whole, at = filled(ZERO), len(x) - len(x) % 4, tile * len(x) * SINGLES
    for f in range(0, whole, 4):
        p = _moved(tiles, at, pull, centre[f], h, x[f]) - z[f]
        q = _moved(tiles, at + SINGLES, pull, centre[f + 1], h, x[f + 1]) - z[f + 1]
        r = _moved(tiles, at + 2 * SINGLES, pull, centre[f + 2], h, x[f + 2]) - z[f + 2]
        s = _moved(tiles, at + 3 * SINGLES, pull, centre[f + 3], h, x[f + 3]) - z[f + 3]
        total = total + ((p * p + q * q) + (r * r + s * s))
        at += 4 * SINGLES
    for f in range(whole, len(x)):
        p = _moved(tiles, at, pull, centre[f], h, x[f]) - z[f]
        total = total + p * p
        at += SINGLES
    return total


@compiled
def _train_som(
    tiles: Array, rows: int, cols: int, per_node: Array, X: Array, order: Array, rates: Array, radii: Array
) -> None:
    numbers, squared, h = per_node[0], per_node[1], per_node[2]
    bell = np.empty(2 * max(rows, cols) + SINGLES, np.float32)
    _measure(tiles, 0, len(tiles), X[order[0]], squared)
    for t in range(len(order)):
        x, z = X[order[t]], X[order[(t + 1) % len(order)]]
        top, bottom = _neighbourhood(_winner(squared, numbers, rows * cols), rows, cols, rates[t], radii[t], bell, h)
        first, end = top * cols // SINGLES, (bottom * cols + SINGLES - 1) // SINGLES
        for step in range(len(tiles)):
            tile = step if t % 2 else len(tiles) - 1 - step  # to and fro: the last tiles are still in the cache
            if first <= tile < end:
                store(squared, tile * SINGLES, _move(tiles, tile, load(h, tile * SINGLES), x, None, x, z))
            else:
                store(squared, tile * SINGLES, _squared(tiles, tile, z))


@compiled
def _weight_of(tiles: Array, node: int, out: Array) -> Array:
    for f in range(len(out)):
        out[f] = tiles[node // SINGLES, f, node % SINGLES]
    return out


@compiled
def _train_visom(
    tiles: Array,
    rows: int,
    cols: int,
    per_node: Array,
    X: Array,
    order: Array,
    rates: Array,
    radii: Array,
    inverse: Array,
    reach: float,
) -> float:
    numbers, squared, h, scale = per_node[0], per_node[1], per_node[2], per_node[3]
    bell = np.empty(2 * max(rows, cols) + SINGLES, np.float32)
    own, winner = np.empty(X.shape[1], np.float32), np.empty(X.shape[1], np.float32)
    measured = False
    for t, i in enumerate(order):
        x = X[i] if i >= 0 else _weight_of(tiles, -1 - i, own)
        if not measured:
            _measure(tiles, 0, len(tiles), x, squared)
        u, measured = _winner(squared, numbers, rows * cols), False
        if squared[u] > reach * reach:
            continue
        top, bottom = _neighbourhood(u, rows, cols, rates[t], radii[t], bell, h)
        for r in range(top, bottom):
            at = abs(r - u // cols) * inverse.shape[1] + cols - 1 - u % cols
            for c in range(0, cols, SINGLES):
                store(scale, r * cols + c, load(inverse, at + c))
        first, end = top * cols // SINGLES, (bottom * cols + SINGLES - 1) // SINGLES
        following = order[(t + 1) % len(order)]
        z, strongest = X[max(following, 0)], filled(ZERO)
        _measure(tiles, first, end, _weight_of(tiles, u, winner), squared)
        for tile in range(first, end):
            at = tile * SINGLES
            pull = load(h, at) * (root_of(load(squared, at)) * load(scale, at) - 1)
            strongest = if_at_most(strongest, pull, pull, strongest)
            store(squared, at, _move(tiles, tile, pull, winner, load(h, at), x, z))
        gain = -least(ZERO - strongest)
        if gain > 2:
            return gain
        if following >= 0:
            _measure(tiles, 0, first, z, squared)
            _measure(tiles, end, len(tiles), z, squared)
            measured = True
    return 0.0
