"""Calls of release 0.1 whose arguments have changed, in terms of today's library."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from types import SimpleNamespace
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import PCA, KernelPCA

from subspace_lab import kinds
from subspace_lab.data import Dataset, load
from subspace_lab.experiments import Split, Task
from subspace_lab.experiments.curves import error_curve
from subspace_lab.experiments.evaluation import class_codes, reduce_split
from subspace_lab.experiments.splits import grouped_splits
from subspace_lab.methods.base import Array
from subspace_lab.notebook.display import show_text
from subspace_lab.notebook.doubts import STANDIN
from subspace_lab.notebook.labbook import LabBook
from subspace_lab.notebook.outputs import Sources
from subspace_lab.papers import huang_yin, qiao
from subspace_lab.papers.agreement import OUR_BASELINES

_EXPERIMENTS = {one.table: one for one in (huang_yin.TABLE1, huang_yin.TABLE2, qiao.TABLE2, qiao.TABLE3, qiao.TABLE4)}


class Lab(LabBook):
    """A `LabBook` that takes its parameters from a dict, checks them against its annotations, and keeps them."""

    def __init__(self, name: str, variables: Mapping[str, Any]) -> None:
        for parameter, kind in variables.get("__annotations__", {}).items():
            if parameter in variables:
                kinds.checked(kind, parameter, variables[parameter])
        self.profile, self.data = variables.get("profile", "paper"), variables.get("data", "auto")
        self.seed, self.ar_path = variables.get("seed", 0), variables.get("ar_path", "")
        self.quick, self._n_splits = self.profile == "quick", variables.get("n_splits")
        super().__init__(name, self.profile, variables.get("out_dir", "runs/figures"), variables.get("results_dir", ""))

    @property
    def on_standins(self) -> bool:
        return self._describe(None).is_standin

    def pick(self, paper: Any, quick: Any) -> Any:
        return kinds.pick(self.profile, paper, quick)

    def n_splits(self, paper: int, quick: int) -> int:
        return self.repeats(self._n_splits, self.profile, paper, quick)

    def load(self, name: str, **options: Any) -> Dataset:
        return self.use(load(name, data=self.data, ar_path=self.ar_path, **options))

    def ran(self, *names: str) -> bool:
        if missing := [f"`{name}.csv`" for name in names if not (self.results_dir / f"{name}.csv").is_file()]:
            self.say(f"**Not run:** this needs {', '.join(missing)}.")
        return not missing

    def result(self, name: str) -> pd.DataFrame:
        """Without the baselines that were added since, which would be taken for the paper's methods."""
        table = super().result(name)
        return table[~table.method.isin(OUR_BASELINES)] if "method" in table else table

    def claim(
        self, claim: str, holds: bool | str, evidence: str, sources: Sources = None, tolerance: float = 0
    ) -> None:
        """Show a verdict that the notebook has reached by a rule of its own."""
        if self._describe(sources).is_standin:
            holds = f"No verdict ({STANDIN})"
        elif self.no_verdict not in ("", STANDIN):
            holds = f"No verdict ({self.no_verdict})"
        elif not isinstance(holds, str):
            holds = "Holds" if holds else "Does not hold"
        show_text(f"> *{claim}*\n>\n> **{holds}.** {evidence}", tolerance)

    def score_table(self, name: str, scores: pd.DataFrame) -> pd.DataFrame:  # type: ignore[override]
        return super().score_table(_EXPERIMENTS[f"{self._folder}/{name}"], scores)

    def compare(self, name: str, table: pd.DataFrame, column: str = "method", tolerance: float = 0) -> None:  # type: ignore[override]
        super().compare(_EXPERIMENTS[f"{self._folder}/{name}"], table, column, tolerance=tolerance)


def _for_faces(value: Any, name: str) -> Any:
    if not isinstance(value, dict):
        return value
    return next((one for key, one in value.items() if name in (key, key.lower())), None)


class Settings(SimpleNamespace):
    def __init__(self, faces: Dataset, n_train: int, **given: Any) -> None:
        self._paper = huang_yin.PAPER.get(faces.name, {})
        own = {name: _for_faces(value, faces.name) for name, value in given.items()}
        defaults = self._paper or asdict(huang_yin.settings_for(faces, n_train))
        vars(self).update(defaults | {name: value for name, value in own.items() if value is not None})

    def as_published(self, *names: str) -> bool:
        return all(getattr(self, name) == self._paper.get(name) for name in names)


def _seeded(settings: Settings, seed: int) -> Any:
    return SimpleNamespace(**vars(settings) | {"seed": seed})


def vector_methods(s: Settings, seed: int) -> dict[str, BaseEstimator]:
    methods = huang_yin.vector_methods(_seeded(s, seed))
    methods["PCA"] = PCA(s.n_components, svd_solver="arpack")
    methods["KPCA"] = KernelPCA(s.n_components, kernel="rbf", gamma=1 / (2 * s.sigma**2), eigen_solver="arpack")
    methods["CCA"].set_params(rotate=False)
    return methods


def block_methods(s: Settings, seed: int) -> dict[str, BaseEstimator]:
    methods = huang_yin.block_methods(_seeded(s, seed))
    methods["2DPCA"].set_params(reduce="height")
    methods["BPCA"].set_params(centre=True)
    return methods


def load_faces(lab: Lab, names: Sequence[str], full_size: bool = False) -> list[Dataset]:
    sets = lab.use(huang_yin.load_faces(names, lab.data, lab.ar_path, images_only=full_size))
    return sets if full_size else [huang_yin.shrunk(faces, centres=False) for faces in sets]


def load_sets(lab: Lab, names: Sequence[str]) -> list[Dataset]:
    return lab.use(qiao.load_sets(names, lab.data))


def twin_safe_splits(y: Array, first: Array, rows: Array, test_share: float, n_splits: int, seed: int) -> list[Split]:
    return grouped_splits(y, first, rows, test_share, n_splits, seed)


def training_rows(split: Split) -> Array:
    return split.seen


def errors_by_dimension(X: Array, y: Array, split: Split, reducer: BaseEstimator | None) -> list[dict[str, Any]]:
    codes = class_codes(y)
    train, test = reduce_split(X, codes, split, None if reducer is None else clone(reducer))
    return [
        {"dimensions": count, "score": error} for count, error in enumerate(error_curve(train, test, codes, split), 1)
    ]


def error_tasks(
    dataset: Dataset, splits: Mapping[int, Sequence[Split]], reducers: Mapping[str, BaseEstimator], **tags: Any
) -> list[Task]:
    tags = {"dataset": dataset.name, "data": dataset.origin, **tags}
    return [
        Task(
            errors_by_dimension,
            (dataset.X, dataset.y, split, reducer),
            {**tags, "method": method, "unlabelled_per_subject": count, "split": i},
        )
        for method, reducer in reducers.items()
        for count, repeats in splits.items()
        for i, split in enumerate(repeats)
    ]
