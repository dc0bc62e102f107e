"""The papers' ways of dividing samples into training and test sets.

Split i depends only on the seed and on i, so a short run uses the first splits of a long one.
"""

from dataclasses import dataclass, field

import numpy as np

from subspace_lab.methods.base import Array, check_count


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers. A reducer also sees the `unlabelled` rows, with the label -1; a classifier does not."""

    train: Array
    test: Array
    unlabelled: Array = field(default_factory=lambda: np.empty(0, dtype=int))


def _shuffled_classes(y: Array, *seed: int) -> list[Array]:
    random = np.random.RandomState(seed)  # unlike Generator, its streams never change between NumPy releases
    return [random.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]


def _smallest_class(y: Array) -> tuple[int, str]:
    labels, counts = np.unique(y, return_counts=True)
    return int(counts.min()), f"{counts.min()} samples in class {str(labels[counts.argmin()])!r}"


def _in_proportion(counts: Array, total: int) -> Array:
    return np.diff(np.round(np.cumsum(counts) * total / counts.sum()).astype(int), prepend=0)


def random_splits(
    y: Array,
    n_train: int,
    n_splits: int,
    seed: int = 0,
    *,
    n_test: int | None = None,
    proportional: bool = False,
) -> list[Split]:
    """Per class, `n_train` random samples for training, and `n_test` others (by default all) for testing.

    With `proportional` the two numbers are totals, shared among the classes by their sizes.
    """
    counts = np.unique(y, return_counts=True)[1]
    size, why = (len(y), f"{len(y)} samples") if proportional else _smallest_class(y)
    check_count("n_splits", n_splits)
    check_count("n_train", n_train, size - 1, why)
    if n_test is not None:
        check_count("n_test", n_test, size - n_train, f"{why} and n_train={n_train}")
    train = _in_proportion(counts, n_train) if proportional else np.full(len(counts), n_train)
    test = counts - train
    if n_test is not None:
        test = _in_proportion(test, n_test) if proportional else np.full(len(counts), n_test)
    splits = []
    for i in range(n_splits):
        parts = [(rows[:a], rows[a : a + b]) for rows, a, b in zip(_shuffled_classes(y, seed, i, n_train), train, test)]
        splits.append(Split(*(np.sort(np.concatenate(side)) for side in zip(*parts))))
    return splits


def leave_condition_out(conditions: Array) -> list[Split]:
    """One split per condition, such as a lighting or an expression, which is the test set in its turn."""
    return [Split(np.flatnonzero(conditions != c), np.flatnonzero(conditions == c)) for c in np.unique(conditions)]


def one_label_splits(y: Array, n_unlabelled: int, n_splits: int, seed: int = 0, *, pool: int = 30) -> list[Split]:
    """Per class, a random pool whose first sample is labelled and whose next `n_unlabelled` are not.

    The samples outside the pool are the test set, whatever the number of unlabelled ones.
    """
    size, why = _smallest_class(y)
    check_count("n_splits", n_splits)
    check_count("pool", pool, size - 1, why)
    check_count("n_unlabelled", n_unlabelled, pool - 1, f"a pool of {pool}", least=0)
    splits = []
    for i in range(n_splits):
        parts = [(rows[:1], rows[pool:], rows[1 : 1 + n_unlabelled]) for rows in _shuffled_classes(y, seed, i)]
        splits.append(Split(*(np.sort(np.concatenate(side)) for side in zip(*parts))))
    return splits
