"""The statistics behind the paper's tables, as far as the printed numbers reveal them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from subspace_lab.methods.base import Array
from subspace_lab.papers.agreement import published

ROW = ["dataset", "classifier", "train_per_subject"]  # the keys of a row of Table 1 or 2
RUNS = {"orl": 10, "yale": 11, "ar": 4, "pie": 10}
# Each of Yale's 11 runs scores a whole number of 15 faces, so their mean absolute deviation is a multiple of this.
YALE_STEP = 100 / 15 * 2 / 11**2


def paper_p_value(gap: ArrayLike, spread_a: ArrayLike, spread_b: ArrayLike, n: ArrayLike) -> Array:
    """Huang & Yin's test, as recovered from their tables: one-sided, unpaired, with 2n - 1 degrees of freedom.

    `gap` is the difference of two means, each over `n` runs, and the spreads are those printed beside them.
    """
    error = np.hypot(spread_a, spread_b) / np.sqrt(n)
    return stats.t.sf(np.abs(gap) / np.maximum(error, 1e-12), 2 * np.asarray(n) - 1)


def p_against_best(scores: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    """Each method against the best of its row, by `paper_p_value` on standard deviations. `within` makes a row.

    For each row and method there is `mean`, `sd`, `n`, whether it is the `best`, and for the others a `p_value`.
    """
    cells = scores.groupby([*within, "method"], sort=False, dropna=False).score.agg(mean="mean", sd="std", n="size")
    cells = cells.reset_index()
    leaders = cells.assign(mean=cells["mean"].round(9)).groupby(within, dropna=False)["mean"].transform("idxmax")
    best, is_best = cells.loc[leaders].set_index(cells.index), leaders == cells.index
    p_values = paper_p_value(best["mean"] - cells["mean"], best.sd, cells.sd, cells.n)
    return cells.assign(p_value=np.where(is_best, np.nan, p_values), best=is_best)


def mean_absolute_deviation(scores: pd.Series) -> float:
    """The spread that the tables seem to print under the name of a standard deviation."""
    return float((scores - scores.mean()).abs().mean())


def fits_yale_deviation(spreads: pd.Series) -> pd.Series:
    """Which spreads, printed to two decimals, could be a mean absolute deviation of Yale's runs."""
    return (spreads - YALE_STEP * np.round(spreads / YALE_STEP)).abs() <= 0.00501


def printed_cells() -> pd.DataFrame:
    """Tables 1 and 2 in one, with the column `table`."""
    tables = [published(f"huang_yin/table{number}").assign(table=number) for number in (1, 2)]
    return pd.concat(tables, ignore_index=True)


def recomputed_p_values(n_runs: int | None = None) -> pd.DataFrame:
    """The printed cells with a p-value: that value `recomputed` from them, and whether it is `found` within 15%.

    The number of runs is by default each data set's own.
    """
    cells, row = printed_cells(), ["table", *ROW]
    best = cells[cells.p_value.isna()][[*row, "mean", "plus_minus"]]
    tests = cells.dropna(subset="p_value").merge(best, on=row, suffixes=("", "_best"))
    n = n_runs or tests.dataset.map(RUNS)
    recomputed = paper_p_value(tests.mean_best - tests["mean"], tests.plus_minus, tests.plus_minus_best, n)
    near = np.abs(recomputed - tests.p_value) <= 0.15 * tests.p_value
    return tests.assign(recomputed=recomputed, found=np.where(tests.p_value == 0, recomputed < 1e-15, near))


def p_against_baseline(scores: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """`paper_p_value` for each method against one in every row: on mean absolute deviations (`mad`) and on `sd`."""
    groups = scores.groupby([*ROW, "method"], dropna=False).score
    cells = groups.agg(mean="mean", sd="std", n="size", mad=mean_absolute_deviation).reset_index()
    is_baseline = cells.method == baseline
    pairs = cells[~is_baseline].merge(cells[is_baseline], on=ROW, suffixes=("", "_baseline"))
    gap = pairs["mean"] - pairs.mean_baseline
    return pairs[[*ROW, "method"]].assign(
        mad=paper_p_value(gap, pairs.mad, pairs.mad_baseline, pairs.n),
        sd=paper_p_value(gap, pairs.sd, pairs.sd_baseline, pairs.n),
    )
