"""The experiment behind a published table: its settings, and every way in which a rerun departs from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar, get_type_hints

import pandas as pd
from sklearn.base import BaseEstimator

from subspace_lab.data import Dataset
from subspace_lab.errors import unknown
from subspace_lab.experiments import Case, evaluate
from subspace_lab.experiments.cases import Estimators, Recipe, made
from subspace_lab.kinds import Mapped, checked, plain
from subspace_lab.papers.agreement import KEYS, published
from subspace_lab.report.tables import HEADINGS

SomeSettings = TypeVar("SomeSettings")


def labelled_rows(dataset: Dataset) -> Dataset:
    """A data set without the samples that have no class. The papers' protocols hide labels themselves."""
    return dataset.subset(dataset.y != -1) if (dataset.y == -1).any() else dataset


def overridden(settings: SomeSettings, given: Mapping[str, Any], dataset: str = "") -> SomeSettings:
    """Settings with the `given` values, each checked against the type of its field.

    If a `dataset` is named, a value may also be a dict with values for some data sets.
    """
    types = get_type_hints(type(settings), include_extras=True)
    for name, value in given.items():
        if name not in types:
            raise unknown("setting", name, list(types))
        kind = types[name]
        if dataset and isinstance(value, dict):
            by_name = checked(Mapped[kind], name, value)  # type: ignore[misc, valid-type]
            value = by_name.get(dataset, getattr(settings, name))
        settings = replace(settings, **{name: checked(kind, name, value)})  # type: ignore[type-var]
    return settings


def _definition(thing: Any) -> Any:
    """An estimator as plain values, so that two can be compared."""
    if isinstance(thing, BaseEstimator):
        return type(thing), {name: _definition(value) for name, value in thing.get_params(deep=False).items()}
    if isinstance(thing, list | tuple):
        return [_definition(item) for item in thing]
    return plain(thing)


def _same(first: Any, second: Any) -> bool:
    return bool(_definition(first) == _definition(second))


def _redefined(name: str, given: BaseEstimator | None, papers: Estimators) -> list[str]:
    if name not in papers:
        return [f"{name} is not in the paper"]
    return [] if _same(given, papers[name]) else [f"{name} is not defined as in the paper"]


def _written(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(plain(value))


@dataclass(frozen=True)
class Experiment:
    """How the published `table` is computed.

    `methods` makes its reducers from a case's settings, and `paper_settings` gives the paper's settings for a case,
    or None if its data set is not the paper's. Settings in `preparation` bear on every method.
    """

    table: str
    methods: Callable[[Any], Estimators]
    paper_settings: Callable[[Case], Any]
    classifiers: Recipe | None = None
    preparation: tuple[str, ...] = ()
    score: Callable[..., pd.DataFrame] = evaluate

    @property
    def row(self) -> list[str]:
        """The keys of the table other than the method."""
        return [key for key in KEYS[self.table] if key != "method"]

    def run(
        self,
        cases: Sequence[Case],
        methods: Recipe | None = None,
        classifiers: Recipe | None = None,
        transductive: bool = False,
    ) -> pd.DataFrame:
        """Every split's score.

        Parameters
        ----------
        cases : sequence of Case
            The data sets with their splits and settings.
        methods, classifiers : mapping or callable, optional
            As in `evaluate`. By default the paper's.
        transductive : bool, default=False
            As in `trials`.

        Returns
        -------
        DataFrame
            The rows of `evaluate`. The column `changes` names, a line each, what is not as in the paper, and such a
            row is not `as_published`.

        Examples
        --------
        >>> from subspace_lab.papers import qiao
        >>> cases = qiao.supervised_cases(qiao.load_sets(["soybean"], data="standin"), 0, "quick", 1, n_neighbors=3)
        >>> qiao.TABLE4.run(cases).changes[0]
        'n_neighbors = 3 on Soybean stand-in, not 5'
        """
        methods = self.methods if methods is None else methods
        classifiers = self.classifiers if classifiers is None else classifiers
        options: dict[str, Any] = {} if classifiers is None else {"classifiers": classifiers}
        if checked(bool, "transductive", transductive):
            options["transductive"] = True
        scores = self.score(cases, methods, **options)

        changes: dict[tuple[str, str, str], list[str]] = {}
        for case in cases:
            for method, reducer in made(methods, case.settings).items():
                shared = self._changed_settings(case, method) + _redefined(method, reducer, self.methods(case.settings))
                if transductive:
                    shared.append("transductive = True")
                for classifier, own in self._changed_classifiers(classifiers, reducer).items():
                    changes.setdefault((case.dataset.name, method, classifier), []).extend(shared + own)
        cells = zip(scores.dataset, scores.method, scores.get("classifier", ["NN"] * len(scores)))
        scores["changes"] = ["\n".join(dict.fromkeys(changes[cell])) for cell in cells]
        scores["as_published"] = scores.changes == ""
        return scores

    def _changed_settings(self, case: Case, method: str) -> list[str]:
        """The case's settings that are not the paper's and make a difference to this method."""
        paper = self.paper_settings(case)
        if paper is None:
            return [f"{case.dataset.title} is not the paper's data"]
        original, changes = self.methods(paper).get(method), self._added_rows(case)
        for name, value in asdict(case.settings).items():
            with_it = self.methods(replace(paper, **{name: value})).get(method)
            printed = getattr(paper, name)
            if not _same(value, printed) and (name in self.preparation or not _same(with_it, original)):
                changes.append(f"{name} = {_written(value)} on {case.dataset.title}, not {_written(printed)}")
        return changes

    def _added_rows(self, case: Case) -> list[str]:
        """Such as a number of training images that the paper did not try."""
        printed = published(self.table)
        return [
            f"{value} {HEADINGS[key]} on {case.dataset.title} are not in the paper"
            for key, value in case.keys.items()
            if key in self.row and value is not None and value not in set(printed[key].dropna())
        ]

    def _changed_classifiers(self, classifiers: Recipe | None, reducer: BaseEstimator | None) -> dict[str, list[str]]:
        if classifiers is None:
            return {"NN": []}
        papers = made(self.classifiers or {}, reducer)
        return {name: _redefined(name, given, papers) for name, given in made(classifiers, reducer).items()}
