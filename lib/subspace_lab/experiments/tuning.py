"""Chooses a method's settings on training rows alone, and scores the result."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from subspace_lab.experiments.evaluation import count_right, reduce_split
from subspace_lab.experiments.splits import Split
from subspace_lab.methods.base import Array

DIMENSIONS = (1, 2, 3, 5, 10, 20, 30, 50)


@dataclass(frozen=True)
class Method:
    """A family of reducers: `build(Z, **settings)` gives the steps for the training rows Z, as they are after scaling.

    `grid` lists the values to try for each setting, the first being where the search starts. If `nested`, the last
    step's leading coordinates stand for a fit with fewer `n_components`, so one fit serves all dimensions. Beside
    those of the grid, every method has the settings `standardise` and, if nested, `dimensions`.
    """

    build: Callable[..., BaseEstimator | list[BaseEstimator]]
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    nested: bool = True
    takes_images: bool = False
    takes_unlabelled: bool = False

    def steps(self, X: Array, settings: Mapping[str, Any]) -> list[BaseEstimator]:
        """The unfitted steps for the training rows X."""
        own = {name: value for name, value in settings.items() if name not in ("standardise", "dimensions")}
        scaling = [StandardScaler()] if settings["standardise"] else []
        built = self.build(StandardScaler().fit_transform(X) if scaling else X, **own)
        steps = scaling + [clone(step) for step in (built if isinstance(built, list) else [built])]
        if self.nested and "dimensions" in settings:
            steps[-1].set_params(n_components=settings["dimensions"])
        return steps

    def reduce(self, X: Array, y: Array, split: Split, settings: Mapping[str, Any]) -> tuple[Array, Array]:
        """The coordinates of the training and test rows. The unlabelled rows are those where `y` is -1."""
        if self.takes_unlabelled:
            split = replace(split, unlabelled=np.flatnonzero(y == -1))
        steps = self.steps(X[split.train], settings)
        return reduce_split(X, y, split, make_pipeline(*steps) if steps else None)


def _validate(
    method: Method, X: Array, y: Array, folds: Sequence[Split], settings: dict[str, Any]
) -> tuple[int, dict[str, Any]]:
    """How many held-out rows the settings get right, with the best number of dimensions added to them."""
    with warnings.catch_warnings(action="ignore"):  # a poor candidate just loses
        reduced = [method.reduce(X, y, fold, settings) for fold in folds]

    def right(kept: int | None) -> int:
        return sum(count_right(train[:, :kept], test[:, :kept], y, fold) for (train, test), fold in zip(reduced, folds))

    if not method.nested:
        return right(None), settings
    most = min(train.shape[1] for train, _ in reduced)
    by_dimension = {kept: right(kept) for kept in (*DIMENSIONS, most) if kept <= most}
    best = max(by_dimension, key=lambda kept: by_dimension[kept])
    return by_dimension[best], settings | {"dimensions": best}


def tune(method: Method, X: Array, y: Array, folds: Sequence[Split], standardise: Sequence[bool]) -> dict[str, Any]:
    """The best settings on `folds`. Each in turn tries its values while the others keep their best so far."""
    grid = {"standardise": standardise, **method.grid}
    current = {name: values[0] for name, values in grid.items()}
    changes = [{name: value} for name, values in grid.items() for value in values[1:]]
    if not method.nested and not changes:
        return current
    most_right, best, failures = -1, {}, []
    for change in [{}, *changes]:
        try:
            right, settings = _validate(method, X, y, folds, current | change)
        except ValueError as error:  # which includes LinAlgError
            failures.append(error)
            continue
        if right > most_right:
            most_right, best, current = right, settings, current | change
    if not best:
        raise failures[-1]
    return best


def tuned_score(
    method: Method, X: Array, y: Array, split: Split, folds: Sequence[Split], standardise: Sequence[bool]
) -> dict[str, Any]:
    """Tune on `folds`, which divide the split's training rows; refit on all of those; score the test rows (%)."""
    settings = tune(method, X, y, folds, standardise)
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        train, test = method.reduce(X, y, split, settings)
    messages = [str(warning.message) for warning in caught or [] if warning.category is UserWarning]
    words = ["standardised"] if settings["standardise"] else []
    words += [f"{name}={settings[name]}" for name in method.grid]
    return {
        "score": 100 * count_right(train, test, y, split) / len(split.test),
        "dimensions": train.shape[1],
        "settings": ", ".join(words),
        "warning": messages[0] if messages else "",
    }
