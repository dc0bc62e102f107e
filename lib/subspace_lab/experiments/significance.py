"""Tests of a difference between two methods' scores."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from subspace_lab.errors import require
from subspace_lab.methods.base import Array

LEVEL = 0.05


class Difference(NamedTuple):
    """A mean difference, its 95% interval and its two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> Difference:
    """The corrected resampled t-test of Nadeau and Bengio.

    Splits of one data set share samples, so the variance of the mean of n differences is taken as
    s² (1/n + n_test/n_train), and not as s²/n.

    Parameters
    ----------
    differences : array-like of shape (n_splits,)
        One method's score minus another's, on each split.
    test_to_train : float
        The size of a test set over that of a training set. With 0 this is the ordinary paired test.

    Returns
    -------
    Difference
        The mean, the ends of its 95% interval, and the two-sided p-value. With one split, only the mean is a number.

    Examples
    --------
    >>> from subspace_lab.experiments import corrected_t_test
    >>> test = corrected_t_test([1, 2, 3, 2], test_to_train=0.5)
    >>> round(test.low, 2), test.difference, round(test.high, 2)
    (-0.25, 2.0, 4.25)
    """
    values = np.asarray(differences, dtype=float)
    n, mean = len(values), float(values.mean())
    if n < 2:
        return Difference(mean, np.nan, np.nan, np.nan)
    error = float(values.std(ddof=1) * np.sqrt(1 / n + test_to_train))
    half_width = float(stats.t.ppf(0.975, n - 1)) * error
    p_value = float(2 * stats.t.sf(abs(mean) / max(error, 1e-12), n - 1))
    return Difference(mean, mean - half_width, mean + half_width, p_value)


def holm(p_values: ArrayLike) -> Array:
    """Holm's step-down adjustment for testing several things at once.

    Of m p-values it multiplies the smallest by m, the next by m - 1 and so on, and keeps them in order.

    Parameters
    ----------
    p_values : array-like of shape (n_tests,)
        NaN stays NaN, and does not count as a test.

    Returns
    -------
    ndarray of shape (n_tests,)

    Examples
    --------
    >>> from subspace_lab.experiments import holm
    >>> holm([0.01, 0.04, 0.03])
    array([0.03, 0.06, 0.06])
    """
    adjusted = np.array(p_values, dtype=float)
    n_tests = np.sum(~np.isnan(adjusted))
    order = np.argsort(adjusted)[:n_tests]
    multiplied = adjusted[order] * np.arange(n_tests, 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(multiplied), 1)
    return adjusted


def paired_differences(
    scores: pd.DataFrame,
    baseline: str | Mapping[str, str],
    test_to_train: float | Callable[[pd.Series], float],
    within: Sequence[str] = (),
    *,
    decimals: int = 4,
    step: float = 0,
) -> pd.DataFrame:
    """Each method against its baseline, by the corrected resampled t-test with Holm's adjustment.

    Parameters
    ----------
    scores : DataFrame
        With the columns `method`, `split` and `score`. A pair of methods is compared on the splits that both have.
    baseline : str or mapping of str to str
        The method that all others are held against, or each method's own.
    test_to_train : float or callable
        As in `corrected_t_test`, or a function that gives it from any row of a group.
    within : sequence of str, optional
        Columns whose values make separate groups of comparisons, such as `dataset`.
    decimals : int, default=4
        Differences are rounded to this, so that the rounding in a saved table is not taken for a difference.
    step : float, default=0
        What one test sample is worth. Scores move in whole samples, so all splits may give the same difference by
        luck. Those differences are then spread by one step to either side, so that their variance is not zero.

    Returns
    -------
    DataFrame
        A row per group and method: `difference`, `low`, `high`, `p_value`, `paired` (the p-value of the ordinary
        paired test) and `holm` (`p_value`, adjusted within the group).

    Examples
    --------
    >>> import pandas as pd
    >>> from subspace_lab.experiments import paired_differences
    >>> scores = pd.DataFrame({"method": ["PCA"] * 3 + ["LLE"] * 3, "split": [0, 1, 2] * 2})
    >>> scores["score"] = [80, 85, 90, 81, 87, 93]
    >>> paired_differences(scores, "PCA", test_to_train=0.5)[["method", "difference", "holm"]].round(2)
      method  difference  holm
    0    LLE         2.0  0.16
    """
    require(len(scores), "scores that were not computed")
    groups = [group for _, group in scores.groupby(list(within), sort=False, dropna=False)] if within else [scores]
    rows = []
    for group in groups:
        keys = {key: group[key].iloc[0] for key in within}
        ratio = test_to_train(group.iloc[0]) if callable(test_to_train) else test_to_train
        by_split, tests = group.pivot(index="split", columns="method", values="score"), []
        for method in group.method.unique():
            rival = baseline if isinstance(baseline, str) else baseline[method]
            if rival == method or rival not in by_split:
                continue
            differences = (by_split[method] - by_split[rival]).dropna().round(decimals).to_numpy(float)
            if not len(differences):
                continue
            if len(differences) > 1 and np.ptp(differences) == 0:
                differences = differences + np.linspace(-step, step, len(differences))
            test, ordinary = corrected_t_test(differences, ratio), corrected_t_test(differences, 0)
            tests.append({**keys, "method": method, **test._asdict(), "paired": ordinary.p_value})
        adjusted = holm([row["p_value"] for row in tests])
        rows += [{**row, "holm": p_value} for row, p_value in zip(tests, adjusted)]
    return pd.DataFrame(rows, columns=[*within, "method", *Difference._fields, "paired", "holm"])
