"""The compiled loops of curvilinear component analysis. `curvilinear.py` explains the method."""

import numpy as np
from sklearn.utils import gen_batches

from subspace_lab.methods.base import Array, compiled
from subspace_lab.methods.lanes import SINGLES, aligned, filled, load, root_of, store, tiled, untiled

GROUP = 4  # tiles that move together, few enough to stay in the processor's first cache
RUN = GROUP * SINGLES  # their points


@compiled
def _weight(distance: float, radius: float) -> float:
    """F = (1 + distance / 16 radius)^-16: close to exp(-distance / radius), but plain arithmetic."""
    f = radius / (radius + distance * np.float32(1 / 16))
    f = f * f
    f = f * f
    f = f * f
    return f * f  # type: ignore[return-value]


def trained(start: Array, wanted: Array, order: Array, rates: Array, radii: Array) -> Array:
    """The points after each of `order` was held in turn while all others moved. They learn in float32."""
    n, d = start.shape
    tiles = tiled(np.pad(start.astype(np.float32), ((0, -n % RUN), (0, -d % 4))))
    padded = np.zeros((n, n + -n % RUN), np.float32)
    padded[:, :n] = wanted
    scouts = aligned((GROUP, *tiles.shape[1:]), np.float32)
    _train(tiles, scouts, padded, order, rates.astype(np.float32), radii.astype(np.float32))
    return untiled(tiles, n)[:, :d].astype(float)


@compiled
def _move(group: Array, held: Array, wanted: Array, first: int, rate: float, radius: float, pulls: Array) -> None:
    """One step for a group's points, away from or towards the held point. Their X start at `first` in `wanted`."""
    for tile in range(GROUP):
        total, at = filled(np.float32(0)), tile * len(held) * SINGLES
        for f in range(0, len(held), 4):
            p, q = load(group, at) - held[f], load(group, at + SINGLES) - held[f + 1]
            r, s = load(group, at + 2 * SINGLES) - held[f + 2], load(group, at + 3 * SINGLES) - held[f + 3]
            total = total + ((p * p + q * q) + (r * r + s * s))
            at += 4 * SINGLES
        distance = root_of(total) + np.float32(1e-6)
        stretch = load(wanted, first + tile * SINGLES) / distance - 1
        store(pulls, tile * SINGLES, rate * _weight(distance, radius) * stretch)
    for tile in range(GROUP):
        pull, at = load(pulls, tile * SINGLES), tile * len(held) * SINGLES
        for f in range(len(held)):
            y = load(group, at)
            store(group, at, y + pull * (y - held[f]))
            at += SINGLES


@compiled
def _train(tiles: Array, scouts: Array, wanted: Array, order: Array, rates: Array, radii: Array) -> None:
    """Points move independently once the held points' positions are known.

    So each run of steps first moves copies of the points that it will hold, and then takes one group at a time through
    the whole run: the same arithmetic as the plain loop, without streaming the embedding through memory at every step.
    """
    d = tiles.shape[1]
    held, pulls, among = np.empty((RUN, d), np.float32), np.empty(RUN, np.float32), np.zeros(RUN, np.float32)
    for start in range(0, len(order), RUN):
        run = order[start : start + RUN]
        for step, i in enumerate(run):
            for f in range(d):
                scouts[step // SINGLES, f, step % SINGLES] = tiles[i // SINGLES, f, i % SINGLES]
        for step, i in enumerate(run):
            for f in range(d):
                held[step, f] = scouts[step // SINGLES, f, step % SINGLES]
            for place, j in enumerate(run):
                among[place] = wanted[i, j]
            _move(scouts, held[step], among, 0, rates[start + step], radii[start + step], pulls)
        for tile in range(0, len(tiles), GROUP):
            group = tiles[tile : tile + GROUP]
            for step, i in enumerate(run):
                _move(group, held[step], wanted[i], tile * SINGLES, rates[start + step], radii[start + step], pulls)


def mean_moves(Y: Array, fixed: Array, wanted: Array, radius: float) -> Array:
    """For each new point y, the sum of F (X / Y - 1) (y - y_j) over the `fixed` points y_j, divided by that of F."""
    moves, lengths = np.empty_like(Y), np.sum(fixed**2, axis=1)
    for rows in gen_batches(len(Y), 128):
        push = Y[rows] @ fixed.T
        of_push, of_weights = _to_pushes(push, np.sum(Y[rows] ** 2, axis=1), lengths, wanted[rows], radius)
        moves[rows] = (of_push * Y[rows] - push @ fixed) / of_weights
    return moves


@compiled
def _to_pushes(products: Array, new: Array, fixed: Array, wanted: Array, radius: float) -> tuple[Array, Array]:
    """Turn inner products into F (X / Y - 1), given the squared lengths. Returns the row sums of that, and of F."""
    n, m = products.shape
    of_push, of_weights, F, ones = np.empty((n, 1)), np.empty((n, 1)), np.empty(m), np.ones(m)
    for i in range(n):
        row, target = products[i], wanted[i]
        for j in range(m):
            distance = np.sqrt(abs(new[i] + fixed[j] - 2 * row[j])) + 1e-6
            F[j] = _weight(distance, radius)
            row[j] = F[j] * (target[j] / distance - 1)
        of_push[i, 0], of_weights[i, 0] = row @ ones, F @ ones
    return of_push, of_weights
