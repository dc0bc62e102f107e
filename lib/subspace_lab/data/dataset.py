"""A data set and where it came from."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Origin = Literal["real", "standin", "user"]


class DataError(ValueError):
    """Data that cannot be had or read. The message names the cause."""


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Samples as the rows of `X`, with their classes in `y`.

    `images` is (samples, height, width) with values in [0, 1], or None for a table. `origin` says whether this is
    a paper's set ("real"), a generated stand-in or the user's own. `factors` holds what else is known of each
    sample, such as its lighting condition, and `checksums` the SHA-256 of each file read.
    """

    name: str
    title: str
    X: Array
    y: Array
    origin: Origin
    credit: str = ""
    image_shape: tuple[int, int] | None = None
    factors: dict[str, Array] = field(default_factory=dict)
    checksums: dict[str, str] = field(default_factory=dict)

    @property
    def images(self) -> Array | None:
        return None if self.image_shape is None else self.X.reshape(-1, *self.image_shape)

    def subset(self, rows: Array | slice) -> Self:
        factors = {name: values[rows] for name, values in self.factors.items()}
        return replace(self, X=self.X[rows], y=self.y[rows], factors=factors)

    def resized(self, height: int, width: int) -> Self:
        """Resized by nearest neighbour, without smoothing."""
        if (images := self.images) is None:
            raise DataError(f"{self.title} is a table, so it has no images to resize.")
        rows, cols = ((2 * np.arange(n) + 1) * old // (2 * n) for n, old in zip((height, width), images.shape[1:]))
        X = np.ascontiguousarray(images[:, rows[:, None], cols].reshape(len(images), -1))
        return replace(self, X=X, image_shape=(height, width))

    def __repr__(self) -> str:
        size = " x ".join(map(str, self.image_shape or self.X.shape[1:]))
        return f"<{self.title} ({self.origin}): {len(self.X)} samples of {size} in {len(np.unique(self.y))} classes>"
