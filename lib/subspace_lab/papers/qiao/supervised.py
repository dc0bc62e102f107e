"""Sections 3.1, 3.2 and 4.2: the data, their partitions, and the settings and methods of Tables 1, 2 and 4."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.random_projection import GaussianRandomProjection

from subspace_lab import kinds
from subspace_lab.data import DataError, Dataset, load
from subspace_lab.experiments import Case, Split, evaluate, random_splits
from subspace_lab.experiments.tuning import Tuned
from subspace_lab.kinds import Count, Positive, Seed, Several, Share, checked
from subspace_lab.methods import GPDA, RDACV, LapLDACV, PrunedPCA
from subspace_lab.methods.base import Array
from subspace_lab.papers.agreement import published
from subspace_lab.papers.departures import overridden
from subspace_lab.papers.experiment import Experiment

TITLE = "Qiao, Zhang & Chen"
PAPER = published("qiao/table1").set_index("dataset").to_dict("index")  # each set's sizes
N_SPLITS = 30
AS_RUN_ALPHAS = [3.0, 10.0, 30.0, 100.0]  # a grid that fits Table 4, found by looking
PCA_FIRST = ("20newsgroups", "satimage")  # where the paper runs LapLDA and GPDA in the leading principal components

# Section 3.1: the data and their partitions


def load_sets(datasets: Sequence[str], data: str = "real") -> list[Dataset]:
    """Data sets without any rows that have no label.

    Parameters
    ----------
    datasets : sequence of str
        Names, or paths to your own.
    data : {"real", "auto", "standin"}, default="real"
        As in `load`.

    Examples
    --------
    >>> from subspace_lab.papers import qiao
    >>> qiao.load_sets(["waveform"], data="standin")
    [<Waveform stand-in (standin): 5000 samples of 40 in 3 classes>]
    """
    sets = [load(name, data=data).plain_labelled() for name in checked(Several[str], "datasets", datasets)]
    for dataset in sets:
        sizes = np.unique(dataset.y, return_counts=True)[1]
        if len(sizes) < 2 or sizes.min() < 4:
            raise DataError(
                f"{dataset.title} has {len(sizes)} classes, the smallest with {min(sizes, default=0)} samples. "
                "These experiments need at least 2 classes of at least 4 samples."
            )
    return sets


def smallest_class(y: Array) -> int:
    return int(np.unique(y, return_counts=True)[1].min())


def _in_table1(dataset: Dataset) -> bool:
    return dataset.origin != "user" and dataset.name in PAPER


def partitions(dataset: Dataset, n_splits: int, seed: int) -> list[Split]:
    """Random partitions of Table 1's sizes. Another set trains on half its smallest class, at most 50 per class."""
    y, seed = dataset.y, checked(Seed, "seed", seed)
    if not _in_table1(dataset):
        n_train = min(smallest_class(y) // 2, 50)
        n_test = min(smallest_class(y) - n_train, 300) if len(y) > 5000 else None
        return random_splits(y, n_train, n_splits, seed, n_test=n_test)
    n_train, n_test, n_classes = (PAPER[dataset.name][key] for key in ("train", "test", "classes"))
    if dataset.name == "satimage":
        return random_splits(y, n_train, n_splits, seed, n_test=n_test, proportional=True)
    per_class = None if dataset.name == "soybean" else n_test // n_classes
    return random_splits(y, n_train // n_classes, n_splits, seed, n_test=per_class)


def table1(sets: Sequence[Dataset], seed: int) -> pd.DataFrame:
    """Table 1, counted from the first partition of each set, beside the printed one."""
    rows = []
    for dataset in sets:
        [split] = partitions(dataset, 1, seed)
        counted = {
            "train": len(split.train),
            "test": len(split.test),
            "samples": len(split.train) + len(split.test),
            "features": dataset.X.shape[1],
            "classes": len(np.unique(dataset.y)),
        }
        printed = PAPER.get(dataset.name, {})
        verdict = "match" if counted == printed else "differs"
        rows.append(
            {
                "dataset": dataset.name,
                **counted,
                "available": len(dataset.X),
                "data": "standin" if dataset.origin == "standin" else "real",
                **{f"published_{name}": printed.get(name) for name in counted},
                "verdict": verdict if printed and dataset.origin == "real" else "not comparable",
            }
        )
    return pd.DataFrame(rows).astype({f"published_{name}": "Int64" for name in counted})


# Sections 3.2 and 4.2: Tables 2 and 4


@dataclass(frozen=True)
class Settings:
    """What the methods of Tables 2 and 4 need to know. The paper gives only `energy`; the rest is our reading."""

    n_folds: Count = 5
    alphas: Several[Positive] = field(default_factory=lambda: [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0])
    n_neighbors: Count = 5  # LapLDA's fixed k
    neighbour_grid: Several[Count] = field(default_factory=lambda: [3, 5, 10])  # LapLDAcv's
    sigma_grid: Several[Positive] = field(default_factory=lambda: [0.5, 1.0, 2.0])  # in mean neighbour distances
    energy: Share | None = 0.98  # the variance that the PCA step keeps; None on a set without that step
    own_ridges: bool = False  # whether RDA fits its grid to the data, as a user's columns may have any units


def possible(dataset: Dataset, n_folds: int, neighbour_grid: Sequence[int]) -> tuple[int, list[int]]:
    """The number of folds and the values of k, cut down to what a small set of the user's allows."""
    if dataset.origin != "user":
        return n_folds, list(neighbour_grid)
    y = dataset.y[partitions(dataset, 1, 0)[0].train]
    return min(n_folds, smallest_class(y)), sorted({min(k, len(y) // 2 - 1) for k in neighbour_grid})


def settings_for(dataset: Dataset, **given: Any) -> Settings:
    """The settings given, or else the defaults, as far as they apply to this set and are possible on it."""
    asked = overridden(Settings(), given)
    n_folds, [n_neighbors] = possible(dataset, asked.n_folds, [asked.n_neighbors])
    return replace(
        asked,
        n_folds=n_folds,
        n_neighbors=n_neighbors,
        neighbour_grid=possible(dataset, asked.n_folds, asked.neighbour_grid)[1],
        energy=asked.energy if dataset.name in PCA_FIRST else None,
        own_ridges=dataset.origin == "user" and asked.alphas == Settings().alphas,
    )


def cases(sets: Sequence[Dataset], n_splits: int, seed: int, **given: Any) -> list[Case]:
    """Each set with its `partitions` and the `settings_for` it."""
    return [Case(dataset, partitions(dataset, n_splits, seed), settings_for(dataset, **given)) for dataset in sets]


def supervised_cases(
    sets: Sequence[Dataset], seed: int, profile: str, n_splits: int | None, **given: Any
) -> list[Case]:
    """The rows of Tables 2 and 4: a case for each set.

    Parameters
    ----------
    sets : sequence of Dataset
        As from `load_sets`.
    seed : int
        Fixes the random splits.
    profile : {"paper", "quick"}
        Chooses the number of random splits.
    n_splits : int or None
        That number, whatever the profile.
    **given : object
        `Settings` other than the defaults.

    Examples
    --------
    Only Satimage and 20 Newsgroups have the PCA step.

    >>> from subspace_lab.papers import qiao
    >>> sets = qiao.load_sets(["waveform", "satimage"], data="standin")
    >>> [case.settings.energy for case in qiao.supervised_cases(sets, 0, "quick", None, energy=0.9)]
    [None, 0.9]
    """
    return cases(sets, kinds.repeats(n_splits, profile, paper=N_SPLITS, quick=3), seed, **given)


def supervised_methods(settings: Settings) -> dict[str, BaseEstimator | None]:
    """The four projections of Table 2, and ours of none at all."""
    alphas, energy, folds = settings.alphas, settings.energy, settings.n_folds
    graphs = settings.neighbour_grid, settings.sigma_grid
    return {
        "LapLDA": LapLDACV(alphas, [settings.n_neighbors], energy=energy, cv=folds),
        "LapLDAcv": LapLDACV(alphas, *graphs, energy=energy, cv=folds),
        "GPDA": GPDA(energy=energy),
        "RDA": RDACV(None if settings.own_ridges else alphas, cv=folds),
        "1-NN": None,
    }


def class_specific_methods(settings: Settings) -> dict[str, BaseEstimator]:
    """The two projections of Table 4."""
    laplda = supervised_methods(settings)["LapLDA"]
    return {"LapLDA": laplda, "class-specific LapLDA": clone(laplda).set_params(class_specific=True)}


def as_run_methods(settings: Settings) -> dict[str, BaseEstimator]:
    """What fits the printed Table 4: a penalty that stays on, and neighbours within each class."""
    plain = class_specific_methods(replace(settings, alphas=AS_RUN_ALPHAS))["LapLDA"]
    return {"LapLDA": plain, "class-specific LapLDA": clone(plain).set_params(class_specific="within")}


def _as_in_paper(case: Case) -> Settings | None:
    return settings_for(case.dataset) if _in_table1(case.dataset) else None


def n_directions(case: Case) -> int:
    """What a discriminant keeps: one direction fewer than there are classes."""
    return min(len(np.unique(case.dataset.y)) - 1, case.dataset.X.shape[1])


def supervised_baselines(case: Case) -> dict[str, BaseEstimator]:
    """Two more columns of ours. Whitened PCA cross-validates its dimension."""
    rows = len(case.splits[0].train) // 2  # a fold may have only half of them
    most = min(case.dataset.X.shape[1], rows - 1)
    dimensions = [d for d in (1, 2, 3, 5, 7, 10, 15, 20, 30, 50) if d <= most]
    # Nothing is pruned. Unlike scikit-learn's PCA, ours is quick on wide rows.
    whitened = make_pipeline(PrunedPCA(dimensions[-1]), StandardScaler())
    return {
        "random projection": GaussianRandomProjection(n_directions(case)),
        "whitened PCA": Tuned(whitened, {}, dimensions, case.settings.n_folds),
    }


TABLE2 = Experiment(
    title=f"{TITLE}, Table 2",
    table="qiao/table2",
    notebook="qiao/3_2_supervised",
    keys=["dataset", "method"],
    n_splits=N_SPLITS,
    methods=supervised_methods,
    paper_settings=_as_in_paper,
    reference="RDA",
    dimension=n_directions,
    baselines=supervised_baselines,
    readings={"LapLDA": "LapLDA's σ is the mean distance to the neighbours", "GPDA": "GPDA is plain LDA here"},
)
TABLE4 = replace(
    TABLE2,
    title=f"{TITLE}, Table 4",
    table="qiao/table4",
    notebook="qiao/4_2_remedies",
    methods=class_specific_methods,
    reference="LapLDA",
    baselines=None,
)


def table4_as_run(cases: Sequence[Case], scores: pd.DataFrame) -> pd.DataFrame:
    """The scores of `as_run_methods`, if Table 4's are the paper's experiment. It is an inference, and no fair test."""
    TABLE4.require_whole(scores)
    return evaluate(cases, as_run_methods)
