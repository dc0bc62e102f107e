"""The four classifiers of Huang & Yin, section 3.3."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from subspace_lab.methods.base import Array, check_count, check_positive, compiled
from subspace_lab.methods.discriminant import RDA
from subspace_lab.methods.graphs import neighbours


class _Classifier(ClassifierMixin, BaseEstimator):
    """Checks the input and codes the classes as 0, 1, ... for `_fit` and `_predict`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        if labels.dtype.kind not in "iu":  # whole numbers pass as they are, also with one sample per class
            check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self._fit(rows, codes)
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self.classes_[self._predict(validate_data(self, X, dtype=np.float64, reset=False))]

    def _fit(self, X: Array, y: Array) -> None:
        self._X, self._y = X.copy(), y

    def _predict(self, X: Array) -> Array:
        return self._y[neighbours(self._X, 1, X)[0][:, 0]]


class NearestNeighbor(_Classifier):
    """The class of the closest training sample. Unlike in scikit-learn, ties do not depend on rounding."""


class FisherNN(_Classifier):
    """The paper's "LDA classifier": Fisher's directions scaled to unit length, then the nearest neighbour."""

    def _fit(self, X: Array, y: Array) -> None:
        self._lda = RDA(alpha=0).fit(X, y)
        super()._fit(self._lda.transform(X), y)

    def _predict(self, X: Array) -> Array:
        return super()._predict(self._lda.transform(X))


class LinearSVM(_Classifier):
    """scikit-learn's linear SVC, one class against one, on features divided by their one overall SD."""

    def __init__(self, C: float = 100.0) -> None:
        self.C = C

    def _fit(self, X: Array, y: Array) -> None:
        check_positive("C", self.C)
        self._mean, self._sd = X.mean(axis=0), X.std() or 1.0
        self._svc = SVC(kernel="linear", C=self.C, tol=1e-6).fit((X - self._mean) / self._sd, y)

    def _predict(self, X: Array) -> Array:
        # One product with the hyperplanes, where SVC.predict would visit every support vector for every sample.
        margins = (X - self._mean) / self._sd @ self._svc.coef_.T + self._svc.intercept_
        first, second = np.triu_indices(len(self.classes_), 1)
        if len(self.classes_) == 2:
            margins = -margins  # scikit-learn flips the sign for two classes
        winners = np.where(margins > 1e-9, first, second)
        return np.array([np.bincount(votes).argmax() for votes in winners])


@compiled
def _least_log_sum(queries: Array, train: Array, group_size: int) -> Array:
    """For each query, the column of `train` (features x samples) with the least Σ log(1 + distance).

    The sum of logarithms is the logarithm of a product, so one is taken only before the product overflows. Of sums
    that are equal up to rounding the first wins: LLE puts images with the same neighbours on one point.
    """
    n_voters, n = len(train) // group_size, train.shape[1]
    best, lowest = np.zeros(len(queries), np.intp), np.full(len(queries), np.inf)
    for start in range(0, n, 256):
        part = np.ascontiguousarray(train[:, start : start + 256])
        m = part.shape[1]
        squared, product, total = np.empty(m), np.empty(m), np.empty(m)
        for i, x in enumerate(queries):
            product[:], total[:] = 1.0, 0.0
            for voter in range(n_voters):
                if group_size == 1:
                    value = x[voter]
                    for j in range(m):
                        product[j] *= 1 + abs(part[voter, j] - value)
                else:
                    squared[:] = 0.0
                    for f in range(voter * group_size, (voter + 1) * group_size):
                        value = x[f]
                        for j in range(m):
                            squared[j] += (part[f, j] - value) * (part[f, j] - value)
                    for j in range(m):
                        product[j] *= 1 + np.sqrt(squared[j])
                if voter == n_voters - 1 or (voter % 8 == 7 and product.max() > 1e100):
                    total += np.log(product)
                    product[:] = 1.0
            noise = 1e-10 * total.max()
            for j in range(m):
                if total[j] < lowest[i] - noise:
                    best[i], lowest[i] = start + j, total[j]
    return best


class SoftKNN(_Classifier):
    """The class of the training sample with the least sum of log(1 + distance) over all voters.

    A voter is a run of `group_size` features: one component, or one block's coordinates. The logarithm keeps a few
    badly matched voters from deciding the result. The paper gives no formula; this form is the project's reading.
    """

    def __init__(self, group_size: int = 1) -> None:
        self.group_size = group_size

    def _fit(self, X: Array, y: Array) -> None:
        check_count("group_size", self.group_size)
        if X.shape[1] % self.group_size:
            raise ValueError(f"group_size={self.group_size} does not divide the {X.shape[1]} features.")
        super()._fit(X, y)

    def _predict(self, X: Array) -> Array:
        return self._y[_least_log_sum(np.ascontiguousarray(X), np.ascontiguousarray(self._X.T), self.group_size)]
