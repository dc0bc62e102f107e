"""All papers together: their tables and claims by name, and the scorecard of every published result.

A paper is a folder beside this file. It has a `TITLE`, `TABLES` and `CLAIMS`, and its values in `printed/`.
"""

import pkgutil
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

import pandas as pd

from subspace_lab.papers import today
from subspace_lab.papers.agreement import JUDGED, comparable
from subspace_lab.papers.claims import Claim
from subspace_lab.papers.experiment import Experiment
from subspace_lab.places import FIGURES
from subspace_lab.report.tables import NAMES, read_table

_FOLDERS = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.ispkg]
PAPERS = {name: import_module(f"{__package__}.{name}") for name in _FOLDERS}
TABLES: dict[str, Experiment] = {table.table: table for paper in PAPERS.values() for table in paper.TABLES}
TITLES = {name: table.title for name, table in TABLES.items()}
_CLAIMS = [entry for paper in [*PAPERS.values(), today] for entry in paper.CLAIMS.items()]
CLAIMS: dict[str, Claim] = dict(sorted(_CLAIMS, key=lambda entry: entry[1].made_by == "us"))  # the papers' own first

ROW = ["table", *dict.fromkeys(key for table in TABLES.values() for key in table.row)]  # of the scorecard
MEASURES = ["rows", "error", "blind_error", "error_ratio", "winner_trails", "blind_trails"]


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
    return TABLES[name].cells(scores)


def scorecard(results_dir: Path | str, as_run: bool = False) -> pd.DataFrame:
    """One row per published score.

    Parameters
    ----------
    results_dir : path
        The `figures` folder of a run. The cells of a table that is not there read "not run".
    as_run : bool, default=False
        Take the tables as their authors probably ran them. Only some have such a form.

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
    paths = {name: Path(results_dir) / f"{name}{'_as_run' if as_run else ''}.csv" for name in TABLES}
    return joined({name: read_table(path) for name, path in paths.items() if path.is_file()})


def joined(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The scorecard of these `score_table`s, by the name of the published table."""
    parts = []
    for name, experiment in TABLES.items():
        table = experiment.cells(pd.DataFrame())
        if name in tables:  # which may lack some methods
            table = pd.concat([tables[name], table]).drop_duplicates(experiment.keys)
        table = experiment.named(table)
        parts.append(table.assign(table=name, provisional=experiment.provisional(table)).dropna(subset="published"))
    columns = [*ROW, "method", "published", "ours", "sd", "n_splits", "data", "verdict", "provisional"]
    return pd.concat(parts, ignore_index=True)[columns]


def printed_for(claim: Claim) -> pd.DataFrame | None:
    """The paper's cells behind a claim, as accuracies in the column `printed`. None if it rests on no printed table."""
    if not set(claim.records) <= set(TABLES):
        return None
    parts = []
    for experiment in (TABLES[name] for name in claim.records):
        cells = experiment.named(experiment.printed.dropna(subset="mean"))
        parts.append(cells.assign(printed=100 - cells["mean"] if experiment.is_error else cells["mean"]))
    return pd.concat(parts, ignore_index=True)


def gaps_by_reading(name: str, scores: pd.DataFrame) -> pd.DataFrame:
    """For each value of the column `reading`: ours minus the published value, averaged by data set and in size."""
    cells = {}
    for reading, rows in scores.groupby("reading", sort=False):
        cells[reading] = comparable(score_table(name, rows)).assign(gap=lambda table: table.ours - table.published)
    gaps = pd.concat(cells, names=["reading", None]).reset_index("reading")
    column = "dataset" if gaps.get("dataset", pd.Series()).nunique() > 1 else "method"
    table = gaps.pivot_table("gap", "reading", column, sort=False).rename(columns=NAMES).rename_axis(columns=None)
    return table.assign(**{"mean size": gaps.gap.abs().groupby(gaps.reading).mean()})


# The papers are about the differences between methods, while most of a cell's value is how hard its row is.


def centred(card: pd.DataFrame) -> pd.DataFrame:
    """A scorecard's comparable cells, with `ours` and `published` as points of accuracy above their row's mean."""
    cells = card[card.verdict.isin(JUDGED)].copy()
    cells["row"] = cells.groupby(ROW, dropna=False).ngroup()
    cells = cells[cells.groupby("row").row.transform("size") > 1]
    is_error = cells.table.isin([name for name, table in TABLES.items() if table.is_error])
    for side in ("ours", "published"):
        accuracy = cells[side].mask(is_error, 100 - cells[side]).astype(float)
        cells[side] = (accuracy - accuracy.groupby(cells.row).transform("mean")).round(6)
    return cells


def on_differences(card: pd.DataFrame) -> pd.DataFrame:
    """For each table: how well `ours` foretells the differences in `published`, beside a guess blind to the method.

    That guess is that all methods of a row do alike. `error` and `blind_error` are mean absolute errors in points,
    and `error_ratio`, the one over the other, is the *relative error*. `winner_trails` is how far our best method lies
    behind the best in the paper's row, and `blind_trails` how far a random one does. Tied winners of ours are averaged.
    """
    lines = {}
    for name, cells in centred(card).groupby("table", sort=False):
        best = cells.groupby("row")[["ours", "published"]].transform("max")
        behind = best.published - cells.published
        error, blind_error = (cells.ours - cells.published).abs().mean(), cells.published.abs().mean()
        lines[name] = {
            "rows": cells.row.nunique(),
            "error": error,
            "blind_error": blind_error,
            "error_ratio": error / blind_error if blind_error else float("nan"),
            "winner_trails": behind[cells.ours == best.ours].groupby(cells.row).mean().mean(),
            "blind_trails": behind.groupby(cells.row).mean().mean(),
        }
    return pd.DataFrame.from_dict(lines, orient="index", columns=MEASURES).rename_axis("table")


def agreement_by_reading(name: str, readings: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """How well the table `name` comes back, from the scores under each reading."""
    lines = {}
    for reading, scores in readings.items():
        cells = comparable(joined({name: score_table(name, scores)}))
        gaps, differences = (cells.ours - cells.published).abs(), on_differences(cells).iloc[0]
        lines[reading] = {
            "cells": len(cells),
            "within 3 points": (cells.verdict != "differs").sum(),
            "largest gap": gaps.max(),
            "relative error": differences.error_ratio,
            "our winner trails by": differences.winner_trails,
        }
    return pd.DataFrame.from_dict(lines, orient="index")


def between_seeds(seeds: pd.DataFrame) -> pd.DataFrame:
    """`on_differences` with another seed of ours in the paper's place, from the table of beyond/second_seed."""
    return on_differences(seeds.assign(published=seeds.second_with_the_papers_splits))


def differences(results_dir: Path) -> pd.DataFrame:
    """`on_differences` of a run's tables, then of those as run, and then between two seeds.

    A plain run has no second seed, so the reference run's two may stand in.
    """
    seeds = results_dir / "beyond/second_seed.csv"
    as_run = on_differences(scorecard(results_dir, as_run=True))
    by_seed = between_seeds(read_table(seeds if seeds.is_file() else FIGURES / "beyond/second_seed.csv"))
    others = [as_run.drop(columns="rows").add_prefix("as_run_"), by_seed.drop(columns="rows").add_prefix("seeds_")]
    return on_differences(scorecard(results_dir)).join(others[0]).join(others[1])
