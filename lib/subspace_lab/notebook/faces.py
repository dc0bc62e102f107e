"""Huang & Yin's set-up, as the notebooks of sections 3.1 and 3.3 explain it, for the notebooks that reuse it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, KernelPCA

from subspace_lab.data import DataError, Dataset
from subspace_lab.experiments import Split, leave_condition_out, random_splits
from subspace_lab.methods import LLE, LPP, SOM, BlockMap, BlockPCA, CurvilinearCA, GrowingViSOM, Isomap, TwoDPCA, ViSOM
from subspace_lab.notebook.lab import Lab
from subspace_lab.report import published

PAPER = published("huang_yin/settings").set_index("dataset").to_dict("index")
PIE_TRAINING = 100


def load_faces(lab: Lab, names: Sequence[str], full_size: bool = False) -> list[Dataset]:
    """The named sets, at the sizes of the vector experiments unless `full_size`. AR only if it was supplied."""
    sets = []
    for name in names:
        if name != "ar" or lab.ar_path:
            faces = lab.load(name)
            faces = faces.subset(faces.y != -1) if np.any(faces.y == -1) else faces
            if full_size and faces.images is None:
                raise DataError(f"{faces.title} is a table, but this notebook needs images.")
            resize = name in PAPER and not full_size
            sets.append(faces.resized(PAPER[name]["height"], PAPER[name]["width"]) if resize else faces)
    if not sets:
        raise DataError("Nothing to run: AR needs a licensed copy. Set ar_path to its folder.")
    return sets


def protocols(faces: Dataset, train_sizes: Sequence[int], n_splits: int, seed: int) -> dict[int | None, list[Split]]:
    """Section 3.3's splits, by training images per person; the key is None where the paper has one protocol."""
    if faces.name in ("yale", "ar"):
        return {None: leave_condition_out(faces.factors["condition"])}
    if faces.name == "pie":
        return {None: random_splits(faces.y, PIE_TRAINING, n_splits, seed)}
    try:
        return {size: random_splits(faces.y, size, n_splits, seed) for size in train_sizes}
    except ValueError as error:
        raise ValueError(f"train_sizes={list(train_sizes)} on {faces.title}: {error}") from None


def _scaled(faces: Dataset, n_train: int) -> dict[str, Any]:
    """Settings for the user's own faces: ORL's, with lengths taken from the data's distances."""
    distances = pdist(faces.X[:: len(faces.X) // 300 + 1])
    return PAPER["orl"] | {
        "n_components": min(PAPER["orl"]["n_components"], n_train - 2, faces.X.shape[1] - 1),
        "n_neighbors": min(PAPER["orl"]["n_neighbors"], n_train - 1),
        "sigma": float(f"{np.median(distances):.3g}"),
        "radius": float(f"{np.quantile(distances, 0.999):.3g}"),
        "visom_resolution": None,  # the maps then take it from the spread of the blocks
        "gvisom_resolution": None,
    }


class Settings:
    """One data set's settings, as attributes: those given for it, or else the paper's, or else scaled to the data.

    Each of `given` is one value for all sets, or a dict by the sets' names.
    """

    def __init__(self, faces: Dataset, n_train: int, **given: Any) -> None:
        self._paper = PAPER.get(faces.name, {})
        own = {name: value.get(faces.name) if isinstance(value, dict) else value for name, value in given.items()}
        self._values = (self._paper or _scaled(faces, n_train)) | {k: v for k, v in own.items() if v is not None}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._values:
            raise AttributeError(name)
        return self._values[name]

    def as_published(self, *names: str) -> bool:
        return all(self._values[name] == self._paper.get(name) for name in names)


def vector_methods(s: Settings, seed: int) -> dict[str, BaseEstimator]:
    """The six reducers of Table 1."""
    d = s.n_components
    return {
        "PCA": PCA(d, svd_solver="arpack"),
        "KPCA": KernelPCA(d, kernel="rbf", gamma=1 / (2 * s.sigma**2), eigen_solver="arpack"),
        "LPP": LPP(d, weight="cosine", supervised=True),
        "LLE": LLE(d, s.n_neighbors),
        "ISOMAP": Isomap(d, radius=s.radius),
        "CCA": CurvilinearCA(d, s.n_epochs, random_state=seed),
    }


def block_methods(s: Settings, seed: int) -> dict[str, BaseEstimator]:
    """The five reducers of Table 2."""
    shape = (s.map_size, s.map_size)
    maps = {
        "SOM": SOM(shape, random_state=seed),
        "ViSOM": ViSOM(shape, s.visom_resolution, random_state=seed, interpolate=False),
        "gViSOM": GrowingViSOM(shape, s.gvisom_resolution, random_state=seed, interpolate=False),
    }
    on_blocks = {name: BlockMap(estimator, s.block_size) for name, estimator in maps.items()}
    return {"2DPCA": TwoDPCA(s.n_rows), "BPCA": BlockPCA(s.block_size), **on_blocks}
