"""What a claim is made of, and the way from the records of an experiment to its verdict."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic.dataclasses import dataclass

from subspace_lab.errors import NotRun, require
from subspace_lab.experiments.intervals import Estimate, average
from subspace_lab.experiments.records import Accuracy, accuracy
from subspace_lab.experiments.rules import CONTRADICTED, MARGIN, NO_VERDICT, Kind, Quantifier, judge, rule
from subspace_lab.report.tables import counted, label

STANDIN, CHANGED, FEW_SPLITS = "stand-in data", "changed settings", "too few splits"  # why there may be no verdict
NOT_IN_PAPER = "the paper's own cells on these data sets fail it too"
NOT_RUN = "not run"
COLUMNS = [  # of claims.csv
    *["claim", "paper", "section", "effect", "low", "high", "verdict", "reason", "name", "made_by", "kind", "holds_in"],
    *["margin", "comparisons", "better", "worse", "best", "decided_by", "exceptions", "data"],
    "paper_effect",
]
Side = tuple[str, ...]  # the methods on one side of a comparison


@dataclass(frozen=True)
class Claim:
    """That the `first` methods beat the `second`, or do not, `on` some data sets.

    It rests on the saved `records`, of which the query `where` may choose some rows. A comparison is made for every
    value of the keys in `each`, where "method" stands for every pair of a first and a second method. Over all other
    keys, such as the classifier, the gain is averaged. `holds_in` says how many of the comparisons the claim is about.

    With two queries as a `contrast`, it is the gain under one minus the gain under the other that counts. A claim
    without second methods then compares the first with themselves.
    """

    paper: str
    section: str
    text: str
    records: Sequence[str]
    on: Sequence[str]
    first: Sequence[str]
    kind: Kind
    second: Sequence[str]
    where: str = ""
    each: Sequence[str] = ("method",)
    holds_in: Quantifier = "every"
    contrast: Sequence[str] = ()
    made_by: Literal["the paper", "us"] = "the paper"
    finer: Sequence[str] = ("dataset", "classifier")  # the keys by which exceptions are looked for
    licensed: Sequence[str] = ()  # the data sets that few can have, which may be missing


def claims_in(path: Path, **shared: Any) -> dict[str, Claim]:
    """By name, from a table with a row for each claim. Semicolons divide a list."""
    table = pd.read_csv(path, index_col="name", dtype=str, keep_default_na=False)
    lists = ["records", "on", "first", "second", "each", "contrast"]
    table[lists] = table[lists].map(lambda text: text.split("; ") if text else [])
    return {name: Claim(**fields, **shared) for name, fields in table.to_dict("index").items()}


def _rows_of(claim: Claim, records: pd.DataFrame) -> pd.DataFrame:
    """Those that bear on the claim, on the splits that all its methods have: two tables may differ in their number."""
    rows = records.query(claim.where) if claim.where else records
    rows = rows[rows.dataset.isin(claim.on) & rows.method.isin([*claim.first, *claim.second])]
    computed, present = (set(zip(table.dataset, table.method)) for table in (records, rows))
    for dataset, method in product(claim.on, [*claim.first, *claim.second]):
        wanted = f"scores of {method} on {label(dataset)}"
        wanted += " with other settings" if (dataset, method) in computed else ""
        require(dataset in claim.licensed or (dataset, method) in present, wanted)
    last_shared = rows.groupby(["dataset", "method"]).split.max().groupby("dataset").min()
    rows = rows[rows.split <= rows.dataset.map(last_shared)]
    if "classifier" in rows:  # one may have failed after some method, whose mean would then be over other things
        counts = rows.groupby(["dataset", "method"]).classifier.count()
        require(counts.groupby("dataset").nunique().le(1).all(), "results on the same splits and classifiers")
    return rows


def _accuracy(rows: pd.DataFrame) -> Accuracy:
    """A printed cell has no record of its samples, so it counts as one split, which gives a gain but no interval."""
    if "printed" in rows:
        return Accuracy(np.array([rows.printed.mean()]), np.array([rows.printed.mean()]), frozenset(), "none")
    return accuracy(rows)


def _gains(claim: Claim, rows: pd.DataFrame, pairs: dict[str, tuple[Side, Side]]) -> dict[str, Estimate]:
    """Of each pair's first side. It is averaged over the data sets, each of which counts the same."""
    estimates: dict[str, list[Estimate]] = {name: [] for name in pairs}
    sides = dict.fromkeys(side for pair in pairs.values() for side in pair if side)
    for _, on_one in rows.groupby("dataset", sort=False):
        parts = [on_one.query(query) for query in claim.contrast] if claim.contrast else [on_one]
        scored = [{side: _accuracy(part[part.method.isin(side)]) for side in sides} for part in parts]
        for name, (first, second) in pairs.items():
            gains = [of[first] - of[second] if second else of[first] for of in scored]
            estimates[name].append((gains[0] - gains[1] if claim.contrast else gains[0]).estimate())
    return {name: average(found) for name, found in estimates.items()}


def _parts(claim: Claim, rows: pd.DataFrame, keys: list[str]) -> Iterator[tuple[list[str], pd.DataFrame]]:
    """The rows for each combination of the keys, with its name. A row that has no value for a key is in every part."""
    if not keys:
        yield [], rows
        return
    key, *others = keys
    for value in rows[key][rows.method.isin(claim.first)].dropna().unique():
        name = label(value) if isinstance(value, str) else counted(value, key)
        for names, part in _parts(claim, rows[rows[key].eq(value).fillna(True) | rows[key].isna()], others):
            yield [name, *names], part


def comparisons(claim: Claim, rows: pd.DataFrame, each: Sequence[str]) -> dict[str, Estimate]:
    """The first side's gain in each comparison, by name."""
    pairs: dict[str, tuple[Side, Side]] = {"": (tuple(claim.first), tuple(claim.second))}
    if "method" in each and claim.second:
        pairs = {f"{one} against {other}": ((one,), (other,)) for one, other in product(claim.first, claim.second)}
    elif "method" in each:
        pairs = {one: ((one,), ()) for one in claim.first}
    found = {}
    for names, part in _parts(claim, rows, [key for key in each if key != "method"]):
        for pair, gain in _gains(claim, part, pairs).items():
            found[", ".join(filter(None, [pair, *names]))] = gain
    return found


def _exceptions(claim: Claim, rows: pd.DataFrame, margin: float) -> list[str]:
    """The finer comparisons that contradict the claim on their own, allowing for how many were looked at."""
    if claim.holds_in == "some":
        return []
    varying = [key for key in claim.finer if key in rows and rows[key].nunique() > 1 and not claim.contrast]
    finer = comparisons(claim, rows, list(dict.fromkeys([*claim.each, *varying])))
    if len(finer) == 1:
        return []
    return [
        f"{name} ({gain.effect:+.1f})"
        for name, gain in finer.items()
        if rule(claim.kind, *gain.interval(among=len(finer)), margin) == CONTRADICTED
    ]


def _paper_effect(claim: Claim, printed: pd.DataFrame, datasets: pd.Series) -> float:
    """The claim's gain in the printed cells of these data sets. NaN if the paper lacks one that it needs."""
    try:
        rows = _rows_of(claim, printed[printed.dataset.isin(datasets)].assign(split=0))
        return judge(claim.kind, list(comparisons(claim, rows, claim.each).values()), claim.holds_in).effect
    except NotRun:
        return np.nan


def judged(
    claim: Claim,
    records: pd.DataFrame,
    margin: float = MARGIN,
    doubts: Collection[str] = (),
    printed: pd.DataFrame | None = None,
) -> dict[str, Any]:
    """A claim's effect, interval and verdict, with the comparisons behind them.

    `better` and `worse` count those of the comparisons whose interval lies wholly above or below 0. Under
    `doubts`, or on stand-ins, there is the effect and its interval, and a `reason` in place of a verdict. So too
    where we would contradict a paper whose own `printed` cells, on the data sets that we have, do the same.
    """
    rows = _rows_of(claim, records)
    gains = comparisons(claim, rows, claim.each)
    result = judge(claim.kind, list(gains.values()), claim.holds_in, margin)
    intervals = [gain.interval(among=len(gains)) for gain in gains.values()]
    is_standin = (rows.data == "standin").any()
    reasons = {*doubts, FEW_SPLITS} if result.verdict == NO_VERDICT else set(doubts)
    of_paper = np.nan if printed is None else _paper_effect(claim, printed, rows.dataset)
    fails_in_paper = of_paper <= 0 if claim.kind == "beats" else of_paper >= margin
    if result.verdict == CONTRADICTED and fails_in_paper and claim.made_by == "the paper":
        reasons.add(NOT_IN_PAPER)
    reason = STANDIN if is_standin else ", ".join(sorted(reasons))
    return {
        **result._asdict(),
        "verdict": NO_VERDICT if reason else result.verdict,
        "reason": reason,
        "paper_effect": of_paper,
        "comparisons": len(gains),
        "better": sum(low > 0 for low, _ in intervals),
        "worse": sum(high < 0 for _, high in intervals),
        "best": max(gain.effect for gain in gains.values()),
        "decided_by": next(name for name, gain in gains.items() if gain.effect == result.effect),
        "exceptions": "" if reason else "; ".join(_exceptions(claim, rows, margin)),
        "data": "standin" if is_standin else "real",
    }
