"""Chooses a method's settings on training rows alone, scores the result, and writes it out as Python."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from subspace_lab.data import Dataset
from subspace_lab.experiments import Split
from subspace_lab.methods import NearestNeighbor
from subspace_lab.methods.base import Array

DIMENSIONS = (1, 2, 3, 5, 10, 20, 30, 50)


@dataclass(frozen=True)
class Method:
    """A family of reducers: `build(Z, **settings)` gives the steps for the training rows Z, as they are after scaling.

    `grid` lists the values to try for each setting, the first being where the search starts. If `nested`, the last
    step's leading coordinates stand for a fit with fewer `n_components`, so one fit serves all dimensions.
    """

    build: Callable[..., BaseEstimator | list[BaseEstimator]]
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    nested: bool = True
    takes_images: bool = False
    takes_unlabelled: bool = False


def _steps(method: Method, X: Array, settings: Mapping[str, Any]) -> list[BaseEstimator]:
    own = {name: value for name, value in settings.items() if name not in ("standardise", "dimensions")}
    scaling = [StandardScaler()] if settings["standardise"] else []
    built = method.build(StandardScaler().fit_transform(X) if scaling else X, **own)
    steps = [*scaling, *(clone(step) for step in (built if isinstance(built, list) else [built]))]
    if method.nested and "dimensions" in settings:
        steps[-1].set_params(n_components=settings["dimensions"])
    return steps


def _reduce(method: Method, X: Array, y: Array, split: Split, settings: Mapping[str, Any]) -> tuple[Array, Array]:
    """The coordinates of the training and test rows."""
    rows = np.concatenate([split.train, np.flatnonzero((y == -1) & method.takes_unlabelled)])
    steps = _steps(method, X[split.train], settings)
    reducer: Pipeline = make_pipeline(*steps or ["passthrough"])
    train = reducer.fit_transform(X[rows], y[rows])[: len(split.train)]
    return train, reducer.transform(X[split.test]) if steps else X[split.test]


def _right(train: Array, test: Array, y: Array, split: Split) -> int:
    return int(np.sum(NearestNeighbor().fit(train, y[split.train]).predict(test) == y[split.test]))


def _validate(
    method: Method, X: Array, y: Array, folds: Sequence[Split], settings: dict[str, Any]
) -> tuple[int, dict[str, Any]]:
    """How many held-out rows the settings get right, with the best number of dimensions added to them."""
    with warnings.catch_warnings(action="ignore"):  # a poor candidate just loses
        reduced = [(*_reduce(method, X, y, fold, settings), fold) for fold in folds]
    if not method.nested:
        return sum(_right(train, test, y, fold) for train, test, fold in reduced), settings
    most = min(train.shape[1] for train, _, _ in reduced)
    right = {
        d: sum(_right(train[:, :d], test[:, :d], y, fold) for train, test, fold in reduced)
        for d in sorted({min(d, most) for d in (*DIMENSIONS, most)})
    }
    best = max(right, key=right.__getitem__)
    return right[best], settings | {"dimensions": best}


def tune(method: Method, X: Array, y: Array, folds: Sequence[Split], standardise: Sequence[bool]) -> dict[str, Any]:
    """The best settings on `folds`. Each in turn tries its values while the others keep their best so far."""
    grid = {"standardise": standardise, **method.grid}
    current = {name: values[0] for name, values in grid.items()}
    if not method.nested and all(len(values) == 1 for values in grid.values()):
        return current
    best: tuple[int, dict[str, Any]] = (-1, {})
    failure: Exception = ValueError("No setting could be tried.")
    for change in [{}, *({name: value} for name, values in grid.items() for value in values[1:])]:
        try:
            found = _validate(method, X, y, folds, current | change)
        except ValueError as error:  # which includes LinAlgError
            failure = error
            continue
        if found[0] > best[0]:
            best, current = found, current | change
    if not best[1]:
        raise failure
    return best[1]


def tuned_score(
    method: Method, X: Array, y: Array, split: Split, folds: Sequence[Split], standardise: Sequence[bool]
) -> dict[str, Any]:
    """Tune on `folds`, which divide the split's training rows; refit on all of those; score the test rows (%)."""
    settings = tune(method, X, y, folds, standardise)
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        train, test = _reduce(method, X, y, split, settings)
    own = [f"{name}={settings[name]}" for name in method.grid]
    return {
        "score": 100 * _right(train, test, y, split) / len(split.test),
        "dimensions": train.shape[1],
        "settings": ", ".join(["standardised"] * settings["standardise"] + own),
        "warning": next((str(w.message) for w in caught or [] if w.category is UserWarning), ""),
    }


def draw_map(method: Method, X: Array, y: Array, split: Split, standardise: bool) -> dict[str, Any]:
    """The test rows' first two coordinates, with every setting at its first value."""
    settings = {name: values[0] for name, values in method.grid.items()} | {"standardise": standardise}
    if not method.nested and "d" in settings:
        settings["d"] = min(2, settings["d"])
    with warnings.catch_warnings(action="ignore"):
        return {"points": _reduce(method, X, y, split, settings)[1][:, :2]}


def source_code(
    method: Method, dataset: Dataset, settings: Mapping[str, Any], path: str, options: Mapping[str, Any]
) -> str:
    """Python that reads the data again and fits the tuned method, followed by the nearest neighbour, as `model`."""
    steps = _steps(method, dataset.X[dataset.y != -1], settings)
    imports = {"subspace_lab": {"NearestNeighbor"}, "sklearn.pipeline": {"make_pipeline"}}
    for part in (part for step in steps for part in (step, *step.get_params().values())):
        if isinstance(part, BaseEstimator):
            module = type(part).__module__.partition("._")[0].partition(".methods")[0]
            imports.setdefault(module, set()).add(type(part).__name__)
    if path:
        imports["subspace_lab.data"] = {"load"}
        arguments = ", ".join([repr(path), *(f"{name}={value!r}" for name, value in options.items())])
        lines = [f"data = load({arguments})", f"X, y = data.{'images' if method.takes_images else 'X'}, data.y"]
    else:
        imports["sklearn.datasets"] = {"load_digits"}
        lines = ["data = load_digits()", f"X, y = data.{'images' if method.takes_images else 'data'} / 16, data.target"]
    words = [" ".join(repr(step).split()) for step in steps]
    if method.takes_unlabelled:
        imports["sklearn.frozen"] = {"FrozenEstimator"}
        lines.append(f"reducer = make_pipeline({', '.join(words)}).fit(X, y)  # y == -1 marks the unlabelled")
        words = ["FrozenEstimator(reducer)"]
    lines.append("model = make_pipeline(" + "".join(f"\n    {word}," for word in [*words, "NearestNeighbor()"]))
    lines.append(").fit(X[y != -1], y[y != -1])" if path else ").fit(X, y)")
    return "\n".join([*(f"from {m} import {', '.join(sorted(imports[m]))}" for m in sorted(imports)), "", *lines])
