"""Whole experiments: data sets, methods and classifiers in, and a row of results per split out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

from subspace_lab.data import Dataset
from subspace_lab.errors import UsageError, require
from subspace_lab.experiments.evaluation import parts_of, trials
from subspace_lab.experiments.splits import Split
from subspace_lab.experiments.tasks import Task, run
from subspace_lab.methods import BlockMap, BlockPCA, TwoDPCA
from subspace_lab.methods.base import Array

Estimators: TypeAlias = Mapping[str, BaseEstimator | None]
# Estimators by name, or a function that makes them: methods from a case's settings, classifiers from a reducer
Recipe: TypeAlias = Estimators | Callable[[Any], Estimators]


@dataclass(frozen=True, eq=False)
class Case:
    """A data set with its splits: what one row of a table is measured on.

    Parameters
    ----------
    dataset : Dataset
        The samples and their classes.
    splits : sequence of Split
        The same for every method.
    settings : dataclass, optional
        What the methods need to know for this data set, such as a kernel's width.
    keys : mapping, optional
        What tells this case from others on the same data set. They become columns of the results.

    Examples
    --------
    >>> from subspace_lab.data import make_heads
    >>> from subspace_lab.experiments import Case, random_splits
    >>> heads = make_heads(n_people=3, n_images=4)
    >>> Case(heads, random_splits(heads.y, 2, n_splits=5), keys={"train_per_class": 2}).tags
    {'dataset': 'heads', 'train_per_class': 2, 'data': 'standin'}
    """

    dataset: Dataset
    splits: Sequence[Split]
    settings: Any = None
    keys: Mapping[str, Any] = field(default_factory=dict)

    @property
    def tags(self) -> dict[str, Any]:
        """The columns that mark this case's rows of results."""
        return {"dataset": self.dataset.name, **self.keys, "data": self.dataset.origin}

    def first(self, n_splits: int) -> Self:
        """The same with only its first splits."""
        return replace(self, splits=self.splits[:n_splits])

    def tagged(self, **keys: Any) -> Self:
        """The same with further keys."""
        return replace(self, keys={**self.keys, **keys})

    def varied(self, **settings: Any) -> Self:
        """The same with some settings changed."""
        return replace(self, settings=replace(self.settings, **settings))

    def input_of(self, reducer: BaseEstimator | None) -> Array:
        """Rows; or images for a reducer of images, which may also say so by scikit-learn's tag `three_d_array`."""
        parts = parts_of(reducer) if isinstance(reducer, BaseEstimator) else []
        if not any(_takes_images(part) for part in parts):
            return self.dataset.X
        if self.dataset.images is None:
            raise UsageError(f"{self.dataset.title} is a table, but {reducer} needs images.")
        return self.dataset.images


def _takes_images(estimator: BaseEstimator) -> bool:
    if isinstance(estimator, TwoDPCA | BlockPCA | BlockMap):
        return True
    return get_tags(estimator).input_tags.three_d_array


def made(recipe: Recipe, argument: Any) -> Estimators:
    """The estimators of a recipe."""
    return recipe(argument) if callable(recipe) else recipe


def run_some(tasks: Iterable[Task]) -> pd.DataFrame:
    """As `run`, but an experiment that is left with nothing to do says so."""
    tasks = list(tasks)
    require(tasks, "a data set that was not chosen")
    return run(tasks)


def trials_of(case: Case, methods: Recipe, classifiers: Recipe | None = None, **options: Any) -> list[Task]:
    """The tasks of `evaluate` for one case."""
    tasks = []
    for name, reducer in made(methods, case.settings).items():
        own = None if classifiers is None else made(classifiers, reducer)
        X, y = case.input_of(reducer), case.dataset.y
        tasks += trials(X, y, case.splits, {name: reducer}, own, **options, **case.tags)
    return tasks


def evaluate(cases: Iterable[Case], methods: Recipe, classifiers: Recipe | None = None, **options: Any) -> pd.DataFrame:
    """Score every method with every classifier on every split of every case, in parallel and through the cache.

    Parameters
    ----------
    cases : iterable of Case
        The data sets with their splits.
    methods : mapping or callable
        Reducers by name, or a function from a case's settings to those. None stands for no reduction.
    classifiers : mapping or callable, optional
        Classifiers by name, or a function from a reducer to those. By default the nearest neighbour.
    **options : object
        As in `trials`: `dimensions`, `transductive`, `scoring`, and tags.

    Returns
    -------
    DataFrame
        The rows of `trials`, with the columns `dataset` and `data` (its origin), and the cases' keys.

    Examples
    --------
    >>> from sklearn.decomposition import PCA
    >>> from subspace_lab.data import make_heads
    >>> from subspace_lab.experiments import Case, evaluate, random_splits
    >>> heads = make_heads(n_people=5, n_images=6)
    >>> case = Case(heads, random_splits(heads.y, 3, n_splits=2))
    >>> scores = evaluate([case], {"PCA": PCA(4), "no reduction": None})
    >>> scores.groupby("method").dimensions.first().to_dict()
    {'PCA': 4, 'no reduction': 2576}
    """
    return run_some(task for case in cases for task in trials_of(case, methods, classifiers, **options))


def per_split(function: Callable[..., Any], cases: Iterable[Case], *arguments: Any) -> pd.DataFrame:
    """The rows that `function(X, y, split, settings, *arguments)` returns, for every split of every case."""
    return run_some(
        Task(function, (case.dataset.X, case.dataset.y, split, case.settings, *arguments), {**case.tags, "split": i})
        for case in cases
        for i, split in enumerate(case.splits)
    )


def per_method(function: Callable[..., Any], cases: Iterable[Case], methods: Recipe) -> pd.DataFrame:
    """The rows that `function(X, y, split, method)` returns, for every method on every split of every case."""
    return run_some(
        Task(function, (case.dataset.X, case.dataset.y, split, method), {**case.tags, "method": name, "split": i})
        for case in cases
        for name, method in made(methods, case.settings).items()
        for i, split in enumerate(case.splits)
    )
