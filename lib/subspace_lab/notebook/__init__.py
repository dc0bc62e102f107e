"""What every notebook starts with: the types of its parameters, and the `Lab` that loads data and shows results."""

from importlib import import_module
from typing import Any

from subspace_lab.notebook.kinds import (
    Count,
    DataMode,
    FaceSets,
    Folder,
    Mapped,
    NonNegative,
    Positive,
    Profile,
    Seed,
    Several,
    Share,
    Splits,
    TableSets,
    Whole,
)

__all__ = [
    "Count", "DataMode", "FaceSets", "Folder", "Lab", "Mapped", "NonNegative", "Positive", "Profile", "Seed",
    "Several", "Share", "Splits", "TableSets", "Whole",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "Lab":  # on first use: the command checks parameters without loading pandas and matplotlib
        return import_module("subspace_lab.notebook.lab").Lab
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
