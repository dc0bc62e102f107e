"""Decides which columns of a table are features, and says so of each that is not."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from subspace_lab.data.dataset import Array, DataError
from subspace_lab.data.files.reading import Contents, Options, clean, listed


def unnamed(j: int) -> str:
    return f"column {j + 1}"


def column_number(wanted: str, names: Sequence[str], option: str) -> int:
    """By its name in any letter case, or else by its place, counted from 1."""
    wanted = clean(wanted)
    found = [j for j, name in enumerate(names) if name == wanted]
    found = found or [j for j, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if len(found) > 1:
        raise DataError(f"Several columns are named {wanted!r}. Give {option} a place: {listed(j + 1 for j in found)}.")
    if not found and not (wanted.isdecimal() and 1 <= int(wanted) <= len(names)):
        raise DataError(
            f"{option} {wanted!r} is not a column. Give a place, counted from 1, or one of {listed(names)}."
        )
    return found[0] if found else int(wanted) - 1


def _counts_rows(name: str, values: Array) -> bool:
    """Whole numbers under a name like "id", or all different and rising or without a gap."""
    if not (values == np.floor(values)).all():
        return False
    if re.search(r"(?i)(^|[\W_])id$", name):
        return True
    if len(np.unique(values)) < len(values):
        return False
    if re.fullmatch(r"(?i)#|index|idx|row|no\.?|nr\.?|number|unnamed: 0", name) or (
        name == unnamed(0) and values[0] in (0, 1) and (np.diff(values) == 1).all()
    ):
        return True
    return len(values) >= 8 and bool((np.diff(values) > 0).all() or np.ptp(values) == len(values) - 1)


def usable(
    table: Contents, numbers: Sequence[int], options: Options, target: int | None, texts: Mapping[int, tuple[int, str]]
) -> Contents:
    """The table without the classes' column `target`, text, row numbers and gaps.

    `numbers` are the rows' numbers in the file. `texts` tells how many cells of a column hold text, and shows one.
    """
    values, names, notes = table.values, table.feature_names, table.notes
    ignored = {column_number(name, names, "--ignore") for name in options.ignore}
    kept = {column_number(name, names, "--keep") for name in options.keep}
    known = np.isfinite(values)
    used, reasons = np.zeros(len(names), dtype=bool), dict[str, list[str]]()
    for j, (name, count) in enumerate(zip(names, known.sum(axis=0))):
        if j == target or (name == unnamed(j) and not count and j not in texts):
            continue
        if j in ignored:
            reason = "as asked"
        elif j in texts and texts[j][0] <= 5 * count:  # names may look like numbers now and then
            raise DataError(
                f"The column {name!r} holds numbers, but also {texts[j][1]}. Mend such cells, check --decimal, or "
                "leave the column out with --ignore. If it holds the classes, name it with --label."
            )
        elif j in texts or not count:
            reason = "that hold text" if j in texts else "that are empty"
        elif j not in kept and _counts_rows(name, values[:, j]):
            reason = "that look like row numbers or identifiers (--keep uses them)"
        else:
            used[j] = True
            continue
        reasons.setdefault(reason, []).append(name)
    notes += [f"Left out columns {reason}: {listed(columns, 50)}." for reason, columns in reasons.items()]

    gaps: Any = ~known & used
    rows = np.ones(len(values), dtype=bool)
    if gaps.any():
        where = (
            f"the columns {listed(compress(names, gaps.any(axis=0)))}, "
            f"in rows {listed(compress(numbers, gaps.any(axis=1)))}"
        )
        if not options.missing:
            raise DataError(
                f"Values are missing or infinite in {where}. Fill them in, or use --missing drop-rows or "
                "--missing drop-columns."
            )
        if options.missing == "drop-rows":
            rows = ~gaps.any(axis=1)
        else:
            used &= ~gaps.any(axis=0)
        notes.append(f"Values are missing in {where}. Those {options.missing.removeprefix('drop-')} were left out.")
    if not used.any() or not rows.any():
        raise DataError(" ".join(["No numbers are left to use.", *notes]))
    return Contents(values[np.ix_(rows, used)], list(compress(table.labels, rows)), notes, list(compress(names, used)))
