"""The comparison's experiment: its splits, every candidate's tuned scores, and a picture of each."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from subspace_lab.comparison.candidates import FEW, Room
from subspace_lab.data import Dataset
from subspace_lab.experiments import Split, Task, run
from subspace_lab.experiments.splits import grouped_splits, originals
from subspace_lab.experiments.tuning import Method, tune, tuned_score
from subspace_lab.kinds import Seed, check, pick, repeats
from subspace_lab.methods.base import Array

TEST_SHARE, VALIDATION_SHARE = 1 / 3, 1 / 4


def draw_map(method: Method, X: Array, y: Array, split: Split, standardise: bool) -> dict[str, Any]:
    """The test rows' first two coordinates, with every setting at its first value."""
    settings = {name: values[0] for name, values in method.grid.items()} | {"standardise": standardise}
    if not method.nested and "d" in settings:
        settings["d"] = min(2, settings["d"])
    with warnings.catch_warnings(action="ignore"):
        return {"points": method.reduce(X, y, split, settings)[1][:, :2]}


@dataclass(frozen=True)
class Contest:
    """Data with the splits on which methods are scored, and each split's `folds` on which they are tuned."""

    dataset: Dataset
    groups: Array
    splits: Sequence[Split]
    folds: Sequence[Sequence[Split]]
    room: Room

    @property
    def scalings(self) -> list[bool]:
        """Whether to standardise is a setting for a table. Pixels already share one unit."""
        return [True, False] if self.dataset.images is None else [False]

    def _input(self, method: Method) -> Array | None:
        return self.dataset.images if method.takes_images else self.dataset.X

    def scores(self, methods: Mapping[str, Method]) -> pd.DataFrame:
        """Every method's score on every split. Where one fails, the row holds its `error` instead."""
        tasks = []
        for name, method in methods.items():
            for i, (split, folds) in enumerate(zip(self.splits, self.folds)):
                arguments = (method, self._input(method), self.dataset.y, split, folds, self.scalings)
                tasks.append(Task(tuned_score, arguments, {"method": name, "split": i}))
        return run(tasks, keep_going=True)

    def maps(self, methods: Mapping[str, Method], most: int = 700) -> tuple[Array, dict[str, Array | None]]:
        """Some test rows of the first split, and each method's `draw_map` of them: None if it failed."""
        train, test = (rows[:: len(rows) // most + 1] for rows in (self.splits[0].train, self.splits[0].test))
        shared = (self.dataset.X, self.dataset.y, Split(train, test), self.scalings[0])
        drawn = run([Task(draw_map, (methods[name], *shared), {"method": name}) for name in methods], keep_going=True)
        points = drawn.reindex(columns=["points"]).points
        return test, {name: np.array(rows) if isinstance(rows, list) else None for name, rows in zip(methods, points)}

    def final_settings(self, method: Method) -> dict[str, Any]:
        """Tuned once more, on all labelled samples."""
        y = self.dataset.y
        labelled = np.flatnonzero(y != -1)
        folds = grouped_splits(y, self.groups, labelled, VALIDATION_SHARE, len(self.folds[0]), self.room.seed)
        [settings] = run([Task(tune, (method, self._input(method), y, folds, self.scalings))]).to_dict("records")
        return settings


def set_up(dataset: Dataset, seed: int, profile: str, n_splits: int | None) -> Contest:
    """Draw the splits and their folds, with each sample and its copies on one side of all."""
    check(Seed, seed=seed)
    y, groups = dataset.y, originals(dataset.X)
    labelled = np.flatnonzero(y != -1)
    paper, quick = (20, 10) if len(labelled) <= FEW else (10, 6)
    splits = grouped_splits(y, groups, labelled, TEST_SHARE, repeats(n_splits, profile, paper, quick), seed)
    n_folds = int(np.clip(1200 // len(splits[0].train), 1, pick(profile, paper=4, quick=2)))
    folds = [
        grouped_splits(y, groups, split.train, VALIDATION_SHARE, n_folds, seed + i) for i, split in enumerate(splits)
    ]
    n_rows = min(len(fold.train) for inner in folds for fold in inner)
    return Contest(dataset, groups, splits, folds, Room(n_rows, dataset.X.shape[1], dataset.image_shape, profile, seed))
