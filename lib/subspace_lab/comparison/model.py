"""The recommended pipeline, which takes rows as the user has them and predicts the user's own labels."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from subspace_lab.data import Dataset
from subspace_lab.data.files.form import unnamed
from subspace_lab.data.files.further import raw_rows
from subspace_lab.data.files.paths import UserData
from subspace_lab.data.files.reading import class_name, listed
from subspace_lab.errors import UsageError
from subspace_lab.experiments.tuning import Method
from subspace_lab.methods.base import Array, as_usage_error
from subspace_lab.methods.pretrained import PretrainedFeatures


def as_numbers(X: Any) -> Array:
    """A dense array of finite numbers, with a sample along the first axis."""
    with as_usage_error():
        values = check_array(X, accept_sparse=True, dtype=np.float64, allow_nd=True, input_name="X")
    return values.toarray() if hasattr(values, "toarray") else values


def column_names(frame: pd.DataFrame) -> list[str]:
    """As the reader of files would spell them."""
    return [class_name(str(name)) for name in frame.columns]


class RawRows(TransformerMixin, BaseEstimator):
    """The first step of a recommended pipeline: from samples as their user has them to what the method was given.

    Parameters
    ----------
    columns : sequence of str, optional
        The features. A data frame is searched for them by name, and its other columns are passed over.
    image_shape : (int, int), optional
        Height and width, if the samples are images. They may then come as a stack or as rows of pixels.
    order : {"C", "F"}, default="C"
        A row holds its image row by row, or else column by column as in MATLAB.
    scale : (float, float), default=(0, 1)
        The values of black and white, which become 0 and 1.
    flat : bool, default=True
        Return rows. Otherwise a stack of images.

    Examples
    --------
    >>> from subspace_lab.comparison import RawRows
    >>> RawRows(image_shape=(2, 2), order="F", scale=(0, 255)).fit_transform([[0, 51, 102, 255]])
    array([[0. , 0.4, 0.2, 1. ]])
    """

    def __init__(
        self,
        columns: Sequence[str] | None = None,
        image_shape: tuple[int, int] | None = None,
        order: Literal["C", "F"] = "C",
        scale: tuple[float, float] = (0, 1),
        flat: bool = True,
    ) -> None:
        self.columns = columns
        self.image_shape = image_shape
        self.order = order
        self.scale = scale
        self.flat = flat

    def _by_name(self, X: Any) -> Any:
        if not isinstance(X, pd.DataFrame) or not self.columns or (names := column_names(X)) == list(self.columns):
            return X
        lacking = [name for name in self.columns if names.count(name) != 1]
        if lacking and isinstance(X.columns, pd.RangeIndex):  # it has no names
            return X
        if lacking:
            raise UsageError(f"The model needs exactly one column of each of these names: {listed(lacking)}.")
        return X.iloc[:, [names.index(name) for name in self.columns]]

    def _samples(self, X: ArrayLike) -> Array:
        values = as_numbers(self._by_name(X))
        if self.image_shape is None:
            return values
        height, width = self.image_shape
        if values.shape[1:] not in ((height, width), (height * width,)):
            raise UsageError(
                f"The model takes a stack of {height} x {width} images, or rows of {height * width} pixels, but not "
                f"the shape {values.shape}. Give a single image as [image]."
            )
        black, white = self.scale
        return (values.reshape((-1, height, width), order=self.order) - black) / (white - black)

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        samples = self._samples(X)
        self.shape_, self.brightest_ = samples.shape[1:], np.abs(samples).max()
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        samples = self._samples(X)
        if samples.shape[1:] != self.shape_:
            raise UsageError(f"The model takes samples of the shape {self.shape_}, but these are {samples.shape[1:]}.")
        if self.image_shape and not self.brightest_ / 100 <= np.abs(samples).max() <= 10 * self.brightest_:
            warnings.warn(
                "These pixels are on another scale than the training images, as 0 to 255 is to 0 to 1. "
                "Rescale them, or the predictions will be wrong.",
                stacklevel=2,
            )
        return samples.reshape(len(samples), -1) if self.flat else samples


class OnCodes(ClassifierMixin, BaseEstimator):
    """Fits a pipeline on classes counted from 0, as in the comparison, and predicts the labels themselves.

    Parameters
    ----------
    pipeline : Pipeline
        Its last step classifies. Rows with the label None reach the steps before that, with the code -1.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from subspace_lab import RDA, NearestNeighbor
    >>> from subspace_lab.comparison import OnCodes
    >>> model = OnCodes(make_pipeline(RDA(), NearestNeighbor())).fit([[0], [1], [5], [9]], [-1, -1, 0, 1])
    >>> model.predict([[0.2], [8]]).tolist()
    [-1, 1]
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        codes, labels = pd.factorize(np.asarray(y), sort=True)
        self.pipeline_, self.classes_ = clone(self.pipeline), np.array(labels.tolist())
        reduced = self.pipeline_[:-1].fit_transform(X, codes) if len(self.pipeline_) > 1 else X
        self.pipeline_[-1].fit(as_numbers(reduced)[codes != -1], codes[codes != -1])
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        reduced = X
        for _, step in self.pipeline_.steps[:-1]:
            reduced = step.transform(reduced)
        return self.classes_[self.pipeline_[-1].predict(as_numbers(reduced))]


def feature_columns(dataset: Dataset) -> list[str] | None:
    """The names of the features, if their table had a header."""
    if not isinstance(dataset, UserData):
        return list(dataset.feature_names) or None
    has_header = any(name != unnamed(j) for j, name in enumerate(dataset.form.columns))
    return dataset.form.features if has_header else None


def training_rows(dataset: Dataset, labels: Array, unlabelled: bool = False) -> tuple[Array, Array]:
    """The samples as their user has them, and their labels. If asked for, also the unlabelled, with the label None."""
    if unlabelled:
        return raw_rows(dataset), np.array([*labels.tolist(), None], dtype=object)[dataset.y]
    return raw_rows(dataset)[dataset.y != -1], labels[dataset.y[dataset.y != -1]]


def _first_step(dataset: Dataset, flat: bool) -> RawRows:
    rows = RawRows(feature_columns(dataset), dataset.image_shape, flat=flat)
    if isinstance(dataset, UserData) and not dataset.form.is_folder:
        rows.set_params(order=dataset.form.order, scale=dataset.form.scale or (0, 1))
    return rows


def behind_network(fitted: Pipeline, network: PretrainedFeatures, images: Dataset) -> Pipeline:
    """From a pipeline that was fitted on the network's features, one that takes the images themselves."""
    first = _first_step(images, flat=False).fit(raw_rows(images))
    return make_pipeline(first, network, *(step for _, step in fitted.steps[1:]))


def pipeline_for(method: Method, settings: Mapping[str, Any], dataset: Dataset, on_codes: bool) -> Pipeline:
    """The tuned method, not yet fitted."""
    rows = _first_step(dataset, flat=not method.takes_images)
    steps = method.with_classifier(dataset.X[dataset.y != -1], settings)
    return make_pipeline(rows, OnCodes(make_pipeline(*steps))) if on_codes else make_pipeline(rows, *steps)
