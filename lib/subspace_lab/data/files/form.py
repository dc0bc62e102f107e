"""What the reader did to a user's samples, so that further samples can be read in just the same way."""

from dataclasses import dataclass
from typing import Literal

from subspace_lab.data.dataset import DataError


def unnamed(j: int) -> str:
    return f"column {j + 1}"


def _has_no_header(names: list[str]) -> bool:
    return all(name == unnamed(j) for j, name in enumerate(names))


@dataclass(frozen=True)
class Form:
    """How a file or folder held its samples."""

    is_folder: bool = False
    columns: tuple[str, ...] = ()  # all of a table's or matrix's
    used: tuple[int, ...] = ()  # the places of the features among them
    target: int | None = None  # the place of the classes
    axis: int = 0  # along which an array holds its samples
    from_zero: bool = False  # whether a LIBSVM file counts its features from 0
    order: Literal["C", "F"] = "C"  # in which a row holds an image's pixels: row by row, or column by column
    scale: tuple[float, float] | None = None  # black and white, for pixels of unknown depth

    @property
    def features(self) -> list[str]:
        return [self.columns[j] for j in self.used]

    def places_in(self, names: list[str]) -> tuple[list[int], int | None]:
        """Where another table has the same features, and where the classes, if it has any."""
        if tuple(names) == self.columns:
            return list(self.used), self.target
        if _has_no_header(names) or _has_no_header(list(self.columns)):
            if len(names) == len(self.used):
                return list(range(len(names))), None
            raise DataError(
                f"It has {len(names):,} columns, which cannot be matched by name with the {len(self.used):,} features "
                "of the training samples. Give it the same columns and header, or just the features."
            )
        for name in self.features:
            if names.count(name) != 1 or self.columns.count(name) != 1:
                raise DataError(f"It needs exactly one column {name!r}, which is a feature of the training samples.")
        label = None if self.target is None else self.columns[self.target]
        return [names.index(name) for name in self.features], names.index(label) if label in names else None
