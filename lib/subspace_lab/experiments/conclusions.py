"""From the rows of `paired_differences` to a verdict on a conclusion that they all bear on."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from subspace_lab.errors import require
from subspace_lab.experiments.significance import LEVEL


class Conclusion(NamedTuple):
    """How many comparisons are significant either way, the median one's effect and interval, and the best effect."""

    conclusion: str
    better: int
    worse: int
    of: int
    effect: float
    low: float
    high: float
    best: float
    verdict: str


def _count(conclusion: str, tests: pd.DataFrame) -> Conclusion:
    """All but the verdict, which starts as the one for tests that could not be made."""
    require(len(tests), "scores that were not computed")
    significant = tests.difference[tests.holm < LEVEL]
    median = tests.sort_values("difference", kind="stable").iloc[(len(tests) - 1) // 2]
    return Conclusion(
        conclusion,
        better=int(np.sum(significant > 0)),
        worse=int(np.sum(significant < 0)),
        of=len(tests),
        effect=median.difference,
        low=median.low,
        high=median.high,
        best=tests.difference.max(),
        verdict="too few splits",
    )


def beats(conclusion: str, tests: pd.DataFrame) -> Conclusion:
    """ "A beats B" holds if A is significantly better in most comparisons, and turns over if B is so more often."""
    found = _count(conclusion, tests)
    if tests.holm.isna().any():
        return found
    if found.better > found.of / 2:
        return found._replace(verdict="holds")
    return found._replace(verdict="turns over" if found.worse > found.better else "weakens")


def does_not_beat(conclusion: str, tests: pd.DataFrame) -> Conclusion:
    """ "A does not beat B" holds if A is never significantly better, and turns over if it mostly is."""
    found = _count(conclusion, tests)
    if tests.holm.isna().any():
        return found
    if found.better == 0:
        return found._replace(verdict="holds")
    return found._replace(verdict="turns over" if found.better > found.of / 2 else "weakens")
