"""Every published result of both papers, with its verdict."""

from pathlib import Path

import pandas as pd

from subspace_lab.report.agreement import JUDGED, KEYS, provisional, read_table, score_table

COLUMNS = [
    "table", "dataset", "classifier", "train_per_subject", "unlabelled_per_subject", "method",
    "published", "ours", "sd", "n_splits", "data", "verdict", "provisional",
]  # fmt: skip


def scorecard(results_dir: Path | str) -> pd.DataFrame:
    """One row per published score. A table that is not in `results_dir` reads "not run"."""
    tables = []
    for name in KEYS:
        path = Path(results_dir) / f"{name}.csv"
        table = read_table(path) if path.is_file() else score_table(name, pd.DataFrame())
        table = table.assign(table=name, provisional=provisional(name, table))
        tables.append(table.assign(dataset=table.get("dataset", "pie-frontal")).dropna(subset="published"))
    return pd.concat(tables, ignore_index=True)[COLUMNS]


def tally(card: pd.DataFrame) -> pd.DataFrame:
    """Counts of the verdicts and the median gap, per table and in all."""

    def line(rows: pd.DataFrame) -> dict[str, float]:
        counts = {word: int((rows.verdict == word).sum()) for word in (*JUDGED, "not comparable", "not run")}
        gaps = (rows.ours - rows.published)[rows.verdict.isin(JUDGED)].abs()
        return {"published": len(rows), **counts, "median gap": gaps.median() if len(gaps) else float("nan")}

    lines = {name: line(rows) for name, rows in card.groupby("table", sort=False)}
    return pd.DataFrame.from_dict({**lines, "all": line(card)}, orient="index")
