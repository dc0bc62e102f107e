"""The experiment behind a published table: how it is run, and our cells beside the printed ones."""

import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from subspace_lab.errors import UsageError, require
from subspace_lab.experiments.evaluation import Case, Estimators, Recipe, evaluate, made
from subspace_lab.experiments.own import OwnMethod, load_methods
from subspace_lab.experiments.records import gains
from subspace_lab.experiments.reducers import check_sizes, takes_images
from subspace_lab.experiments.splits import Split
from subspace_lab.experiments.tuning import Tuned
from subspace_lab.kinds import checked
from subspace_lab.papers.agreement import JUDGED, published, verdict
from subspace_lab.papers.columns import chosen, library_methods
from subspace_lab.papers.departures import changed_settings, redefined
from subspace_lab.places import FIGURES
from subspace_lab.report.tables import counted, read_table


class Column(NamedTuple):
    """One method on one case."""

    case: Case
    name: str
    reducer: BaseEstimator | None

    def failures(self, rows: pd.DataFrame, classifiers: Collection[str]) -> dict[str, str]:
        """Why there is no score, for each classifier that failed on any split: the other splits may be easy ones."""
        errors = rows.reindex(columns=["split", "classifier", "error"]).dropna(subset="error")
        causes = {}
        for classifier in classifiers:
            own = errors[errors.classifier.isna() | (errors.classifier == classifier)]  # the reducer's, or its own
            if len(own):
                tried = f"it failed on {len(own)} of {len(self.case.splits)} splits: " if "split" in rows else ""
                causes[classifier] = tried + own.error.iloc[0]
        keys = [counted(value, key) for key, value in self.case.keys.items() if value is not None]
        no_score = f"has no score on {' with '.join([self.case.dataset.title, *keys])}"
        if len(causes) == len(classifiers):
            return {classifier: f"{self.name} {no_score}: {cause}" for classifier, cause in causes.items()}
        return {
            classifier: f"{self.name} with {classifier} {no_score}: {cause}" for classifier, cause in causes.items()
        }


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """A published table, and how it is computed."""

    title: str
    table: str  # its name for `published`
    notebook: str  # that computes it
    keys: list[str]  # the columns that name a cell
    n_splits: int  # the paper's number of random splits
    reference: str  # the method that added ones are held against
    methods: Callable[[Any], Estimators]  # the reducers, from a case's settings
    paper_settings: Callable[[Case], Any]  # None for a case whose data set is not the paper's
    dimension: Callable[[Case], int]  # and the `n_components` that they get
    classifiers: Recipe | None = None  # by default the nearest neighbour
    baselines: Callable[[Case], Estimators] | None = None  # the reducers that we add
    preparation: Sequence[str] = ()  # the settings that bear on every method
    score: Callable[..., pd.DataFrame] = evaluate
    is_error: bool = False  # whether a score is an error, and not an accuracy
    dataset: str = ""  # the only one, if it is not among the keys
    fixed_splits: Sequence[str] = ()  # the data sets whose splits are not random
    licensed: Sequence[str] = ()  # those that few can have, so that a run is complete without them
    readings: Mapping[str, str] = field(default_factory=dict)  # for a caption: how we read a method or classifier

    @property
    def row(self) -> list[str]:
        """The keys other than the method."""
        return [key for key in self.keys if key != "method"]

    @property
    def file(self) -> str:
        """What its files are called, within the paper's folder."""
        return self.table.rpartition("/")[2]

    @property
    def measure(self) -> str:
        return "error (%)" if self.is_error else "accuracy (%)"

    @cached_property
    def printed(self) -> pd.DataFrame:
        return published(self.table)

    @cached_property
    def reference_cells(self) -> pd.DataFrame:
        """The `cells` of the project's reference run."""
        return read_table(FIGURES / f"{self.table}.csv")

    # From cases to scores

    def run(
        self,
        cases: Sequence[Case],
        methods: Recipe | None = None,
        classifiers: Recipe | None = None,
        transductive: bool = False,
        own: Sequence[str] = (),
        only: Sequence[str] = (),
        baseline: str = "",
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
        own : sequence of str, optional
            Further methods, as "NAME=SOURCE:OBJECT". SOURCE is a .py file or a module, and OBJECT an estimator, its
            class, or a pair (estimator, grid).
        only : sequence of str, optional
            The columns, beside `own`: any of the table's methods, of our baselines, and of the library's other methods.
        baseline : str, optional
            The method that gains are measured against, which becomes a column if it is none.

        Returns
        -------
        DataFrame
            The rows of `evaluate`. The column `changes` names, a line each, what is not as in the paper, and such a
            row is not `as_published`. Where a method, or one classifier after it, fails on a split, that has no rows
            for the case, and `attrs["failures"]` says why. It also holds the warnings of the `own` methods.

        Examples
        --------
        >>> from subspace_lab.papers import qiao
        >>> cases = qiao.supervised_cases(qiao.load_sets(["soybean"], data="standin"), 0, "quick", 1, n_neighbors=3)
        >>> qiao.TABLE4.run(cases).changes[0]
        'n_neighbors = 3 on Soybean stand-in, not 5'
        """
        methods, classifiers = methods or self.methods, classifiers or self.classifiers
        options: dict[str, Any] = {"classifiers": classifiers} if classifiers else {}
        if checked(bool, "transductive", transductive):
            options["transductive"] = True
        given = [name for case in cases for name in made(methods, case.settings)]
        usual = given + [name for case in cases if self.baselines for name in self.baselines(case)]
        theirs = load_methods(checked(list[str], "own_methods", [own] if isinstance(own, str) else own), usual)
        names, against = chosen(usual, list(theirs), only, baseline, self.reference)
        shown = [name for name in names if only or name in (*given, *theirs, against)]  # our baselines stand aside

        columns = [self._column(case, name, methods, theirs) for case in cases for name in names]
        ours = sorted((one for one in columns if one.name not in theirs), key=lambda one: one.name not in given)
        users = [one for one in columns if one.name in theirs]
        outcomes = self._scored(ours, options)
        with warnings.catch_warnings(record=True) as caught:
            outcomes += self._scored(users, options)

        parts, blank = [], []
        for column, rows in zip(ours + users, outcomes):
            changes = self._changes(column, classifiers, transductive)
            reasons, cell = column.failures(rows, changes), column.case.tags | {"method": column.name}
            blank += [cell | {"classifier": classifier, "reason": reason} for classifier, reason in reasons.items()]
            if len(reasons) < len(changes):
                used = rows.get("classifier", pd.Series("NN", rows.index))
                rows = rows.assign(changes=used.map(changes) if column.name in shown else "")[~used.isin(reasons)]
                parts.append(rows.astype({"dimensions": int}))  # the gaps of a failure would make it a float
        if not parts:
            raise UsageError(blank[0]["reason"] if blank else "Nothing to run: no data set was chosen.")
        scores = pd.concat(parts, ignore_index=True).drop(columns="error", errors="ignore")
        scores["as_published"] = (scores.changes == "") & scores.method.isin(shown)
        failures = list(dict.fromkeys([cell["reason"] for cell in blank] + [str(one.message) for one in caught]))
        if not baseline and against not in set(scores.method):  # it has failed throughout
            against = scores.method.iloc[0]
        scores.attrs = {"failures": failures, "blank": blank, "shown": shown, "against": against}
        scores.attrs["is_chosen"] = bool(only or baseline)
        for failure in failures:
            warnings.warn(failure, stacklevel=2)
        return scores

    def _column(self, case: Case, name: str, methods: Recipe, theirs: Mapping[str, OwnMethod]) -> Column:
        if name in theirs:
            return Column(case, name, self._fitted_to(case, theirs[name]))
        if name in (given := made(methods, case.settings)):
            return Column(case, name, given[name])
        if self.baselines and name in (ours := self.baselines(case)):  # they see no unlabelled samples
            return Column(replace(case, splits=[Split(one.train, one.test) for one in case.splits]), name, ours[name])
        X, y = case.dataset.X[case.splits[0].seen], case.dataset.y[case.splits[0].train]
        d, n_folds = self.dimension(case), min(5, int(np.unique(y, return_counts=True)[1].min()))
        has_room = d < len(y) - len(y) / n_folds - 1  # in the rows that a fold trains on
        return Column(case, name, library_methods(d, n_folds if has_room else 0, float(X.var(axis=0).sum()))[name])

    def _fitted_to(self, case: Case, method: OwnMethod) -> BaseEstimator:
        """With the table's dimension, unless it reduces images, whose `n_components` counts something else."""
        grid = method.grid if takes_images(method.estimator) else method.grid_in(self.dimension(case))
        fixed = {name: values[0] for name, values in grid.items() if len(values) == 1}
        searched = {name: values for name, values in grid.items() if len(values) > 1}
        estimator = clone(method.estimator).set_params(**fixed)
        return Tuned(estimator, searched) if searched else estimator

    def _scored(self, columns: list[Column], options: Mapping[str, Any]) -> list[pd.DataFrame]:
        """Each column's rows. That of a failure has an `error`, and is the only one if the sizes allow no split."""
        outcomes, cases = {}, []
        for place, (case, name, reducer) in enumerate(columns):
            try:
                check_sizes(reducer, case.splits, case.input_of(reducer)[0].size)
                cases.append(replace(case, settings={name: reducer}).tagged(place=place))
            except UsageError as error:
                outcomes[place] = pd.DataFrame({"error": [str(error)]})
        if cases:  # each has its one method in place of settings
            found = self.score(cases, lambda method: method, keep_going=True, **options)
            outcomes |= {place: rows.drop(columns="place") for place, rows in found.groupby("place")}
        return [outcomes[place] for place in range(len(columns))]

    def _changes(self, column: Column, classifiers: Any, transductive: bool) -> dict[str, str]:
        """For each classifier: what is not as in the paper, a line each."""
        case, method, reducer = column
        paper, title, changes = self.paper_settings(case), case.dataset.title, []

        def outcome(settings: Any) -> Any:
            """All that the settings decide for this method. One that the paper lacks gets only its dimension."""
            dimension = self.dimension(replace(case, settings=settings))
            return [self.methods(settings).get(method, dimension), *(getattr(settings, n) for n in self.preparation)]

        if paper is None:
            changes.append(f"{title} is not the paper's data")
        else:
            for key, value in case.keys.items():
                if key in self.row and value is not None and value not in set(self.printed[key].dropna()):
                    changes.append(f"the paper has no row for {counted(value, key)} on {title}")
            changes += changed_settings(case.settings, paper, title, outcome)
        changes += redefined(method, reducer, self.methods(case.settings))
        changes += ["transductive = True"] if transductive else []
        papers = made(self.classifiers or {"NN": None}, reducer)
        given = made(classifiers or papers, reducer)
        return {name: "\n".join(changes + redefined(name, one, papers)) for name, one in given.items()}

    # From scores to cells

    def cells(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Each cell's mean over the splits, beside the printed value: see `score_table`."""
        keys, about = self.keys, scores.attrs
        scores = pd.DataFrame(columns=[*keys, "score", "data"]) if scores.empty else scores
        scores = scores.astype({**self.printed.dtypes[keys].to_dict(), "score": float})
        scores["comparable"] = (scores.data == "real") & scores.get("as_published", True)
        ours = scores.groupby(keys, sort=False, dropna=False, as_index=False).agg(
            ours=("score", "mean"),
            sd=("score", "std"),
            n_splits=("score", "size"),
            data=("data", "first"),
            comparable=("comparable", "all"),
        )
        paper = self.printed[keys].assign(published=self.printed["mean"])
        paper = paper[paper.method.isin(about.get("shown", paper.method))]
        blank = pd.DataFrame(about.get("blank", []), columns=[*keys, "reason"]).astype(paper.dtypes[keys].to_dict())
        table = pd.concat([paper[keys], ours[keys], blank[keys]]).drop_duplicates()
        table = table.merge(paper, "left", keys, indicator="printed").merge(ours, "left", keys)
        table["verdict"] = table.apply(self._verdict, axis=1)
        table["n_splits"] = table.n_splits.fillna(0).astype(int)
        table["data"] = table.data.fillna("missing").replace("user", "real")
        table = table[[*keys, "published", "ours", "sd", "n_splits", "data", "verdict"]]
        if len(blank):
            table = table.merge(blank.drop_duplicates(keys), "left", keys)
        if about.get("is_chosen"):  # only the cells that were asked for
            table = table.merge(pd.concat([ours[keys], blank[keys]]).drop_duplicates())
        if about.get("is_chosen") or len(blank):
            places = {name: place for place, name in enumerate(about["shown"])}
            table = table.sort_values("method", key=lambda names: names.map(places), kind="stable", ignore_index=True)
        return table

    def _verdict(self, cell: pd.Series) -> str:
        if pd.isna(cell.ours):
            return "not run"
        if not cell.comparable or cell.printed != "both":
            return "not comparable"
        if pd.isna(cell.published):
            return "not published"
        n_paper = None if cell.get("dataset") in self.fixed_splits else self.n_splits
        return verdict(cell.ours - cell.published, cell.sd, int(cell.n_splits), n_paper)

    def shown(self, scores: pd.DataFrame) -> pd.DataFrame:
        """The rows of `run` without our baselines, unless those were asked for."""
        return scores[scores.method.isin(scores.attrs["shown"])]

    def gains(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Row by row, the gains over the baseline: of all columns if those or it were chosen, or else of added ones."""
        against = scores.attrs.get("against", self.reference)
        is_wanted = ~scores.method.isin(self.printed.method) | scores.attrs.get("is_chosen", False)
        if against not in set(scores.method) or not (is_wanted & (scores.method != against)).any():
            return pd.DataFrame()
        found = gains(scores[is_wanted | (scores.method == against)], against, self.row)
        return found.merge(self.cells(scores)[[*self.row, "method", "ours"]]).assign(against=against)

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """Cells or scores with the column `dataset`, which a table of one set does without."""
        return table if "dataset" in table else table.assign(dataset=self.dataset)

    def provisional(self, table: pd.DataFrame) -> pd.Series:
        """Which verdicts rest on fewer random splits than the paper's."""
        is_random = ~self.named(table).dataset.isin(self.fixed_splits)
        return table.verdict.isin(JUDGED) & is_random & (table.n_splits.astype(int) < self.n_splits)

    def splits(self, scores: pd.DataFrame) -> pd.DataFrame:
        """The columns of `scores` that are kept beside the cells."""
        chosen = [column for column in scores if column == "dimensions" or column.startswith("best_")]
        kept = scores[[*self.keys, "split", "score", "data", *chosen]]
        return kept.astype(self.printed.dtypes[self.keys].to_dict()).replace({"data": {"user": "real"}})

    def require_whole(self, scores: pd.DataFrame) -> None:
        """End an optional step, unless the scores are those of all the paper's methods with its settings."""
        rows = scores[scores.method.isin(self.printed.method)]
        is_whole = rows.method.nunique() == self.printed.method.nunique() and rows.as_published.all()
        require(is_whole, "all the paper's methods, with its settings")
