"""Gets a data set ready for comparison, and splits it without parting a sample from its copies."""

import hashlib
import warnings
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

from subspace_lab.data import DataError, Dataset, load
from subspace_lab.data.dataset import Array
from subspace_lab.data.files.reading import Options, ReadingWarning, listed
from subspace_lab.experiments import Split

LEAST = 3  # different samples of a class: one each to fit, to choose settings and to test


def originals(X: Array) -> Array:
    """For each row, the number of the first row that equals it."""
    first: dict[bytes, int] = {}
    return np.array([first.setdefault(hashlib.sha256(row + 0.0).digest(), i) for i, row in enumerate(X)])


def reading_options(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the notebook's parameters that are arguments of `load` and were set."""
    given = {f.name: parameters[f.name] for f in fields(Options) if parameters[f.name] not in (f.default, [])}
    return {name: value for name, value in given.items() if name != "seed" or "subsample" in given}


def _digits() -> Dataset:
    bundled = load_digits()
    credit = "Alpaydin and Kaynak 1998, through scikit-learn"
    return Dataset("digits", "Handwritten digits", bundled.data / 16, bundled.target, "real", credit, (8, 8))


def read(path: str, options: Mapping[str, Any], drop_small: bool = False, data: str = "auto") -> Dataset:
    """The data at `path`, or the digits, with classes counted from 0 that are all large enough to split."""
    if options and not path:
        raise DataError(f"--{next(iter(options))} says how to read a file, but no PATH was given.")
    with warnings.catch_warnings(action="ignore", category=ReadingWarning):  # the report lists the notes
        dataset = load(path, data=data, **options) if path else _digits()
    classes = np.setdiff1d(dataset.y, -1)
    names, notes = np.array(dataset.class_names or list(map(str, classes)), dtype=object), list(dataset.notes)
    y, first = np.where(dataset.y == -1, -1, np.searchsorted(classes, dataset.y)), originals(dataset.X)

    keep = (y != -1) | ~np.isin(first, first[y != -1])
    if not keep.all():
        notes.append(f"Left out {np.sum(~keep):,} unlabelled copies of labelled samples.")
    distinct = np.flatnonzero(y != -1)[np.unique(first[y != -1], return_index=True)[1]]
    large = np.bincount(y[distinct], minlength=len(names)) >= LEAST
    if not large.all():
        small = f"classes with fewer than {LEAST} different samples: {listed(names[~large])}"
        if large.sum() < 2:
            raise DataError(f"Too little is left to compare without the {small}. Is --label right?")
        if not drop_small:
            raise DataError(f"Too small to split are the {small}. Add samples, or leave them out with --drop-small.")
        notes.append(f"Left out {small}.")
        keep &= (y == -1) | large[y]
    if large.sum() < 2:
        raise DataError(f"Two classes are needed, but all samples are of the class {names[0]!r}. Is --label right?")
    y = np.where(y == -1, -1, np.cumsum(large)[y] - 1)
    dataset = replace(dataset, y=y, class_names=tuple(names[large]), notes=tuple(notes))
    return dataset if keep.all() else dataset.subset(keep)


def twin_safe_splits(y: Array, first: Array, rows: Array, test_share: float, n_splits: int, seed: int) -> list[Split]:
    """Random splits of `rows` that hold out a share of each class. `first` comes from `originals`: rows that have the
    same entry there stay on one side."""
    distinct = rows[np.unique(first[rows], return_index=True)[1]]
    classes = [first[distinct[y[distinct] == label]] for label in np.unique(y[distinct])]
    counts = [min(max(1, round(test_share * len(members))), max(1, len(members) - 2)) for members in classes]
    splits = []
    for i in range(n_splits):
        random = np.random.RandomState([seed, i, len(rows)])
        held = np.concatenate([random.permutation(members)[:count] for members, count in zip(classes, counts)])
        tested = np.isin(first[rows], held)
        splits.append(Split(rows[~tested], rows[tested]))
    return splits
