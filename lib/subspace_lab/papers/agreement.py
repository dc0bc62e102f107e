"""The papers' printed values, and the rule that compares ours with them."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from subspace_lab.errors import require, unknown
from subspace_lab.report.tables import NAMES, read_table

_FACE_KEYS = ["dataset", "classifier", "train_per_subject", "method"]
KEYS = {
    "huang_yin/table1": _FACE_KEYS,
    "huang_yin/table2": _FACE_KEYS,
    "qiao/table2": ["dataset", "method"],
    "qiao/table3": ["method", "unlabelled_per_subject"],
    "qiao/table4": ["dataset", "method"],
}
PAPER_SPLITS = {"huang_yin": 10, "qiao": 30}
FIXED_SPLITS = ("yale", "ar")
OUR_BASELINES = ["no reduction", "random projection", "whitened PCA"]  # what we add to the tables
JUDGED = ("match", "close", "differs")


def published(name: str) -> pd.DataFrame:
    """A table as printed.

    Parameters
    ----------
    name : str
        "huang_yin/table1" or "table2", "huang_yin/nlr", "huang_yin/settings", or "qiao/table1" to "table4".

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from subspace_lab.papers import published
    >>> published("qiao/table2").head(1)
      dataset  method   mean  plus_minus
    0    usps  LapLDA  84.58        0.84
    """
    folder = Path(__file__).with_name("published")
    if not (path := folder / f"{name.replace('/', '_')}.csv").is_file():
        raise unknown("published table", name, ["/".join(file.stem.rsplit("_", 1)) for file in folder.iterdir()])
    return read_table(path)


def method_names() -> list[str]:
    """Those that some table has already."""
    return [*{method: None for name in KEYS for method in published(name).method}, "1-NN", *OUR_BASELINES]


def verdict(gap: float, sd: float = np.nan, n: int = 1, n_paper: int | None = None) -> str:
    """Whether one of our means agrees with the printed one.

    A match is within 1 point or, with random splits, within the 95% range of a difference of two such means; but
    never beyond 3 points, which is the limit of "close".

    Parameters
    ----------
    gap : float
        Ours minus the paper's, in points.
    sd : float, optional
        The standard deviation over our splits.
    n : int, default=1
        Our number of splits.
    n_paper : int, optional
        The paper's number of random splits. None where the splits are fixed.

    Returns
    -------
    {"match", "close", "differs"}

    Examples
    --------
    >>> from subspace_lab.papers import verdict
    >>> verdict(1.5), verdict(1.5, sd=2.5, n=10, n_paper=10), verdict(-3.2)
    ('close', 'match', 'differs')
    """
    allowed = 1.0
    if n_paper and n > 1:
        allowed = float(np.clip(stats.t.ppf(0.975, n - 1) * sd * np.sqrt(1 / n + 1 / n_paper), 1, 3))
    size = round(abs(gap), 6)
    if size <= allowed:
        return "match"
    return "close" if size <= 3 else "differs"


def _random_splits_in_paper(name: str, dataset: object) -> int | None:
    return None if dataset in FIXED_SPLITS else PAPER_SPLITS[name.partition("/")[0]]


def provisional(name: str, table: pd.DataFrame) -> pd.Series:
    """Which verdicts rest on fewer random splits than the paper's."""
    needed = [_random_splits_in_paper(name, row.get("dataset")) or 0 for _, row in table.iterrows()]
    return table.verdict.isin(JUDGED) & (table.n_splits.astype(int) < needed)


def comparable(table: pd.DataFrame, **keys: object) -> pd.DataFrame:
    """The cells that may be held against the paper, of those whose keys have the given value or values."""
    cells = table[table.verdict.isin(JUDGED)]
    for key, value in keys.items():
        cells = cells[cells[key].isin(value if isinstance(value, list) else [value])]
    require(len(cells), "cells that were computed on the paper's data and with its settings")
    return cells


def score_table(name: str, scores: pd.DataFrame) -> pd.DataFrame:
    """Every cell of a published table, and any further ones in `scores`, with a verdict.

    Parameters
    ----------
    name : str
        A table of scores, as for `published`.
    scores : DataFrame
        One row per cell and split: the table's key columns, `score`, `data` (the data set's origin), and optionally
        `as_published`, false where a setting departs from the paper's.

    Returns
    -------
    DataFrame
        The keys, `published`, `ours`, `sd`, `n_splits`, `data` and `verdict`.

    Examples
    --------
    >>> import pandas as pd
    >>> from subspace_lab.papers import score_table
    >>> scores = pd.DataFrame({"dataset": "usps", "method": "LapLDA", "data": "real", "score": [84.0, 85.0]})
    >>> score_table("qiao/table2", scores)[["method", "published", "ours", "verdict"]].head(2)
         method  published  ours  verdict
    0    LapLDA      84.58  84.5    match
    1  LapLDAcv        NaN   NaN  not run
    """
    keys, paper = KEYS[name], published(name)
    if scores.empty:
        scores = pd.DataFrame(columns=[*keys, "score", "data"])
    scores = scores.astype({**paper.dtypes[keys].to_dict(), "score": float})
    scores["comparable"] = (scores.data == "real") & scores.get("as_published", True)
    ours = scores.groupby(keys, sort=False, dropna=False, as_index=False).agg(
        ours=("score", "mean"),
        sd=("score", "std"),
        n_splits=("score", "size"),
        data=("data", "first"),
        comparable=("comparable", "all"),
    )
    cells = pd.concat([paper[keys], ours[keys]]).drop_duplicates()
    table = cells.merge(paper[[*keys, "mean"]], "left", keys, indicator="printed").merge(ours, "left", keys)

    def judge(row: pd.Series) -> str:
        if pd.isna(row.ours):
            return "not run"
        if not row.comparable or row.printed != "both":
            return "not comparable"
        if pd.isna(row["mean"]):
            return "not published"
        n_paper = _random_splits_in_paper(name, row.get("dataset"))
        return verdict(row.ours - row["mean"], row.sd, int(row.n_splits), n_paper)

    table = table.assign(
        published=table["mean"],
        verdict=table.apply(judge, axis=1),
        n_splits=table.n_splits.fillna(0).astype(int),
        data=table.data.fillna("missing").replace("user", "real"),
    )
    return table[[*keys, "published", "ours", "sd", "n_splits", "data", "verdict"]]


def split_table(name: str, scores: pd.DataFrame) -> pd.DataFrame:
    """The columns of `scores` that are kept beside a `score_table`."""
    chosen = [column for column in scores if column == "dimensions" or column.startswith("best_")]
    splits = scores[[*KEYS[name], "split", "score", "data", *chosen]]
    return splits.astype(published(name).dtypes[KEYS[name]].to_dict()).replace({"data": {"user": "real"}})


def gaps_by_reading(name: str, scores: pd.DataFrame) -> pd.DataFrame:
    """For each value of the column `reading`: ours minus the published value, averaged by data set and in size."""
    cells = {}
    for reading, rows in scores.groupby("reading", sort=False):
        cells[reading] = comparable(score_table(name, rows)).assign(gap=lambda table: table.ours - table.published)
    gaps = pd.concat(cells, names=["reading", None]).reset_index("reading")
    column = "dataset" if gaps.get("dataset", pd.Series()).nunique() > 1 else "method"
    table = gaps.pivot_table("gap", "reading", column, sort=False).rename(columns=NAMES).rename_axis(columns=None)
    return table.assign(**{"mean size": gaps.gap.abs().groupby(gaps.reading).mean()})
