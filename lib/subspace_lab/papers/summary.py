"""Every published result of both papers with its verdict, their count, and the main claims in one picture."""

from collections.abc import Collection, Mapping
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from subspace_lab.papers.agreement import JUDGED, KEYS, provisional, score_table
from subspace_lab.report.plots import BLACK, BLUE
from subspace_lab.report.tables import read_table, with_interval

_CELL = ["table", "dataset", "classifier", "train_per_subject", "unlabelled_per_subject", "method"]
COLUMNS = [*_CELL, "published", "ours", "sd", "n_splits", "data", "verdict", "provisional"]
PAPERS = {"huang_yin": "Huang & Yin", "qiao": "Qiao, Zhang & Chen"}
TITLES = {name: f"{PAPERS[name.partition('/')[0]]}, Table {name[-1]}" for name in KEYS}


def scorecard(results_dir: Path | str) -> pd.DataFrame:
    """One row per published score.

    Parameters
    ----------
    results_dir : path
        The `figures` folder of a run. The cells of a table that is not there read "not run".

    Returns
    -------
    DataFrame
        The rows of every `score_table`, with the `table` and whether the verdict is `provisional`.

    Examples
    --------
    >>> from subspace_lab.papers import scorecard
    >>> scorecard("no-such-run/figures").verdict.value_counts().to_dict()
    {'not run': 322}
    """
    paths = {name: Path(results_dir) / f"{name}.csv" for name in KEYS}
    return joined({name: read_table(path) for name, path in paths.items() if path.is_file()})


def joined(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The scorecard of these `score_table`s, by the name of the published table."""
    parts = []
    for name in KEYS:
        table = tables[name] if name in tables else score_table(name, pd.DataFrame())
        table = table.assign(table=name, provisional=provisional(name, table))
        if "dataset" not in table:  # Qiao's Table 3 has only one
            table["dataset"] = "pie-frontal"
        parts.append(table.dropna(subset="published"))
    return pd.concat(parts, ignore_index=True)[COLUMNS]


def tally(card: pd.DataFrame) -> pd.DataFrame:
    """Counts of the verdicts and the median gap, per table and in all."""

    def line(rows: pd.DataFrame) -> dict[str, float]:
        counts = {word: int((rows.verdict == word).sum()) for word in (*JUDGED, "not comparable", "not run")}
        gaps = (rows.ours - rows.published)[rows.verdict.isin(JUDGED)].abs()
        return {"published": len(rows), **counts, "median gap": gaps.median() if len(gaps) else float("nan")}

    lines = {name: line(rows) for name, rows in card.groupby("table", sort=False)}
    return pd.DataFrame.from_dict({**lines, "all": line(card)}, orient="index")


def turned(verdicts: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    """Rows of `LabBook.verdicts`, in which the gains of the claims with these names are those of the other side."""
    other = verdicts.assign(effect=-verdicts.effect, low=-verdicts.high, high=-verdicts.low)
    other["decided_by"] = verdicts.decided_by.replace(r"^([^,]+) against ([^,]+)", r"\2 against \1", regex=True)
    return verdicts.mask(verdicts.name.isin(names), other, axis=0)


def claims_plot(ax: Axes, verdicts: pd.DataFrame, title: str) -> None:
    """Rows of `LabBook.verdicts` as dots with intervals, each beside its claim, verdict and deciding comparison."""
    margin = verdicts.margin.max()
    ax.axvspan(0, margin, color="#E6E6E6", linewidth=0, label=f"margin of {margin:g} points")
    ax.axvline(0, color=BLACK, linewidth=0.8)
    ax.hlines(range(len(verdicts)), verdicts.low, verdicts.high, BLUE, label="95% interval")
    ax.plot(verdicts.effect, range(len(verdicts)), "o", color=BLUE, markersize=5, label="gain")
    labels = []
    for row in verdicts.itertuples():
        gain = "" if pd.isna(row.effect) else f": {row.decided_by}, {with_interval(row.effect, row.low, row.high)}"
        labels.append(f"{row.claim}\n{row.verdict.upper()}{gain}")
    ax.set_yticks(range(len(verdicts)), labels, size=8.5)
    ax.tick_params(axis="y", length=0)
    ax.set(title=title, ylim=(len(verdicts) - 0.5, -0.5))
