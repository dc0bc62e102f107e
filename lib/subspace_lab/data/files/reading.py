"""What the readers of users' files share: their options, the limits, and the choice of a subsample."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from subspace_lab.data.dataset import Array, DataError
from subspace_lab.data.files.form import Form

MAX_SAMPLES = 20_000
MAX_FEATURES = 512 * 512
MAX_VALUES = 50_000_000  # samples x features, as loaded
MAX_BYTES = 1_000_000_000  # of a table or array once unpacked, even if only a subsample is wanted


class ReadingWarning(UserWarning):
    """Part of a user's file was left out, or was read in one of several possible ways."""


@dataclass(frozen=True)
class Options:
    """How to read a file. All but the last two are arguments of `load` and options of `subspace-lab compare`."""

    label: str = ""
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    missing: str = ""
    header: int | None = None
    separator: str = ""
    decimal: str = ""
    encoding: str = ""
    sheet: str = ""
    features: str = ""
    samples: str = ""
    size: str = ""
    merge_case: bool = False
    subsample: int | None = None
    seed: int = 0
    groups: str = ""
    like: Form | None = None  # of the training samples, if these are further ones
    needs_classes: bool = True

    def __post_init__(self) -> None:
        for name in ("ignore", "keep"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, [value])
        if not isinstance(self.size, str):
            object.__setattr__(self, "size", "x".join(map(str, np.ravel(self.size or []))))
        choices = {"missing": ("drop-rows", "drop-columns"), "decimal": (".", ","), "samples": ("rows", "columns")}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) and value not in allowed:
                raise DataError(f"--{name} {value!r} is not possible: use {allowed[0]!r} or {allowed[1]!r}.")
        if self.subsample is not None and not 2 <= self.subsample <= MAX_SAMPLES:
            raise DataError(f"--subsample {self.subsample} is not possible: use 2 to {MAX_SAMPLES:,}.")
        if self.size and not re.fullmatch(r"[1-9]\d*(\s*[xX×,]\s*[1-9]\d*)?", self.size):
            raise DataError(f"--size {self.size!r} is not possible: give height x width in pixels, such as 64x48.")

    @property
    def shape(self) -> tuple[int, int] | None:
        sides = re.findall(r"\d+", self.size)
        return (int(sides[0]), int(sides[-1])) if sides else None


@dataclass
class Contents:
    """What a reader found: rows or images, the name of each one's class ("" for none), and notes for the user.

    The first note says where the classes come from.
    """

    values: Array
    labels: list[str]
    notes: list[str] = field(default_factory=list)
    feature_names: list[str] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)
    form: Form = Form()


@contextmanager
def refusing(kind: str) -> Iterator[None]:
    """Around a library's reader. Each has many errors of its own for a damaged file."""
    try:
        yield
    except DataError:
        raise
    except Exception as error:
        raise DataError(f"It is not a readable {kind} ({error}).") from error


def clean(text: str) -> str:
    """On one line, without control characters, with accents in one form and undecodable bytes spelled out."""
    text = text.encode(errors="backslashreplace").decode()
    return unicodedata.normalize("NFC", re.sub(r"[\s\x00-\x1f\x7f\ufeff]+", " ", text)).strip()


def class_name(text: str) -> str:
    """A class written as 10.0 or 1.0e+01 is the class 10. Anything else, such as 007 or 1E3, stays as it is."""
    text = clean(text)
    if re.fullmatch(r"-?\d(\.\d+)?[eE][-+]\d\d", text):
        text = str(float(text))
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


def are_measurements(labels: Sequence[str]) -> bool:
    """Whether too many are fractions to be classes."""
    return sum(1 for name in set(labels) if re.fullmatch(r"-?\d*[.,]\d+(e.*)?", name)) > min(len(labels) / 4, 10)


def are_splits(names: Iterable[str]) -> bool:
    """Whether these name the parts of a ready-made split, such as train and test, rather than classes."""
    part = r"(?i)(.*[\W_])?(train(ing)?|test(ing)?|val(id|idation)?|dev)([\W_]?(set|data|images|\d+))?"
    return sum(1 for name in set(names) if re.fullmatch(part, name)) > 1


def natural(text: str) -> tuple[list[str | int], str]:
    """A key that sorts s2 before s10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d{1,18})", text))], text


def listed(names: Iterable[object], most: int = 12) -> str:
    words = [repr(name) if isinstance(name, str) else str(name) for name in names]
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def check_size(n_samples: int, n_features: int, options: Options, fewer: str = "") -> None:
    """Refuse what would pass a limit once loaded. `fewer` tells how to get fewer features."""
    n = min(n_samples, options.subsample or n_samples)
    if n > MAX_SAMPLES:
        raise DataError(f"It holds more than the limit of {MAX_SAMPLES:,} samples. --subsample 2000 takes a part.")
    if n_features > MAX_FEATURES:
        raise DataError(f"A sample has {n_features:,} values, and the limit is {MAX_FEATURES:,}. {fewer}".strip())
    if n * n_features > MAX_VALUES:
        raise DataError(
            f"{n:,} samples of {n_features:,} values pass the limit of {MAX_VALUES:,} values in all. "
            f"--subsample {MAX_VALUES // n_features} would fit. {fewer}".strip()
        )


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(f"Unpacked, it holds more than the limit of {MAX_BYTES / 1e9:g} GB. Save a part of it.")


def chosen_rows(labels: Sequence[str], options: Options, notes: list[str]) -> Array:
    """All rows, or a subsample: three of each class if there is room, and the rest in proportion."""
    if not options.subsample or options.subsample >= len(labels):
        return np.arange(len(labels))
    _, codes, counts = np.unique(np.array(labels, dtype=object), return_inverse=True, return_counts=True)
    if len(counts) > options.subsample:
        raise DataError(f"--subsample {options.subsample} cannot hold all {len(counts):,} classes. Is --label right?")
    least = np.minimum(counts, min(3, options.subsample // len(counts)))
    spare = np.cumsum(counts - least)
    shares = least + np.diff(spare * (options.subsample - least.sum()) // spare[-1], prepend=0)
    order = np.random.RandomState(options.seed).permutation(len(labels))
    classes = np.split(order[np.argsort(codes[order], kind="stable")], np.cumsum(counts)[:-1])
    notes.append(f"Took a stratified subsample: {options.subsample:,} of {len(labels):,} samples.")
    return np.sort(np.concatenate([rows[:share] for rows, share in zip(classes, shares)]))


def _black_and_white(values: Array) -> tuple[float, float]:
    """As 8 or 16 bits if the pixels fill those, or else by their range."""
    black, white = min(values.min(), 0), values.max()
    if black == 0:
        white = next((full for full in (255, 65535) if full / 4 < white <= full), max(white, 1))
    return float(black), float(white if white > black else black + 1)


def as_brightness(
    values: Array, options: Options, notes: list[str], what: str = "Pixel values"
) -> tuple[Array, tuple[float, float]]:
    """Pixels of unknown depth from 0 to 1, and their black and white. Further samples keep the training samples'."""
    black, white = options.like.scale if options.like and options.like.scale else _black_and_white(values)
    if (black, white) != (0, 1):
        notes.append(f"{what} were scaled to 0 to 1, with {black:g} as black and {white:g} as white.")
    return (values - black) / (white - black), (black, white)
