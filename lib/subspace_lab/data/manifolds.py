"""Made-up points on known surfaces."""

import numpy as np

from subspace_lab.data.dataset import Array


def sheets(n_per_sheet: int, dimension: int, seed: int, shift: float = 3.0) -> tuple[Array, Array]:
    """Four thin parallel sheets, of classes 0, 1, 0, 1 along the last feature. The classes lie `shift` apart
    along the first.
    """
    random, level = np.random.RandomState(seed), np.repeat(np.arange(4), n_per_sheet)
    within = random.uniform(-4, 4, (len(level), dimension))
    within[:, 0] += shift * (level % 2 - 0.5)
    height = 1.5 * (level - 1.5) + random.normal(0, 0.01, len(level))
    return np.column_stack([within, height]), level % 2
