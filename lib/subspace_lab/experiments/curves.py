"""The nearest neighbour's error against the number of dimensions, from one fit per split."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from subspace_lab.experiments.cases import Case, Recipe, made, per_method
from subspace_lab.experiments.evaluation import check_reducer, class_codes, reduce_split
from subspace_lab.experiments.splits import Split
from subspace_lab.methods.base import Array


def error_curve(train: Array, test: Array, y: Array, split: Split) -> Array:
    """The nearest neighbour's error (%) in the first 1, 2, ... coordinates of a split's projected rows."""
    squared, errors = np.zeros((len(test), len(train))), []
    for known, unseen in zip(train.T, test.T):
        squared += (unseen[:, None] - known) ** 2
        predicted = y[split.train][squared.argmin(axis=1)]
        errors.append(100 * np.mean(predicted != y[split.test]))
    return np.array(errors)


def errors_by_dimension(X: Array, y: Array, split: Split, reducer: BaseEstimator | None) -> list[dict[str, Any]]:
    """A row for each number of dimensions, whose `score` is the error."""
    codes = class_codes(y)
    train, test = reduce_split(X, codes, split, None if reducer is None else clone(reducer))
    errors = error_curve(train, test, codes, split)
    return [{"dimensions": count, "score": error} for count, error in enumerate(errors, 1)]


def error_curves(cases: Iterable[Case], methods: Recipe) -> pd.DataFrame:
    """`errors_by_dimension` for every method on every split of every case, one method after another."""
    cases = list(cases)
    for case in cases:
        for name, reducer in made(methods, case.settings).items():
            check_reducer(name, reducer, case.splits, case.dataset.X.shape[1], case.dataset.name)
    curves = per_method(errors_by_dimension, cases, methods)
    return pd.concat([rows for _, rows in curves.groupby("method", sort=False)], ignore_index=True)


def at_best_dimension(curves: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Each group's rows at the dimension with the least mean TEST error, which flatters a method."""
    kept = []
    for _, group in curves.groupby(by, sort=False):
        errors = group.pivot(index="split", columns="dimensions", values="score").mean(skipna=False)
        kept.append(group[group.dimensions == errors.round(9).idxmin()])
    return pd.concat(kept)


def in_all_dimensions(curves: pd.DataFrame) -> pd.Series:
    """Each split's error at the end of its curve, for one method on one case."""
    return curves.groupby("split").score.last()
