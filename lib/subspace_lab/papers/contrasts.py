"""Agreement on the differences between methods, which is what the papers are about.

Most of a cell's value is how hard its row is. So each row's mean is taken away, from ours and from the paper's.
"""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from subspace_lab.papers.agreement import JUDGED
from subspace_lab.papers.summary import TITLES
from subspace_lab.report.plots import BLACK, BLUE, GREEN, GREY, INDIGO, ORANGE, PINK, SILVER

ROW = ["table", "dataset", "classifier", "train_per_subject", "unlabelled_per_subject"]  # of the scorecard
MEASURES = ["rows", "error", "blind_error", "error_ratio", "same_winner", "blind_winner"]


def centred(card: pd.DataFrame) -> pd.DataFrame:
    """A scorecard's comparable cells, with `ours` and `published` as points of accuracy above their row's mean."""
    cells = card[card.verdict.isin(JUDGED)].copy()
    cells["row"] = cells.groupby(ROW, dropna=False).ngroup()
    cells = cells[cells.groupby("row").row.transform("size") > 1]
    for side in ("ours", "published"):
        accuracy = cells[side].where(cells.table != "qiao/table3", 100 - cells[side]).astype(float)
        cells[side] = (accuracy - accuracy.groupby(cells.row).transform("mean")).round(6)
    return cells


def on_differences(card: pd.DataFrame) -> pd.DataFrame:
    """For each table: how well `ours` foretells the differences in `published`, beside a guess blind to the method.

    That guess is that all methods of a row do alike. `error` and `blind_error` are mean absolute errors in points.
    `same_winner` is the share (%) of rows whose best method we name, and `blind_winner` the share for naming one at
    random. Where several of ours tie, one of them is named at random.
    """
    lines = {}
    for name, cells in centred(card).groupby("table", sort=False):
        we_name, wins = (cells[side] == cells.groupby("row")[side].transform("max") for side in ("ours", "published"))
        error, blind_error = (cells.ours - cells.published).abs().mean(), cells.published.abs().mean()
        lines[name] = {
            "rows": cells.row.nunique(),
            "error": error,
            "blind_error": blind_error,
            "error_ratio": error / blind_error if blind_error else float("nan"),
            "same_winner": 100 * wins[we_name].groupby(cells.row).mean().mean(),
            "blind_winner": 100 * wins.groupby(cells.row).mean().mean(),
        }
    return pd.DataFrame.from_dict(lines, orient="index", columns=MEASURES).rename_axis("table")


def between_seeds(seeds: pd.DataFrame) -> pd.DataFrame:
    """`on_differences` with another seed of ours in the paper's place, from the table of beyond/second_seed."""
    return on_differences(seeds.assign(published=seeds.second_with_the_papers_splits))


def contrast_plot(ax: Axes, cells: pd.DataFrame, title: str) -> None:
    """Ours against the published value, for the rows of `centred`."""
    ax.set(title=title, xlabel="published, above the row's mean (points)", ylabel="ours, above the row's mean (points)")
    if cells.empty:
        ax.text(0.5, 0.5, "No cell is comparable with the paper", ha="center", transform=ax.transAxes)
        ax.set(xticks=[], yticks=[])
        return
    ax.axline((0, 0), slope=1, color=BLACK, linewidth=0.8, label="perfect agreement")
    ax.axhline(0, color=GREY, linewidth=0.8, linestyle="--", label="blind guess")
    for (name, rows), colour, marker in zip(cells.groupby("table"), [GREEN, PINK, INDIGO], "os^"):
        style: dict[str, Any] = {"marker": marker, "linewidths": 0.4, "edgecolors": "white"}
        ax.scatter(rows.published, rows.ours, 24, colour, label=f"Table {name[-1]}", **style)
    reach = 1.08 * cells[["ours", "published"]].abs().max(axis=None) + 0.1
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach))
    ax.legend(loc="upper left", handletextpad=0.4, labelspacing=0.3)


def contrast_bars(left: Axes, right: Axes, agreement: pd.DataFrame) -> None:
    """`on_differences` beside the blind guess and beside `between_seeds`, whose columns start with "seeds_"."""
    places = np.arange(len(agreement))
    bars = [
        ("blind guess", SILVER, np.ones(len(agreement)), agreement.blind_winner),
        ("ours against the paper", BLUE, agreement.error_ratio, agreement.same_winner),
        ("one seed of ours against another", ORANGE, agreement.seeds_error_ratio, agreement.seeds_same_winner),
    ]
    for offset, (name, colour, ratios, winners) in zip([-0.27, 0, 0.27], bars):
        left.bar_label(
            left.barh(places + offset, ratios, 0.27, color=colour, label=name), fmt="%.2f", size=7.5, padding=2
        )
        right.bar_label(right.barh(places + offset, winners, 0.27, color=colour), fmt="%.0f", size=7.5, padding=2)
    limits = (max(len(agreement), 1) - 0.5, -0.5)
    left.set_yticks(
        places, [TITLES[name].replace(", Zhang & Chen", " et al.").replace(", ", "\n") for name in agreement.index]
    )
    left.set(xlabel="error, over the blind guess's (less is better)", ylim=limits)
    left.margins(x=0.1)
    right.set(xlabel="rows with the same winner (%)", ylim=limits, yticks=[], xlim=(0, 110))
    left.legend(loc="lower left", bbox_to_anchor=(0, 1), labelspacing=0.2, borderaxespad=0)
