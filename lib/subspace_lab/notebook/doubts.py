"""Why a rerun can give no verdict on a paper. A table that is saved under such doubts keeps them in a file."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from subspace_lab.kinds import plain
from subspace_lab.papers.agreement import KEYS, provisional, published
from subspace_lab.report.tables import read_table

STANDIN, CHANGED, FEW_SPLITS = "stand-in data", "changed settings", "too few splits"


class Doubt(NamedTuple):
    reason: str
    detail: str


def of_values(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> list[Doubt]:
    """The parameters that are not those of the reference run."""
    return [
        Doubt(CHANGED, f"{name} = {plain(value)!r}, not {defaults[name]!r}")
        for name, value in values.items()
        if name in defaults and plain(value) != defaults[name]
    ]


def changes_in(scores: pd.DataFrame) -> list[str]:
    """What `Experiment.run` noted."""
    texts = scores.changes.unique() if "changes" in scores else []
    return list(dict.fromkeys(line for text in texts for line in text.splitlines()))


def of_table(name: str, table: pd.DataFrame) -> list[Doubt]:
    """How a `score_table` differs from the paper's whole experiment. AR, which few can have, may be missing."""
    left_out = table.ours.isna() & table.published.notna() & (table.get("dataset") != "ar")
    other = (table.verdict == "not comparable") & (table.data == "real") & table.method.isin(published(name).method)
    doubts = []
    if left_out.any():
        doubts.append(Doubt(CHANGED, f"{left_out.sum()} of the published cells were not run"))
    if other.any():
        doubts.append(Doubt(CHANGED, f"{other.sum()} cells are not the paper's"))
    if provisional(name, table).any():
        doubts.append(Doubt(FEW_SPLITS, "fewer random splits than in the paper"))
    return doubts


def _beside(table: Path) -> Path:
    return table.with_name(f"{table.name.rpartition('.csv')[0]}.doubts.json")


def write(doubts: Iterable[Doubt], table: Path) -> None:
    if entries := [doubt._asdict() for doubt in doubts]:
        _beside(table).write_text(json.dumps(entries, indent=1) + "\n", encoding="utf-8")
    else:
        _beside(table).unlink(missing_ok=True)


def read(folder: Path, name: str) -> list[Doubt]:
    """Those saved with a table, and those that show in the table of scores to which it belongs."""
    saved = _beside(folder / f"{name}.csv")
    doubts = [Doubt(**entry) for entry in json.loads(saved.read_bytes())] if saved.is_file() else []
    for scores in KEYS:
        if name.startswith(scores) and (folder / f"{scores}.csv").is_file():
            doubts += of_table(scores, read_table(folder / f"{scores}.csv"))
    return doubts
