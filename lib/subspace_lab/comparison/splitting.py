"""The comparison's splits and their inner folds. Samples that belong together stay on one side of all."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import check_cv

from subspace_lab.comparison.samples import LEAST
from subspace_lab.data import Dataset
from subspace_lab.data.files.reading import listed
from subspace_lab.errors import UsageError
from subspace_lab.experiments import Split
from subspace_lab.experiments.splits import grouped_splits, originals
from subspace_lab.methods.base import Array, as_usage_error


def units_of(dataset: Dataset) -> Array:
    """A number for each sample, which it shares with its copies and with the rest of its group.

    Where samples take few values, chance copies would chain the groups together. Then the groups count alone.
    """
    first = originals(dataset.X)
    if "group" not in dataset.factors:
        return first
    groups, n = np.unique(dataset.factors["group"], return_inverse=True)[1], len(first)
    links = sparse.coo_array((np.ones(n), (groups, groups[first])), shape=(n, n))
    joined = connected_components(links, directed=False)[1][groups]
    return joined if len(set(joined)) > len(set(groups)) / 2 else groups


def check_groups(dataset: Dataset, units: Array) -> None:
    names = dataset.class_names
    if scarce := [name for c, name in enumerate(names) if len(set(units[dataset.y == c])) < LEAST]:
        raise UsageError(
            f"Each class must occur in at least {LEAST} groups, one each to fit, to choose settings and to test. "
            f"These do not: {listed(scarce)}. Groups that share a sample count as one."
        )


def drawn_splits(y: Array, units: Array, rows: Array, test_share: float, n_splits: int, seed: int) -> list[Split]:
    """Of each class's units, if they can be sorted by class. Units that span the classes are drawn as they come."""
    one_per_unit = rows[np.unique(units[rows], return_index=True)[1]]
    by_class = np.bincount(y[one_per_unit], minlength=y.max() + 1)[np.unique(y[rows])]
    strata = y if by_class.min() >= 2 else np.zeros_like(y)
    return grouped_splits(strata, units, rows, test_share, n_splits, seed)


def given_splits(cv: Any, dataset: Dataset) -> list[Split]:
    """From a scikit-learn splitter, which sees the labelled rows, or from pairs of row numbers."""
    y, labelled = dataset.y, np.flatnonzero(dataset.y != -1)
    with as_usage_error("cv cannot be used: "):
        splitter = check_cv(cv, y[labelled], classifier=True)
        if not isinstance(cv, int) and not hasattr(cv, "split"):
            return [Split(_rows(train, y), _rows(test, y)) for train, test in splitter.split()]
        groups = dataset.factors["group"][labelled] if "group" in dataset.factors else None
        pairs = splitter.split(dataset.X[labelled], y[labelled], groups)
        return [Split(labelled[train], labelled[test]) for train, test in pairs]


def _rows(given: Any, y: Array) -> Array:
    """The labelled ones among row numbers or a mask."""
    try:
        rows = np.unique(np.arange(len(y))[np.asarray(given)])
    except IndexError as error:
        raise UsageError(f"it should hold pairs of row numbers below {len(y)} ({error}).") from None
    return rows[y[rows] != -1]


def check_splits(splits: Sequence[Split], dataset: Dataset, units: Array) -> None:
    """Refuse splits that cannot be used, or that would flatter every method."""
    if not splits:
        raise UsageError("cv gives no splits. Was it a generator that has been used up?")
    groups = dataset.factors.get("group")
    for number, split in enumerate(splits, 1):
        which = f"split {number}" if len(splits) > 1 else "the split"
        if len(np.intersect1d(split.train, split.test)):
            raise UsageError(f"In {which}, some rows are both training and test samples.")
        if groups is not None and len(shared := np.intersect1d(groups[split.train], groups[split.test])):
            raise UsageError(f"In {which}, these groups have training and test samples: {listed(shared.tolist())}.")
        if not len(split.test) or len(set(dataset.y[split.train])) < 2 or len(set(units[split.train])) < 2:
            raise UsageError(f"Too little is in {which}: it must test a sample, and train on two classes and groups.")


def remarks_on(splits: Sequence[Split], dataset: Dataset, is_accuracy: bool) -> list[str]:
    """What the reader should know of splits that can be used."""
    remarks, first, y = [], originals(dataset.X), dataset.y
    if copies := max(np.isin(first[split.test], first[split.train]).sum() for split in splits):
        remarks.append(f"Up to {copies:,} test samples are copies of training samples, which flatters every method.")
    if any(set(y[split.test]) - set(y[split.train]) for split in splits):
        remarks.append("A split tests a class that it does not train on, so no method can get those samples right.")
    if not is_accuracy and any(len(set(y[split.test])) <= y.max() for split in splits):
        remarks.append("A test set lacks some of the classes, which may distort a score that is taken class by class.")
    return remarks
