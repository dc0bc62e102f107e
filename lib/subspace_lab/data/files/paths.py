"""A user's folder or file as a data set."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from subspace_lab.data.dataset import DataError, Dataset
from subspace_lab.data.files import arrays, image_folders, reading, tables, text
from subspace_lab.data.files.columns import telltales
from subspace_lab.data.files.form import Form
from subspace_lab.data.files.reading import Contents, Options, clean, listed, natural

ALWAYS = ("label", "size", "merge_case", "subsample", "seed")
COLUMNS = ("ignore", "keep", "missing", "groups")
LIBSVM = rb"(#.*\n|[-+\d.]*[ \r]*\n)*[-+\d.,e]+[ \t]+\w+:[-+\d.eE]+([ \t]+\d+:|\s*[#\n])"  # a class, then index:value


@dataclass(frozen=True, repr=False, eq=False)
class UserData(Dataset):
    """A data set that knows how it was read. Its groups, if it has any, are `factors["group"]`."""

    options: Options = Options()
    form: Form = Form()


def _reader(path: Path) -> tuple[Callable[[Path, Options], Contents], tuple[str, ...]]:
    """The function that reads this kind of input, and the options that only it takes."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.is_dir():
        return image_folders.read_folder, ("groups",)
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        return tables.read_workbook, (*COLUMNS, "header", "decimal", "sheet")
    if suffix in (".mat", ".npz"):
        return arrays.read_mat if suffix == ".mat" else arrays.read_arrays, (*COLUMNS, "features", "samples")
    if suffix in (".parquet", ".pq"):
        return tables.read_parquet, COLUMNS
    if suffix == ".arff":
        return tables.read_arff, (*COLUMNS, "encoding")
    if re.match(LIBSVM, text.unpacked(path, 10_000)):  # such files are named anyhow
        return arrays.read_libsvm, ("ignore", "keep", "missing")
    if suffix in (".csv", ".tsv", ".txt", ".tab", ".dat", ".data"):
        return tables.read_text, (*COLUMNS, "header", "decimal", "separator", "encoding")
    raise DataError(
        "Give a folder of images, or a .csv, .tsv, .txt, .xlsx, .arff, .parquet, .mat, .npz or LIBSVM file."
    )


def _checked_reader(path: Path, options: Options) -> Callable[[Path, Options], Contents]:
    if options.like:  # further samples may come in another format, which has no use for some of the options
        if options.like.is_folder and path.is_file():
            return image_folders.read_image
        if path.is_dir() and not options.like.is_folder:
            raise DataError("It is a folder, but the training samples came from one file.")
        return _reader(path)[0]
    read, own_options = _reader(path)
    for option in fields(options):
        if option.name not in ALWAYS + own_options and getattr(options, option.name) not in (option.default, []):
            raise DataError(f"--{option.name} does not apply to this kind of input.")
    return read


def _contents(path: Path, options: Options) -> Contents:
    read = _checked_reader(path, options)
    reading.check_bytes(path.stat().st_size)
    contents = read(path, options)
    if path.is_file():
        with path.open("rb") as file:
            contents.checksums = {clean(path.name): hashlib.file_digest(file, "sha256").hexdigest()}
    if (shape := options.shape) and contents.values.shape[1:] != shape:
        if contents.values.shape[1:] != (shape[0] * shape[1],):
            found = "x".join(map(str, contents.values.shape[1:]))
            raise DataError(f"--size {options.size} does not fit samples of {found} values. Only folders are resized.")
        pixels, scale = reading.as_brightness(contents.values, options, contents.notes)
        by_columns = options.like.order == "F" if options.like else path.suffix.lower() == ".mat"  # as MATLAB does
        contents.form = replace(contents.form, scale=scale, order="F" if by_columns else "C")
        contents.values = pixels.reshape((-1, *shape), order=contents.form.order)
        contents.feature_names = []
    if options.needs_classes and not any(contents.labels):
        raise DataError("No sample has a class. Check --label.")
    if n_without := contents.groups.count(""):
        raise DataError(f"{n_without:,} samples have no group in {options.groups!r}. Give each one.")
    return contents


def read_path(given: str, options: Options) -> UserData:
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
    y = np.array([codes[label] for label in found.labels])
    if n_unlabelled := found.labels.count(""):
        found.notes.append(f"{n_unlabelled:,} of {len(y):,} samples have no class, and are unlabelled.")
    is_new_table = found.feature_names and not options.like
    if is_new_table and (suspects := [found.feature_names[j] for j in telltales(found.values, y)]):
        found.notes.append(
            f"Each of these columns alone predicts the class almost perfectly: {listed(suspects)}. If one is an "
            "identifier or was derived from the class, leave it out with --ignore."
        )
    return UserData(
        name=given,
        title=clean(path.absolute().name),
        X=np.ascontiguousarray(found.values.reshape(len(found.values), -1)),
        y=y,
        origin="user",
        image_shape=(found.values.shape[1], found.values.shape[2]) if found.values.ndim == 3 else None,
        factors={"group": np.array(found.groups)} if found.groups else {},
        checksums=found.checksums,
        class_names=tuple(names),
        feature_names=tuple(found.feature_names),
        notes=tuple(found.notes),
        options=options,
        form=found.form,
    )
