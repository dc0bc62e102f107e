"""The types of the notebooks' and the estimators' parameters. Each says what values are possible."""

import os
import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

import pydantic
from annotated_types import Ge, Gt, Le, Lt, MinLen
from pydantic import AfterValidator, AllowInfNan, BeforeValidator

from subspace_lab.errors import UsageError

FACES = ("orl", "yale", "ar", "pie")
TABLES = ("usps", "20newsgroups", "waveform", "satimage", "letter", "soybean")


@dataclass(frozen=True)
class _NameOrPath:
    """Lets through one of the `names`, in any letter case, or a path that exists."""

    names: tuple[str, ...]

    def __call__(self, value: str) -> str:
        if value.lower() in self.names:
            return value.lower()
        if not value or not Path(value).expanduser().exists():
            raise ValueError(f"{value!r} is neither an existing path nor one of {', '.join(self.names)}")
        return value


def _existing_folder(value: str) -> str:
    if value and not Path(value).expanduser().is_dir():
        raise ValueError("there is no such folder")
    return value


def _squarable(value: float) -> float:
    if not 1e-150 < value < 1e150:
        raise ValueError("its square is out of the range of floating-point numbers")
    return value


def _as_list(value: Any) -> Any:
    """As on the command line, one value is a list of one, and commas divide a text that is no path."""
    if isinstance(value, str) and not os.path.exists(value):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value if isinstance(value, list) else [value]


def _without_repeats(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


T = TypeVar("T")
Seed = Annotated[int, Ge(0), Lt(2**31)]
Profile = Literal["paper", "quick"]
DataMode = Literal["auto", "real", "standin"]
Format = Literal["pdf", "svg", "tex"]  # that can be exported
Folder = Annotated[str, AfterValidator(_existing_folder)]  # one that exists, or ""
Count = Annotated[int, Ge(1)]
Whole = Annotated[int, Ge(0)]
Splits = Annotated[int, Ge(1), Le(1000)] | None
Positive = Annotated[float, Gt(0), AllowInfNan(False)]
Width = Annotated[Positive, AfterValidator(_squarable)]  # of a Gaussian kernel
NonNegative = Annotated[float, Ge(0), AllowInfNan(False)]
Share = Annotated[float, Gt(0), Le(1)]
Weight = Annotated[float, Ge(0), Le(1e100)]  # in a criterion, where its square must not overflow
PositiveWeight = Annotated[float, Gt(0), Le(1e100)]
Grid = Annotated[Sequence[T], MinLen(1)]
Noise = Annotated[float, Ge(0), Le(1)]  # its SD, where pixels run from 0 to 1
Occlusion = Annotated[float, Ge(0), Lt(1)]  # a share of the area
Several = Annotated[list[T], MinLen(1), BeforeValidator(_as_list), AfterValidator(_without_repeats)]
Names = Annotated[list[str], BeforeValidator(_as_list)]  # or none
FaceSets = Several[Annotated[str, AfterValidator(_NameOrPath(FACES))]]
TableSets = Several[Annotated[str, AfterValidator(_NameOrPath(TABLES))]]
_FaceName = Annotated[str, AfterValidator(_NameOrPath((*FACES, "isomap-faces")))]
Mapped: TypeAlias = T | dict[_FaceName, T]  # one value for all data sets, or one for each that is named

_WORDS = {int: "whole number", float: "number", bool: "true | false", str: "text", type(None): "none"}
_adapter = cache(pydantic.TypeAdapter)
_SIGNS = {"ge": ">=", "gt": ">", "le": "<=", "lt": "<"}


def describe(kind: Any) -> str:
    """A type in words, such as "list of whole number >= 1"."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is Annotated:
        return _describe_limited(parts[0], parts[1:])
    if origin is Literal:
        return " | ".join(map(str, parts))
    if origin in (list, Sequence):
        return f"list of {describe(parts[0])}"
    if origin is dict:
        return "{data set: value}"
    if parts:
        return ", or ".join(map(describe, parts))
    return _WORDS.get(kind) or getattr(kind, "__name__", "any value")


def _describe_limited(kind: Any, rules: Iterable[Any]) -> str:
    bounds = []
    for rule in rules:
        if isinstance(rule, AfterValidator) and isinstance(rule.func, _NameOrPath):
            return f"{', '.join(rule.func.names)} or a path"
        bounds += [f"{sign} {getattr(rule, key)}" for key, sign in _SIGNS.items() if hasattr(rule, key)]
    return f"{describe(kind)} {' and '.join(bounds)}".strip()


def plain(value: Any) -> Any:
    """A value in Python's basic types: a range, a tuple or an array as a list, and a path as text."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    return str(value) if isinstance(value, Path) else value


def checked(kind: Any, name: str, value: Any, from_text: bool = False) -> Any:
    """`value` in the usual form of its `kind`, or else an error that calls it `name` and says what is possible."""
    try:
        return _adapter(kind).validate_python(plain(value), strict=not from_text)
    except pydantic.ValidationError as error:
        reasons = [
            fault["msg"] for fault in error.errors() if fault["type"] in ("value_error", "too_short", "too_long")
        ]
        because = f" ({reasons[0].removeprefix('Value error, ')})" if reasons else ""
        raise UsageError(f"{name}={value!r} is not possible{because}. Expected: {describe(kind)}.") from None


def check(kind: Any, **values: Any) -> None:
    """Refuse values that are not of a kind, as in `check(Positive, sigma=2.0, radius=-1)`, and name the first."""
    for name, value in values.items():
        checked(kind, name, value)


def pick(profile: str, paper: T, quick: T) -> T:
    """One of two values, by the profile."""
    return quick if checked(Profile, "profile", profile) == "quick" else paper


def repeats(n_splits: int | None, profile: str, paper: int, quick: int) -> int:
    """`n_splits` if it is set, or else the profile's number."""
    by_profile = pick(profile, paper, quick)
    return checked(Splits, "n_splits", n_splits) or by_profile
