"""A comparison as sentences and narrow tables, for a reader who has not seen the command."""

import re

import numpy as np
import pandas as pd

from subspace_lab.comparison.answers import is_within, with_interval
from subspace_lab.comparison.candidates import MEANINGS, SIMPLE
from subspace_lab.comparison.contest import has_unequal_classes
from subspace_lab.comparison.result import Comparison
from subspace_lab.comparison.verdicts import best_of
from subspace_lab.data import Dataset
from subspace_lab.data.files.paths import UserData
from subspace_lab.experiments.splits import originals
from subspace_lab.report.tables import Strong


def _size(dataset: Dataset) -> str:
    if dataset.image_shape:
        return "{} × {} pixels".format(*dataset.image_shape)
    return f"{dataset.X.shape[1]:,} values"


def what_was_read(dataset: Dataset) -> str:
    counts = f"{len(dataset.y):,} samples of {_size(dataset)} in {len(dataset.class_names):,} classes"
    words = [f"{dataset.title}: {counts}."]
    if isinstance(dataset, UserData):
        words.append(dataset.notes[0])  # where the classes come from
        if dataset.options.groups:
            n_groups = len(set(dataset.factors["group"]))
            words.append(f"Each of the {n_groups:,} groups in {dataset.options.groups!r} was kept together.")
    if "is_test" in dataset.factors:
        words.append(f"{dataset.factors['is_test'].sum():,} of the samples are a fixed test set.")
    return " ".join(words)


def how_to_read(result: Comparison) -> str:
    """Spells out the methods that the answer names."""
    names = [name for name in MEANINGS if re.search(rf"(?<!whitened )(?<!supervised )\b{name}\b", result.answer)]
    meanings = [f"{name} is {MEANINGS[name]}." for name in names if name != name.lower()]
    return " ".join(["Scores are on samples held out from training, and ranges are 95% intervals.", *meanings])


def facts(dataset: Dataset) -> pd.DataFrame:
    y, first = dataset.y, originals(dataset.X)
    counts = np.bincount(y[y != -1])
    found = {
        "labelled samples": counts.sum(),
        "unlabelled samples": np.sum(y == -1),
        "size of a sample": _size(dataset),
        "classes": len(counts),
        "samples per class": f"{counts.min()} to {counts.max()}",
        "copies of an earlier sample": np.sum(first != np.arange(len(y))),
        "copies with another class": np.sum(y != y[first]),
    }
    return pd.DataFrame({dataset.title: found}, dtype=str)


def ranked(result: Comparison) -> pd.DataFrame:
    """The rows of the methods that have a score: the simple ones and then the others, each best first."""
    scored = result.table.dropna(subset="mean")
    keys = pd.DataFrame({"simple": scored.index.isin(SIMPLE), "mean": scored["mean"].round(9)})
    return scored.loc[keys.sort_values(["simple", "mean"], ascending=False).index]


def best_simple(result: Comparison) -> str | None:
    return best_of(result.table[result.table.index.isin(SIMPLE)])


def score_heading(result: Comparison) -> str:
    name = result.contest.metric.name
    return "correct (%)" if name == "accuracy" else f"{name} (× 100)"


def _lead_verdict(result: Comparison, row: pd.Series) -> str:
    if row.name in SIMPLE:
        return "best simple" if row.name == best_simple(result) else "simple"
    if pd.isna(row.lead_low):
        return "not tested"
    if row.lead_high < 0:
        return "worse"
    if is_within(result.margin, row):
        return "within the margin"
    return "better" if row.beats_simple and row.beats_chance else "cannot tell"


def _marked(result: Comparison, cells: dict[str, dict[str, str]]) -> pd.DataFrame:
    """A table of text, in which the method to use is bold and says so."""
    rows = []
    for name, row in cells.items():
        if name == result.recommended:
            rows.append({key: Strong(text) for key, text in {"method": f"{name} (use this)", **row}.items()})
        else:
            rows.append({"method": name, **row})
    return pd.DataFrame(rows, dtype=object)


def main_table(result: Comparison) -> pd.DataFrame:
    """What the answer rests on."""
    cells = {}
    for name, row in ranked(result).iterrows():
        shown = {score_heading(result): f"{row['mean']:.1f}"}
        if has_unequal_classes(result.contest.dataset):
            if result.contest.metric.name != "accuracy":
                shown["correct (%)"] = f"{row.accuracy:.1f}"
            if result.contest.metric.name != "balanced accuracy":
                shown["balanced (%)"] = f"{row.balanced_accuracy:.1f}"
        shown["gain"] = "" if pd.isna(row.lead) else with_interval(row.lead, row.lead_low, row.lead_high)
        cells[name] = shown | {"verdict": _lead_verdict(result, row)}
    return _marked(result, cells)


def baseline_table(result: Comparison) -> pd.DataFrame:
    """The papers' question: each method against PCA or RDA."""
    cells = {}
    for name, row in ranked(result).dropna(subset="difference").iterrows():
        gain = with_interval(row.difference, row.joint_low, row.joint_high)
        cells[name] = {"baseline": row.baseline, "gain": gain, "verdict": row.verdict}
    return _marked(result, cells)


def settings_table(result: Comparison) -> pd.DataFrame:
    cells = {}
    for name, row in ranked(result).iterrows():
        settings = [f"dimensions={row.dimensions}", row.settings]
        cells[name] = {
            "what it is": MEANINGS.get(name, "added by the user"),
            "settings": ", ".join(filter(None, settings)).replace("unit_length", "unit length"),
        }
    return _marked(result, cells)


def recall_table(result: Comparison) -> pd.DataFrame:
    """A row per class, for the method to use, the best simple one and the best of the others."""
    dataset, others = result.contest.dataset, result.table[~result.table.index.isin(SIMPLE)]
    names = dict.fromkeys(name for name in (result.recommended, best_simple(result), best_of(others)) if name)
    table = result.recall.loc[list(names)].T.set_axis(pd.Index(dataset.class_names, name="class"))
    table.insert(0, "samples", np.bincount(dataset.y[dataset.y != -1]), allow_duplicates=True)
    return table.rename_axis(columns=None)
