"""Tables of results, laid out for reading."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from subspace_lab.report.agreement import JUDGED, KEYS, provisional
from subspace_lab.report.display import Strong
from subspace_lab.report.plots import NAMES

MARKS = {"match": "✓", "close": "≈", "differs": "✗"}
LEGEND = "Each cell reads ours / published: ✓ match, ≈ close (within 3 points), ✗ differs."
HEADINGS = {
    "dataset": "data set",
    "train_per_subject": "training images",
    "unlabelled_per_subject": "unlabelled images",
}


def _label(value: object) -> str:
    return "" if pd.isna(value) else NAMES.get(str(value), str(value))


def _grid(cells: pd.DataFrame, rows: list[str], column: str, text: Callable[[pd.Series], str]) -> pd.DataFrame:
    """Pivot, keeping rows and columns in the order in which they come."""
    grid: dict[tuple[str, ...], dict[str, str]] = {}
    for _, cell in cells.iterrows():
        grid.setdefault(tuple(_label(cell[key]) for key in rows), {})[_label(cell[column])] = text(cell)
    index = pd.MultiIndex.from_tuples(list(grid), names=[HEADINGS.get(key, key) for key in rows])
    return pd.DataFrame(list(grid.values()), index, dtype=object).fillna("")


def format_p(p: float) -> str:
    return "<1e-15" if p < 1e-15 else f"{p:.1e}" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def paper_layout(
    name: str, table: pd.DataFrame, tests: pd.DataFrame | None = None, column: str = "method"
) -> pd.DataFrame:
    """Mean ± SD with one column per `column`. `tests` (from `p_against_best`) adds p-values and marks each best."""
    keys = KEYS[name]
    if tests is not None:
        table = table.merge(tests.astype(table.dtypes[keys].to_dict())[[*keys, "p_value", "best"]], "left", keys)

    def text(cell: pd.Series) -> str:
        if pd.isna(cell.ours):
            return "not run"
        words = f"{cell.ours:.2f}" + ("" if pd.isna(cell.sd) else f" ± {cell.sd:.2f}")
        if cell.get("best", False):
            return Strong(words)
        return words if pd.isna(cell.get("p_value")) else f"{words} ({format_p(cell.p_value)})"

    return _fold_missing(_grid(table, [key for key in keys if key != column], column, text))


def against_published(name: str, table: pd.DataFrame, column: str = "method") -> pd.DataFrame:
    """Ours beside the published value, with the verdict's mark; a * marks it as provisional."""

    def text(cell: pd.Series) -> str:
        if pd.isna(cell.ours):
            return "not run"
        if cell.verdict not in JUDGED:
            return f"{cell.ours:.2f} ({cell.verdict})"
        words = f"{cell.ours:.2f} / {cell.published:.2f} {MARKS[cell.verdict]}{'*' * cell.provisional}"
        return Strong(words) if cell.verdict == "differs" else words

    cells = table.assign(provisional=provisional(name, table))
    return _fold_missing(_grid(cells, [key for key in KEYS[name] if key != column], column, text))


def _fold_missing(grid: pd.DataFrame) -> pd.DataFrame:
    """One last line for each data set that was not run at all."""
    if grid.index.names[0] != HEADINGS["dataset"]:
        return grid
    first = grid.index.get_level_values(0)
    absent = [name for name in first.unique() if grid[first == name].isin(["not run", ""]).all(axis=None)]
    grid = grid[~first.isin(absent)].copy()
    grid.attrs["notes"] = [f"{name}: not run{': needs a licensed copy' * (name == 'AR')}" for name in absent]
    return grid


def agreement_summary(table: pd.DataFrame) -> str:
    """One computed sentence on how a table of verdicts came out."""
    judged = table[table.verdict.isin(JUDGED)]
    if judged.empty:
        return "No cell can be compared with the paper: that needs the real data and the paper's settings."
    counts, gap = judged.verdict.value_counts(), np.abs(judged.ours - judged.published)
    match, close, differs = (counts.get(word, 0) for word in JUDGED)
    return (
        f"Of {len(judged)} comparable cells, {match} match, {close} more are close and {differs} "
        f"{'differs' if differs == 1 else 'differ'}: {(match + close) / len(judged):.0%} lie within 3 points of the "
        f"paper, and the median gap is {gap.median():.2f} points."
    )


def misses(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """The cells that differ, with their gaps."""
    cells = table[table.verdict == "differs"]
    labels = {HEADINGS.get(key, key): [_label(value) for value in cells[key]] for key in KEYS[name]}
    numbers = cells[["published", "ours"]].assign(gap=cells.ours - cells.published)
    return numbers.set_index(pd.MultiIndex.from_frame(pd.DataFrame(labels)))
