"""A reducer that picks its own settings on the training rows."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.model_selection import ParameterGrid, StratifiedKFold
from sklearn.utils import Tags

from subspace_lab.errors import UsageError
from subspace_lab.experiments.evaluation import count_right, reduce_split
from subspace_lab.experiments.splits import Split
from subspace_lab.methods.base import Array


class Tuned(TransformerMixin, BaseEstimator):
    """Cross-validates the nearest neighbour after `estimator`, for every setting in `grid`, and refits with the best.

    With `dimensions` it also picks how many leading coordinates to keep. Rows with the label -1 join every fold
    without one. Of settings that do equally well the first wins.
    """

    def __init__(
        self,
        estimator: BaseEstimator,
        grid: Mapping[str, Sequence[Any]] | None = None,
        dimensions: Sequence[int] | None = None,
        n_folds: int = 5,
    ) -> None:
        self.estimator = estimator
        self.grid = grid
        self.dimensions = dimensions
        self.n_folds = n_folds

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _folds(self, y: Array) -> list[Split]:
        labelled, unlabelled = np.flatnonzero(y != -1), np.flatnonzero(y == -1)
        fewest = int(np.unique(y[labelled], return_counts=True)[1].min())
        if fewest < 2:
            raise UsageError("A grid cannot be searched with one labelled sample in a class: give fixed settings.")
        folds = StratifiedKFold(min(self.n_folds, fewest)).split(labelled, y[labelled])
        return [Split(labelled[fitted], labelled[held], unlabelled) for fitted, held in folds]

    def _choose(self, X: Array, y: Array) -> None:
        choices: Sequence[int | None] = self.dimensions or [None]  # None keeps all
        folds, most_right = self._folds(y), -1
        for settings in ParameterGrid(dict(self.grid or {})):
            reduced = [reduce_split(X, y, fold, clone(self.estimator).set_params(**settings)) for fold in folds]
            for kept in choices:
                right = 0
                for (train, test), fold in zip(reduced, folds):
                    right += count_right(train[:, :kept], test[:, :kept], y, fold)
                if right > most_right:
                    most_right, self.best_params_, self.kept_ = right, settings, kept
        self.estimator_ = clone(self.estimator).set_params(**self.best_params_)

    def fit(self, X: Array, y: Array) -> Self:
        self._choose(X, y)
        self.estimator_.fit(X, y)
        return self

    def fit_transform(self, X: Array, y: Array) -> Array:
        """As in the folds: an embedding places its own training rows better than it would place them as new ones."""
        self._choose(X, y)
        return self.estimator_.fit_transform(X, y)[:, : self.kept_]

    def transform(self, X: Array) -> Array:
        return self.estimator_.transform(X)[:, : self.kept_]
