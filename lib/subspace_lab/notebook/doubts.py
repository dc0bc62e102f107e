"""Why a rerun can give no verdict on a paper. A table that is saved under such doubts keeps them in a file."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from subspace_lab.papers import TABLES
from subspace_lab.papers.claims import CHANGED, FEW_SPLITS
from subspace_lab.papers.experiment import Experiment
from subspace_lab.report.tables import read_table


class Doubt(NamedTuple):
    reason: str
    detail: str


def of_table(experiment: Experiment, table: pd.DataFrame) -> list[Doubt]:
    """How these cells fall short of the paper's whole experiment. A method that was added is no doubt."""
    table = experiment.named(table[table.method.isin(experiment.printed.method)])
    printed = experiment.named(experiment.printed.dropna(subset="mean"))
    needed = printed[~printed.dataset.isin(experiment.licensed)]
    left_out = len(needed) - len(table.dropna(subset="ours")[experiment.keys].merge(needed))
    other = (table.verdict == "not comparable") & (table.data == "real")
    doubts = []
    if left_out:
        doubts.append(Doubt(CHANGED, f"{left_out} of the published cells were not run"))
    if other.any():
        doubts.append(Doubt(CHANGED, f"{other.sum()} cells are not the paper's"))
    if experiment.provisional(table).any():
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
    for scores, experiment in TABLES.items():
        if name.startswith(scores) and (folder / f"{scores}.csv").is_file():
            doubts += of_table(experiment, read_table(folder / f"{scores}.csv"))
    return doubts
