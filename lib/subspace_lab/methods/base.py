"""What every estimator shares: its base class, and checks of input, arguments, size and optional packages."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from importlib.util import find_spec
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from subspace_lab.errors import UsageError
from subspace_lab.kinds import checked

Array = NDArray[Any]

MOST_STEPS = 10**8  # the schedule of an online method is held in memory
EXTRAS = {"modern": ("umap", "openTSNE"), "pretrained": ("transformers", "torch")}


@contextmanager
def as_usage_error(prefix: str = "") -> Iterator[None]:
    """Turn the ValueError of one of scikit-learn's checks into the error that notebooks show without a traceback."""
    try:
        yield
    except ValueError as error:
        raise UsageError(f"{prefix}{error}") from None


def check_parameters(estimator: BaseEstimator) -> None:
    """An estimator's parameters are the fields of a dataclass, whose types say what values are possible."""
    for field in fields(estimator) if is_dataclass(estimator) else ():
        checked(field.type, field.name, getattr(estimator, field.name))


def validated(estimator: BaseEstimator, *arrays: Any, dtype: Any = np.float64, **options: Any) -> Any:
    """scikit-learn's `validate_data`, for X or for X and y. It checks the estimator's parameters too."""
    check_parameters(estimator)
    with as_usage_error():
        return validate_data(estimator, *arrays, dtype=dtype, **options)


def dense(rows: Any) -> Array:
    """An array, from whatever a transformer returns: a sparse matrix or a data frame, say."""
    return rows.toarray() if sparse.issparse(rows) else np.asarray(rows)


def random_generator(random_state: Any) -> np.random.RandomState:
    with as_usage_error(f"random_state={random_state!r} is not possible: "):
        return check_random_state(random_state)


def check_count(name: str, value: Any, most: float = np.inf, why: str = "", least: int = 1) -> None:
    """Refuse anything but a whole number in least..most; `why` says what sets the upper end."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        allowed = f"from {least} to {most}" if most < np.inf else f"of at least {least}"
        reason = f" with {why}" if why else ""
        raise UsageError(f"{name}={value!r} is not possible{reason}: use a whole number {allowed}.")


def check_below_samples(name: str, value: Any, n_samples: int) -> None:
    check_count(name, value, n_samples - 1, f"n_samples={n_samples}")


def _memory_limit() -> float:
    return float(os.environ.get("SUBSPACE_LAB_MEMORY_GB", "4"))


def most_rows(copies: int = 4) -> int:
    """The largest n at which so many n x n matrices stay within the memory limit."""
    return int((_memory_limit() * 1e9 / (8 * copies)) ** 0.5)


def check_square_fits(n: int, who: str, copies: int = 4) -> None:
    """Refuse a job whose n x n matrices would pass the memory limit, before any is allocated."""
    if n > most_rows(copies):
        raise UsageError(
            f"{who} needs {n} x {n} matrices, about {8 * copies * n * n / 1e9:.1f} GB. The limit is "
            f"{_memory_limit():g} GB, or {most_rows(copies)} rows: use a subsample, or raise SUBSPACE_LAB_MEMORY_GB."
        )


def lacking(extra: str) -> str:
    """What to do to get an extra. Empty if it is installed."""
    if all(find_spec(package) for package in EXTRAS[extra]):
        return ""
    return f"needs the `{extra}` extra: pip install '.[{extra}]' in the checkout"


def check_installed(extra: str, who: str) -> None:
    if advice := lacking(extra):
        raise UsageError(f"{who} {advice}.")


class Reducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Maps rows of features to `n_components_` coordinates."""

    n_components: Any
    n_components_: int

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _training_rows(self, X: ArrayLike, squares: int = 0) -> Array:
        """The checked rows, for a fit that needs `n_components` below their number n, and so many n x n matrices."""
        rows = validated(self, X, ensure_min_samples=2)
        check_below_samples("n_components", self.n_components, len(rows))
        if squares:
            check_square_fits(len(rows), type(self).__name__, squares)
        return rows

    def _new_rows(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "n_components_")  # set last, so a fit that failed does not count
        return validated(self, X, reset=False)


class Embedding(Reducer):
    """A reducer that finds the training rows' coordinates first, and places new rows among them."""

    embedding_: Array

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        return self.fit(X).embedding_.copy()


class Projection(Reducer):
    """A linear reducer: y = V'(x - mean), Huang & Yin's Eq. 2. The rows of `components_` are the directions V."""

    mean_: Array
    components_: Array

    def _keep(self, directions: Array) -> None:
        self.components_ = directions.T
        self.n_components_ = directions.shape[1]

    def transform(self, X: ArrayLike) -> Array:
        return (self._new_rows(X) - self.mean_) @ self.components_.T
