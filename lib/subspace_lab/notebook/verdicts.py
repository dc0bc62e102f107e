"""The verdicts on claims as rows of a table, and in words."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from subspace_lab.errors import NotRun
from subspace_lab.experiments.conclusions import NO_VERDICT
from subspace_lab.notebook.doubts import FEW_SPLITS, STANDIN, Doubt
from subspace_lab.papers.claims import CLAIMS
from subspace_lab.papers.judging import judged
from subspace_lab.report.tables import Strong, with_interval

NOT_RUN = "not run"
COLUMNS = [
    *["claim", "paper", "section", "effect", "low", "high", "verdict", "reason", "name", "made_by", "kind", "holds_in"],
    *["margin", "comparisons", "better", "worse", "best", "decided_by", "exceptions", "data"],
]
_DECIDING = {"every": "least favourable", "most": "middle one", "some": "most favourable"}


def described(name: str, margin: float) -> dict[str, Any]:
    """The columns that say what is claimed."""
    claim = CLAIMS[name]
    same = {key: getattr(claim, key) for key in ("paper", "section", "made_by", "kind", "holds_in")}
    return {"name": name, "claim": claim.text, "margin": margin, **same}


def not_run(missing: NotRun) -> dict[str, Any]:
    return {"verdict": NOT_RUN, "reason": str(missing), "exceptions": "", "data": "missing"}


def outcome(name: str, records: pd.DataFrame, doubts: Sequence[Doubt], margin: float) -> dict[str, Any]:
    """The columns that say what was found. Under doubts that is the effect and its interval alone."""
    found = judged(CLAIMS[name], records, margin)
    reasons = {doubt.reason for doubt in doubts}
    if found["verdict"] == NO_VERDICT:
        reasons.add(FEW_SPLITS)
    reason = STANDIN if found["data"] == "standin" else ", ".join(sorted(reasons))
    return found | ({"verdict": NO_VERDICT, "reason": reason, "exceptions": ""} if reason else {"reason": ""})


def in_words(row: Any) -> str:
    """One row as a Markdown quotation."""
    whose = "Our own claim" if row.made_by == "us" else f"Section {row.section}"
    if row.verdict == NOT_RUN:
        return f"> {whose}: *{row.claim}.*\n>\n> **Not run:** {row.reason}."
    verdict = f"No verdict ({row.reason})" if row.reason else row.verdict.capitalize()
    interval = "" if pd.isna(row.low) else f", with a 95% interval from {row.low:+.1f} to {row.high:+.1f}"
    words = f"**{verdict}.** The gain is {row.effect:+.1f} points{interval}."
    if row.comparisons > 1:
        words += f" That is the {_DECIDING[row.holds_in]} of {row.comparisons:.0f} comparisons ({row.decided_by})."
    if row.kind == "does not beat":
        words += f" The margin is {row.margin:g} points."
    if row.exceptions:
        words += f" Against the claim: {row.exceptions}."
    return f"> {whose}: *{row.claim}.*\n>\n> {words}"


def as_table(verdicts: pd.DataFrame) -> pd.DataFrame:
    """A line for each row. The exceptions, and why a verdict is missing, become numbered notes."""
    lines, notes = {}, []
    for row in verdicts.itertuples():
        note = row.reason.capitalize() if row.reason else row.exceptions and f"Against the claim: {row.exceptions}"
        if note and note not in notes:
            notes.append(note)
        lines[row.claim] = {
            "section": row.section,
            "gain (95% interval)": "" if row.verdict == NOT_RUN else with_interval(row.effect, row.low, row.high),
            "verdict": Strong(f"{row.verdict} [{notes.index(note) + 1}]" if note else row.verdict),
        }
    table = pd.DataFrame(list(lines.values()), pd.Index(list(lines), name="claim"), dtype=object)
    table.attrs["notes"] = [f"[{number}] {note}." for number, note in enumerate(notes, 1)]
    return table
