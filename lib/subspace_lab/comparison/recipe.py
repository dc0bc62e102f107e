"""A tuned method, written out as Python for the report."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from subspace_lab.data import Dataset
from subspace_lab.experiments.evaluation import parts_of
from subspace_lab.experiments.tuning import Method


def _public_module(kind: type) -> str:
    """Where a class is imported from: sklearn.decomposition, and not sklearn.decomposition._pca."""
    module = kind.__module__
    return "subspace_lab" if module.startswith("subspace_lab.") else module.partition("._")[0]


def source_code(
    method: Method, dataset: Dataset, settings: Mapping[str, Any], path: str, options: Mapping[str, Any]
) -> str:
    """Python that reads the data again and fits the tuned method, followed by the nearest neighbour, as `model`."""
    steps = method.steps(dataset.X[dataset.y != -1], settings)
    imports = defaultdict(set, {"subspace_lab": {"NearestNeighbor"}, "sklearn.pipeline": {"make_pipeline"}})
    for step in steps:
        for part in parts_of(step):
            imports[_public_module(type(part))].add(type(part).__name__)
    if path:
        imports["subspace_lab.data"].add("load")
        arguments = ", ".join([repr(path), *(f"{name}={value!r}" for name, value in options.items())])
        lines = [f"data = load({arguments})", f"X, y = data.{'images' if method.takes_images else 'X'}, data.y"]
    else:
        imports["sklearn.datasets"].add("load_digits")
        lines = ["data = load_digits()", f"X, y = data.{'images' if method.takes_images else 'data'} / 16, data.target"]
    written = [" ".join(repr(step).split()) for step in steps]
    if method.takes_unlabelled:
        imports["sklearn.frozen"].add("FrozenEstimator")
        lines.append(f"reducer = make_pipeline({', '.join(written)}).fit(X, y)  # y == -1 marks the unlabelled")
        written = ["FrozenEstimator(reducer)"]
    lines.append("model = make_pipeline(")
    lines += [f"    {step}," for step in [*written, "NearestNeighbor()"]]
    lines.append(").fit(X[y != -1], y[y != -1])" if path else ").fit(X, y)")
    head = [f"from {module} import {', '.join(sorted(names))}" for module, names in sorted(imports.items())]
    return "\n".join([*head, "", *lines])
