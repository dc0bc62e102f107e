"""The four classifiers of Huang & Yin, section 3.3."""

import warnings
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils import gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from subspace_lab.errors import UsageError
from subspace_lab.kinds import Count, PositiveWeight
from subspace_lab.methods.base import Array, as_usage_error, dense, validated
from subspace_lab.methods.compiling import compiled, each
from subspace_lab.methods.discriminant import RDA
from subspace_lab.methods.graphs import first_least, neighbours

OFFSETS = {"confidence": 1.0, "graded": 2.0}  # the a in the confidence log(a + d_best) / log(a + d)
SVM_ITERATIONS = 10**8  # for each pair of classes; without a limit, a huge C never returns


class _Classifier(ClassifierMixin, BaseEstimator):
    """Checks the input and codes the classes as 0, 1, ... for `_fit` and `_predict`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validated(self, X, y)
        if labels.dtype.kind not in "iu":  # whole numbers pass as they are, also with one sample per class
            with as_usage_error():
                check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        self._fit(rows, codes)
        self.classes_ = classes
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "classes_")
        return self.classes_[self._predict(validated(self, X, reset=False))]

    def _fit(self, X: Array, y: Array) -> None:
        self._X, self._y = X.copy(), y

    def _predict(self, X: Array) -> Array:
        nearest, _ = neighbours(self._X, 1, X)
        return self._y[nearest[:, 0]]


class NearestNeighbor(_Classifier):
    """The class of the closest training sample (Huang & Yin, section 3.3).

    Unlike in scikit-learn, ties do not depend on rounding: the first of the tied samples wins.

    Examples
    --------
    >>> from subspace_lab import NearestNeighbor
    >>> NearestNeighbor().fit([[0.1], [0.3]], ["low", "high"]).predict([[0.0], [0.2], [0.25]]).tolist()
    ['low', 'low', 'high']
    """


class FisherNN(_Classifier):
    """Huang & Yin's "LDA classifier": Fisher's directions (Qiao's Eq. 1) at unit length, then the nearest neighbour.

    Examples
    --------
    Only the second feature tells the classes apart. The plain nearest neighbour is misled by the first.

    >>> from subspace_lab import FisherNN, NearestNeighbor
    >>> X, y = [[-9, 0], [9, 0], [-3, 1], [3, 1]], ["low", "low", "high", "high"]
    >>> FisherNN().fit(X, y).predict([[2, 0]]).tolist(), NearestNeighbor().fit(X, y).predict([[2, 0]]).tolist()
    (['low'], ['high'])
    """

    def _fit(self, X: Array, y: Array) -> None:
        self._lda = RDA(alpha=0).fit(X, y)
        super()._fit(dense(self._lda.transform(X)), y)

    def _predict(self, X: Array) -> Array:
        return super()._predict(dense(self._lda.transform(X)))


@dataclass(eq=False, repr=False)
class LinearSVM(_Classifier):
    """scikit-learn's linear SVC, one class against one, on features divided by their one overall SD.

    Huang & Yin's section 3.3 names no kernel and no C; these are our reading. A tied vote goes to the first class.

    Parameters
    ----------
    C : float, default=100.0
        The penalty on samples inside the margin or beyond it.

    Examples
    --------
    The boundary lies midway between the classes' closest samples.

    >>> from subspace_lab import LinearSVM
    >>> svm = LinearSVM().fit([[0], [4], [6], [7]], ["low", "low", "high", "high"])
    >>> svm.predict([[4.9], [5.1]]).tolist()
    ['low', 'high']
    """

    C: PositiveWeight = 100.0

    def _fit(self, X: Array, y: Array) -> None:
        self._mean, self._sd = X.mean(axis=0), X.std() or 1.0
        Z = (X - self._mean) / self._sd
        is_wide = len(Z) <= 40 * Z.shape[1] and len(Z) <= 5000  # one matrix product then beats libsvm's many small ones
        kernel = "precomputed" if is_wide else "linear"
        # libsvm uses no seed here, but without one SVC draws from the global generator, and no result would be cached.
        svc = SVC(kernel=kernel, C=self.C, tol=1e-6, max_iter=SVM_ITERATIONS, random_state=0)
        # It warns if it does not converge, which is checked below, and of many classes with one sample each.
        with as_usage_error(), warnings.catch_warnings(action="ignore", category=UserWarning):
            svc.fit(Z @ Z.T if is_wide else Z, y)
        if svc.fit_status_ != 0:
            raise UsageError(f"C={self.C!r} is too large for classes that overlap: the solver does not converge.")
        self._normals, self._offsets = _hyperplanes(svc, Z)

    def _predict(self, X: Array) -> Array:
        margins = (X - self._mean) / self._sd @ self._normals.T + self._offsets
        first, second = np.triu_indices(len(self.classes_), 1)
        winners = np.where(margins > 1e-9, first, second)
        return np.array([np.bincount(votes).argmax() for votes in winners])


def _hyperplanes(svc: SVC, Z: Array) -> tuple[Array, Array]:
    """The normal and the offset for each pair of classes, positive on the first one's side.

    `SVC.predict` visits every support vector instead, which makes an SVM on PIE take nearly twice as long.
    `dual_coef_` has a column for each support vector, class by class, and a row for each of the other classes.
    """
    by_class = np.split(np.arange(len(svc.support_)), np.cumsum(svc.n_support_)[:-1])
    parts = np.array([svc.dual_coef_[:, own] @ Z[svc.support_[own]] for own in by_class])
    first, second = np.triu_indices(len(parts), 1)
    sign = -1 if len(parts) == 2 else 1  # scikit-learn flips it for two classes
    return sign * (parts[first, second - 1] + parts[second, first]), sign * svc.intercept_


@compiled
def _city_blocks(train: Array, queries: Array) -> Array:
    """Σ |difference| for each training sample (a row) and query (a column). On PIE, three times as fast as `cdist`."""
    totals = np.zeros((len(train), queries.shape[1]))
    for i in range(len(train)):
        for f, value in enumerate(train[i]):
            for j in each(queries.shape[1]):
                totals[i, j] += abs(queries[f, j] - value)
    return totals


@compiled
def _doubts(queries: Array, train: Array, group_size: int, a: float) -> Array:
    """Σ (1 - confidence) over the voters, for each query (a row) and training sample (a column)."""
    n = train.shape[1]
    known = np.log1p(a - 1 + np.sqrt(np.arange(5000)))  # for whole d²: all that maps of up to 50 x 50 nodes need
    totals, logs = np.zeros((len(queries), n)), np.empty(n)
    for first in range(0, len(train), group_size):
        for i in range(len(queries)):
            squared = np.zeros(n)
            for f in range(first, first + group_size):
                feature, value = train[f], queries[i, f]
                for j in each(n):
                    squared[j] += (feature[j] - value) ** 2
            if a == 1 and not squared.all():  # log(1 + d_best) is 0, so only exact hits have any confidence
                for j in each(n):
                    totals[i, j] += squared[j] > 0
                continue
            best = np.inf
            for j in range(n):
                whole = np.uint32(min(squared[j], len(known) - 1))  # unsigned, so that the look-up needs no test
                logs[j] = known[whole] if whole == squared[j] else np.log1p(a - 1 + np.sqrt(squared[j]))
                if logs[j] < best:  # `logs.min()` afterwards would take half as long again
                    best = logs[j]
            for j in each(n):
                totals[i, j] += 1 - best / logs[j]
    return totals


@dataclass(eq=False, repr=False)
class SoftKNN(_Classifier):
    """The class of the training sample that the voters support most.

    A voter is a run of features: one component, or one block's coordinates. The nearest neighbour adds up their
    squared distances d². Here a large d weighs less, so that a few badly matched voters cannot decide the result.
    Huang & Yin's section 3.3 gives no formula, so all the votes are readings. The confidence is that of Tan et al.,
    whom it cites, as we recall it.

    Parameters
    ----------
    group_size : int, default=1
        The number of features in a voter, unless the vote is "city-block". It must divide the number of features.
    vote : {"city-block", "log", "confidence", "graded"}, default="city-block"
        What the winner has. "city-block": the least sum of absolute differences, in which every feature votes alone.
        "log": the least sum of log(1 + d). "confidence": the largest sum of log(1 + d_best) / log(1 + d), where d_best
        is the voter's least distance to any training sample, and 0 / 0 is 1. "graded": the same with 2 in place of 1,
        so that near misses still count where d_best is 0. That is Table 2's vote on a map.

    Examples
    --------
    One feature that is far off sways the nearest neighbour, but not the vote.

    >>> from subspace_lab import NearestNeighbor, SoftKNN
    >>> X, y, new = [[0, 0, 0], [4, 4, 4]], ["zeros", "fours"], [[0, 0, 9]]
    >>> SoftKNN().fit(X, y).predict(new).tolist(), NearestNeighbor().fit(X, y).predict(new).tolist()
    (['zeros'], ['fours'])
    """

    group_size: Count = 1
    vote: Literal["city-block", "log", "confidence", "graded"] = "city-block"

    def _fit(self, X: Array, y: Array) -> None:
        if X.shape[1] % self.group_size:
            raise UsageError(f"group_size={self.group_size} does not divide the {X.shape[1]} features.")
        spread = np.ptp(X, axis=0).max()
        if self.vote != "city-block" and (0 < spread < 1e-10 or spread > 1e20):
            raise UsageError(
                f"Features that span {spread:.0e} are beyond the reach of log(1 + distance): rescale them."
            )
        super()._fit(X, y)

    def _predict(self, X: Array) -> Array:
        batches = [X[rows] for rows in gen_batches(len(X), 256)]
        if self.vote == "city-block":
            totals = (_city_blocks(self._X, queries.T.copy()).T for queries in batches)
        elif self.vote in OFFSETS:
            columns = self._X.T.copy()
            totals = (_doubts(queries.copy(), columns, self.group_size, OFFSETS[self.vote]) for queries in batches)
        else:
            voters = list(gen_batches(X.shape[1], self.group_size))
            totals = (sum(np.log1p(cdist(queries[:, f], self._X[:, f])) for f in voters) for queries in batches)
        # Of totals that are equal up to rounding the first wins: LLE puts images with equal neighbours on one point.
        return self._y[np.concatenate([first_least(batch, noise=1e-10) for batch in totals])]
