"""The papers' printed values, and the rule that compares ours with them."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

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
JUDGED = ("match", "close", "differs")


def read_table(path: Path) -> pd.DataFrame:
    """A CSV of results. Only an empty cell is missing, and counts stay whole numbers."""
    counts = dict.fromkeys(("train_per_subject", "unlabelled_per_subject", "n_splits"), "Int64")
    return pd.read_csv(path, dtype={**counts, "dataset": str}, keep_default_na=False, na_values=[""])


def published(name: str) -> pd.DataFrame:
    """A table as printed: "huang_yin/table1", "huang_yin/nlr", "huang_yin/settings", "qiao/table3" and so on."""
    return read_table(Path(__file__).with_name("published") / f"{name.replace('/', '_')}.csv")


def verdict(gap: float, sd: float = np.nan, n: int = 1, n_paper: int | None = None) -> str:
    """ "match", "close" or "differs" for a gap in points. `n_paper` is None where the splits are fixed.

    A match is within 1 point or, with random splits, within the 95% range of a difference of two such means; but
    never beyond 3 points, which is the limit of "close".
    """
    allowed = 1.0
    if n_paper and n > 1:
        allowed = float(np.clip(stats.t.ppf(0.975, n - 1) * sd * np.sqrt(1 / n + 1 / n_paper), 1, 3))
    size = round(abs(gap), 6)
    return "match" if size <= allowed else "close" if size <= 3 else "differs"


def _random_splits_in_paper(name: str, dataset: object) -> int | None:
    return None if dataset in FIXED_SPLITS else PAPER_SPLITS[name.partition("/")[0]]


def provisional(name: str, table: pd.DataFrame) -> pd.Series:
    """Which verdicts rest on fewer random splits than the paper's."""
    needed = [_random_splits_in_paper(name, row.get("dataset")) or 0 for _, row in table.iterrows()]
    return table.verdict.isin(JUDGED) & (table.n_splits.astype(int) < needed)


def score_table(name: str, scores: pd.DataFrame) -> pd.DataFrame:
    """Every cell of a published table, and any further ones in `scores`, with a verdict.

    `scores` has one row per cell and split: the table's key columns, `score`, `data` (the data set's origin), and
    optionally `as_published`, false where a setting departs from the paper's.
    """
    keys, paper = KEYS[name], published(name)
    if scores.empty:
        scores = pd.DataFrame(columns=[*keys, "score", "data"])
    scores = scores.astype({**paper.dtypes[keys].to_dict(), "score": float})
    scores["comparable"] = (scores.data == "real") & scores.get("as_published", True)
    ours = scores.groupby(keys, sort=False, dropna=False).agg(
        ours=("score", "mean"), sd=("score", "std"), n_splits=("score", "size"),
        data=("data", "first"), comparable=("comparable", "all"),
    ).reset_index()  # fmt: skip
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
