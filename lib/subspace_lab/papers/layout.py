"""Results as text: an experiment's cells, arranged as the paper arranges its own, and the verdicts on claims."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from subspace_lab.papers.agreement import JUDGED
from subspace_lab.papers.claims import NOT_RUN
from subspace_lab.papers.experiment import Experiment
from subspace_lab.report.tables import Strong, format_p, grid, label, with_interval, with_spread

MARKS = {"match": "✓", "close": "≈", "differs": "✗"}
BLANK = "—"
LEGEND = "Each cell has our score above the paper's: ✓ match, ≈ close (within 3 points), ✗ differs."
SHOWN = ["section", "effect", "low", "high", "paper_effect", "verdict", "reason", "exceptions"]  # in a table
_DECIDING = {"every": "least favourable", "most": "middle one", "some": "most favourable"}


def paper_layout(
    experiment: Experiment, table: pd.DataFrame, tests: pd.DataFrame | None, stacked: bool
) -> pd.DataFrame:
    """Our means and standard deviations. `tests`, from `p_against_best`, add the p-values and mark each row's best.

    A `stacked` cell has a line for the p-value, and one for the published value where that is comparable.
    """
    keys = experiment.keys
    if tests is not None:
        table = table.merge(tests.astype(table.dtypes[keys].to_dict())[[*keys, "p_value", "best"]], "left", keys)

    def text(cell: pd.Series) -> str:
        words = with_spread(cell.ours, cell.sd)
        is_best = cell.get("best") is True
        if is_best and stacked:
            words += "\n(best)"
        if not is_best and pd.notna(cell.get("p_value")):
            p = format_p(cell.p_value)
            words += f"\n(p={p})".replace("=<", "<") if stacked else f" ({p})"
        if stacked and cell.verdict in JUDGED:
            words += f"\npaper {cell.published:.2f}"
        return Strong(words) if is_best else words

    return _arranged(experiment, table, "method", text)


def against_published(experiment: Experiment, table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Ours above the published value, with the verdict's mark. A * marks a verdict as provisional."""

    def text(cell: pd.Series) -> str:
        if cell.verdict not in JUDGED:
            return f"{cell.ours:.2f}\n{cell.verdict}"
        mark = MARKS[cell.verdict] + ("*" if cell.provisional else "")
        words = f"{mark} {cell.ours:.2f}\npaper {cell.published:.2f}"
        return Strong(words) if cell.verdict == "differs" else words

    return _arranged(experiment, table.assign(provisional=experiment.provisional(table)), column, text)


def _missing(cell: pd.Series) -> str:
    """A cell that could not be computed is blank, and a note has its reason."""
    return BLANK if pd.notna(cell.get("reason")) else "not run"


def _arranged(experiment: Experiment, table: pd.DataFrame, column: str, text: Callable[..., str]) -> pd.DataFrame:
    """With `column` across. Rows that were not run give way to one last line for their data set."""
    rows = [key for key in experiment.keys if key != column]
    cells = grid(table, rows, column, lambda cell: _missing(cell) if pd.isna(cell.ours) else text(cell))
    if rows[0] != "dataset":
        return cells
    was_run, notes = ~cells.isin(["not run", ""]).all(axis=1), []
    for name, own in was_run.groupby(level=0, sort=False):
        if not own.any():
            why = ": needs a licensed copy" if name in map(label, experiment.licensed) else ""
            notes.append(f"{name}: not run{why}")
        elif not own.all():
            notes.append(f"{name}: {len(own) - own.sum()} more rows were not run")
    shown = cells[was_run].copy()
    shown.attrs["notes"] = notes
    return shown


def described(experiment: Experiment, scores: pd.DataFrame) -> str:
    """For a caption: the splits behind the scores, and all that departs from the paper or is our reading of it."""
    counts = scores.groupby("dataset", sort=False).split.nunique()
    splits = []
    for name, count in counts.items():
        kind = "fixed" if name in experiment.fixed_splits else "random"
        splits.append(f"{count} {kind} split{'' if count == 1 else 's'} of {Path(label(name)).name}")
    used = {*scores.attrs.get("shown", scores.method), *scores.get("classifier", [])}
    notes = [f"{note.removesuffix('.')}." for note in scores.attrs.get("failures", [])]
    return " ".join([f"Means are over {', '.join(splits)}.", protocol(experiment, changes_in(scores), used), *notes])


def protocol(experiment: Experiment, changes: Sequence[str], used: Collection[str]) -> str:
    """The paper's table, the `changes` to it, and how we read those of its methods and classifiers that are `used`."""
    words = f"The protocol is that of {experiment.title}, which has {experiment.n_splits} random splits."
    readings = [text for name, text in experiment.readings.items() if name in used]
    for heading, lines in {"Departures from it": changes, "Read as follows": readings}.items():
        words += f" {heading}: {'; '.join(lines)}." if lines else ""
    return words


def changes_in(scores: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys(line for text in scores.changes.unique() for line in text.splitlines()))


def verdict_in_words(row: Any) -> str:
    """One verdict as a Markdown quotation."""
    place = f"Section {row.section}" if row.section[0].isdigit() else f"The {row.section}"
    whose = "Our own claim" if row.made_by == "us" else place
    if row.verdict == NOT_RUN:
        return f"> {whose}: *{row.claim}.*\n>\n> **Not run:** {row.reason}."
    verdict = f"No verdict ({row.reason})" if row.reason else row.verdict.capitalize()
    interval = "" if pd.isna(row.low) else f", with a 95% interval from {row.low:+.1f} to {row.high:+.1f}"
    words = f"**{verdict}.** The gain is {row.effect:+.1f} points{interval}."
    if row.comparisons > 1:
        words += f" That is the {_DECIDING[row.holds_in]} of {row.comparisons:.0f} comparisons ({row.decided_by})."
    if row.kind == "does not beat":
        words += f" The margin is {row.margin:g} points."
    if pd.notna(row.paper_effect):
        words += f" The paper's own cells give {row.paper_effect:+.1f}."
    if row.exceptions:
        words += f" Against the claim: {row.exceptions}."
    return f"> {whose}: *{row.claim}.*\n>\n> {words}"


def verdicts_as_table(verdicts: pd.DataFrame) -> pd.DataFrame:
    """A line for each row. The exceptions, and why a verdict is missing, become numbered notes."""
    lines, notes = {}, []
    for row in verdicts.itertuples():
        note = f"Against the claim: {row.exceptions}" if row.exceptions else row.reason[:1].upper() + row.reason[1:]
        if note and note not in notes:
            notes.append(note)
        lines[row.claim] = {
            "section": row.section,
            "gain (95% interval)": "" if row.verdict == NOT_RUN else with_interval(row.effect, row.low, row.high),
            "in the paper's cells": "" if pd.isna(row.paper_effect) else f"{row.paper_effect:+.1f}",
            "verdict": Strong(f"{row.verdict} [{notes.index(note) + 1}]" if note else row.verdict),
        }
    table = pd.DataFrame(list(lines.values()), pd.Index(list(lines), name="claim"), dtype=object)
    if verdicts.paper_effect.isna().all():
        table = table.drop(columns="in the paper's cells", errors="ignore")
    table.attrs["notes"] = [f"[{number}] {note}." for number, note in enumerate(notes, 1)]
    return table
