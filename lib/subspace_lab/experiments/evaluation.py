"""The experiment that both papers repeat: reduce on a split's training rows, classify, and score the test rows."""

import zlib
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import PCA, KernelPCA
from sklearn.utils import get_tags

from subspace_lab.experiments.splits import Split
from subspace_lab.experiments.tasks import Task
from subspace_lab.methods import LLE, CurvilinearCA, Isomap, NearestNeighbor
from subspace_lab.methods.base import Array, Reducer, check_below_samples, check_count, check_square_fits


def _seeded(estimator: BaseEstimator, split: Split) -> BaseEstimator:
    """A fresh copy whose seeds depend on the split and its own `random_state`, never on the worker."""
    copy, base = clone(estimator), zlib.crc32(split.train.astype("<i8").tobytes())
    seeds = {name: seed for name, seed in copy.get_params().items() if name.endswith("random_state")}
    return copy.set_params(**{name: (base + int(seed or 0)) % 2**32 for name, seed in seeds.items()})


def score_split(
    X: Array,
    y: Array,
    split: Split,
    reducer: BaseEstimator | None,
    classifiers: Mapping[str, BaseEstimator],
    dimensions: Sequence[int] | None,
    transductive: bool,
) -> list[dict[str, Any]]:
    """One reduction, shared by every classifier and every number of leading dimensions."""
    y, n, chosen = np.unique(y, return_inverse=True)[1], len(split.train), {}
    if reducer is None:
        train, test = X[split.train].reshape(n, -1), X[split.test].reshape(len(split.test), -1)
    else:
        reducer = _seeded(reducer, split)
        rows = np.concatenate([split.train, split.unlabelled, split.test[: None if transductive else 0]])
        reduced = reducer.fit_transform(X[rows], np.where(np.arange(len(rows)) < n, y[rows], -1))
        train, test = (
            reduced[:n],
            reduced[-len(split.test) :] if transductive else reducer.transform(X[split.test]),
        )
        chosen = {f"best_{name}": value for name, value in getattr(reducer, "best_params_", {}).items()}
    results = []
    for d in dimensions or [train.shape[1]]:
        for name, classifier in classifiers.items():
            predicted = _seeded(classifier, split).fit(train[:, :d], y[split.train]).predict(test[:, :d])
            results.append(
                {
                    "classifier": name,
                    "dimensions": d,
                    "score": 100 * np.mean(predicted == y[split.test]),
                    **chosen,
                }
            )
    return results


def _check_sizes(reducer: BaseEstimator, n_samples: int, n_features: int) -> None:
    """Catch at once the sizes that would otherwise fail only when their task comes up."""
    for part in [reducer, *reducer.get_params().values()]:
        if isinstance(part, Reducer | PCA | KernelPCA):
            for name in ("n_neighbors", "n_components"):
                if isinstance(value := getattr(part, name, None), Integral):
                    check_below_samples(name, value, n_samples)
        if isinstance(part, PCA) and isinstance(part.n_components, Integral):
            most = n_features - (part.svd_solver == "arpack")
            check_count("n_components", part.n_components, most, f"{n_features} features")
        if isinstance(part, KernelPCA | LLE | Isomap | CurvilinearCA):
            check_square_fits(n_samples, type(part).__name__)


def trials(
    X: Array,
    y: Array,
    splits: Sequence[Split],
    reducers: Mapping[str, BaseEstimator | None],
    classifiers: Mapping[str, BaseEstimator] | None = None,
    *,
    dimensions: Sequence[int] | None = None,
    transductive: bool = False,
    **tags: Any,
) -> list[Task]:
    """One task per reducer and split, for `run`. Its rows hold the tags, then `method`, `split`, `classifier`,
    `dimensions`, `score` (percent correct), and `best_...` for whatever the reducer chose by cross-validation.

    A reducer of None leaves the data as it is; the classifier is by default the nearest neighbour. `dimensions`
    scores each of several numbers of leading coordinates. `transductive` shows the test rows, without labels, to
    the reducers that use none.
    """
    classifiers = dict(classifiers or {"NN": NearestNeighbor()})
    wanted = None if dimensions is None else [int(d) for d in dimensions]
    tasks = []
    for method, reducer in reducers.items():
        sees_test = transductive and reducer is not None and not get_tags(reducer).target_tags.required
        for i, split in enumerate(splits):
            try:
                if reducer is not None:
                    _check_sizes(reducer, len(split.train) + len(split.unlabelled), X[0].size)
            except ValueError as error:
                raise ValueError(f"{method} on {tags.get('dataset', 'these data')}: {error}") from None
            arguments = (X, y, split, reducer, classifiers, wanted, sees_test)
            tasks.append(Task(score_split, arguments, {**tags, "method": method, "split": i}))
    return tasks
