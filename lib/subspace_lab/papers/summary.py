"""Every published result of both papers with its verdict, and their count."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from subspace_lab.papers.agreement import JUDGED, KEYS, provisional, score_table
from subspace_lab.report.tables import read_table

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
