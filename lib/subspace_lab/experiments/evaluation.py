"""The basic experiment: on every split, reduce on the training rows, classify, and score the test rows."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import get_scorer, get_scorer_names

from subspace_lab.data import Dataset
from subspace_lab.errors import UsageError, require, unknown
from subspace_lab.experiments.chance import Chance, seed_of, seeded
from subspace_lab.experiments.records import groups_text, right_text, tested_text
from subspace_lab.experiments.reducers import check_reducer, last_step, takes_images, takes_unlabelled, uses_labels
from subspace_lab.experiments.splits import Split
from subspace_lab.experiments.tasks import Task, run
from subspace_lab.methods import NearestNeighbor, eigen
from subspace_lab.methods.base import Array, Reducer, check_count, dense

Estimators: TypeAlias = Mapping[str, BaseEstimator | None]
# Estimators by name, or a function that makes them: methods from a case's settings, classifiers from a reducer
Recipe: TypeAlias = Estimators | Callable[[Any], Estimators]
# Keywords that someone may expect to change a trial. As tags they would only label it.
_LIKE_ARGUMENTS = ("dimensions", "transductive", "scoring", "scorer", "metric", "classifiers", "cv", "groups", "n_jobs")

# One split


def class_codes(y: Array) -> Array:
    """The classes as 0, 1, ..., which leaves -1 free to mean "unlabelled"."""
    return np.unique(y, return_inverse=True)[1]


def _collapsed(points: Array, scale: float) -> bool:
    """Whether most of the points lie on one spot, in a space whose size is `scale`."""
    offsets = np.abs(points - np.median(points, axis=0)).reshape(len(points), -1).max(axis=1)
    return bool(np.median(offsets) <= 1e-6 * scale)


def reduce_split(
    X: Array, y: Array, split: Split, reducer: BaseEstimator | None, transductive: bool = False
) -> tuple[Array, Array]:
    """Fit `reducer` itself, and return the coordinates of the training and the test rows. `y` holds class codes.

    It sees the labels of the training rows alone. Unlabelled rows, and with `transductive` the test rows, join those
    with the label -1, unless it would take that for a class.
    """
    n_train, n_test = len(split.train), len(split.test)
    if reducer is None:
        return X[split.train].reshape(n_train, -1), X[split.test].reshape(n_test, -1)
    rows = np.concatenate([split.seen, split.test]) if transductive else split.seen
    labels = np.full(len(rows), -1)
    labels[:n_train] = y[split.train]
    if len(rows) > n_train and not takes_unlabelled(reducer, X[rows], labels):
        rows, labels, transductive = split.train, labels[:n_train], False
    with Chance(seed_of(split)):
        reduced = dense(reducer.fit_transform(X[rows], labels))
        train = reduced[:n_train]
        test = reduced[-n_test:] if transductive else dense(reducer.transform(X[split.test]))
    if _collapsed(test, np.ptp(train, axis=0).max()) and not _collapsed(X[split.test], 0):
        warnings.warn(
            "The embedding has collapsed: most test samples fall on one point, so the score says nothing. "
            "Is a kernel width, radius or resolution far from the scale of the data?",
            stacklevel=2,
        )
    return train, test


def nearest_is_right(train: Array, test: Array, y: Array, split: Split) -> Array:
    """Whether each test row gets its class from the nearest training row, in these coordinates."""
    return NearestNeighbor().fit(train, y[split.train]).predict(test) == y[split.test]


def _classified(train: Array, test: Array, y: Array, split: Split, classifier: Any, scoring: Any) -> dict[str, Any]:
    if scoring is not None:  # with the classes as they are given, since a scorer may ask for one by its name
        return {"score": 100 * get_scorer(scoring)(classifier.fit(train, y[split.train]), test, y[split.test])}
    codes = class_codes(y)
    right = classifier.fit(train, codes[split.train]).predict(test) == codes[split.test]
    return {"score": 100 * right.mean(), "right": right_text(split, right)}


def score_split(
    X: Array,
    y: Array,
    split: Split,
    reducer: BaseEstimator | None,
    classifiers: Mapping[str, BaseEstimator],
    dimensions: Sequence[int] | None = None,
    scoring: Any = None,
    transductive: bool = False,
) -> list[dict[str, Any]]:
    """One reduction, shared by every classifier and every number of leading dimensions."""
    reducer = seeded(reducer, split)
    train, test = reduce_split(X, class_codes(y), split, reducer, transductive)
    chosen = {f"best_{name}": value for name, value in getattr(reducer, "best_params_", {}).items()}
    rows, last = [], last_step(reducer)
    for asked in dimensions or [train.shape[1]]:
        kept = min(asked, train.shape[1])
        size = {"dimensions": kept, "dimensions_asked": asked} if dimensions else {"dimensions": kept}
        if isinstance(last, Reducer) and hasattr(last, "eigenvalues_"):  # warn as it would, had it made this cut
            eigen.check_cut(last.eigenvalues_, kept, eigen.tie_gap(last.eigenvalues_))
        for name, classifier in classifiers.items():
            try:
                outcome = _classified(train[:, :kept], test[:, :kept], y, split, seeded(classifier, split), scoring)
            except Exception as error:  # the other classifiers may still work; `run` decides whether it ends the run
                outcome = {"error": error}
            rows.append({"classifier": name, **size, **chosen, **outcome})
    return rows


# Many splits


def trials(
    X: Array,
    y: Array,
    splits: Sequence[Split],
    reducers: Mapping[str, BaseEstimator | None],
    classifiers: Mapping[str, BaseEstimator] | None = None,
    *,
    dimensions: Sequence[int] | None = None,
    transductive: bool = False,
    scoring: Any = None,
    **tags: Any,
) -> list[Task]:
    """One task per reducer and split, for `run`.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features) or (n_samples, height, width)
        The samples.
    y : ndarray of shape (n_samples,)
        Their classes, of any type. Every value is a class, also -1: the splits say which rows are unlabelled.
    splits : sequence of Split
        The same for every reducer.
    reducers : mapping of str to transformer or None
        By name. None leaves the data as it is.
    classifiers : mapping of str to classifier, optional
        By name. By default the nearest neighbour, as "NN".
    dimensions : sequence of int, optional
        Score each of these numbers of leading coordinates. By default all coordinates are used.
    transductive : bool, default=False
        Show the test rows, without labels, to the reducers that use no labels.
    scoring : str or callable, optional
        A scikit-learn scorer, such as "balanced_accuracy". By default the accuracy.
    **tags : object
        Further columns of the results. They change nothing else.

    Returns
    -------
    list of Task
        Their rows hold the tags, `method`, `split`, `classifier`, `dimensions` (as many as were really used, beside
        `dimensions_asked` if you asked), `score` (times 100), `best_...` for what a reducer chose by cross-validation,
        and the record of each sample that `gains` needs.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.decomposition import PCA
    >>> from subspace_lab.experiments import random_splits, run, trials
    >>> X, y = load_iris(return_X_y=True)
    >>> scores = run(trials(X, y, random_splits(y, 10, n_splits=2), {"PCA": PCA(2)}))
    >>> scores[["method", "split", "classifier", "dimensions"]]
      method  split classifier  dimensions
    0    PCA      0         NN           2
    1    PCA      1         NN           2
    """
    classifiers = dict(classifiers or {"NN": NearestNeighbor()})
    wanted = None if dimensions is None else [int(count) for count in dimensions]
    for count in wanted or []:
        check_count("dimensions", count)
    if isinstance(scoring, str) and scoring not in get_scorer_names():
        raise unknown("scoring", scoring, get_scorer_names())
    for tag in tags:
        if get_close_matches(tag, _LIKE_ARGUMENTS, cutoff=0.85):
            raise UsageError(f"{tag} is no argument of trials, and as a tag it would change nothing but a column.")
    groups = groups_text(y)
    records = [{"tested": tested_text(split, len(y)), "groups": groups} for split in splits]
    tasks = []
    for method, reducer in reducers.items():
        check_reducer(method, reducer, splits, X[0].size, tags.get("dataset", "these data"))
        sees_test = transductive and reducer is not None and not uses_labels(reducer)
        for i, split in enumerate(splits):
            arguments = (X, y, split, reducer, classifiers, wanted, scoring, sees_test)
            tasks.append(Task(score_split, arguments, {**tags, "method": method, "split": i, **records[i]}))
    return tasks


# Many data sets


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
    groups : ndarray of shape (n_samples,), optional
        For the intervals: which samples belong together, such as those of one condition. By default the classes if
        they are many and small, and otherwise none.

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
    groups: Array | None = None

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
        if not takes_images(reducer):
            return self.dataset.X
        if self.dataset.images is None:
            raise UsageError(f"{self.dataset.title} is a table, but {reducer} needs images.")
        return self.dataset.images

    def tasks(self, function: Callable[..., Any], *arguments: Any, **tags: Any) -> list[Task]:
        """The call `function(X, y, split, *arguments)` for each split."""
        X, y = self.dataset.X, self.dataset.y
        tags = self.tags | tags | {"groups": groups_text(y, self.groups)}
        return [
            Task(function, (X, y, split, *arguments), tags | {"split": i, "tested": tested_text(split, len(y))})
            for i, split in enumerate(self.splits)
        ]


def made(recipe: Recipe, argument: Any) -> Estimators:
    """The estimators of a recipe."""
    return recipe(argument) if callable(recipe) else recipe


def run_all(lots: Iterable[list[Task]], keep_going: bool = False) -> pd.DataFrame:
    """The rows of several cases' tasks. An experiment that is left with nothing to do says so."""
    tasks = [task for lot in lots for task in lot]
    require(tasks, "a data set that was not chosen")
    return run(tasks, keep_going=keep_going)


def trials_of(case: Case, methods: Recipe, classifiers: Recipe | None = None, **options: Any) -> list[Task]:
    """The tasks of `evaluate` for one case."""
    tasks, y = [], case.dataset.y
    for name, reducer in made(methods, case.settings).items():
        own = None if classifiers is None else made(classifiers, reducer)
        tasks += trials(case.input_of(reducer), y, case.splits, {name: reducer}, own, **options, **case.tags)
    groups = groups_text(y, case.groups)
    return [replace(task, tags=task.tags | {"groups": groups}) for task in tasks]


def evaluate(
    cases: Iterable[Case], methods: Recipe, classifiers: Recipe | None = None, keep_going: bool = False, **options: Any
) -> pd.DataFrame:
    """Score every method with every classifier on every split of every case, in parallel and through the cache.

    Parameters
    ----------
    cases : iterable of Case
        The data sets with their splits.
    methods : mapping or callable
        Reducers by name, or a function from a case's settings to those. None stands for no reduction.
    classifiers : mapping or callable, optional
        Classifiers by name, or a function from a reducer to those. By default the nearest neighbour.
    keep_going : bool, default=False
        As in `run`.
    **options : object
        As in `trials`: `dimensions`, `transductive`, `scoring`, and tags.

    Returns
    -------
    DataFrame
        The rows of `trials`, each with `dataset`, `data` (its origin) and the case's keys.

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
    return run_all((trials_of(case, methods, classifiers, **options) for case in cases), keep_going)


def per_split(function: Callable[..., Any], cases: Iterable[Case], *arguments: Any) -> pd.DataFrame:
    """The rows that `function(X, y, split, settings, *arguments)` returns, for every split of every case."""
    return run_all(case.tasks(function, case.settings, *arguments) for case in cases)


def per_method(
    function: Callable[..., Any], cases: Iterable[Case], methods: Recipe, keep_going: bool = False
) -> pd.DataFrame:
    """The rows that `function(X, y, split, method)` returns, for every method on every split of every case."""
    named = [(case, *entry) for case in cases for entry in made(methods, case.settings).items()]
    return run_all((case.tasks(function, method, method=name) for case, name, method in named), keep_going)
