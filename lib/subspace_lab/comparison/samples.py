"""Gets a data set ready for comparison."""

import warnings
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

from subspace_lab.data import DataError, Dataset, load
from subspace_lab.data.files.reading import Options, ReadingWarning, listed
from subspace_lab.experiments.splits import originals

LEAST = 3  # different samples of a class: one each to fit, to choose settings and to test


def reading_options(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the parameters that are arguments of `load` and were set."""
    given = {}
    for option in fields(Options):
        value = parameters.get(option.name, option.default)
        if value != option.default and value != []:
            given[option.name] = value
    if "subsample" not in given:
        given.pop("seed", None)  # it only draws the subsample
    return given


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


def shuffled(dataset: Dataset, seed: int) -> Dataset:
    """The same samples, with their labels dealt out at random."""
    y, labelled = dataset.y.copy(), dataset.y != -1
    y[labelled] = np.random.RandomState(seed).permutation(y[labelled])
    return replace(dataset, y=y)
