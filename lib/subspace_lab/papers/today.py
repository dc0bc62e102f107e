"""The papers' question, asked of UMAP, t-SNE, NCA and a pretrained network: the data, the trial and our claims."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA, KernelPCA
from sklearn.model_selection import StratifiedKFold

from subspace_lab.data import Dataset
from subspace_lab.experiments import Case, Split, one_label_splits, random_splits
from subspace_lab.experiments.chance import seeded
from subspace_lab.experiments.evaluation import class_codes, nearest_is_right, per_method, reduce_split
from subspace_lab.experiments.records import right_text
from subspace_lab.experiments.tuning import Method, percent_right, tune
from subspace_lab.methods import LLE, RDA, CurvilinearCA, Isomap, NearestNeighbor
from subspace_lab.methods.base import Array
from subspace_lab.methods.eigen import span
from subspace_lab.methods.modern import NCA, TSNE, UMAP
from subspace_lab.papers import huang_yin, qiao
from subspace_lab.papers.claims import claims_in

CLAIMS = claims_in(Path(__file__).with_name("today_claims.csv"), paper="huang_yin")
SETS = ["orl", "yale", "pie", *qiao.PAPER]
# The commit of the network behind the reference results
REVISIONS = {"facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056"}
WITH_LABELS = ("RDA", "NCA")
PER_PERSON = {"pie": 20, qiao.FACES: 10}  # images kept: the network and t-SNE would take an hour on all of them
WOBBLE = 8.0  # points by which a cell may move on another processor: about twice the most that was measured
MOST_TESTED = 500  # rows of a table, in each split
UNLABELLED = 4  # images per person, beside the one labelled image of frontal PIE

# The data


def some_of_each(faces: Dataset, count: int, seed: int) -> Dataset:
    """`count` random images of every person."""
    return faces.subset(np.sort(random_splits(faces.y, count, 1, seed)[0].train))


def halved(faces: Dataset, n_splits: int, seed: int) -> Case:
    """With half of each person's images for training. Yale keeps its own splits."""
    if faces.name == "yale":
        return huang_yin.cases(faces, [5], n_splits, seed)[0]
    fewest = np.unique(faces.y, return_counts=True)[1].min()
    return Case(faces, random_splits(faces.y, fewest // 2, n_splits, seed))


def case_of(name: str, data: str, n_splits: int, seed: int) -> Case:
    """A set at its full size, with the first splits of the papers' tables. The large ones are cut down."""
    [dataset] = qiao.load_sets([name], data)
    if dataset.name in PER_PERSON:
        dataset = some_of_each(dataset, PER_PERSON[dataset.name], seed)
    if dataset.name == qiao.FACES:
        return Case(dataset, one_label_splits(dataset.y, UNLABELLED, n_splits, seed, pool=1 + UNLABELLED))
    if dataset.name == "pie":
        return halved(dataset, n_splits, seed)
    if dataset.name in ("orl", "yale"):
        return huang_yin.cases(dataset, [5], n_splits, seed)[0]
    [case] = qiao.cases([dataset], n_splits, seed)
    shuffled = np.random.RandomState(seed).permutation
    return replace(case, splits=[replace(one, test=np.sort(shuffled(one.test)[:MOST_TESTED])) for one in case.splits])


def has_faces(dataset: Dataset) -> bool:
    """A user's own images count as faces."""
    return dataset.images is not None and dataset.name != "usps"


def as_in_papers(dataset: Dataset) -> Dataset:
    """Huang & Yin shrink their faces, and Qiao, Zhang & Chen scale theirs to unit length."""
    return qiao.unit_rows(dataset) if dataset.name == qiao.FACES else huang_yin.shrunk(dataset)


def with_input(case: Case, dataset: Dataset, kind: str) -> Case:
    """The same splits of other rows. Wide ones are turned into their span, which changes no distance and saves time."""
    X = dataset.X @ span(dataset.X) if dataset.X.shape[1] > len(dataset.X) else dataset.X
    keys = {"input": kind, "train_per_class": len(case.splits[0].train) // len(np.unique(dataset.y))}
    return replace(case, dataset=replace(dataset, X=X, image_shape=None), keys=keys)


# The trial


def three_tries(method: str, d: int, X: Array, n_classes: int) -> list[Any]:
    """A method in d dimensions, with three values of its main setting."""
    variance = X.var(axis=0).sum()
    ks = [min(k, len(X) // 4) for k in (5, 15, 45)]
    gammas = np.array([0.1, 0.5, 2.5]) / variance
    alphas = np.array([0.03, 1, 30]) * variance * len(X) / min(X.shape)
    tries: dict[str, list[Any]] = {
        "no reduction": [None],
        "PCA": [PCA(d, svd_solver="arpack")],
        "whitened PCA": [PCA(d, whiten=True, svd_solver="arpack")],
        "KPCA": [KernelPCA(d, kernel="rbf", gamma=g) for g in gammas],
        "LLE": [LLE(d, k) for k in ks],
        "ISOMAP": [Isomap(d, k) for k in ks],
        "CCA": [CurvilinearCA(d, n_epochs) for n_epochs in (3, 10, 30)],
        "t-SNE": [TSNE(d, perplexity=k) for k in ks],
        "UMAP": [UMAP(d, k) for k in (3, 5, ks[1])],
        "RDA": [RDA(min(d, n_classes - 1), alpha=a) for a in alphas],
        "NCA": [NCA(d, width=0.5), NCA(d, width=1.5), NCA(d, start="lda")],
    }
    return tries[method]


def tuned_trial(X: Array, y: Array, split: Split, entry: tuple[str, int]) -> dict[str, Any]:
    """Choose among the tries on a fifth of the training rows. With one label per class, take the middle one."""
    (method, d), y, train = entry, class_codes(y), split.train
    tries = three_tries(method, d, X[split.seen], y.max() + 1)
    best, fewest = tries[len(tries) // 2], np.bincount(y[train]).min()
    if len(tries) > 1 and fewest > 1:
        fitted, held = next(StratifiedKFold(min(5, fewest), shuffle=True, random_state=0).split(train, y[train]))
        inner = Split(train[fitted], train[held])
        one_of = Method(lambda i: [seeded(tries[i], inner), NearestNeighbor()], {"i": range(len(tries))})
        best = tries[tune(one_of, lambda _: X, y, [inner], percent_right)[0]["i"]]
    right = nearest_is_right(*reduce_split(X, y, split, seeded(best, split)), y, split)
    return {"method": method, "dimensions": d, "score": 100 * right.mean(), "right": right_text(split, right)}


def _entries(case: Case, methods: Sequence[str], dimensions: Sequence[int]) -> dict[str, tuple[str, int]]:
    """Each method in those dimensions that it and the data allow."""
    n_features = case.dataset.X.shape[1]
    room = min(n_features, len(case.splits[0].seen) // 2)
    if case.keys["train_per_class"] == 1:
        methods = [method for method in methods if method not in WITH_LABELS]
    pairs = [(method, d) for method in methods for d in dimensions if d < room and (method != "t-SNE" or d <= 3)]
    return {f"{method}, {d}": (method, d) for method, d in [("no reduction", n_features), *pairs]}


def scores(cases: Sequence[Case], methods: Sequence[str], dimensions: Sequence[int]) -> pd.DataFrame:
    """A row for every case, method, dimension and split, and for no reduction."""
    parts = [per_method(tuned_trial, [case], _entries(case, methods, dimensions)) for case in cases]
    return pd.concat(parts, ignore_index=True)


def cells(rows: pd.DataFrame) -> pd.DataFrame:
    """The mean and standard deviation over the splits."""
    keys = ["dataset", "input", "method", "dimensions", "train_per_class"]
    columns = {"ours": ("score", "mean"), "sd": ("score", "std"), "n_splits": ("score", "count")}
    return rows.groupby(keys, sort=False).agg(**columns, data=("data", "first")).reset_index()
