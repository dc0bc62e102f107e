"""The printed tables, the rule that holds one of our cells against theirs, and many cells in words and pictures."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from subspace_lab.errors import require, unknown
from subspace_lab.report.plots import BLACK, BLUE, COLOURS, GREY, MARKERS
from subspace_lab.report.tables import read_table

OUR_BASELINES = ["no reduction", "random projection", "whitened PCA"]  # what we add to the tables
JUDGED = ("match", "close", "differs")


def published(name: str) -> pd.DataFrame:
    """A table as printed.

    Parameters
    ----------
    name : str
        "huang_yin/table1" or "table2", "huang_yin/nlr", "huang_yin/settings", or "qiao/table1" to "table4".

    Examples
    --------
    >>> from subspace_lab.papers import published
    >>> published("qiao/table2").head(1)
      dataset  method   mean  plus_minus
    0    usps  LapLDA  84.58        0.84
    """
    files = {f"{path.parts[-3]}/{path.stem}": path for path in sorted(Path(__file__).parent.glob("*/printed/*.csv"))}
    if name not in files:
        raise unknown("published table", name, list(files))
    return read_table(files[name])


def verdict(gap: float, sd: float = np.nan, n: int = 1, n_paper: int | None = None) -> str:
    """Whether our mean over `n` splits agrees with the printed one over `n_paper`, which is None for fixed splits.

    A match is within 1 point or, with random splits, within the 95% range of a difference of two such means; but
    never beyond 3 points, which is the limit of "close".
    """
    allowed = 1.0
    if n_paper and n > 1:
        allowed = float(np.clip(stats.t.ppf(0.975, n - 1) * sd * np.sqrt(1 / n + 1 / n_paper), 1, 3))
    size = round(abs(gap), 6)
    if size <= allowed:
        return "match"
    return "close" if size <= 3 else "differs"


def comparable(table: pd.DataFrame, **keys: object) -> pd.DataFrame:
    """The cells that may be held against the paper, of those whose keys have the given value or values."""
    cells = table[table.verdict.isin(JUDGED)]
    for key, value in keys.items():
        cells = cells[cells[key].isin(value if isinstance(value, list) else [value])]
    require(len(cells), "cells that were computed on the paper's data and with its settings")
    return cells


def agreement_summary(table: pd.DataFrame) -> str:
    """One computed sentence on how the verdicts of a `score_table` or the `scorecard` came out."""
    judged = table[table.verdict.isin(JUDGED)]
    if judged.empty:
        return "No cell can be compared with the paper: that needs the real data and the paper's settings."
    counts, gap = judged.verdict.value_counts(), np.abs(judged.ours - judged.published)
    match, close, differs = (counts.get(word, 0) for word in JUDGED)
    return (
        f"Of {len(judged)} comparable cells, {match} match, {close} more are close and {differs} "
        f"{'differs' if differs == 1 else 'differ'}: {(match + close) / len(judged):.0%} lie within 3 points of the "
        f"paper, and the median gap is {gap.median():.2f} points."
    )


def tally(card: pd.DataFrame) -> pd.DataFrame:
    """Counts of the verdicts and the median gap, per table and in all."""

    def line(rows: pd.DataFrame) -> dict[str, float]:
        counts = {word: int((rows.verdict == word).sum()) for word in (*JUDGED, "not comparable", "not run")}
        gaps = (rows.ours - rows.published)[rows.verdict.isin(JUDGED)].abs()
        return {"published": len(rows), **counts, "median gap": gaps.median() if len(gaps) else float("nan")}

    lines = {name: line(rows) for name, rows in card.groupby("table", sort=False)}
    return pd.DataFrame.from_dict({**lines, "all": line(card)}, orient="index")


def agreement_plot(ax: Axes, table: pd.DataFrame, what: str = "accuracy (%)") -> None:
    """Ours against the published value for each cell with a verdict, over bands of 1 and 3 points."""
    cells = table[table.verdict.isin(JUDGED)]
    ax.set(xlabel=f"published {what}", ylabel=f"our {what}", aspect="equal")
    if cells.empty:
        ax.text(0.5, 0.5, "No cell is comparable with the paper", ha="center", transform=ax.transAxes)
        ax.set(xticks=[], yticks=[])
        return
    both = cells[["published", "ours"]].to_numpy(float)
    ends = np.array([both.min() - 1.5, both.max() + 1.5])
    for points, shade, words in ((3, "#EFEFEF", "within 3 points"), (1, "#D8D8D8", "within 1 point")):
        ax.fill_between(ends, ends - points, ends + points, color=shade, linewidth=0, label=words, zorder=0)
    for name, group in cells.groupby("method", sort=False):
        colour, marker = COLOURS[name], MARKERS[name]
        ax.scatter(group.published, group.ours, 22, colour, marker=marker, linewidths=0.4, edgecolors="w", label=name)
    ax.set(xlim=ends, ylim=ends)
    ax.legend(loc="upper left", handletextpad=0.4, labelspacing=0.3)


def contrast_plot(ax: Axes, cells: pd.DataFrame, title: str) -> None:
    """Ours against the published value, for the rows of `centred`."""
    ax.axline((0, 0), slope=1, color=BLACK, linewidth=0.8, label="perfect agreement")
    ax.axhline(0, color=GREY, linewidth=0.8, linestyle="--", label="blind guess")
    ax.scatter(cells.published, cells.ours, 24, BLUE, linewidths=0.4, edgecolors="white")
    reach = 1.1 * cells[["ours", "published"]].abs().max(axis=None) + 0.1
    ax.set(title=title, xlabel="published (points)", ylabel="ours (points)", xlim=(-reach, reach), ylim=(-reach, reach))
