"""Gets a data set ready for comparison."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

from subspace_lab.data import DataError, Dataset, load
from subspace_lab.data.files.further import read_like
from subspace_lab.data.files.reading import Options, ReadingWarning, listed
from subspace_lab.experiments.features import embedded
from subspace_lab.experiments.splits import originals
from subspace_lab.methods.base import Array
from subspace_lab.methods.pretrained import PretrainedFeatures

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
    return splittable(dataset, drop_small)


def splittable(dataset: Dataset, drop_small: bool = False) -> Dataset:
    """With classes counted from 0 that are all large enough to split."""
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


def with_test_set(dataset: Dataset, path: str, drop_small: bool = False) -> Dataset:
    """The training samples followed by those at `path`, which `factors["is_test"]` marks."""
    test = read_like(path, dataset)
    fold = str.casefold if test.options.merge_case else str
    codes = {fold(name): code for code, name in enumerate(dataset.class_names)}
    y = np.array([*(codes.get(fold(name), -1) for name in test.class_names), -1])[test.y]
    notes = [f"The test set is {test.title}, with {np.sum(y != -1):,} samples."]
    notes += [f"Test set: {note}" for note in test.notes[1:]]
    if strangers := [name for name in test.class_names if fold(name) not in codes]:
        unknown = f"test samples of classes that are not among the training samples: {listed(strangers)}"
        if not drop_small or np.all(y == -1):
            raise DataError(f"{path}: There are {unknown}. Mend their names, or leave them out with --drop-small.")
        notes.append(f"Left out {unknown}.")
    test = replace(test, y=y).subset(y != -1)
    factors = {name: np.concatenate([values, test.factors[name]]) for name, values in dataset.factors.items()}
    factors["is_test"] = np.repeat([False, True], [len(dataset.y), len(test.y)])
    return replace(
        dataset,
        X=np.concatenate([dataset.X, test.X]),
        y=np.concatenate([dataset.y, test.y]),
        factors=factors,
        checksums=dataset.checksums | {f"test/{name}": digest for name, digest in test.checksums.items()},
        notes=(*dataset.notes, *notes),
    )


def without_test_set(dataset: Dataset) -> Dataset:
    return dataset.subset(~dataset.factors["is_test"]) if "is_test" in dataset.factors else dataset


def network_for(dataset: Dataset, model: str) -> PretrainedFeatures:
    """The network at its present revision, which it keeps. It is tried on one image, so that a fault shows at once."""
    if dataset.images is None:
        raise DataError(f"A network needs images, but {dataset.title} is a table. If each row is one, give --size.")
    folder = Path(model).expanduser()
    network = PretrainedFeatures(str(folder.absolute()) if folder.is_dir() else model).fit()
    network.transform(dataset.images[:1])
    return network.set_params(revision=network.revision_)


def with_features(dataset: Dataset, network: PretrainedFeatures) -> Dataset:
    """With a note and a record of the network whose features replace the images."""
    found = embedded(dataset, network)
    note = f"Each image was replaced by {found.X.shape[1]:,} features of {network.model}, revision {network.revision_}."
    record = {f"revision of {network.model}": network.revision_}
    return replace(found, notes=(*found.notes, note), checksums=found.checksums | record)


def class_labels(dataset: Dataset) -> Array:
    """Each class as its user would write it: as a whole number if all are, or else as text."""
    names = np.array(dataset.class_names)
    return names.astype(int) if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names) else names


def shuffled(dataset: Dataset, seed: int) -> Dataset:
    """The same samples, with their labels dealt out at random."""
    y, labelled = dataset.y.copy(), dataset.y != -1
    y[labelled] = np.random.RandomState(seed).permutation(y[labelled])
    return replace(dataset, y=y)
