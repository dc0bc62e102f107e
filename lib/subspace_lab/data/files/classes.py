"""Decides which column of a table holds the classes, or asks."""

import re
from string import digits

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files.cells import kind_of
from subspace_lab.data.files.reading import are_measurements, are_splits, listed

CLASS_COLUMN = re.compile(r"(class[\W_]?)?(label|class|target)(s|es)?", re.IGNORECASE)


def _look_like_classes(labels: list[str]) -> bool:
    """At least two names, which recur."""
    known = [label for label in labels if label]
    return 2 <= len(set(known)) <= len(known) / 2 and not are_measurements(known) and not are_splits(known)


def _are_words(labels: list[str]) -> bool:
    return any(kind_of(label) == "text" for label in set(labels))


def _are_codes(labels: list[str]) -> bool:
    """-1 and 1, or 1, 2, 3 and so on, with or without 0."""
    codes = set(labels) - {"", "0"}
    return codes in ({"-1", "1"}, {str(i + 1) for i in range(len(codes))})


def _alike(one: list[str], other: list[str]) -> bool:
    """Whether two columns share most of their values, as neighbouring pixels or answers on one scale do."""
    ours, theirs = set(one) - {""}, set(other) - {""}
    return len(ours & theirs) > len(ours | theirs) / 2


def _rivals(columns: dict[int, list[str]]) -> list[int]:
    """The columns before the last that may hold the classes: words anywhere, or codes at the table's start."""
    others = list(columns)[:-1]
    worded = [j for j in others if _are_words(columns[j])]
    coded = [j for j in others[:2] if _are_codes(columns[j]) and not _alike(columns[j], columns.get(j + 1, []))]
    return [j for j in sorted({*worded, *coded}) if _look_like_classes(columns[j])]


def class_column(names: list[str], columns: dict[int, list[str]], notes: list[str]) -> int:
    """The last of `columns`, unless another is plainly the class. Where another is as likely, the user chooses."""
    *others, last = columns
    labels, n_classes = columns[last], len(set(columns[last]) - {""})
    last_fits = _look_like_classes(labels)
    last_is_numbered = names[last].rstrip(digits) == names[last - 1].rstrip(digits)  # pixel62, pixel63
    named = [j for j in others if CLASS_COLUMN.fullmatch(names[j]) and _look_like_classes(columns[j])]
    rivals = named or _rivals(columns)
    choose = f"Choose the classes with --label: {listed([names[j] for j in rivals] or names)}."

    # A name such as "class" settles it.
    if len(named) == 1 and (last_is_numbered or not last_fits):
        notes.append(f"Took the classes from {names[named[0]]!r}, not from the last column. --label sets that.")
        return named[0]
    if are_measurements(labels):
        raise DataError(f"The last column holds measurements, not classes. {choose}")
    if CLASS_COLUMN.fullmatch(names[last]):
        return last

    # Otherwise the values must.
    if not last_fits and labels.count("") > len(labels) / 2:
        raise DataError(f"The last column is mostly empty, so {names[last]!r} holds no classes. {choose}")
    too_few_to_tell = n_classes == 1 or len(labels) < 10
    if not rivals and (last_fits or too_few_to_tell):
        return last
    has_few_values = n_classes <= (3 if last_is_numbered else 10)
    stands_out = _are_words(labels) or (has_few_values and not _alike(labels, columns.get(last - 1, [])))
    if last_fits and stands_out and not named:
        notes.append(f"Took the classes from the last column, though another could hold them. {choose}")
        return last
    raise DataError(f"The last column, {names[last]!r}, may not hold the classes. {choose}")
