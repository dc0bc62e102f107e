"""How often each 95% interval for a difference covers the truth, on data sets drawn from known populations.

The truth is the mean difference over all drawn data sets. The ideal half-width is the least that covers it in 95%.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from subspace_lab.experiments import (
    Split,
    corrected_t_test,
    leave_condition_out,
    one_label_splits,
    random_splits,
    samples_and_splits,
)
from subspace_lab.experiments.intervals import small_classes
from subspace_lab.experiments.splits import grouped_splits
from subspace_lab.methods.base import Array

Random = np.random.RandomState


@dataclass(frozen=True)
class Draw:
    """One data set with its splits."""

    X: Array
    y: Array
    splits: list[Split]
    groups: Array | None = None
    fixed_splits: bool = False


def _seed(random: Random) -> int:
    return random.randint(2**31)


def _centres(n_classes: int, n_features: int) -> Array:
    """The same in every draw: they belong to the population."""
    return Random(0).standard_normal((n_classes, n_features))


def waveform(random: Random, n: int, n_train: int, n_splits: int = 10) -> Draw:
    """Breiman's mixtures of two of three triangular waves."""
    y, share = np.arange(n) % 3, random.uniform(size=(n, 1))
    waves = np.maximum(6 - np.abs(np.arange(21) - np.array([[6], [14], [10]])), 0)
    X = share * waves[y] + (1 - share) * waves[(y + 1) % 3] + random.standard_normal((n, 21))
    return Draw(X, y, random_splits(y, n_train // 3, n_splits, _seed(random)))


def noise(random: Random) -> Draw:
    y = np.arange(120) % 2
    return Draw(random.standard_normal((120, 20)), y, random_splits(y, 40, 10, _seed(random)))


def people(random: Random, spread: float, n_people: int = 40, n_each: int = 10, n_splits: int = 30) -> Draw:
    """Like ORL or PIE: fixed classes, with half of each for training."""
    y = np.arange(n_people * n_each) % n_people
    X = _centres(n_people, 20)[y] + spread * random.standard_normal((len(y), 20))
    return Draw(X, y, random_splits(y, n_each // 2, n_splits, _seed(random)), small_classes(y))


def patients(random: Random, sizes: Array) -> Draw:
    """Samples that resemble their group more than their class."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    y, own = groups % 2, random.standard_normal((len(sizes), 20))
    X = 0.5 * _centres(2, 20)[y] + own[groups] + 0.5 * random.standard_normal((len(y), 20))
    return Draw(X, y, grouped_splits(y, groups, np.arange(len(y)), 1 / 3, 10, _seed(random)), groups)


def conditions(random: Random, n_people: int, n_conditions: int) -> Draw:
    """Like Yale: a condition moves everyone alike, a few of them a long way. Each is left out in turn."""
    y, condition = np.tile(np.arange(n_people), n_conditions), np.repeat(np.arange(n_conditions), n_people)
    moves = random.lognormal(-0.7, 0.8, (n_conditions, 1)) * random.standard_normal((n_conditions, 20))
    X = _centres(n_people, 20)[y] + moves[condition] + 0.8 * random.standard_normal((len(y), 20))
    return Draw(X, y, leave_condition_out(condition), condition, fixed_splits=True)


def one_label(random: Random) -> Draw:
    """Like frontal PIE: 43 samples of a class, of which one has a label, 9 have none and 13 are tested."""
    y = np.arange(860) % 20
    X = _centres(20, 20)[y] + random.standard_normal((860, 20)) * np.geomspace(2, 0.5, 20)
    return Draw(X, y, one_label_splits(y, 9, 30, _seed(random)))


POPULATIONS: dict[str, Callable[[Random], Draw]] = {
    "Waveform: 1,500 samples, 90 to train": partial(waveform, n=1500, n_train=90),
    "Waveform: 1,500, 90, with 30 splits": partial(waveform, n=1500, n_train=90, n_splits=30),
    "Waveform: 300, 150": partial(waveform, n=300, n_train=150),
    "Waveform: 300, 150, with 30 splits": partial(waveform, n=300, n_train=150, n_splits=30),
    "Waveform: 90, 60": partial(waveform, n=90, n_train=60),
    "Noise: 120, 80": noise,
    "40 classes of 10, 30 splits": partial(people, spread=1.0),
    "40 classes of 10, almost without errors": partial(people, spread=0.55),
    "12 classes of 85, 10 splits": partial(people, spread=1.2, n_people=12, n_each=85, n_splits=10),
    "30 groups of 8": partial(patients, sizes=np.full(30, 8)),
    "30 groups of 2 to 16": partial(patients, sizes=2 + np.arange(30) // 2),
    "11 conditions of 15 people": partial(conditions, n_people=15, n_conditions=11),
    "4 conditions of 100 people": partial(conditions, n_people=100, n_conditions=4),
    "One label per class": one_label,
}


def _gain_on(X: Array, y: Array, split: Split) -> Array:
    """For each test sample: is the nearest neighbour right in ten principal components, minus in all features?"""
    axes = np.linalg.eigh(np.cov(X[split.seen].T)).eigenvectors[:, -10:]
    right = []
    for Z in (X @ axes, X):
        nearest = cdist(Z[split.test], Z[split.train], "sqeuclidean").argmin(axis=1)
        right.append(y[split.train][nearest] == y[split.test])
    return 100.0 * right[0] - 100.0 * right[1]


def _half_widths(draw: Draw) -> dict[str, float]:
    table = np.full((len(draw.splits), len(draw.y)), np.nan)
    for row, split in zip(table, draw.splits):
        row[split.test] = _gain_on(draw.X, draw.y, split)
    by_split, by_sample = pd.DataFrame(table).mean(axis=1), pd.DataFrame(table).mean(axis=0)
    ratio = len(draw.splits[0].test) / len(draw.splits[0].seen)
    ours = samples_and_splits(by_split, by_sample, draw.groups, draw.fixed_splits)
    return {
        "effect": ours.effect,
        "paired": corrected_t_test(by_split, 0).high - ours.effect,
        "corrected resampled": corrected_t_test(by_split, ratio).high - ours.effect,
        "samples as the units": samples_and_splits(by_split, by_sample).interval()[1] - ours.effect,
        "samples and splits": ours.interval()[1] - ours.effect,
    }


def simulate(population: str, n_draws: int, seed: int = 0) -> pd.DataFrame:
    """For each kind of interval: its coverage (%), and its mean half-width beside the ideal one."""
    draws = pd.DataFrame(_half_widths(POPULATIONS[population](Random([seed, i]))) for i in range(n_draws))
    effects = draws.pop("effect")
    misses = (effects - effects.mean()).abs()
    found = pd.DataFrame({"coverage": 100 * draws.ge(misses, axis=0).mean(), "half_width": draws.mean()})
    return found.rename_axis("interval").assign(ideal=misses.quantile(0.95), draws=n_draws)


def measure(n_draws: int = 1000) -> Iterator[dict[str, Any]]:
    for population in POPULATIONS:
        for row in simulate(population, n_draws).reset_index().to_dict("records"):
            yield {"population": population, **row}
