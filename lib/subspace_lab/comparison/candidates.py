"""The methods that are compared, with their grids cut to the size of the data, and the steps in front of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from operator import methodcaller
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from subspace_lab import methods
from subspace_lab.errors import UsageError, unknown
from subspace_lab.experiments.guarded import stand_in
from subspace_lab.experiments.own import OwnMethod
from subspace_lab.experiments.tuning import Method, Settings
from subspace_lab.kinds import pick
from subspace_lab.methods.base import Array, lacking, most_rows
from subspace_lab.methods.modern import NCA, TSNE, UMAP

SVM = "RBF SVM"  # a yardstick: it is neither simple nor a reduction
PLAIN = ("logistic regression", SVM, "PCA", "RDA", "no reduction", "whitened PCA", "shrinkage LDA", "linear classifier")
SIMPLE = tuple(name for name in PLAIN if name != SVM)  # what is not plain is elaborate; the first wins a tie
UNREDUCED = ("logistic regression", SVM, "no reduction", "shrinkage LDA", "linear classifier")
# These run only if they are asked for. benchmarks/survey.py shows how seldom they help.
UNUSUAL = ("whitened PCA", "CCA", "LPP", "OLPP", "ONPP", "SPP", "GoLPP", "SOM", "ViSOM", "gViSOM")
BY_NAME = ("UMAP", "t-SNE", "NCA")  # not even among "all"
SQUARE = ("KPCA", "LLE", "ISOMAP", "CCA", "ONPP", "SPP", "GoLPP", "NCA")  # these hold N x N matrices


@dataclass(frozen=True)
class Room:
    """What the data leave room for. `n_rows` is the fewest rows that any fit gets, and `n_features` those that vary."""

    n_rows: int
    n_features: int
    image_shape: tuple[int, int] | None
    categorical: tuple[int, ...]  # the places of the columns that hold categories
    profile: str
    seed: int
    may_balance: bool  # whether it may pay to weigh small classes up

    @property
    def rank(self) -> int:
        """The most dimensions that there are. The methods get rows with this total variance, so one grid suits all."""
        return max(1, min(self.n_rows - 1, self.n_features))

    def dimensions(self, *counts: int) -> list[int]:
        return _capped(counts, max(1, min(self.n_rows - 2, self.n_features)))

    @property
    def neighbourhoods(self) -> list[int]:
        return _capped(pick(self.profile, paper=[10, 5, 20], quick=[10, 20]), self.n_rows - 1)

    @property
    def is_long(self) -> bool:
        """Whether a row's direction alone may say enough."""
        return self.n_features >= 20

    @property
    def for_blocks(self) -> bool:
        return self.image_shape is not None and min(self.image_shape) >= 16

    def pca(self, count: int | None, whiten: bool = False) -> PCA:
        solver = "covariance_eigh" if self.n_features <= 2 * self.n_rows else "full"
        is_few = self.rank > 300 and count is not None and count <= 150
        return PCA(count, whiten=whiten, svd_solver="randomized" if is_few else solver, random_state=self.seed)


def _capped(values: Sequence[int], limit: int) -> list[int]:
    return list(dict.fromkeys(min(value, limit) for value in values))


def _reducer(build: Callable[..., list[BaseEstimator]], grid: Any = None, nested: bool = True, **how: Any) -> Method:
    """A method whose coordinates go to the nearest neighbour."""
    return Method(lambda **settings: [*build(**settings), methods.NearestNeighbor()], grid or {}, nested=nested, **how)


def unsupervised(room: Room) -> dict[str, Method]:
    """The methods that use no labels, and are held against PCA."""
    [most], [linear], [few], seed = room.dimensions(100), room.dimensions(50), room.dimensions(20), room.seed
    neighbours = {"k": room.neighbourhoods}
    kernel_pca = partial(KernelPCA, most, kernel="rbf", eigen_solver="dense")
    refitted = {"n_components": room.dimensions(*pick(room.profile, paper=[20, 5], quick=[20]))}

    def whitened_pca(cosine: bool) -> list[BaseEstimator]:
        nearest = methods.NearestNeighbor()
        return [room.pca(room.rank, whiten=True), make_pipeline(Normalizer(), nearest) if cosine else nearest]

    def on_graph(kind: type[BaseEstimator]) -> Method:
        """Behind some principal components, without which a linear map with a graph fits noise."""
        grid = {"front": room.dimensions(50, 20, 150), **neighbours}
        return _reducer(lambda front, k: [room.pca(front), kind(front, k)], grid)

    def self_organising(kind: type[BaseEstimator]) -> Method:
        grid = kind(n_steps=10_000, random_state=seed)
        if room.for_blocks:
            return _reducer(lambda: [methods.BlockMap(clone(grid))], nested=False, takes="images")
        return _reducer(lambda: [room.pca(linear), clone(grid)], nested=False)

    def sized(kind: type[BaseEstimator], grid: Any, takes: str = "distances", **fixed: Any) -> Method:
        """One that needs a fit of its own for each dimension."""
        return _reducer(lambda **settings: [kind(**fixed, **settings)], grid, nested=False, takes=takes)

    for_umap = {"n_components": room.dimensions(10, 2, 50), "n_neighbors": _capped([5, 3, 15], room.n_rows - 1)}
    for_tsne = {"n_components": room.dimensions(2), "perplexity": _capped([15, 5, 45], (room.n_rows - 1) // 3)}
    return {
        "no reduction": _reducer(list, nested=False),
        "PCA": _reducer(lambda: [room.pca(room.rank)]),
        "whitened PCA": Method(whitened_pca, {"cosine": [False, True] if room.is_long else [False]}, nested=True),
        "KPCA": _reducer(lambda sharpness: [kernel_pca(gamma=sharpness / room.rank)], {"sharpness": [1, 0.25, 4]}),
        "LLE": _reducer(lambda k: [methods.LLE(most, k)], neighbours),
        "ISOMAP": _reducer(lambda k: [methods.Isomap(most, k)], neighbours),
        "CCA": sized(methods.CurvilinearCA, refitted, n_epochs=10, random_state=seed),
        "LPP": on_graph(methods.LPP),
        "OLPP": on_graph(methods.OLPP),
        "ONPP": on_graph(methods.ONPP),
        "SPP": _reducer(lambda: [room.pca(few), methods.SPP(few)]),
        "GoLPP": _reducer(lambda n_components: [room.pca(linear), methods.GoLPP(n_components)], refitted, nested=False),
        "SOM": self_organising(methods.SOM),
        "ViSOM": self_organising(methods.ViSOM),
        "gViSOM": self_organising(methods.GrowingViSOM),
        "UMAP": sized(UMAP, for_umap, random_state=seed),
        "t-SNE": sized(TSNE, for_tsne, random_state=seed),
        "2DPCA": sized(methods.TwoDPCA, {"n_components": [5, 2, 10]}, takes="images"),
        "BPCA": sized(methods.BlockPCA, {"n_components": [2, 1]}, takes="images"),
    }


def supervised(room: Room) -> dict[str, Method]:
    """The methods that use the labels, and are held against RDA. A `ridge` of 1 is the scatter's mean eigenvalue."""
    penalties = pick(room.profile, paper=[1, 0.01, 0.1, 10, 100], quick=[1, 0.03, 30])
    weights: dict[str, list[Any]] = {"class_weight": [None, "balanced"]} if room.may_balance else {}
    n, neighbours, fronts = room.n_rows, {"k": room.neighbourhoods}, {"front": room.dimensions(50, 20, 150)}

    def lda(shrinkage: float) -> list[BaseEstimator]:
        front = [PCA(svd_solver="full")] if room.n_features > 2 * n else []  # spares a features x features matrix
        return [*front, LinearDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage)]

    def sda(alpha: float, ridge: float, k: int) -> list[BaseEstimator]:
        return [methods.SDA(alpha=alpha, beta=ridge * n, n_neighbors=k, weight="heat")]

    for_logistic, for_ridge = weights | {"C": [1, 0.1, 0.01, 10, 100]}, weights | {"ridge": [0.1, 1, 0.01, 0.001, 10]}
    for_svm: Any = weights | {"sharpness": [1, 0.25, 0.05, 4], "C": [10, 1, 100, 1000]}
    for_nca: Any = {"n_components": room.dimensions(20, 2, 5, 50), "start": ["pca", "lda"]}
    return {
        "logistic regression": Method(lambda **own: [LogisticRegression(max_iter=300, **own)], for_logistic),
        SVM: Method(lambda sharpness, **own: [SVC(gamma=sharpness / room.rank, **own)], for_svm),
        "RDA": _reducer(lambda ridge: [methods.RDA(alpha=ridge * n)], {"ridge": penalties}),
        "shrinkage LDA": Method(lda, {"shrinkage": [0.3, 0.01, 0.9]}),
        "linear classifier": Method(lambda ridge, **own: [RidgeClassifier(ridge * n, **own)], for_ridge),
        "LapLDA": _reducer(lambda alpha, k: [methods.LapLDA(None, alpha, k)], {"alpha": penalties, **neighbours}),
        "supervised LPP": _reducer(lambda front: [room.pca(front), methods.LPP(front, supervised=True)], fronts),
        "NCA": _reducer(lambda **settings: [NCA(**settings)], for_nca, nested=False),
        "SDA": _reducer(sda, {"alpha": [0.1, 10], "ridge": penalties, **neighbours}, takes_unlabelled=True),
        "GPDA": _reducer(lambda alpha: [methods.GPDA(alpha=alpha)], {"alpha": [1, 0.01]}, takes_unlabelled=True),
    }


def _for_files(value: Any, place: int) -> Any:
    """What stands for a value of a user's grid among the settings, which are written to files."""
    named = stand_in(value.item() if isinstance(value, np.generic) else value, place)
    return repr(named) if isinstance(named, list | tuple | dict) else named


def _users_own(name: str, own: OwnMethod, room: Room) -> Method:
    """It chooses its `n_components` too, unless its grid says how. Seeds that it leaves open become the run's."""
    if clashes := {"standardise", "dimensions", "unit_length"} & set(own.grid):
        raise UsageError(f"The grid of {name} cannot hold {min(clashes)!r}, which compare sets itself. Rename it.")
    parameters, grid = own.estimator.get_params(), own.grid
    if "n_components" in parameters and "n_components" not in grid:
        given = parameters["n_components"]
        grid = {"n_components": [given, *room.dimensions(2, 5, 10, 20, 50, 100)], **grid}
    values = {key: {_for_files(value, i): value for i, value in enumerate(options)} for key, options in grid.items()}
    seeds = {key: room.seed for key, value in parameters.items() if key.endswith("random_state") and value is None}

    def build(**settings: Any) -> list[BaseEstimator]:
        return [clone(own.estimator).set_params(**seeds | {key: values[key][settings[key]] for key in settings})]

    return _reducer(build, {key: list(options) for key, options in values.items()}, nested=False, takes="rows")


def every_method(room: Room, own: Mapping[str, OwnMethod]) -> dict[str, Method]:
    """Each may standardise a table's columns, and scale long rows to unit length, which evens out their brightness."""
    switches = {"standardise": [True, False]} if room.image_shape is None else {}
    switches |= {"unit_length": [False, True]} if room.is_long else {}
    found = unsupervised(room) | supervised(room)
    if taken := found.keys() & own.keys():
        raise UsageError(f"There is already a method called {min(taken)}. Give yours another name.")
    found = {name: found[name] for name in PLAIN} | found | {name: _users_own(name, own[name], room) for name in own}
    return found | {name: replace(one, preparations=switches) for name, one in found.items() if one.takes != "images"}


def chosen(only: Sequence[str] | None, added: Sequence[str], names: Sequence[str], room: Room, y: Array) -> list[str]:
    """Those of the `names` that are asked for, in any letter case, and those `added`. One of them is always simple."""
    unfit = dict.fromkeys([] if room.for_blocks else ["2DPCA", "BPCA"], "needs images of at least 16 × 16 pixels")
    unfit |= dict.fromkeys(["UMAP", "t-SNE"] if lacking("modern") else [], lacking("modern"))
    unfit |= dict.fromkeys([] if -1 in y else ["SDA", "GPDA"], "needs unlabelled samples")
    spellings = {name.casefold(): name for name in names}
    wanted = {*added, *(set(names) - {*UNUSUAL, *BY_NAME} if only is None else [])} - set(unfit)
    for given in [only] if isinstance(only, str) else only or []:
        name = given if given in names else spellings.get(given.casefold(), given)
        if name in unfit:
            raise UsageError(f"{name} {unfit[name]}.")
        if name not in [*names, "all"]:
            raise unknown("method", name, names)
        wanted |= set(names) - {*BY_NAME, *unfit} if name == "all" else {name}
    return [name for name in names if name in wanted or (wanted.isdisjoint(SIMPLE) and name in ("PCA", "RDA"))]


def too_large(y: Array) -> dict[str, str]:
    """The methods whose matrices would pass the memory limit in a fit on all labelled samples, with the reason."""
    sizes = np.bincount(y[y != -1])
    if sizes.sum() <= most_rows():
        return {}
    advice = "use a subsample, or raise SUBSPACE_LAB_MEMORY_GB"
    reasons = dict.fromkeys(SQUARE, f"needs N × N matrices, too large above {most_rows():,} samples: {advice}")
    if np.linalg.norm(sizes) > most_rows(copies=8):
        reasons["supervised LPP"] = f"joins all pairs within a class, which are too many: {advice}"
    return reasons


class CommonScale(TransformerMixin, BaseEstimator):
    """Centres the rows, and divides all their values by one number so that the total variance is as asked."""

    def __init__(self, variance: float = 1) -> None:
        self.variance = variance

    def fit(self, X: Array, y: object = None) -> Self:
        self.mean_ = np.mean(np.asarray(X), axis=0)
        self.scale_ = np.sqrt(np.var(np.asarray(X), axis=0).sum() / self.variance) or 1.0
        return self

    def transform(self, X: Array) -> Array:
        return (np.asarray(X) - self.mean_) / self.scale_


def stacking(shape: Any) -> BaseEstimator:
    return FunctionTransformer(methodcaller("reshape", -1, *shape))


def preparation(room: Room, takes: str, standardise: bool = False, unit_length: bool = False) -> list[BaseEstimator]:
    """The steps from a data set's rows to what a method takes. A gap gets its column's mean, and a mark of its own."""
    if takes == "images":
        return [stacking(room.image_shape)]
    steps = [StandardScaler()] if standardise else []  # first, or the mark of a rare gap would outweigh all columns
    steps += [] if room.image_shape else [SimpleImputer(add_indicator=True, keep_empty_features=True)]
    if room.categorical:
        encoder = OneHotEncoder(handle_unknown="ignore", max_categories=50, sparse_output=False)
        steps = [ColumnTransformer([("categories", encoder, list(room.categorical))], remainder=make_pipeline(*steps))]
    steps += [Normalizer()] if unit_length else []
    return steps + ([CommonScale(room.rank)] if takes == "distances" else [])


def preparing(X: Array, train: Array, room: Room) -> Callable[[Method, Settings], Array]:
    """Gives all rows after a method's `preparation`. Each is fitted on the training rows, once for all methods."""

    @cache
    def prepared(takes: str, **switches: bool) -> Array:
        steps = preparation(room, takes, **switches)
        Z = make_pipeline(*steps).fit(X[train]).transform(X) if steps else X
        is_wide = takes == "distances" and Z.shape[1] > len(Z)
        return np.transpose(np.linalg.qr(Z.T, "r")) if is_wide else Z  # in their own span: shorter, and as far apart

    return lambda method, settings: prepared(method.takes, **{name: settings[name] for name in method.preparations})
