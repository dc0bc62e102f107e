"""A data set and where it came from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from subspace_lab.errors import UsageError

Array = NDArray[Any]
Origin = Literal["real", "standin", "user"]


class DataError(UsageError):
    """Data that cannot be had or read. The message names the cause."""


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Samples as the rows of `X`, with their classes in `y`.

    `images` is (samples, height, width) with values in [0, 1], or None for a table. `origin` says whether this is
    a paper's set ("real"), a generated stand-in or the user's own. `factors` holds what else is known of each
    sample, such as its lighting condition, and `checksums` the SHA-256 of each file read.

    In a user's data `y` counts from 0 through `class_names`, with -1 for an unlabelled sample. `feature_names` are a
    table's columns, and `notes` say how the files were read and what was left out.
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
    class_names: tuple[str, ...] = ()
    feature_names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def images(self) -> Array | None:
        return None if self.image_shape is None else self.X.reshape(-1, *self.image_shape)

    def subset(self, rows: Array | slice) -> Self:
        factors = {name: values[rows] for name, values in self.factors.items()}
        return replace(self, X=self.X[rows], y=self.y[rows], factors=factors)

    def resized(self, height: int, width: int) -> Self:
        """Resized by nearest neighbour, without smoothing."""
        if (images := self.images) is None:
            raise DataError(f"{self.title} is a table, so it has no images to resize.")
        pixels = Image.fromarray(np.arange(images[0].size, dtype=np.int32).reshape(images[0].shape))
        X = self.X.take(np.asarray(pixels.resize((width, height), Image.Resampling.NEAREST)).ravel(), axis=1)
        return replace(self, X=X, image_shape=(height, width))

    def __repr__(self) -> str:
        size = " x ".join(map(str, self.image_shape or self.X.shape[1:]))
        classes = len(np.setdiff1d(self.y, -1))
        return f"<{self.title} ({self.origin}): {len(self.X)} samples of {size} in {classes} classes>"
