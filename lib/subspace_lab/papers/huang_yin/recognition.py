"""Section 3.3: the faces, their splits, and the settings and methods of Tables 1 and 2."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, KernelPCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.random_projection import GaussianRandomProjection

from subspace_lab import kinds
from subspace_lab.data import DataError, Dataset, load, spoiled
from subspace_lab.errors import UsageError, require
from subspace_lab.experiments import Case, Split, evaluate, leave_condition_out, random_splits
from subspace_lab.experiments.reducers import last_step
from subspace_lab.kinds import Count, Noise, Occlusion, Positive, Seed, Several, Whole, Width, checked
from subspace_lab.methods import LLE, LPP, SOM, BlockMap, BlockPCA, CurvilinearCA, GrowingViSOM, Isomap, TwoDPCA, ViSOM
from subspace_lab.methods.classifiers import FisherNN, LinearSVM, NearestNeighbor, SoftKNN
from subspace_lab.papers.agreement import published
from subspace_lab.papers.departures import overridden
from subspace_lab.papers.experiment import Experiment

TITLE = "Huang & Yin"
PAPER = published("huang_yin/settings").set_index("dataset").to_dict("index")  # each set's image size and `Settings`
ALL_FACES = list(PAPER)
N_SPLITS = 10
FIXED_SPLITS = ("yale", "ar")  # each of their conditions is the test set in its turn
ORL_SPLITS = 30  # more than the paper, so that a gap is its luck and not ours as well
PIE_TRAINING = 100  # images per person
NONLINEAR = ["KPCA", "LLE", "ISOMAP", "CCA"]
RIVALS_OF_PCA = [*NONLINEAR, "LPP"]
UNMAPPED = ("LLE", "ISOMAP", "CCA")  # they place the images that they are fitted on, and need an extra step for others

# Sections 3.1 and 3.3: the faces and their splits


def load_faces(
    datasets: Sequence[str], data: str = "real", ar_path: str = "", images_only: bool = False
) -> list[Dataset]:
    """Sets of faces at their full size, without unlabelled images.

    Parameters
    ----------
    datasets : sequence of str
        "orl", "yale", "ar", "pie", or paths to your own.
    data : {"real", "auto", "standin"}, default="real"
        As in `load`.
    ar_path : str, optional
        Your licensed copy of AR. Without one, AR is left out.
    images_only : bool, default=False
        Refuse a table.

    Examples
    --------
    >>> from subspace_lab.papers import huang_yin
    >>> huang_yin.load_faces(["ORL", "ar"], data="standin")
    [<ORL stand-in (standin): 400 samples of 112 x 92 in 40 classes>]
    """
    names, ar_path = checked(kinds.FaceSets, "datasets", datasets), checked(kinds.Folder, "ar_path", ar_path)
    sets = [load(name, data=data, ar_path=ar_path).plain_labelled() for name in names if name != "ar" or ar_path]
    if not sets:
        raise DataError("Nothing to run: AR needs a licensed copy. Set ar_path to its folder.")
    if images_only and (tables := [faces.title for faces in sets if faces.images is None]):
        raise DataError(f"{tables[0]} is a table, but this notebook needs images.")
    return sets


def first_faces(datasets: Sequence[str], data: str = "real", ar_path: str = "", images_only: bool = False) -> Dataset:
    """The first set that `load_faces` gives, without reading the others."""
    names = checked(kinds.FaceSets, "datasets", datasets)
    available = [name for name in names if name != "ar" or ar_path]
    return load_faces(available[:1] or names, data, ar_path, images_only)[0]


def shrunk(faces: Dataset, centres: bool = True) -> Dataset:
    """At the size of the experiments on vectors. The user's own faces keep theirs."""
    if faces.name not in PAPER:
        return faces
    return faces.resized(PAPER[faces.name]["height"], PAPER[faces.name]["width"], centres)


def _repeats(faces: Dataset, n_splits: int | None, profile: str, quick: int) -> int:
    paper = ORL_SPLITS if faces.name == "orl" else N_SPLITS
    return kinds.repeats(n_splits, profile, paper, quick=1 if faces.name == "pie" else quick)


def protocols(faces: Dataset, train_sizes: Sequence[int], n_splits: int, seed: int) -> dict[int | None, list[Split]]:
    """Section 3.3's splits, by training images per person; the key is None where the paper has one protocol."""
    if faces.name in FIXED_SPLITS:
        return {None: leave_condition_out(faces.factors["condition"])}
    if faces.name == "pie":
        return {None: random_splits(faces.y, PIE_TRAINING, n_splits, seed)}
    fewest = np.unique(faces.y, return_counts=True)[1].min()
    if too_many := [size for size in train_sizes if size >= fewest]:
        raise UsageError(
            f"train_sizes: {too_many[0]} training images per person leave none to test on {faces.title}, where a "
            f"person has {fewest}. Use at most {fewest - 1}."
        )
    return {size: random_splits(faces.y, size, n_splits, seed) for size in train_sizes}


# Section 3.3: the settings


@dataclass(frozen=True)
class Settings:
    """What the methods of Tables 1 and 2 need to know for one data set."""

    n_components: Count  # dimensions kept of a vector
    sigma: Width  # of KPCA's kernel
    n_neighbors: Count  # LLE's K
    radius: Positive  # Isomap's ε
    n_epochs: Count  # of CCA
    n_rows: Count  # coordinates that 2DPCA keeps of each row of pixels
    block_size: Count
    map_size: Count  # nodes along a side
    visom_resolution: Positive | None  # λ; None takes it from the spread of the blocks
    gvisom_resolution: Positive | None
    seed: Seed = 0
    noise: Noise = 0.0  # these three are ours: see `spoiled`
    occlusion: Occlusion = 0.0
    shift: Whole = 0


def paper_settings(dataset: str) -> Settings:
    """The settings that the paper gives for one of its sets."""
    printed = {name: value for name, value in PAPER[dataset].items() if name not in ("height", "width")}
    return replace(Settings(**printed), sigma=float(printed["sigma"]), radius=float(printed["radius"]))


def _scaled_settings(faces: Dataset, n_train: int) -> Settings:
    """For the user's own faces: ORL's, with lengths taken from the data's distances."""
    orl, distances = paper_settings("orl"), pdist(faces.X[:: len(faces.X) // 300 + 1])
    return replace(
        orl,
        n_components=min(orl.n_components, n_train - 2, faces.X.shape[1] - 1),
        n_neighbors=min(orl.n_neighbors, n_train - 1),
        sigma=float(f"{np.median(distances):.3g}"),
        radius=float(f"{np.quantile(distances, 0.999):.3g}"),
        visom_resolution=None,
        gvisom_resolution=None,
    )


def settings_for(faces: Dataset, n_train: int, **given: Any) -> Settings:
    """The settings given for this set, or else the paper's, or else ones scaled to the data."""
    start = paper_settings(faces.name) if faces.name in PAPER else _scaled_settings(faces, n_train)
    return overridden(start, given, faces.name)


def _spoiled(faces: Dataset, settings: Settings) -> tuple[Dataset, Settings]:
    """The faces as the settings spoil them. σ and ε were tuned to the distances, so by default they grow with those."""
    worse = spoiled(faces, settings.noise, settings.occlusion, settings.shift, settings.seed)
    if worse is faces:
        return faces, settings
    default, before, after = settings_for(faces, 2), _scaled_settings(faces, 2), _scaled_settings(worse, 2)
    for name in ("sigma", "radius"):
        if (length := getattr(settings, name)) == getattr(default, name):
            grown: Any = float(f"{length * getattr(after, name) / getattr(before, name):.3g}")
            settings = replace(settings, **{name: grown})
    return worse, settings


def cases(faces: Dataset, train_sizes: Sequence[int], n_splits: int, seed: int, **given: Any) -> list[Case]:
    """A set at the size that it has, with its splits and `settings_for` it: one case per number of training images."""
    train_sizes, seed = checked(Several[Count], "train_sizes", train_sizes), checked(Seed, "seed", seed)
    groups, found = faces.factors["condition"] if faces.name in FIXED_SPLITS else None, []
    for size, splits in protocols(faces, train_sizes, n_splits, seed).items():
        used, settings = _spoiled(faces, settings_for(faces, len(splits[0].train), seed=seed, **given))
        found.append(Case(used, splits, settings, {"train_per_subject": size}, groups))
    return found


def _as_in_paper(case: Case) -> Settings | None:
    name = case.dataset.name
    return replace(paper_settings(name), seed=case.settings.seed) if name in PAPER else None


# Section 3.3.1: Table 1


def vector_cases(
    sets: Sequence[Dataset], train_sizes: Sequence[int], seed: int, profile: str, n_splits: int | None, **given: Any
) -> list[Case]:
    """The rows of Table 1: a case for each set and number of training images.

    Parameters
    ----------
    sets : sequence of Dataset
        At their full size, as from `load_faces`.
    train_sizes : sequence of int
        Training images per person, on ORL and on your own faces. The other sets have one protocol each.
    seed : int
        Fixes the random splits and the methods that use chance.
    profile : {"paper", "quick"}
        Chooses the number of random splits.
    n_splits : int or None
        That number, whatever the profile.
    **given : object
        `Settings` other than the paper's: one value for all sets, or a dict with values for some.

    Examples
    --------
    >>> from subspace_lab.papers import huang_yin
    >>> sets = huang_yin.load_faces(["orl"], data="standin")
    >>> [case] = huang_yin.vector_cases(sets, [3], 0, "paper", None, radius={"orl": 9})
    >>> case.dataset.image_shape, len(case.splits), case.settings.radius
    ((56, 46), 30, 9.0)
    """
    found = []
    for faces in sets:
        found += cases(shrunk(faces), train_sizes, _repeats(faces, n_splits, profile, quick=3), seed, **given)
    return found


def vector_methods(settings: Settings) -> dict[str, BaseEstimator]:
    """The six reducers of Table 1."""
    d, gamma, seed = settings.n_components, 1 / (2 * settings.sigma**2), settings.seed
    arpack: Any = {"eigen_solver": "arpack", "random_state": seed}
    return {
        "PCA": PCA(d, svd_solver="arpack", random_state=seed),
        "KPCA": KernelPCA(d, kernel="rbf", gamma=gamma, **arpack),
        "LPP": LPP(d, weight="cosine", supervised=True),
        "LLE": LLE(d, settings.n_neighbors),
        "ISOMAP": Isomap(d, radius=settings.radius),
        "CCA": CurvilinearCA(d, settings.n_epochs, random_state=seed, rotate=True),
    }


def vector_classifiers() -> dict[str, BaseEstimator]:
    """The four classifiers of Table 1."""
    return {"NN": NearestNeighbor(), "soft kNN": SoftKNN(), "LDA": FisherNN(), "SVM": LinearSVM(C=100)}


def vector_baselines(case: Case) -> dict[str, BaseEstimator | None]:
    """Three columns that are ours."""
    d = case.settings.n_components
    return {
        "no reduction": None,
        "random projection": GaussianRandomProjection(d, random_state=case.settings.seed),
        "whitened PCA": PCA(d, whiten=True, svd_solver="arpack"),
    }


TABLE1 = Experiment(
    title=f"{TITLE}, Table 1",
    table="huang_yin/table1",
    notebook="huang_yin/3_3_1_vectors",
    keys=["dataset", "classifier", "train_per_subject", "method"],
    n_splits=N_SPLITS,
    methods=vector_methods,
    paper_settings=_as_in_paper,
    reference="PCA",
    dimension=lambda case: case.settings.n_components,
    classifiers=vector_classifiers(),
    baselines=vector_baselines,
    preparation=("noise", "occlusion", "shift"),
    fixed_splits=FIXED_SPLITS,
    licensed=["ar"],
    readings={
        "LPP": "LPP's graph uses the labels",
        "CCA": "CCA's axes are turned at random",
        "soft kNN": "soft kNN is the city-block distance",
        "LDA": "the LDA classifier ends in the nearest neighbour",
        "SVM": "the SVM is linear",
    },
)


def table1_as_run(cases: Sequence[Case], scores: pd.DataFrame, see_all: Sequence[str] = UNMAPPED) -> pd.DataFrame:
    """Table 1's `scores`, but on ORL the methods `see_all` are fitted once, on all images without their labels.

    That fits the printed numbers better than our way does. It is an inference, and no fair test.
    """
    TABLE1.require_whole(scores)
    on_orl = [case for case in cases if case.dataset.name == "orl"]
    require(on_orl, "ORL")
    faces, reducers = on_orl[0].dataset, vector_methods(on_orl[0].settings)
    parts = [scores[(scores.dataset != "orl") | ~scores.method.isin(see_all)]]
    for name in see_all:
        embedded = replace(faces, X=reducers[name].fit_transform(faces.X), image_shape=None)
        again = evaluate([replace(case, dataset=embedded) for case in on_orl], {name: None}, vector_classifiers())
        parts.append(again.assign(as_published=True))
    return pd.concat(parts, ignore_index=True)


# Section 3.3.2: Table 2


def block_cases(
    sets: Sequence[Dataset], train_sizes: Sequence[int], seed: int, profile: str, n_splits: int | None, **given: Any
) -> list[Case]:
    """The rows of Table 2, on the images at their full size. The parameters are those of `vector_cases`.

    Examples
    --------
    >>> from subspace_lab.papers import huang_yin
    >>> sets = huang_yin.load_faces(["orl"], data="standin")
    >>> [case] = huang_yin.block_cases(sets, [3], 0, "paper", None, map_size=5)
    >>> case.dataset.image_shape, len(case.splits), case.settings.map_size
    ((112, 92), 30, 5)
    """
    found = []
    for faces in sets:
        found += cases(faces, train_sizes, _repeats(faces, n_splits, profile, quick=2), seed, **given)
    return found


def block_methods(settings: Settings) -> dict[str, BaseEstimator]:
    """The five reducers of Table 2."""
    shape, seed = (settings.map_size, settings.map_size), settings.seed
    som = SOM(shape, random_state=seed)
    visom = ViSOM(shape, settings.visom_resolution, random_state=seed)
    gvisom = GrowingViSOM(shape, settings.gvisom_resolution, random_state=seed)
    return {
        "2DPCA": TwoDPCA(settings.n_rows),
        "BPCA": BlockPCA(settings.block_size, n_components=2),
        "SOM": BlockMap(som, settings.block_size),
        "ViSOM": BlockMap(visom, settings.block_size),
        "gViSOM": BlockMap(gvisom, settings.block_size),
    }


def block_classifiers(reducer: BaseEstimator | None) -> dict[str, BaseEstimator]:
    """The three classifiers of Table 2."""
    if not isinstance(last_step(reducer), BlockMap):
        return {"NN": NearestNeighbor(), "soft kNN": SoftKNN(), "SVM": LinearSVM(C=100)}
    # Eq. 16 moves a block by at most half a step, so rounding gives its node.
    at_node = FunctionTransformer(np.round)
    return {
        "NN": make_pipeline(at_node, NearestNeighbor()),
        "soft kNN": make_pipeline(at_node, SoftKNN(2, vote="graded")),
        "SVM": LinearSVM(C=100),
    }


TABLE2 = replace(
    TABLE1,
    title=f"{TITLE}, Table 2",
    table="huang_yin/table2",
    notebook="huang_yin/3_3_2_blocks",
    methods=block_methods,
    reference="2DPCA",
    classifiers=block_classifiers,
    baselines=None,
    readings={
        "BPCA": "BPCA keeps each block's mean",
        "soft kNN": "soft kNN is a graded vote on a map, and otherwise the city-block distance",
        "SVM": "the SVM is linear, and alone gets ViSOM's and gViSOM's places between the nodes",
    },
)
