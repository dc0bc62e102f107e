"""The interval for a difference between two methods, allowing for the luck of the samples and of the splits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from subspace_lab.errors import UsageError


class Estimate(NamedTuple):
    """How much one side gains over another, and how well that is known.

    Parameters
    ----------
    effect : float
        The gain, in points.
    error : float
        Its standard error. NaN if there were too few splits to tell.
    degrees : float
        That error's degrees of freedom.

    Examples
    --------
    >>> from subspace_lab.experiments import Estimate
    >>> [round(end, 1) for end in Estimate(3.0, error=1.0, degrees=9).interval()]
    [0.7, 5.3]
    """

    effect: float
    error: float
    degrees: float

    def interval(self, among: int = 1) -> tuple[float, float]:
        """The 95% interval. As one `among` several it is widened by Bonferroni's rule, so that all hold at once."""
        half_width = float(stats.t.ppf(1 - 0.025 / among, self.degrees)) * self.error
        return self.effect - half_width, self.effect + half_width

    @property
    def p_value(self) -> float:
        """Two-sided, for an effect of zero."""
        return float(2 * stats.t.sf(abs(self.effect) / self.error, self.degrees))


def samples_and_splits(
    by_split: ArrayLike, by_sample: ArrayLike, groups: ArrayLike | None = None, fixed_splits: bool = False
) -> Estimate:
    """How much better one method is than another, from a data set that was split several times.

    The mean difference would come out otherwise with other samples, and with other splits of these samples. More
    splits only remove the second kind of luck. So its variance is taken as var(d_i) / N + s² / J, where d_i is sample
    i's mean difference, N the number of samples, and s² the variance of the J splits' mean differences.

    Parameters
    ----------
    by_split : array-like of shape (n_splits,)
        One method's accuracy minus the other's on each split, in points.
    by_sample : array-like of shape (n_samples,)
        The same for each sample, over the splits that test it. NaN for a sample that none tests.
    groups : array-like of shape (n_samples,), optional
        For samples that are not independent, such as one patient's. The groups then take the samples' place.
    fixed_splits : bool, default=False
        The splits were not drawn at random, and leave out each group in turn or have one test set. That drops s² / J.

    Returns
    -------
    Estimate
        With `effect`, `error` and `interval()`.

    Notes
    -----
    This is a rule of thumb and not a theorem; docs/claims.md shows its coverage in simulations. Methods that never
    disagree would have no error at all, so the error is never taken as less than what one sample is worth.

    Examples
    --------
    On 10 splits a method gains 1 or 3 points. All of that comes from 8 of the 400 samples.

    >>> from subspace_lab.experiments import samples_and_splits
    >>> gain = samples_and_splits([1, 3] * 5, [100] * 8 + [0] * 392)
    >>> gain.effect, [round(end, 1) for end in gain.interval()]
    (2.0, [0.2, 3.8])
    """
    splits, samples = np.asarray(by_split, dtype=float), pd.Series(np.asarray(by_sample, dtype=float))
    if groups is not None and np.shape(groups) != samples.shape:
        raise UsageError(f"groups has the shape {np.shape(groups)}, but there are {len(samples)} samples.")
    units = np.arange(len(samples)) if groups is None else np.asarray(groups)
    tested = samples.notna().to_numpy()
    n_samples = int(tested.sum())
    shares = ((samples - samples.mean())[tested] / n_samples).groupby(units[tested]).sum()
    degrees = len(shares) - 1 if fixed_splits else min(len(shares), len(splits)) - 1
    if degrees < 1:
        return Estimate(float(splits.mean()), np.nan, np.nan)
    variance = len(shares) * shares.var()  # var(d_i) / N, if each sample is its own group
    if not fixed_splits:
        variance += splits.var(ddof=1) / len(splits)
    return Estimate(float(splits.mean()), max(float(np.sqrt(variance)), 100 / n_samples), degrees)


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean effect on separate data sets, with Welch and Satterthwaite's degrees of freedom."""
    effects, errors, degrees = np.transpose(estimates)
    variances = (errors / len(estimates)) ** 2
    pooled_degrees = variances.sum() ** 2 / np.sum(variances**2 / degrees)
    return Estimate(float(effects.mean()), float(np.sqrt(variances.sum())), float(pooled_degrees))
