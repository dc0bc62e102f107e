"""Tests of a difference between two methods' scores."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from subspace_lab.methods.base import Array


class Difference(NamedTuple):
    """A mean difference, its 95% interval and its two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


def paper_p_value(gap: ArrayLike, spread_a: ArrayLike, spread_b: ArrayLike, n: ArrayLike) -> Array:
    """Huang & Yin's test, as recovered from their tables: one-sided, unpaired, 2n - 1 degrees of freedom."""
    error = np.hypot(spread_a, spread_b) / np.sqrt(n)
    return stats.t.sf(np.abs(gap) / np.maximum(error, 1e-12), 2 * np.asarray(n) - 1)


def p_against_best(scores: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    """Per group and method: `mean`, `sd`, and the paper's `p_value` against the group's best (blank for that one)."""
    cells = scores.groupby([*within, "method"], sort=False, dropna=False).score.agg(mean="mean", sd="std", n="size")
    cells = cells.reset_index()
    leaders = cells.assign(mean=cells["mean"].round(9)).groupby(within, dropna=False)["mean"].transform("idxmax")
    best = cells.loc[leaders].set_index(cells.index)
    p = paper_p_value(best["mean"] - cells["mean"], best.sd, cells.sd, cells.n)
    return cells.assign(p_value=np.where(leaders == cells.index, np.nan, p), best=leaders == cells.index)


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> Difference:
    """The corrected resampled t-test on paired differences, one per split.

    Splits of one data set share samples, so their mean's variance is taken as s² (1/n + n_test/n_train) and not as
    s²/n. With `test_to_train=0` this is the ordinary paired test.
    """
    d = np.asarray(differences, dtype=float)
    if len(d) < 2:
        return Difference(float(d.mean()), np.nan, np.nan, np.nan)
    error = d.std(ddof=1) * np.sqrt(1 / len(d) + test_to_train)
    half = stats.t.ppf(0.975, len(d) - 1) * error
    p = 2 * stats.t.sf(abs(d.mean()) / max(error, 1e-12), len(d) - 1)
    return Difference(float(d.mean()), float(d.mean() - half), float(d.mean() + half), float(p))


def holm(p_values: ArrayLike) -> Array:
    """Holm's step-down adjustment for testing all of these at once. NaN stays NaN and does not count."""
    p = np.array(p_values, dtype=float)
    order = np.argsort(p)[: np.sum(~np.isnan(p))]
    p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return p
