"""Which samples a split tested and which of them a method got right, as two short texts in a row of results.

Both are strings of bits in hexadecimal, first bit first. `tested` has a bit for each row of the data set, and `right`
one for each tested row, in the data set's order.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subspace_lab.errors import require
from subspace_lab.experiments.splits import Split
from subspace_lab.methods.base import Array


def _packed(bits: Array) -> str:
    return np.packbits(bits).tobytes().hex()


def _unpacked(text: str) -> Array:
    return np.unpackbits(np.frombuffer(bytes.fromhex(text), np.uint8)).astype(bool)


def tested_text(split: Split, n_samples: int) -> str:
    return _packed(np.isin(np.arange(n_samples), split.test))


def right_text(split: Split, right: Array) -> str:
    """`right` holds a truth value for each row of `split.test`."""
    _, in_order = np.unique(split.test, return_index=True)
    return _packed(right[in_order])


@dataclass(frozen=True, eq=False)
class Accuracy:
    """An accuracy (%) seen two ways: each split's mean over its samples, and each sample's mean over its splits.

    A sample that was never tested has NaN. The difference of two accuracies on the same `splits` is their paired
    difference, seen in the same two ways.
    """

    by_split: Array
    by_sample: Array
    splits: frozenset[tuple[int, str]]

    def __sub__(self, other: "Accuracy") -> "Accuracy":
        require(self.splits == other.splits, "results on the same splits")
        return Accuracy(self.by_split - other.by_split, self.by_sample - other.by_sample, self.splits)

    def split_of_each(self) -> Array:
        """For each sample, the last split that tests it. Where each is tested once, these are the splits as groups."""
        numbers = np.full(len(self.by_sample), -1)
        for number, tested in sorted(self.splits):
            numbers[_unpacked(tested)] = number
        return numbers


def accuracy(rows: pd.DataFrame) -> Accuracy:
    """The mean of rows of results on one data set. Several methods or classifiers are averaged split by split."""
    require(len(rows), "scores that were not computed")
    require("right" in rows and rows.right.notna().all(), "a record of which samples each method got right")
    n_tested, n_right = np.zeros((2, len(_unpacked(rows.tested.iloc[0]))))
    means = []
    for tested_bits, right_bits in zip(rows.tested, rows.right):
        tested = _unpacked(tested_bits)
        right = _unpacked(right_bits)[: tested.sum()]
        n_tested[tested] += 1
        n_right[tested] += right
        means.append(right.mean())
    by_split = pd.Series(means).groupby(rows.split.to_numpy()).mean().to_numpy()
    by_sample = n_right / np.where(n_tested > 0, n_tested, np.nan)
    return Accuracy(100 * by_split, 100 * by_sample, frozenset(zip(rows.split, rows.tested)))
