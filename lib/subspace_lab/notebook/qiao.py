"""Qiao, Zhang & Chen's set-up, as notebooks 3_1_data and 3_3_semi_supervised explain it, for those that reuse it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.preprocessing import normalize

from subspace_lab.data import DataError, Dataset
from subspace_lab.experiments import Split, Task, one_label_splits, random_splits
from subspace_lab.methods import eigen
from subspace_lab.methods.base import Array
from subspace_lab.methods.graphs import laplacian_scatter
from subspace_lab.notebook.lab import Lab
from subspace_lab.report import NAMES, published

PAPER = published("qiao/table1").set_index("dataset").to_dict("index")
PCA_FIRST = ("20newsgroups", "satimage")  # where the paper runs LapLDA and GPDA in the leading principal components


def sheets(n_per_sheet: int, dimension: int, seed: int) -> tuple[Array, Array]:
    """Four thin parallel sheets, of classes 0, 1, 0, 1 along the last feature. Class 1 is shifted along the first."""
    random, level = np.random.RandomState(seed), np.repeat(np.arange(4), n_per_sheet)
    within = random.uniform(-4, 4, (len(level), dimension))
    within[:, 0] += 3 * (level % 2 - 0.5)
    return np.column_stack([within, 1.5 * (level - 1.5) + random.normal(0, 0.01, len(level))]), level % 2


def load_sets(lab: Lab, names: Sequence[str]) -> list[Dataset]:
    """The named sets, without any rows that have no label."""
    sets = []
    for name in names:
        dataset = lab.load(name)
        dataset = dataset.subset(dataset.y != -1) if np.any(dataset.y == -1) else dataset
        sizes = np.unique(dataset.y, return_counts=True)[1]
        if len(sizes) < 2 or sizes.min() < 4:
            raise DataError(
                f"{dataset.title} has {len(sizes)} classes, the smallest with {min(sizes, default=0)} samples. "
                "These experiments need at least 2 classes of at least 4 samples."
            )
        sets.append(dataset)
    return sets


def listed(values: pd.Series, form: str = "+.2f") -> str:
    """A number for each data set, for a sentence. A user's set goes by its file name, made safe for Markdown."""
    names = [NAMES.get(name) or re.sub(r"[^\w.-]|_", " ", PurePath(name).name) for name in values.index]
    return ", ".join(f"{name} {round(value, 9) + 0:{form}}" for name, value in zip(names, values))


def unit_rows(dataset: Dataset) -> Dataset:
    return replace(dataset, X=normalize(dataset.X))


def _smallest_class(y: Array) -> int:
    return int(np.unique(y, return_counts=True)[1].min())


def partitions(dataset: Dataset, n_splits: int, seed: int) -> list[Split]:
    """Random partitions of Table 1's sizes. Another set trains on half its smallest class, at most 50 per class."""
    y = dataset.y
    if dataset.origin == "user" or dataset.name not in PAPER:
        n_train = min(_smallest_class(y) // 2, 50)
        n_test = min(_smallest_class(y) - n_train, 300) if len(y) > 5000 else None
        return random_splits(y, n_train, n_splits, seed, n_test=n_test)
    n_train, n_test, n_classes = (PAPER[dataset.name][key] for key in ("train", "test", "classes"))
    if dataset.name == "satimage":
        return random_splits(y, n_train, n_splits, seed, n_test=n_test, proportional=True)
    per_class = None if dataset.name == "soybean" else n_test // n_classes
    return random_splits(y, n_train // n_classes, n_splits, seed, n_test=per_class)


def possible(dataset: Dataset, n_folds: int, neighbour_grid: Sequence[int]) -> tuple[int, list[int]]:
    """The number of folds and the values of k, cut down to what a small set of the user's allows."""
    if dataset.origin != "user":
        return n_folds, list(neighbour_grid)
    y = dataset.y[partitions(dataset, 1, 0)[0].train]
    return min(n_folds, _smallest_class(y)), sorted({min(k, len(y) // 2 - 1) for k in neighbour_grid})


def one_label(dataset: Dataset, counts: Sequence[int], n_splits: int, seed: int) -> dict[int, list[Split]]:
    """Section 3.3's splits, by unlabelled rows per class. A set with small classes gets a smaller pool than 30."""
    pool = min(30, 3 * _smallest_class(dataset.y) // 4)
    if pool < 30:
        counts = [min(count, pool - 1) for count in counts]
    return {count: one_label_splits(dataset.y, count, n_splits, seed, pool=pool) for count in sorted(set(counts))}


def training_rows(split: Split) -> Array:
    """The labelled rows, then the unlabelled ones."""
    return np.concatenate([split.train, split.unlabelled])


def error_curve(train: Array, test: Array, y: Array, split: Split) -> Array:
    """The nearest neighbour's error (%) in the first 1, 2, ... coordinates of a split's projected rows."""
    squared, errors = np.zeros((len(test), len(train))), []
    for known, unseen in zip(train.T, test.T):
        squared += (unseen[:, None] - known) ** 2
        errors.append(100 * np.mean(y[split.train][squared.argmin(axis=1)] != y[split.test]))
    return np.array(errors)


def errors_by_dimension(X: Array, y: Array, split: Split, reducer: BaseEstimator) -> list[dict[str, Any]]:
    """Fit on the training rows, with the unlabelled ones marked -1. The `score` of each dimension is its error."""
    y, rows = np.unique(y, return_inverse=True)[1], training_rows(split)
    fitted = clone(reducer).fit(X[rows], np.where(np.isin(rows, split.train), y[rows], -1))
    errors = error_curve(fitted.transform(X[split.train]), fitted.transform(X[split.test]), y, split)
    return [{"dimensions": d, "score": error} for d, error in enumerate(errors, 1)]


def error_tasks(
    dataset: Dataset, splits: Mapping[int, Sequence[Split]], reducers: Mapping[str, BaseEstimator], **tags: Any
) -> list[Task]:
    """One `errors_by_dimension` per reducer, number of unlabelled rows and split."""
    tags = {"dataset": dataset.name, "data": dataset.origin, **tags}
    return [
        Task(
            errors_by_dimension,
            (dataset.X, dataset.y, split, reducer),
            {**tags, "method": method, "unlabelled_per_subject": count, "split": i},
        )
        for method, reducer in reducers.items()
        for count, repeats in splits.items()
        for i, split in enumerate(repeats)
    ]


def at_best_dimension(curves: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Each group's rows at the dimension with the least mean TEST error, as in Table 3. That flatters a method."""
    kept = []
    for _, group in curves.groupby(by, sort=False):
        errors = group.pivot(index="split", columns="dimensions", values="score").mean(skipna=False)
        kept.append(group[group.dimensions == errors.round(9).idxmin()])
    return pd.concat(kept)


def errors_by_graph(X: Array, y: Array, split: Split, graphs: Mapping[Any, Any]) -> dict[Any, float]:
    """Compact SDA's error (%) in all its dimensions, for each of several symmetric graphs on the `training_rows`."""
    rows = X[training_rows(split)]
    axes = eigen.span(rows - rows.mean(axis=0))[:, : len(split.train) - 1]
    Z, test, errors = rows @ axes, X[split.test] @ axes, {}
    labelled = Z[: len(split.train)]
    St = len(labelled) * np.atleast_2d(np.cov(labelled.T, bias=True))
    for name, graph in graphs.items():
        values, V = eigen.largest_quotients(St, laplacian_scatter(Z, graph))
        W = eigen.unit_directions(values, V, len(values))
        errors[name] = float(error_curve(labelled @ W, test @ W, y, split)[-1])
    return errors
