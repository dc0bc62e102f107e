"""Choosing a setting where the training set has too few labels for that: on half of the test samples."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from subspace_lab.experiments.outcomes import right_text, tested_text, unpacked
from subspace_lab.experiments.splits import Split


def chosen_on_half(rows: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """For each group and split, the row that does best on every second test sample, scored on the other samples.

    The rows hold errors (%), and those of a group differ in some setting. Of equally good ones the first is taken.
    """
    kept = []
    for _, candidates in rows.groupby([*by, "split"], sort=False):
        is_tested = unpacked(candidates.tested.iloc[0])
        tested = np.flatnonzero(is_tested)
        right = np.array([unpacked(bits)[: len(tested)] for bits in candidates.right])
        best = right[:, ::2].sum(axis=1).argmax()
        other_half, outcomes = Split(tested[::2], tested[1::2]), right[best, 1::2]
        scored = {
            "score": 100 * np.mean(~outcomes),
            "tested": tested_text(other_half, len(is_tested)),
            "right": right_text(other_half, outcomes),
        }
        kept.append(candidates.iloc[best].to_dict() | scored)
    return pd.DataFrame(kept)
