"""Readers for the papers' own files. Each returns images or rows, classes, and what else is known per sample."""

import io
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.io import loadmat
from sklearn.preprocessing import normalize

from subspace_lab.data.dataset import Array, DataError
from subspace_lab.data.fetch import SOURCES

EXPRESSIONS = ("neutral", "smile", "anger", "scream")


class Samples(NamedTuple):
    values: Array  # images or rows
    classes: Array
    factors: dict[str, Array]  # what else is known of each sample


def _grey(file: Path | io.BytesIO) -> Array:
    with Image.open(file) as image:
        return np.asarray(image.convert("L")) / 255


def _column_major(rows: Array) -> Array:
    return rows.reshape(-1, 32, 32).transpose(0, 2, 1)


def _is_frontal(person: int, number: int) -> bool:
    """Pose C27, told from the mean faces: the files carry no pose. Person 38 lacks six files."""
    if person == 38:
        return 76 <= number <= 93 or 137 <= number <= 158
    return 79 <= number <= 99 or 143 <= number <= 164


def orl(path: Path) -> Samples:
    file = loadmat(path)
    return Samples(np.moveaxis(file["x"], -1, 0) / 255, file["label"].ravel().astype(int), {})


def yale(path: Path) -> Samples:
    members = SOURCES[path.name].read_members(path)
    people, conditions = zip(*(name.removeprefix("data/subject").split(".")[:2] for name in members))
    images = np.array([_grey(io.BytesIO(content)) for content in members.values()])
    return Samples(images, np.array(people, dtype=int), {"condition": np.array(conditions)})


def pie(path: Path, frontal: bool = False) -> Samples:
    members = SOURCES[path.name].read_members(path)
    files = {tuple(map(int, re.findall(r"\d+", name))): content for name, content in members.items()}
    if frontal:
        kept = sorted((person, number) for person, number in files if _is_frontal(person, number))
    else:
        kept = sorted((person, number) for person, number in files if person <= 34)
    people, numbers = np.array(kept).T
    return Samples(np.array([_grey(io.BytesIO(files[key])) for key in kept]), people, {"number": numbers})


def pie_lossless(path: Path) -> Samples:
    file = loadmat(path)
    people, numbers = file["gnd"].ravel().astype(int), np.tile(np.arange(1, 171), 10)
    kept = np.array(list(map(_is_frontal, people, numbers)))
    return Samples(_column_major(file["fea"][kept]) / 255, people[kept], {"number": numbers[kept]})


def single_person(path: Path) -> Samples:
    file = loadmat(path)
    images = _column_major(file["dataY"].T)
    return Samples(images, np.ones(len(images), dtype=int), dict(zip(("light", "pan", "tilt"), file["dataT"])))


def ar(folder: Path) -> Samples:
    """Images 01 to 04 and 14 to 17 of each person: four expressions on two days."""
    if not folder.is_dir():
        raise DataError(f"ar_path={str(folder)!r} is not a folder.")
    wanted = (1, 2, 3, 4, 14, 15, 16, 17)
    files: dict[tuple[str, int], Path] = {}
    for path in sorted(folder.rglob("*")):
        named = re.fullmatch(r"([MW]-\d{3})-(\d{1,2})", path.stem.upper())
        if named and int(named[2]) in wanted and path.suffix.lower() in Image.registered_extensions():
            if (key := (named[1], int(named[2]))) in files:
                raise DataError(f"ar_path holds {named[0]} twice: as {files[key]} and as {path}.")
            files[key] = path
    people = sorted({person for person, _ in files})
    if len(people) < 2:
        raise DataError(f"ar_path={str(folder)!r} does not hold images of several people named like M-001-01.bmp.")
    keys = [(person, number) for person in people for number in wanted]
    if lacking := [f"{person}-{number:02}" for person, number in keys if (person, number) not in files]:
        raise DataError(f"ar_path lacks {len(lacking)} of the images that the paper uses, such as {lacking[0]}.")
    images: list[Array] = []
    for key in keys:
        try:
            images.append(_grey(files[key]))
        except OSError as error:
            raise DataError(f"{files[key]} is not a readable image.") from error
        if images[-1].shape != images[0].shape:
            raise DataError(f"{files[key]} is {images[-1].shape} pixels, but {files[keys[0]]} is {images[0].shape}.")
    classes = np.repeat(np.arange(1, len(people) + 1), len(wanted))
    return Samples(np.array(images), classes, {"condition": np.tile(EXPRESSIONS, 2 * len(people))})


def usps(*paths: Path) -> Samples:
    """The features stay in the file's range of -1 to 1."""
    rows = np.vstack([np.loadtxt(path) for path in paths])
    return Samples(rows[:, 1:], rows[:, 0].astype(int), {})


def newsgroups(path: Path) -> Samples:
    """The first four classes and the first 8298 words, as rows of unit length."""
    file = loadmat(path)
    classes = file["gnd"].ravel().astype(int)
    return Samples(normalize(file["fea"].tocsr()[classes <= 4][:, :8298]).toarray(), classes[classes <= 4], {})


def label_last(*paths: Path, delimiter: str | None = None) -> Samples:
    rows = np.vstack([np.loadtxt(path, delimiter=delimiter) for path in paths])
    return Samples(rows[:, :-1], rows[:, -1].astype(int), {})


def _name_first(rows: Array) -> Samples:
    return Samples(rows[:, 1:].astype(float), np.unique(rows[:, 0], return_inverse=True)[1], {})


def letter(path: Path) -> Samples:
    rows = np.loadtxt(path, delimiter=",", dtype=str)
    return _name_first(rows[rows[:, 0] <= "M"])


def soybean(*paths: Path) -> Samples:
    """The rows with no missing value."""
    rows = np.char.strip(np.vstack([np.loadtxt(path, delimiter=",", dtype=str) for path in paths]))
    return _name_first(rows[(rows != "?").all(axis=1)])
