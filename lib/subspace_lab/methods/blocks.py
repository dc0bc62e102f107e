"""Reducers that see an image as a matrix or as small blocks (Huang & Yin, sections 2.1 and 3.3.2)."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import check_array, gen_batches
from sklearn.utils.validation import check_is_fitted

from subspace_lab.errors import UsageError
from subspace_lab.kinds import Count
from subspace_lab.methods.base import Array, as_usage_error, check_count, check_parameters, dense
from subspace_lab.methods.eigen import NULL, check_principal_cut, fix_signs
from subspace_lab.methods.maps import suits_float32


def sample_blocks(images: Array, size: int = 5) -> Array:
    """Blocks that overlap by one pixel, as (images, rows, columns, size²).

    The last row and column of pixels are repeated, so that there are ceil(side / (size - 1)) blocks each way: Eq. 17.
    """
    (height, width), stride = images.shape[1:], size - 1
    rows = np.minimum(np.arange(0, height, stride)[:, None] + np.arange(size), height - 1)
    columns = np.minimum(np.arange(0, width, stride)[:, None] + np.arange(size), width - 1)
    pixels = width * rows[:, None, :, None] + columns[:, None, :]  # their numbers in an image, for each block
    return images.reshape(len(images), -1).take(pixels.reshape(len(rows), len(columns), -1), axis=1)


def _leading_axes(scatter: Array, count: int) -> Array:
    """The first eigenvectors of one scatter matrix, or of each in a stack."""
    values, V = np.linalg.eigh(scatter)
    values, V = values[..., ::-1], V[..., ::-1]
    for variances in np.atleast_2d(values):
        check_principal_cut(variances[variances > NULL * variances[0]], count)
    return fix_signs(V[..., :count])


class _ImageReducer(TransformerMixin, BaseEstimator):
    """Checks the images for `_fit` and `_reduce`."""

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_parameters(self)
        images = self._images(X)
        self._fit(images)
        self.image_shape_ = images.shape[1:]
        return self

    def _fit(self, images: Array) -> None:
        raise NotImplementedError

    def _reduce(self, images: Array) -> Array:
        """The coordinates, image by image, in any shape."""
        raise NotImplementedError

    def _images(self, X: ArrayLike) -> Array:
        with as_usage_error():
            images = check_array(X, allow_nd=True, dtype=np.float64)
        if images.ndim != 3:
            raise UsageError(f"{type(self).__name__} takes (images, height, width), not shape {images.shape}.")
        return images

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "image_shape_")
        images = self._images(X)
        if images.shape[1:] != self.image_shape_:
            raise UsageError(f"These images are {images.shape[1:]}, but those in fit were {self.image_shape_}.")
        batches = gen_batches(len(images), max(1, 2**19 // images[0].size))  # blocks take more room than their images
        return np.concatenate([self._reduce(images[batch]) for batch in batches]).reshape(len(images), -1)


@dataclass(eq=False, repr=False)
class TwoDPCA(_ImageReducer):
    """Two-dimensional PCA: a PCA of the images' columns or of their rows.

    The axes are the leading eigenvectors of the image scatter matrix G = Σ (A - Ā)'(A - Ā) / N, Huang & Yin's Eq. 4.
    It takes images A of shape (n_images, height, width), and returns for each its lines' coordinates in one row.

    Parameters
    ----------
    n_components : int, default=5
        The number of coordinates per line of pixels.
    reduce : {"width", "height"}, default="width"
        The side that shrinks to `n_components`. The lines are rows for the width, as in the paper, or else columns.

    Examples
    --------
    These images differ only in their left column, so one number per row describes them.

    >>> from subspace_lab import TwoDPCA
    >>> images = [[[1, 7], [2, 7], [3, 7]], [[-1, 7], [-2, 7], [-3, 7]]]
    >>> TwoDPCA(1).fit_transform(images).round(2)
    array([[ 1.,  2.,  3.],
           [-1., -2., -3.]])
    """

    n_components: Count = 5
    reduce: Literal["width", "height"] = "width"

    def _lines(self, images: Array) -> Array:
        """An image or a stack of them, turned so that the lines to be reduced are rows."""
        return images if self.reduce == "width" else images.swapaxes(-1, -2)

    def _fit(self, images: Array) -> None:
        length = self._lines(images).shape[-1]
        size = f"images {length} pixels {'wide' if self.reduce == 'width' else 'high'}"
        check_count("n_components", self.n_components, length, size)
        self.mean_ = images.mean(axis=0)  # Eq. 5
        centred = (self._lines(image - self.mean_) for image in images)
        G = np.divide(sum(A.T @ A for A in centred), len(images))  # Eq. 4
        self.components_ = _leading_axes(G, self.n_components).T

    def _reduce(self, images: Array) -> Array:
        return self._lines(images) @ self.components_.T - self._lines(self.mean_) @ self.components_.T


@dataclass(eq=False, repr=False)
class BlockPCA(_ImageReducer):
    """Each block's leading principal components (Huang & Yin, sections 2.1 and 3.3.2).

    As the paper words it, every image gets a PCA of its own blocks, with signs fixed by the library's one rule. It
    takes images of shape (n_images, height, width), and returns for each its blocks' coordinates in one row.

    Parameters
    ----------
    block_size : int, default=5
        The side of a block, in pixels. Neighbouring blocks overlap by one pixel.
    n_components : int, default=2
        The number of coordinates per block.
    shared : bool, default=False
        Whether to learn one basis from the blocks of all training images instead.
    centre : bool, default=False
        Whether to subtract the mean block before projecting. The axes are those of the centred blocks either way.

    Examples
    --------
    An image of ORL's size has 28 x 23 blocks, with two coordinates each.

    >>> import numpy as np
    >>> from subspace_lab import BlockPCA
    >>> images = np.random.RandomState(0).rand(3, 112, 92)
    >>> BlockPCA().fit_transform(images).shape
    (3, 1288)
    """

    block_size: Count = 5
    n_components: Count = 2
    shared: bool = False
    centre: bool = False

    def _fit(self, images: Array) -> None:
        check_count("block_size", self.block_size, min(images.shape[1:]), "these images", least=2)
        check_count("n_components", self.n_components, self.block_size**2, f"block_size={self.block_size}")
        if self.shared:
            blocks = sample_blocks(images, self.block_size).reshape(-1, self.block_size**2)
            self.mean_ = blocks.mean(axis=0)
            self.components_ = _leading_axes(np.cov(blocks.T), self.n_components).T

    def _reduce(self, images: Array) -> Array:
        blocks = sample_blocks(images, self.block_size).reshape(len(images), -1, self.block_size**2)
        if self.shared:
            centred, axes = blocks - self.mean_, self.components_.T
        else:
            centred = blocks - blocks.mean(axis=1, keepdims=True)
            columns = centred.transpose(0, 2, 1)
            if self.n_components < blocks.shape[1] < blocks.shape[2]:  # the axes are mixes of these few, large blocks
                axes = fix_signs(np.linalg.qr(columns @ _leading_axes(centred @ columns, self.n_components))[0])
            else:
                axes = _leading_axes(columns @ centred, self.n_components)
        return (centred if self.centre else blocks) @ axes


@dataclass(eq=False, repr=False)
class BlockMap(_ImageReducer):
    """Trains an estimator, such as a SOM, on the training images' blocks, and maps every block with it.

    This is Huang & Yin's section 3.3.2. It takes images of shape (n_images, height, width), and returns for each
    its blocks' coordinates side by side in one row, as `SoftKNN(group_size=...)` expects.

    Parameters
    ----------
    estimator : transformer
        What maps a block, given as a row of block_size² pixels. It is cloned before it is fitted.
    block_size : int, default=5
        The side of a block, in pixels. Neighbouring blocks overlap by one pixel.

    Attributes
    ----------
    estimator_ : transformer
        The fitted clone.

    Examples
    --------
    The four blocks of a black image fall on one end of a chain of nodes, and those of a white image on the other.

    >>> import numpy as np
    >>> from subspace_lab import SOM, BlockMap
    >>> images = np.stack([np.zeros((8, 8)), np.ones((8, 8))])
    >>> BlockMap(SOM((4, 1), n_steps=1000, random_state=0)).fit_transform(images)
    array([[0., 0., 0., 0., 0., 0., 0., 0.],
           [3., 0., 3., 0., 3., 0., 3., 0.]])
    """

    estimator: Any
    block_size: Count = 5

    def _fit(self, images: Array) -> None:
        check_count("block_size", self.block_size, min(images.shape[1:]), "these images", least=2)
        if suits_float32(images.reshape(-1, 1)):
            images = images.astype(np.float32)  # halves the memory of the blocks
        self.estimator_ = clone(self.estimator).fit(self._blocks(images))

    def _reduce(self, images: Array) -> Array:
        return dense(self.estimator_.transform(self._blocks(images))).reshape(len(images), -1)

    def _blocks(self, images: Array) -> Array:
        return sample_blocks(images, self.block_size).reshape(-1, self.block_size**2)
