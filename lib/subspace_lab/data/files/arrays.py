"""MATLAB, NumPy and LIBSVM files. Sizes are checked before an array is unpacked, and nothing is ever unpickled."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from scipy import sparse
from scipy.io import matlab

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading, text
from subspace_lab.data.files.columns import usable
from subspace_lab.data.files.form import Form, unnamed
from subspace_lab.data.files.reading import Contents, Options, class_name, listed

FEATURES = ("fea", "x", "data", "features", "images")
LABELS = ("gnd", "y", "label", "labels", "target")
MATLAB_BYTES = {"sparse": 0, "logical": 1, "char": 2, "cell": 8, "unknown": 8}  # per entry; NumPy knows the others
HEADER_7_3 = (b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM").ljust(512)


class Variable(NamedTuple):
    name: str
    shape: tuple[int, ...]
    entry_bytes: int
    pickled: bool = False


def _npz_variables(path: Path) -> Iterator[Variable]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if member.endswith(".npy"):
                with archive.open(member) as file:
                    header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
                    shape, _, dtype = header(file)
                yield Variable(member.removesuffix(".npy"), shape, dtype.itemsize, dtype.hasobject)


def _mat_variables(path: Path) -> Iterator[Variable]:
    """Without structs and objects, such as MATLAB's strings and tables."""
    import pymatreader

    with path.open("rb") as file:
        if matlab.matfile_version(file)[0] == 1:  # versions 5 to 7, where one object makes listing them all fail
            found = []
            for _, alone in matlab.varmats_from_mat(file):
                with suppress(TypeError):
                    found += matlab.whosmat(alone)
        else:
            found = pymatreader.whosmat(path)
    for name, shape, kind in found:
        if name[0].isalpha() and (kind in MATLAB_BYTES or kind in np.sctypeDict):
            yield Variable(name, shape, MATLAB_BYTES[kind] if kind in MATLAB_BYTES else np.dtype(kind).itemsize)


def _read(path: Path, variable: Variable) -> Any:
    if variable.pickled:
        raise DataError(f"{variable.name!r} holds objects, which are never unpickled. Save it as float or str.")
    if path.suffix.lower() == ".npz":
        with reading.refusing(".npz file"), np.load(path, allow_pickle=False) as archive:
            return archive[variable.name]
    import pymatreader

    with reading.refusing(".mat file"), warnings.catch_warnings(action="ignore"):
        stored = pymatreader.read_mat(path, [variable.name])[variable.name]
        if sparse.issparse(stored):
            stored = sparse.csc_array(stored)
            reading.check_bytes(stored.data.nbytes + stored.indices.nbytes)
            stored.check_format(full_check=True)
    return stored


def _pick(variables: list[Variable], wanted: str, usual: tuple[str, ...], option: str) -> Variable:
    names = (wanted.casefold(),) if wanted else usual
    found = [variable for variable in variables if variable.name == wanted]
    found = found or [variable for variable in variables if variable.name.casefold() in names]
    if len(found) != 1:
        held = ", ".join(f"{name!r} ({'x'.join(map(str, shape))})" for name, shape, *_ in variables) or "none"
        raise DataError(f"Name one of its plain arrays of numbers or text with {option}. It holds {held}.")
    reading.check_bytes(math.prod(found[0].shape) * found[0].entry_bytes)
    return found[0]


def _names(name: str, stored: Any, option: str) -> list[str]:
    """From numbers, text, a cell array or a matrix with a single 1 per sample. NaN gives no name."""
    if isinstance(stored, list | str):  # a cell array, or one letter per sample
        stored = [str(np.ravel(item)[0]) if np.size(item) else "" for item in stored]
    values = np.squeeze(stored.toarray() if sparse.issparse(stored) else stored)
    for matrix in (values, values.T):
        if values.ndim == 2 and (np.sum(matrix == 1, axis=1) == 1).all():
            values = np.argmax(matrix, axis=1) + 1
    if values.ndim != 1 or values.dtype.names:
        raise DataError(f"{name!r} should hold one entry per sample. Name another array with {option}.")
    texts = np.char.decode(values, "utf-8", "backslashreplace") if values.dtype.kind == "S" else values.astype(str)
    return [class_name(label) for label in np.where(values != values, "", texts)]  # only NaN differs from itself


def _labels(name: str, stored: Any, notes: list[str]) -> list[str]:
    labels = _names(name, stored, "--label")
    classes = set(labels) - {""}
    if len(classes) > 2 and [label for label in classes if label.startswith("-")] == ["-1"]:
        notes.append("The samples with the label -1 were taken as unlabelled.")
        return ["" if label == "-1" else label for label in labels]
    return labels


def _sample_axis(name: str, shape: tuple[int, ...], n: int, samples: str) -> int:
    if len(shape) not in (2, 3):
        raise DataError(f"{name!r} has the shape {shape}. It should be a matrix, or a stack of grey images.")
    fitting = [axis for axis, word in ((0, "rows"), (-1, "columns")) if shape[axis] == n and samples in ("", word)]
    if not fitting:
        raise DataError(f"There are {n:,} labels, but {name!r} has the shape {shape}. Check --features and --label.")
    if len(fitting) > 1:
        raise DataError(f"{name!r} has as many rows as columns. Use --samples rows or --samples columns.")
    return fitting[0]


def _contents(
    stored: Any, labels: list[str], options: Options, notes: list[str], groups: Sequence[str] = ()
) -> Contents:
    """From a matrix or a stack of images, with the samples along the first axis."""
    rows = reading.chosen_rows(labels, options, notes)
    values = stored.tocsr()[rows].toarray() if sparse.issparse(stored) else stored[rows]
    contents = Contents(values.astype(float, copy=False), [labels[i] for i in rows], notes)
    contents.groups = [groups[i] for i in rows] if groups else []
    if values.ndim == 2:
        contents.feature_names = [unnamed(j) for j in range(values.shape[1])]
        return usable(contents, (rows + 1).tolist(), options, None, {})
    if len(broken := rows[~np.isfinite(contents.values).all(axis=(1, 2))]):
        raise DataError(f"The images {listed(broken + 1)} have pixels that are not numbers.")
    contents.values, scale = reading.as_brightness(contents.values, options, notes)
    contents.form = Form(scale=scale)
    return contents


def _groups(path: Path, variables: list[Variable], wanted: str, n_samples: int) -> list[str]:
    variable = _pick(variables, wanted, (), "--groups")
    groups = _names(variable.name, _read(path, variable), "--groups")
    if len(groups) != n_samples:
        raise DataError(f"{variable.name!r} should hold one group for each of the {n_samples:,} samples.")
    return groups


def read_arrays(path: Path, options: Options) -> Contents:
    with reading.refusing(f"{path.suffix.lower()} file"):
        variables = list(_npz_variables(path) if path.suffix.lower() == ".npz" else _mat_variables(path))
    samples = _pick(variables, options.features, FEATURES, "--features")
    if options.like and not options.needs_classes:
        if len(samples.shape) not in (2, 3):
            raise DataError(f"{samples.name!r} should be a matrix or a stack of images, also for a single sample.")
        axis = options.like.axis
        notes, labels = [], [""] * samples.shape[axis]
    else:
        classes = _pick(variables, options.label, LABELS, "--label")
        reading.check_size(max(classes.shape, default=0), 1, options)
        reading.check_bytes(8 * math.prod(classes.shape))
        notes = [f"The samples come from {samples.name!r} and their classes from {classes.name!r}."]
        labels = _labels(classes.name, _read(path, classes), notes)
        axis = _sample_axis(samples.name, samples.shape, len(labels), options.samples)
    groups = _groups(path, variables, options.groups, len(labels)) if options.groups else []
    reading.check_size(len(labels), math.prod(samples.shape) // max(len(labels), 1), options)
    stored = _read(path, samples)
    if not hasattr(stored, "dtype") or stored.dtype.kind not in "biuf":
        raise DataError(f"{samples.name!r} does not hold real numbers. Name another array with --features.")
    if sparse.issparse(stored):
        stored = stored.T if axis else stored
    else:
        stored = np.moveaxis(stored.reshape(samples.shape), axis, 0)
    contents = _contents(stored, labels, options, notes, groups)
    contents.form = replace(contents.form, axis=axis)
    return contents


def read_mat(path: Path, options: Options) -> Contents:
    """pymatreader knows an HDF5 file only by MATLAB's header. h5py writes none, so a copy is given one."""
    if not text.unpacked(path, 1000).lstrip(b"\0").startswith(b"\x89HDF"):
        return read_arrays(path, options)
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(HEADER_7_3 + path.read_bytes())
        return read_arrays(copy, options)


def read_libsvm(path: Path, options: Options) -> Contents:
    from sklearn.datasets import load_svmlight_file

    raw = text.unpacked(path)
    from_zero = options.like.from_zero if options.like else bool(re.search(rb"(?m)^[^#\n]*[ \t]0:", raw))
    with reading.refusing("LIBSVM file with one class per row"):
        stored, classes = load_svmlight_file(io.BytesIO(raw), zero_based=from_zero)
    if options.like and stored.shape[1] < len(options.like.columns):  # the last features may be zero throughout
        stored.resize(len(classes), len(options.like.columns))
    reading.check_size(len(classes), stored.shape[1], options)
    labels = ["" if np.isnan(number) else class_name(str(number)) for number in classes]
    if options.label or reading.are_measurements(labels):
        raise DataError("Each row of a LIBSVM file must start with its class, not a measurement. It takes no --label.")
    contents = _contents(stored, labels, options, ["It is in LIBSVM's format, so each row starts with its class."])
    contents.form = replace(contents.form, from_zero=from_zero)
    return contents
