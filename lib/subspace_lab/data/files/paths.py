"""A user's folder or file as a data set."""

import hashlib
from collections import Counter
from dataclasses import fields
from pathlib import Path

import numpy as np

from subspace_lab.data.dataset import DataError, Dataset
from subspace_lab.data.files.arrays import read_arrays
from subspace_lab.data.files.image_folders import read_folder
from subspace_lab.data.files.reading import Contents, Options, as_brightness, clean, listed, natural
from subspace_lab.data.files.sheets import read_text, read_workbook

READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".tab", ".dat", ".data"), read_text),
    **dict.fromkeys((".xlsx", ".xlsm"), read_workbook),
    **dict.fromkeys((".mat", ".npz"), read_arrays),
}
_COLUMNS = ("ignore", "keep", "missing")
OWN_OPTIONS = {
    read_folder: (),
    read_text: (*_COLUMNS, "header", "decimal", "separator", "encoding"),
    read_workbook: (*_COLUMNS, "header", "decimal", "sheet"),
    read_arrays: (*_COLUMNS, "features", "samples"),
}


def _contents(path: Path, options: Options) -> Contents:
    if (read := read_folder if path.is_dir() else READERS.get(path.suffix.lower())) is None:
        raise DataError(f"Give a folder of images, or a file that ends in {', '.join(READERS)}.")
    for option in fields(options):
        given = getattr(options, option.name) not in (option.default, [])
        if given and option.name not in ("label", "size", "merge_case", "subsample", "seed", *OWN_OPTIONS[read]):
            raise DataError(f"--{option.name} does not apply to this kind of input.")
    contents = read(path, options)
    if path.is_file():
        with path.open("rb") as file:
            contents.checksums = {clean(path.name): hashlib.file_digest(file, "sha256").hexdigest()}
    if (shape := options.shape) and contents.values.shape[1:] != shape:
        if contents.values.shape[1:] != (shape[0] * shape[1],):
            found = "x".join(map(str, contents.values.shape[1:]))
            raise DataError(f"--size {options.size} does not fit samples of {found} values. Only folders are resized.")
        order = "F" if path.suffix.lower() == ".mat" else "C"  # MATLAB flattens an image column by column
        contents.values = as_brightness(contents.values).reshape(-1, *shape, order=order)  # type: ignore[call-overload]
        contents.feature_names = []
    if not any(contents.labels):
        raise DataError("No sample has a class. Check --label.")
    return contents


def read_path(given: str, options: Options) -> Dataset:
    path = Path(given).expanduser()
    try:
        found = _contents(path, options)
    except (DataError, OSError) as error:
        raise DataError(f"{clean(given)}: {error}") from error.__cause__
    if options.merge_case:
        usual = {name.casefold(): name for name, _ in reversed(Counter(found.labels).most_common())}
        found.labels = [usual[label.casefold()] for label in found.labels]
    names = sorted(set(found.labels) - {""}, key=natural)
    spellings = Counter(name.casefold() for name in names)
    if alike := [name for name in names if spellings[name.casefold()] > 1]:
        found.notes.append(
            f"Kept apart classes that differ only in letter case (--merge-case joins them): {listed(alike)}."
        )
    codes = {"": -1} | {name: code for code, name in enumerate(names)}
    return Dataset(
        name=given,
        title=clean(path.absolute().name),
        X=np.ascontiguousarray(found.values.reshape(len(found.values), -1)),
        y=np.array([codes[label] for label in found.labels]),
        origin="user",
        image_shape=(found.values.shape[1], found.values.shape[2]) if found.values.ndim == 3 else None,
        checksums=found.checksums,
        class_names=tuple(names),
        feature_names=tuple(found.feature_names),
        notes=tuple(found.notes),
    )
