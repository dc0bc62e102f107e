"""Arrays, data frames and stacks of images as a data set for comparison."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from subspace_lab.comparison.model import as_numbers, column_names
from subspace_lab.comparison.samples import LEAST
from subspace_lab.data import Dataset
from subspace_lab.data.files.reading import listed
from subspace_lab.errors import UsageError
from subspace_lab.experiments.splits import originals
from subspace_lab.methods.base import Array


def _codes(name: str, given: Any, X: Any, n_samples: int) -> tuple[Array, Array]:
    """Each sample's place among the distinct values, or -1 for None and NaN; and those values."""
    values = np.asarray(given, dtype=object)
    if values.shape not in ((n_samples,), (n_samples, 1)):
        raise UsageError(f"{name} should hold one value for each of {n_samples} samples, not the shape {values.shape}.")
    both_indexed = isinstance(X, pd.DataFrame) and isinstance(given, pd.Series | pd.DataFrame)
    if both_indexed and not given.index.equals(X.index) and set(given.index) == set(X.index):
        raise UsageError(f"{name} has the rows of X in another order. Use {name}.loc[X.index], or an array.")
    codes, distinct = pd.factorize(values.ravel(), sort=True)
    if len({isinstance(value, str) for value in distinct}) > 1:
        raise UsageError(f"{name} mixes text and numbers: {listed(distinct)}. Make them all text.")
    return codes, np.array(distinct.tolist())


def _check_classes(X: Array, y: Array, labels: Array) -> None:
    if labels.dtype.kind == "f" and len(labels) > np.sum(y != -1) / LEAST:
        raise UsageError("y holds measurements, not classes.")
    if len(labels) < 2:
        raise UsageError(f"Two classes are needed, but y has {len(labels)}.")
    first = originals(X)
    if small := [label for c, label in enumerate(labels.tolist()) if len(set(first[y == c])) < LEAST]:
        raise UsageError(f"These classes have fewer than {LEAST} different samples, too few to split: {listed(small)}.")
    if labels.dtype.kind in "if" and labels[0] == -1 and len(labels) > 2:
        warnings.warn("-1 is taken for a class. To mark a sample as unlabelled, give it None or NaN.", stacklevel=4)


def as_dataset(X: Any, y: Any, groups: Any) -> tuple[Dataset, Array]:
    """The data set, and the label for which each of its class codes stands."""
    if y is None:
        raise UsageError("y is missing: give each sample's class.")
    if isinstance(X, pd.DataFrame) and len(others := X.select_dtypes(exclude=["number", "bool"]).columns):
        raise UsageError(f"These columns of X do not hold numbers: {listed(others)}. Drop or encode them.")
    values = as_numbers(X)
    rows = np.array(values.reshape(len(values), -1), order="C")  # a copy, since the model is fitted later
    codes, labels = _codes("y", y, X, len(rows))
    _check_classes(rows, codes, labels)
    if values.ndim > 3:
        raise UsageError(f"X has the shape {values.shape}. Make colour images grey, or give each as one row.")
    dataset = Dataset(
        name="X",
        title="your data",
        X=rows,
        y=codes,
        origin="user",
        image_shape=(values.shape[1], values.shape[2]) if values.ndim == 3 else None,
        class_names=tuple(map(str, labels)),
        feature_names=tuple(column_names(X)) if isinstance(X, pd.DataFrame) else (),
    )
    if groups is not None:
        dataset.factors["group"] = group_names(groups, X, len(rows))
    return dataset, labels


def group_names(groups: Any, X: Any, n_samples: int) -> Array:
    """Each sample's group, as text."""
    codes, names = _codes("groups", groups, X, n_samples)
    if np.any(codes == -1):
        raise UsageError(f"{np.sum(codes == -1):,} samples have no group. Give each one.")
    return names.astype(str)[codes]
