"""MATLAB and NumPy files. Sizes are checked before anything is unpacked, and nothing is ever unpickled."""

import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from scipy import sparse
from scipy.io import matlab

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading
from subspace_lab.data.files.columns import unnamed, usable
from subspace_lab.data.files.reading import Contents, Options, class_name, listed

FEATURES = ("fea", "x", "data", "features", "images")
LABELS = ("gnd", "y", "label", "labels", "target")


class Variable(NamedTuple):
    shape: tuple[int, ...]
    size: int  # in bytes once unpacked; 0 where only reading can tell
    read: Callable[[], Any]


def _npz(archive: zipfile.ZipFile) -> Iterator[tuple[str, Variable]]:
    def read(member: zipfile.ZipInfo, pickled: bool) -> Any:
        if pickled:
            raise DataError(
                f"{member.filename[:-4]!r} holds Python objects, which are never unpickled. Save it after "
                ".astype(float) or .astype(str)."
            )
        with archive.open(member) as file:
            return npy.read_array(file, allow_pickle=False)

    for member in archive.infolist():
        if member.filename.endswith(".npy"):
            with archive.open(member) as file:
                header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
                shape, _, dtype = header(file)
            size = math.prod(shape) * dtype.itemsize
            yield member.filename[:-4], Variable(shape, size, partial(read, member, dtype.hasobject))


def _mat(path: Path) -> Iterator[tuple[str, Variable]]:
    def read(name: str) -> Any:
        return matlab.loadmat(path, variable_names=[name])[name]

    for name, shape, kind in matlab.whosmat(path):
        each = 0 if kind == "sparse" else np.dtype(kind).itemsize if kind in np.sctypeDict else 1
        yield name, Variable(shape, math.prod(shape) * each, partial(read, name))


def _mat_73(file: Any) -> Iterator[tuple[str, Variable]]:
    """HDF5, in which MATLAB stores every array transposed."""

    def read(node: Any) -> Any:
        reading.check_bytes(node.nbytes)
        values = node[()].T
        if node.dtype == object:  # a cell array refers to its items
            return np.array([np.ravel(read(file[item]))[0] for item in values.ravel()], dtype=object)
        if node.attrs.get("MATLAB_empty"):
            return np.array([""])
        if node.attrs.get("MATLAB_class") in (b"char", "char"):
            return np.array(["".join(map(chr, row)) for row in np.atleast_2d(values)])
        return values

    def read_sparse(node: Any, shape: tuple[int, int]) -> Any:
        return sparse.csc_array(tuple(read(node[part]) for part in ("data", "ir", "jc")), shape=shape)

    for name, node in file.items():
        if "MATLAB_sparse" in node.attrs:
            shape = (int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1)
            yield name, Variable(shape, 0, partial(read_sparse, node, shape))
        elif hasattr(node, "shape"):
            yield name, Variable(node.shape[::-1], node.nbytes, partial(read, node))


@contextmanager
def _variables(path: Path) -> Iterator[dict[str, Variable]]:
    import h5py

    try:
        if path.suffix.lower() == ".npz":
            with zipfile.ZipFile(path) as archive:
                yield dict(_npz(archive))
        elif h5py.is_hdf5(path):
            with h5py.File(path) as file:
                yield dict(_mat_73(file))
        else:
            yield dict(_mat(path))
    except DataError:
        raise
    except (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile, zlib.error, matlab.MatReadError) as error:
        raise DataError(f"It is not a readable {path.suffix.lower()} file ({error}).") from error


def _pick(variables: dict[str, Variable], wanted: str, usual: tuple[str, ...], option: str) -> str:
    names = (wanted.casefold(),) if wanted else usual
    found = [wanted] if wanted in variables else [name for name in variables if name.casefold() in names]
    if len(found) != 1:
        held = ", ".join(f"{name!r} ({'x'.join(map(str, v.shape))})" for name, v in variables.items()) or "no arrays"
        raise DataError(f"Name one of its arrays with {option}. It holds {held}.")
    reading.check_bytes(variables[found[0]].size)
    return found[0]


def _labels(name: str, stored: Any, notes: list[str]) -> list[str]:
    """From numbers, text, a cell array or a matrix with a single 1 per sample. NaN marks an unlabelled sample."""
    values = np.squeeze(stored.toarray() if sparse.issparse(stored) else stored)
    if values.ndim == 2 and values.dtype.kind in "biuf":
        values = values if (np.sum(values == 1, axis=1) == 1).all() else values.T
        values = np.argmax(values, axis=1) + 1 if (np.sum(values == 1, axis=1) == 1).all() else values
    if values.ndim != 1 or values.dtype.names:
        raise DataError(f"{name!r} should hold one class per sample. Name another array with --label.")
    items = (np.ravel(value)[0] if np.size(value) else "" for value in values)
    texts = (item.decode(errors="replace") if isinstance(item, bytes) else str(item) for item in items)
    labels = ["" if text == "nan" and values.dtype.kind == "f" else class_name(text) for text in texts]
    if len(classes := set(labels) - {""}) > 2 and [label for label in classes if label.startswith("-")] == ["-1"]:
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


def read_arrays(path: Path, options: Options) -> Contents:
    reading.check_bytes(path.stat().st_size)
    with _variables(path) as variables:
        x, y = (
            _pick(variables, options.features, FEATURES, "--features"),
            _pick(variables, options.label, LABELS, "--label"),
        )
        reading.check_size(max(variables[y].shape, default=0), 1, options)
        reading.check_bytes(8 * math.prod(variables[y].shape))
        notes = [f"The samples come from {x!r} and their classes from {y!r}."]
        labels, shape = _labels(y, variables[y].read(), notes), variables[x].shape
        axis = _sample_axis(x, shape, len(labels), options.samples)
        reading.check_size(len(labels), math.prod(shape) // max(len(labels), 1), options)
        stored, rows = variables[x].read(), reading.chosen_rows(labels, options, notes)
        if stored.dtype.kind not in "biuf":
            raise DataError(f"{x!r} does not hold real numbers. Name another array with --features.")
        if sparse.issparse(stored):
            stored.check_format(full_check=True)
            values = (stored.T if axis else stored).tocsr()[rows].toarray()
        else:
            values = np.moveaxis(stored, axis, 0)[rows]
    contents = Contents(values.astype(float, copy=False), [labels[i] for i in rows], notes)
    if values.ndim == 2:
        contents.feature_names = [unnamed(j) for j in range(values.shape[1])]
        return usable(contents, (rows + 1).tolist(), options, None, {})
    if len(broken := rows[~np.isfinite(contents.values).all(axis=(1, 2))]):
        raise DataError(f"In {x!r}, the images {listed(broken + 1)} have pixels that are not numbers.")
    contents.values = reading.as_brightness(contents.values)
    return contents
