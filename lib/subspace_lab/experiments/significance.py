"""Tests of a difference between two methods' scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from subspace_lab.methods.base import Array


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
