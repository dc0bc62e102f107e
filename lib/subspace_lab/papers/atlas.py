"""The papers' question, asked of many data sets: their splits and sizes, and the table of results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from subspace_lab.data import PUBLIC_SETS, Dataset, load_public
from subspace_lab.data.fetch import Unavailable
from subspace_lab.errors import UsageError, unknown
from subspace_lab.experiments import Case, Split, class_codes, gains, load_methods, random_splits
from subspace_lab.experiments.evaluation import run_all
from subspace_lab.experiments.own import OwnMethod
from subspace_lab.experiments.reducers import takes_images
from subspace_lab.experiments.splits import grouped_splits, originals
from subspace_lab.methods import Array, lacking
from subspace_lab.papers import huang_yin
from subspace_lab.papers.atlas_trial import CLASSIFIERS, METHODS, trial
from subspace_lab.papers.columns import chosen, library_methods

SIZES = (100, 400, 2000)  # training samples
MOST_TESTED = 500


def columns(own_methods: Sequence[str], only: Sequence[str], baseline: str) -> tuple[dict[str, OwnMethod | None], str]:
    """The methods to run, each with its estimator if it is the user's; and the one that they are held against."""
    own = load_methods(own_methods, [name + suffix for name in METHODS for suffix in CLASSIFIERS])
    names, against = chosen(METHODS, list(own), only, baseline, "PCA")
    for name in names:
        if takes_images(own[name].estimator if name in own else library_methods()[name]):
            raise UsageError(f"{name} needs images, but the atlas gives every method rows.")
        if name in {"UMAP", "t-SNE"} - set(own) and lacking("modern"):
            raise UsageError(f"{name} {lacking('modern')}.")
    return {name: own.get(name) for name in names}, against


def available(names: Sequence[str], data: str = "auto") -> tuple[list[Dataset], list[str]]:
    """The sets that can be had, as the atlas takes them, and the names of the others. There are no stand-ins."""
    for name in set(names) - set(PUBLIC_SETS.index):
        raise unknown("data set in the atlas called", name, list(PUBLIC_SETS.index))
    sets, missing = [], []
    for name in dict.fromkeys([] if data == "standin" else names):
        try:
            dataset = huang_yin.shrunk(load_public(name))
        except Unavailable:
            if data == "real":
                raise
            missing.append(name)
            continue
        X = normalize(dataset.X) if PUBLIC_SETS.scale[name] == "unit length" else dataset.X
        sets.append(replace(dataset, X=X.astype(np.float32), y=class_codes(dataset.y)))  # half the memory
    return sets, missing


def _some(rows: Array, y: Array, count: int, seed: int) -> Array:
    """At most `count` of the rows, with the classes in proportion."""
    return rows if len(rows) <= count else rows[random_splits(y[rows], count, 1, seed, proportional=True)[0].train]


def cases_of(dataset: Dataset, n_splits: int, seed: int) -> list[Case]:
    """One for each training size, all with the same test rows. A speaker, a block of views or copies stay together."""
    y, rows, block = dataset.y, np.arange(len(dataset.y)), PUBLIC_SETS.block[dataset.name]
    given = rows // block if block > 1 else dataset.factors.get("group")
    groups = originals(dataset.X) if given is None else class_codes(given)
    thirds = grouped_splits(y, groups, rows, 1 / 3, n_splits, seed)
    largest = min(SIZES[-1] if dataset.X.shape[1] <= 3000 else SIZES[1], int(0.6 * len(y)))  # to save time
    cases = []
    for size in [*(size for size in SIZES if 2 * size <= largest), largest]:
        splits = [Split(_some(one.train, y, size, seed), _some(one.test, y, MOST_TESTED, seed)) for one in thirds]
        settings = groups, PUBLIC_SETS.scale[dataset.name] == "standardise"
        cases.append(Case(dataset, splits if size <= 500 else splits[:2], settings, {"n_train": size}, given))
    return cases


def scores(cases: Sequence[Case], methods: Mapping[str, OwnMethod | None]) -> pd.DataFrame:
    """A row for every case, split, method and dimension."""
    entries = product(cases, methods.items())
    return run_all(case.tasks(trial, *case.settings, name, own, method=name) for case, (name, own) in entries)


def cells(rows: pd.DataFrame, against: str) -> pd.DataFrame:
    """Each cell's mean over the splits, its failures, and its gain over a method with as many dimensions."""
    rows = rows.join(PUBLIC_SETS[["family", "kind"]], on="dataset").assign(failed=rows.error != "")
    each = rows.groupby(["dataset", "family", "kind", "n_train", "dimensions", "method"], sort=False)
    table = each.score.agg(ours="mean", sd="std", n_splits="size").assign(failures=each.failed.sum())
    return table.reset_index().merge(gains(rows, against, ["n_train", "dimensions"]), "left").round(3)
