"""Decides which columns of a table are features, and says so of each that is not."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy.special import gammaln

from subspace_lab.data.dataset import Array, DataError
from subspace_lab.data.files.form import Form, unnamed
from subspace_lab.data.files.reading import Contents, Options, clean, listed

IDENTIFIER = (
    r"[a-z]I[Dd]$|(?i:(^|[\W_])id$|^id[\W_]|^(index|level_0|unnamed: 0.*|\.\.\.1|row.?names)$"
    r"|^(subject|patient|participant)(id)?$|^(sample|case|record|row|user|image)id$)"
)
COUNTER = r"(?i)^(#|idx|row|sample|case|record|obs)$|^((sample|subject|patient|case|row|s)\W?_?)?(no|nr|num|number)\.?$"


def first_named(names: Sequence[str]) -> int:
    """The columns before this one are an index, to which pandas and R give no name."""
    return next((j for j, name in enumerate(names) if name != unnamed(j)), 0)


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


def _identifies(name: str, values: Array, numbers: Sequence[int]) -> bool:
    """Whole numbers under a name like "id", or all different where measurements would not be."""
    if not (values == np.floor(values)).all():
        return False
    if re.search(IDENTIFIER, name):
        return True
    n, steps = len(values), np.diff(np.sort(values))
    if not steps.all():
        return False
    if re.search(COUNTER, name) or (name == unnamed(0) and values.min() in (0, 1) and (steps == 1).all()):
        return True
    evenly_spaced = len(set(steps)) == 1 or len(set(values - numbers)) == 1  # the second holds in a subsample too
    expected_ties = n * (n - 1) / 2 / (np.ptp(values) + 1)
    return n >= 8 and bool(evenly_spaced or expected_ties > 7)


def _features(
    table: Contents, numbers: Sequence[int], options: Options, target: int | None, texts: Mapping[int, tuple[int, str]]
) -> list[int]:
    """The places of the columns to use. A note names the others."""
    values, names, notes = table.values, table.feature_names, table.notes
    ignored = {column_number(name, names, "--ignore") for name in options.ignore}
    kept = {column_number(name, names, "--keep") for name in options.keep}
    known, n_index = np.isfinite(values), first_named(names)
    grouping = column_number(options.groups, names, "--groups") if options.groups and target is not None else None
    used, reasons = [], dict[str, list[str]]()
    for j, (name, count) in enumerate(zip(names, known.sum(axis=0))):
        if j in (target, grouping) or (name == unnamed(j) and not count and j not in texts):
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
        elif j not in kept and (j < n_index or _identifies(name, values[:, j], numbers)):
            reason = "that look like row numbers or identifiers (--keep uses them)"
        else:
            used.append(j)
            continue
        reasons.setdefault(reason, []).append(name)
    notes += [f"Left out columns {reason}: {listed(columns, 50)}." for reason, columns in reasons.items()]
    return used


def usable(
    table: Contents, numbers: Sequence[int], options: Options, target: int | None, texts: Mapping[int, tuple[int, str]]
) -> Contents:
    """The table without the classes' column `target`, the groups, text, row numbers and gaps.

    `numbers` are the rows' numbers in the file. `texts` tells how many cells of a column hold text, and shows one.
    """
    values, names, notes = table.values, table.feature_names, table.notes
    used = options.like.places_in(names)[0] if options.like else _features(table, numbers, options, target, texts)
    if worded := [j for j in used if j in texts]:
        raise DataError(f"The column {names[worded[0]]!r} should hold numbers, but has {texts[worded[0]][1]}.")

    gaps: Any = ~np.isfinite(values)[:, used]
    rows = np.ones(len(values), dtype=bool)
    if gaps.any():
        gappy_columns = [names[j] for j in compress(used, gaps.any(axis=0))]
        gappy_rows = compress(numbers, gaps.any(axis=1))
        where = f"Values are missing or infinite in the columns {listed(gappy_columns)}, in rows {listed(gappy_rows)}."
        if options.like and options.missing != "drop-rows":
            raise DataError(f"{where} Fill them in, or remove those rows.")
        if not options.missing:
            raise DataError(f"{where} Fill them in, or use --missing drop-rows or --missing drop-columns.")
        if options.missing == "drop-rows":
            rows = ~gaps.any(axis=1)
        else:
            used = list(compress(used, ~gaps.any(axis=0)))
        notes.append(f"{where} Those {options.missing.removeprefix('drop-')} were left out.")
    if not used or not rows.any():
        raise DataError(" ".join(["No numbers are left to use.", *notes]))
    labels, groups = list(compress(table.labels, rows)), list(compress(table.groups, rows))
    form = Form(columns=tuple(names), used=tuple(used), target=target)
    return Contents(values[np.ix_(rows, used)], labels, notes, form.features, groups=groups, form=form)


def telltales(X: Array, y: Array) -> Array:
    """The columns that sort the labelled samples into their classes almost perfectly, and not by chance.

    Along such a column the class changes hardly more often than it must.
    """
    rows = np.random.RandomState(0).permutation(np.flatnonzero(y >= 0))[:1000]  # shuffled, so ties hide no order
    counts = np.unique(y[rows], return_counts=True)[1]
    log_chance = gammaln(len(counts) + 1) + gammaln(counts + 1).sum() - gammaln(len(rows) + 1)  # of a perfect order
    if log_chance > np.log(0.001 / X.shape[1]):
        return np.array([], dtype=int)
    classes = y[rows]
    changes = np.array([np.count_nonzero(np.diff(classes[np.argsort(column[rows])])) for column in X.T])
    fewest, by_chance = len(counts) - 1, len(rows) - np.sum(counts**2) / len(rows)
    return np.flatnonzero(changes <= fewest + 0.05 * (by_chance - fewest))
