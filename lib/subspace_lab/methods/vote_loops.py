"""Compiled loops for the three forms of the soft vote. `SoftKNN` explains them.

Each takes queries as rows and training samples as columns, and returns a total for each pair. The lowest total wins.
"""

import numpy as np

from subspace_lab.methods.base import Array, compiled
from subspace_lab.methods.lanes import DOUBLES, filled, load, size_of, store

LOGS = np.log1p(np.sqrt(np.arange(5000)))  # log(1 + d) for whole d²: all that maps of up to 50 x 50 nodes need


@compiled
def _squared_distances(x: Array, train: Array, first: int, size: int, squared: Array) -> None:
    """Fill `squared` for the voter that starts at feature `first`."""
    for f in range(first, first + size):
        value, row = x[f], train[f]
        for j in range(len(squared)):
            squared[j] = (squared[j] if f > first else 0.0) + (row[j] - value) * (row[j] - value)


@compiled
def city_block_sums(queries: Array, tiles: Array) -> Array:
    """Σ |difference| over the features. The training samples come `tiled`, and their filling gets totals too."""
    totals, last = np.empty((len(queries) + 3, len(tiles) * DOUBLES)), len(queries) - 1
    for tile in range(len(tiles)):
        for i in range(0, len(queries), 4):  # four sums at a time keep the processor busy
            p, q, r, s = i, min(i + 1, last), min(i + 2, last), min(i + 3, last)
            a = b = c = d = filled(0.0)
            for f in range(queries.shape[1]):
                train = load(tiles, (tile * queries.shape[1] + f) * DOUBLES)
                a, b = a + size_of(train - queries[p, f]), b + size_of(train - queries[q, f])
                c, d = c + size_of(train - queries[r, f]), d + size_of(train - queries[s, f])
            for row, total in enumerate((a, b, c, d)):
                store(totals, (i + row) * totals.shape[1] + tile * DOUBLES, total)
    return totals[: len(queries)]


@compiled
def log_sums(queries: Array, train: Array, group_size: int) -> Array:
    """Σ log(1 + d) over the voters. That is the logarithm of a product, so one is taken only before it overflows."""
    n_voters, n_train = len(train) // group_size, train.shape[1]
    totals, squared, product = np.zeros((len(queries), n_train)), np.empty(n_train), np.ones(n_train)
    for i, x in enumerate(queries):
        for voter in range(n_voters):
            _squared_distances(x, train, voter * group_size, group_size, squared)
            for j in range(n_train):
                product[j] *= 1 + np.sqrt(squared[j])
            if voter == n_voters - 1 or (voter % 8 == 7 and product.max() > 1e100):
                totals[i] += np.log(product)
                product[:] = 1.0
    return totals


@compiled
def doubt_sums(queries: Array, train: Array, group_size: int) -> Array:
    """Σ (1 - confidence) over the voters, where the confidence is log(1 + d_best) / log(1 + d), and 0 / 0 is 1."""
    n_train = train.shape[1]
    totals, squared, logs = np.zeros((len(queries), n_train)), np.empty(n_train), np.empty(n_train)
    for first in range(0, len(train), group_size):  # a voter's part of `train` stays in the cache for all queries
        for i, x in enumerate(queries):
            _squared_distances(x, train, first, group_size, squared)
            total, n_equal = totals[i], 0
            for j in range(n_train):
                n_equal += squared[j] == 0
            if n_equal > 0:  # d_best is 0, as it mostly is on a map: no logarithm is needed
                for j in range(n_train):
                    total[j] += 1.0 if squared[j] > 0 else 0.0
                continue
            best = np.inf
            for j in range(n_train):
                whole = int(min(squared[j], len(LOGS) - 1))
                logs[j] = LOGS[whole] if whole == squared[j] else np.log1p(np.sqrt(squared[j]))
                best = min(best, logs[j])
            for j in range(n_train):
                total[j] += 1 - best / logs[j] if logs[j] > 0 else 0.0
    return totals
