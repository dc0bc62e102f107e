"""Why a rerun can give no verdict on a paper. A table that is saved under such doubts keeps them in a file."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from subspace_lab.kinds import plain
from subspace_lab.papers.agreement import provisional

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


def of_table(name: str, table: pd.DataFrame, scores: pd.DataFrame) -> list[Doubt]:
    """How a `score_table` falls short of the paper's whole experiment. AR, which few can have, may be missing."""
    doubts = [Doubt(CHANGED, change) for change in changes_in(scores)]
    left_out = table[table.ours.isna() & table.published.notna()]
    if "dataset" in left_out:
        left_out = left_out[left_out.dataset != "ar"]
    if len(left_out):
        doubts.append(Doubt(CHANGED, f"{len(left_out)} of the published cells were not run"))
    if provisional(name, table).any():
        doubts.append(Doubt(FEW_SPLITS, "fewer random splits than in the paper"))
    return doubts


def _beside(table: Path) -> Path:
    return table.with_suffix(".doubts.json")


def write(doubts: Iterable[Doubt], table: Path) -> None:
    if entries := [doubt._asdict() for doubt in doubts]:
        _beside(table).write_text(json.dumps(entries, indent=1) + "\n", encoding="utf-8")
    else:
        _beside(table).unlink(missing_ok=True)


def read(table: Path) -> list[Doubt]:
    return [Doubt(**entry) for entry in json.loads(_beside(table).read_bytes())] if _beside(table).is_file() else []
