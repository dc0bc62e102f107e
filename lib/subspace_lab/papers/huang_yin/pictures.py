"""Sections 3.2 and 4: the settings and methods of the figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, KernelPCA

from subspace_lab.data import Dataset
from subspace_lab.experiments import Case
from subspace_lab.experiments.evaluation import run_all, trials_of
from subspace_lab.kinds import Count, Positive, Seed, Width
from subspace_lab.methods import LLE, SOM, GrowingViSOM, Isomap, nonlinearity_rate
from subspace_lab.methods.base import Array
from subspace_lab.papers.agreement import published
from subspace_lab.papers.departures import overridden
from subspace_lab.papers.huang_yin.recognition import vector_methods

# Section 3.2: Figures 1 to 4


@dataclass(frozen=True)
class PictureSettings:
    """What the caption of a figure gives."""

    sigma: Width
    n_neighbors: Count
    resolution: Positive
    seed: Seed = 0


CAPTIONS = {
    "isomap-faces": PictureSettings(2.0, 4, 0.55),  # σ and λ are halved, as our images have half the paper's side
    "orl": PictureSettings(4.0, 10, 0.06),
    "yale": PictureSettings(4.0, 12, 0.05),
    "pie": PictureSettings(0.15, 16, 0.05),
}
PEOPLE = {"orl": 10, "yale": 5, "pie": 3}  # in Figures 2, 3 and 4


def picture_settings(dataset: str, **given: Any) -> PictureSettings:
    """The settings given for this set, or else its caption's."""
    return overridden(CAPTIONS[dataset], given, dataset)


def draw_people(faces: Dataset, seed: int, draw: int) -> Dataset:
    """All images of as many random people as the set's figure shows."""
    people = np.random.RandomState([seed, draw]).choice(np.unique(faces.y), PEOPLE[faces.name], replace=False)
    return faces.subset(np.isin(faces.y, people))


def picture_methods(X: Array, settings: PictureSettings) -> dict[str, list[tuple[str, BaseEstimator]]]:
    """The six embeddings of rows X in their principal axes: the caption's setting, and for four a fallback."""
    seed, neighbourhoods = settings.seed, (settings.n_neighbors, 2 * settings.n_neighbors)
    widths = (settings.sigma, float(f"{np.median(pdist(X)):.3g}"))
    spacings = (settings.resolution, float(f"{4 * X[:, 0].std() / 20:.2g}"))
    return {
        "PCA": [("", PCA(2, svd_solver="full"))],
        "KPCA": [
            (f"σ = {width:.3g}", KernelPCA(2, kernel="rbf", gamma=1 / (2 * width**2), eigen_solver="dense"))
            for width in widths
        ],
        "LLE": [(f"K = {k}", LLE(2, k)) for k in neighbourhoods],
        "ISOMAP": [(f"K = {k}", Isomap(2, k)) for k in neighbourhoods],
        "SOM": [("", SOM((20, 20), 8000, random_state=seed))],
        "gViSOM": [
            (f"λ = {spacing:.3g}", GrowingViSOM((20, 20), spacing, 8000, random_state=seed, grow_every=200))
            for spacing in spacings
        ],
    }


# Section 4: Figures 6 and 7


def quoted_rates(sets: Sequence[Dataset]) -> pd.DataFrame:
    """The nonlinearity rates that the text quotes, beside ours. A match is within 0.01."""
    rates = published("huang_yin/nlr").rename(columns={"nlr": "published"}).assign(ours=np.nan, data="missing")
    for faces in sets:
        if (own := rates.dataset == faces.name).any():
            rates.loc[own, "ours"] = nonlinearity_rate(faces.X, rates.dimensions[own])
            rates.loc[own, "data"] = faces.origin
    verdicts = {
        "not run": rates.ours.isna(),
        "not comparable": rates.data != "real",
        "match": (rates.ours - rates.published).abs() <= 0.01,
    }
    return rates.assign(verdict=np.select(list(verdicts.values()), list(verdicts), "differs"))


def scores_by_dimension(cases: Sequence[Case], dimensions: Sequence[int]) -> pd.DataFrame:
    """Figure 7: the nearest neighbour after each of Table 1's reducers, in those `dimensions` that a case allows.

    Five of the reducers order their coordinates, so one fit serves all. CCA is fitted anew for each. LPP's curve
    runs on flat where it has no more directions. The column `rate` is the nonlinearity rate at each dimension.
    """
    lots, rates = [], {}
    for case in cases:
        most = min(len(case.splits[0].train) - 2, case.dataset.X.shape[1] - 1)
        possible = [count for count in sorted(dimensions) if count <= most] or [1]
        ordered = vector_methods(replace(case.settings, n_components=possible[-1]))
        del ordered["CCA"]
        lots.append(trials_of(case, ordered, dimensions=possible))
        for count, rate in zip(possible, nonlinearity_rate(case.dataset.X, possible)):
            cca = vector_methods(replace(case.settings, n_components=count))["CCA"]
            lots.append(trials_of(case, {"CCA": cca}, dimensions=[count]))
            rates[case.dataset.name, count] = rate
    scores = run_all(lots)
    scores["dimensions"] = scores.pop("dimensions_asked")
    return scores.assign(rate=[rates[cell] for cell in zip(scores.dataset, scores.dimensions)])
