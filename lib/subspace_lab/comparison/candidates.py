"""The methods that are compared, with their grids cut to the size of the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, KernelPCA

from subspace_lab import methods
from subspace_lab.data import Dataset
from subspace_lab.experiments.tuning import Method
from subspace_lab.kinds import pick
from subspace_lab.methods.base import Array

FEW = 500  # up to this many labelled samples, scores are noisy and even the slow methods are quick


@dataclass(frozen=True)
class Room:
    """What the data leave room for. `n_rows` is the fewest rows that any fit gets."""

    n_rows: int
    n_features: int
    image_shape: tuple[int, int] | None
    profile: str
    seed: int

    @property
    def dimensions(self) -> int:
        return max(1, min(50, self.n_rows - 2))

    @property
    def linear_dimensions(self) -> int:
        """A linear map has no more dimensions than the data have."""
        return min(self.dimensions, self.n_features)

    @property
    def for_blocks(self) -> bool:
        return self.image_shape is not None and min(self.image_shape) >= 16

    @property
    def neighbourhoods(self) -> list[int]:
        return _capped(pick(self.profile, paper=[10, 5, 20], quick=[10, 20]), self.n_rows - 1)

    @property
    def fronts(self) -> list[int]:
        """Numbers of principal components to put in front of a linear map with a graph, which else fits noise."""
        return _capped([50, 20], self.linear_dimensions)

    def pca(self, n_components: int) -> PCA:
        return PCA(n_components, svd_solver="full" if self.n_features <= 200 else "randomized", random_state=self.seed)


def _capped(values: Sequence[int], limit: int) -> list[int]:
    return list(dict.fromkeys(min(value, limit) for value in values))


def _spread(Z: Array) -> float:
    """The total variance, which gives widths and penalties the data's own scale."""
    return float(f"{Z.var(axis=0).sum():.3g}")


def _ridge(Z: Array, multiple: float) -> float:
    """A multiple of the mean eigenvalue of the total scatter."""
    return float(f"{multiple * len(Z) * _spread(Z) / min(Z.shape):.3g}")


def _fixed(*steps: BaseEstimator, nested: bool = True, takes_images: bool = False) -> Method:
    """A method with no setting of its own."""
    return Method(lambda Z: list(steps), nested=nested, takes_images=takes_images)


def _on_graph(room: Room, kind: type[BaseEstimator], Z: Array, front: int, k: int) -> list[BaseEstimator]:
    return [room.pca(front), kind(front, k)]


def unsupervised(room: Room) -> dict[str, Method]:
    """The methods that use no labels, and are held against PCA."""
    most, linear, seed = room.dimensions, room.linear_dimensions, room.seed
    neighbours = {"k": room.neighbourhoods}
    graphs = {"front": room.fronts, "k": room.neighbourhoods}
    refitted = {"d": _capped(pick(room.profile, paper=[20, 5], quick=[20]), linear)}  # a new fit for each dimension

    def kernel_pca(Z: Array, sharpness: float) -> KernelPCA:
        return KernelPCA(most, kernel="rbf", gamma=sharpness / _spread(Z), eigen_solver="dense")

    def self_organising(kind: type[methods.SOM]) -> Method:
        grid = kind(n_steps=10_000, random_state=seed)
        if room.for_blocks:
            return _fixed(methods.BlockMap(grid), nested=False, takes_images=True)
        return _fixed(room.pca(linear), grid, nested=False)

    on_images = partial(Method, nested=False, takes_images=True)
    return {
        "no reduction": _fixed(nested=False),
        "PCA": _fixed(room.pca(min(100, room.n_rows - 1, room.n_features))),
        "KPCA": Method(kernel_pca, {"sharpness": [1, 0.25, 4]}),
        "LLE": Method(lambda Z, k: methods.LLE(most, k), neighbours),
        "ISOMAP": Method(lambda Z, k: methods.Isomap(most, k), neighbours),
        "CCA": Method(lambda Z, d: methods.CurvilinearCA(d, n_epochs=10, random_state=seed), refitted, nested=False),
        "LPP": Method(partial(_on_graph, room, methods.LPP), graphs),
        "OLPP": Method(partial(_on_graph, room, methods.OLPP), graphs),
        "ONPP": Method(partial(_on_graph, room, methods.ONPP), graphs),
        "SPP": _fixed(room.pca(min(linear, 20)), methods.SPP(min(linear, 20))),
        "GoLPP": Method(lambda Z, d: [room.pca(linear), methods.GoLPP(d)], refitted, nested=False),
        "SOM": self_organising(methods.SOM),
        "ViSOM": self_organising(methods.ViSOM),
        "gViSOM": self_organising(methods.GrowingViSOM),
        "2DPCA": on_images(lambda Z, d: methods.TwoDPCA(n_components=d), {"d": [5, 2, 10]}),
        "BPCA": on_images(lambda Z, d: methods.BlockPCA(n_components=d), {"d": [2, 1]}),
    }


def supervised(room: Room) -> dict[str, Method]:
    """The methods that use the labels, and are held against RDA."""
    penalties = pick(room.profile, paper=[1, 0.01, 0.1, 10, 100], quick=[1, 0.03, 30])

    def laplda(Z: Array, alpha: float, k: int) -> methods.LapLDA:
        return methods.LapLDA(alpha=alpha, n_neighbors=k)

    def lpp(Z: Array, front: int) -> list[BaseEstimator]:
        return [room.pca(front), methods.LPP(front, supervised=True)]

    def sda(Z: Array, alpha: float, beta: float, k: int) -> methods.SDA:
        return methods.SDA(alpha=alpha, beta=_ridge(Z, beta), n_neighbors=k, weight="heat")

    return {
        "RDA": Method(lambda Z, alpha: methods.RDA(alpha=_ridge(Z, alpha)), {"alpha": penalties}),
        "LapLDA": Method(laplda, {"alpha": penalties, "k": room.neighbourhoods}),
        "supervised LPP": Method(lpp, {"front": room.fronts}),
        "SDA": Method(sda, {"alpha": [0.1, 10], "beta": penalties, "k": room.neighbourhoods}, takes_unlabelled=True),
        "GPDA": Method(lambda Z, alpha: methods.GPDA(alpha=alpha), {"alpha": [1, 0.01]}, takes_unlabelled=True),
    }


def left_out(dataset: Dataset, room: Room, include_slow: bool) -> dict[str, str]:
    """The candidates that do not run on these data, each with the reason."""
    n_labelled = np.sum(dataset.y != -1)
    reasons: dict[str, str] = {}
    if not room.for_blocks:
        reasons |= dict.fromkeys(["2DPCA", "BPCA"], "needs images of at least 16 × 16 pixels")
    if n_labelled == len(dataset.y):
        reasons |= dict.fromkeys(["SDA", "GPDA"], "needs unlabelled samples")
    if n_labelled > FEW and not include_slow:
        reasons |= dict.fromkeys(["SPP", "GoLPP"], f"slow above {FEW} samples: include_slow=true runs it")
    return reasons
