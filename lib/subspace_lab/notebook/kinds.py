"""The types that annotate the notebooks' parameters. Each says what values are possible."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal, TypeAlias, TypeVar

from pydantic import AfterValidator, Field

FACES = ("orl", "yale", "ar", "pie")
TABLES = ("usps", "20newsgroups", "waveform", "satimage", "letter", "soybean")


def _name_or_path(names: tuple[str, ...], value: str) -> str:
    if value.lower() in names:
        return value.lower()
    if not value or not Path(value).expanduser().exists():
        raise ValueError(f"{value!r} is neither an existing path nor one of {', '.join(names)}")
    return value


def _folder(value: str) -> str:
    if value and not Path(value).expanduser().is_dir():
        raise ValueError("there is no such folder")
    return value


T = TypeVar("T")
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Profile = Literal["paper", "quick"]
DataMode = Literal["auto", "real", "standin"]
Folder = Annotated[str, AfterValidator(_folder)]  # one that exists, or ""
Count = Annotated[int, Field(ge=1)]
Whole = Annotated[int, Field(ge=0)]
Splits = Annotated[int, Field(ge=1, le=1000)] | None
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(gt=0, le=1)]
Several = Annotated[list[T], Field(min_length=1), AfterValidator(lambda values: list(dict.fromkeys(values)))]
FaceSets = Several[Annotated[str, AfterValidator(partial(_name_or_path, FACES))]]
TableSets = Several[Annotated[str, AfterValidator(partial(_name_or_path, TABLES))]]
# One value for all data sets, or one for each that is named
_FaceName = Annotated[str, AfterValidator(partial(_name_or_path, (*FACES, "isomap-faces")))]
Mapped: TypeAlias = T | dict[_FaceName, T]
