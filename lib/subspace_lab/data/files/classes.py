"""Decides which column of a table holds the classes, or asks."""

import re

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files.cells import kind_of
from subspace_lab.data.files.reading import are_measurements, are_splits, listed

CLASS_COLUMN = re.compile(r"(class[\W_]?)?(label|class|target)(s|es)?", re.IGNORECASE)


def _could_be_classes(labels: list[str]) -> bool:
    known = [label for label in labels if label]
    return 2 <= len(set(known)) <= len(known) / 2 and not are_measurements(known) and not are_splits(known)


def _are_codes(values: set[str]) -> bool:
    return values == {"-1", "1"} or values - {"0"} == {str(i + 1) for i in range(len(values - {"0"}))}


def _alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) > len(one | other) / 2


def class_column(names: list[str], columns: dict[int, list[str]], notes: list[str]) -> int:
    """The last of `columns`, unless another is plainly the class. Where another could be, the user chooses."""
    *others, last = columns
    values = {j: set(labels) - {""} for j, labels in columns.items()}
    worded = [j for j in columns if any(kind_of(value) == "text" for value in values[j])]
    coded = [j for j in others[:2] if _are_codes(values[j]) and not _alike(values[j], values.get(j + 1, set()))]
    plausible = [j for j in columns if _could_be_classes(columns[j])]
    named = [j for j in others if j in plausible and CLASS_COLUMN.fullmatch(names[j])]
    rivals = named or [j for j in others if j in plausible and j in worded + coded]
    choose = f"Choose the classes with --label: {listed([names[j] for j in rivals] or names)}."

    if CLASS_COLUMN.fullmatch(names[last]) and (last in plausible or not named) and not are_measurements(columns[last]):
        return last
    numbered = names[last].rstrip("0123456789") == names[last - 1].rstrip("0123456789")  # pixel62, pixel63
    if len(named) == 1 and (numbered or last not in plausible):
        notes.append(f"Took the classes from {names[named[0]]!r}, not from the last column. --label sets that.")
        return named[0]
    if are_measurements(columns[last]):
        raise DataError(f"The last column holds measurements, not classes. {choose}")
    if are_splits(values[last]):
        raise DataError(f"The last column marks a training and a test set, not classes. {choose}")
    if last not in plausible and columns[last].count("") > len(columns[last]) / 2:
        raise DataError(f"The last column, {names[last]!r}, is mostly empty. {choose}")
    if not rivals and (last in plausible or len(values[last]) == 1 or len(columns[last]) < 10):  # or too few to tell
        return last
    stands_out = len(values[last]) <= 3 and not _alike(values[last], values.get(last - 1, set()))
    if last in plausible and not named and (last in worded or stands_out):
        notes.append(f"Took the classes from the last column, though another could hold them. {choose}")
        return last
    raise DataError(f"The last column, {names[last]!r}, may not hold the classes. {choose}")
