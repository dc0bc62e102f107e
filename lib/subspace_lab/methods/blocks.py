"""Reducers that see an image as a matrix or as small blocks (Huang & Yin, sections 2.1 and 3.3.2).

They take arrays of shape (images, height, width) and return one row per image, with the coordinates of each block
or column side by side, as `SoftKNN(group_size=...)` expects.
"""

from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import check_array, gen_batches
from sklearn.utils.validation import check_is_fitted

from subspace_lab.methods.base import Array, check_count
from subspace_lab.methods.eigen import fix_signs


def sample_blocks(images: Array, size: int = 5) -> Array:
    """Blocks that overlap by one pixel, as (images, rows, columns, size²).

    The last row and column of pixels are repeated, so that there are ceil(side / (size - 1)) blocks each way: Eq. 17.
    """
    stride = size - 1
    padded = np.pad(images, [(0, 0), *((0, -side % stride + 1) for side in images.shape[1:])], mode="edge")
    windows = sliding_window_view(padded, (size, size), axis=(1, 2))[:, ::stride, ::stride]
    return windows.reshape(*windows.shape[:3], size * size)


def _leading_axes(scatter: Array, count: int) -> Array:
    return fix_signs(np.linalg.eigh(scatter)[1][..., ::-1][..., :count])


class _ImageReducer(TransformerMixin, BaseEstimator):
    def _images(self, X: ArrayLike, fitting: bool = False) -> Array:
        images = check_array(X, allow_nd=True, dtype=np.float64)
        if images.ndim != 3:
            raise ValueError(f"{type(self).__name__} takes (images, height, width), not shape {images.shape}.")
        if fitting:
            self.image_shape_ = images.shape[1:]
            if hasattr(self, "block_size"):
                check_count("block_size", self.block_size, min(self.image_shape_), "these images", least=2)
        check_is_fitted(self)
        if images.shape[1:] != self.image_shape_:
            raise ValueError(f"These images are {images.shape[1:]}, but those in fit were {self.image_shape_}.")
        return images


class TwoDPCA(_ImageReducer):
    """Eqs. 4 and 5: PCA of the images' columns. It reduces the height, to `n_components` numbers per column."""

    def __init__(self, n_components: int = 5) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        images = self._images(X, fitting=True)
        check_count("n_components", self.n_components, images.shape[1], f"images {images.shape[1]} pixels high")
        self.mean_ = images.mean(axis=0)
        G = sum(A @ A.T for A in (image - self.mean_ for image in images)) / len(images)
        self.components_ = _leading_axes(G, self.n_components).T  # type: ignore[arg-type]
        return self

    def transform(self, X: ArrayLike) -> Array:
        columns = self.components_ @ self._images(X) - self.components_ @ self.mean_
        return columns.transpose(0, 2, 1).reshape(len(columns), -1)


class _BlockReducer(_ImageReducer):
    block_size: int

    def _reduce(self, blocks: Array) -> Array:
        """From (images, blocks, pixels) to coordinates in the same order."""
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> Array:
        images, rows = self._images(X), []
        for batch in gen_batches(len(images), max(1, 2**19 // images[0].size)):
            blocks = sample_blocks(images[batch], self.block_size)
            rows.append(self._reduce(blocks.reshape(len(blocks), -1, blocks.shape[-1])).reshape(len(blocks), -1))
        return np.concatenate(rows)


class BlockPCA(_BlockReducer):
    """Each block's leading principal components.

    As the paper words it, every image gets a PCA of its own blocks, with signs fixed by the library's one rule.
    `shared` learns one basis from the blocks of all training images instead.
    """

    def __init__(self, block_size: int = 5, n_components: int = 2, shared: bool = False) -> None:
        self.block_size = block_size
        self.n_components = n_components
        self.shared = shared

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        images = self._images(X, fitting=True)
        check_count("n_components", self.n_components, self.block_size**2, f"block_size={self.block_size}")
        if self.shared:
            blocks = sample_blocks(images, self.block_size).reshape(-1, self.block_size**2)
            self.mean_ = blocks.mean(axis=0)
            self.components_ = _leading_axes(np.cov(blocks.T), self.n_components).T
        return self

    def _reduce(self, blocks: Array) -> Array:
        if self.shared:
            return (blocks - self.mean_) @ self.components_.T
        centred = blocks - blocks.mean(axis=1, keepdims=True)
        return centred @ _leading_axes(centred.transpose(0, 2, 1) @ centred, self.n_components)


class BlockMap(_BlockReducer):
    """Trains `estimator`, such as a SOM, on the training images' blocks, and maps every block with it."""

    def __init__(self, estimator: BaseEstimator, block_size: int = 5) -> None:
        self.estimator = estimator
        self.block_size = block_size

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        blocks = sample_blocks(self._images(X, fitting=True).astype(np.float32), self.block_size)
        self.estimator_ = clone(self.estimator).fit(blocks.reshape(-1, self.block_size**2))
        return self

    def _reduce(self, blocks: Array) -> Array:
        return self.estimator_.transform(blocks.reshape(-1, blocks.shape[-1]))
