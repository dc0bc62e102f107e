"""A table's rows as samples. It is read once for the classes, and once more for the numbers that are wanted."""

from collections import Counter

import numpy as np

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading
from subspace_lab.data.files.cells import Row, Table, decimal_mark, head_of, kind_of, to_number
from subspace_lab.data.files.classes import CLASS_COLUMN, class_column
from subspace_lab.data.files.columns import column_number, first_named, usable
from subspace_lab.data.files.reading import Contents, Options, class_name, listed


def _candidates(names: list[str], head: list[Row], options: Options) -> list[int]:
    """The columns that may hold the classes: those at either end, those named so, and those of text."""
    if options.like:
        target = options.like.places_in(names)[1]
        return [] if target is None else [target]
    if options.label:
        return [column_number(options.label, names, "--label")]
    ignored = {column_number(name, names, "--ignore") for name in options.ignore}
    if options.groups:
        ignored.add(column_number(options.groups, names, "--groups"))
    left = [j for j in range(first_named(names), len(names)) if j not in ignored] or [len(names) - 1]
    worded = [j for j in left if any(kind_of(row.cells[j]) == "text" for row in head)]
    named = [j for j in left if CLASS_COLUMN.fullmatch(names[j])]
    return sorted({*left[:3], *named, *worded[:20], *left[-2:]})


def _without_gaps(labels: list[str], notes: list[str]) -> list[str]:
    """NA and the like mean no class among numbers. Among words they may be one, such as North America."""
    kinds = {label: kind_of(label) for label in set(labels) - {""}}
    if "text" not in kinds.values() and "number" in kinds.values():
        return [label if kinds.get(label) == "number" else "" for label in labels]
    if doubtful := sorted(label for label, kind in kinds.items() if kind == "blank"):
        notes.append(f"Took {listed(doubtful)} for a class. To mark a sample as unlabelled, leave its cell empty.")
    return labels


def _classes(
    table: Table, columns: dict[int, list[str]], numbers: list[int], options: Options, notes: list[str]
) -> tuple[int | None, list[str]]:
    """The place of the classes' column among the candidates `columns`, and its labels."""
    if not columns:
        return None, [""] * len(numbers)
    target = next(iter(columns)) if options.label or options.like else class_column(table.names, columns, notes)
    notes.insert(0, f"The classes come from the column {table.names[target]!r}.")
    labels = _without_gaps(columns[target], notes)
    if table.header_in_doubt and labels.count(labels[0]) == 1 and len(labels) > 2 * len(set(labels)):
        raise DataError(
            f"Row {numbers[0]} may be a header, or the only sample of the class {labels[0]!r}. Use "
            f"--header {numbers[0]} if it is a header, or --header 0 if there is none."
        )
    return target, labels


def read_samples(table: Table, options: Options, notes: list[str], separator: str = "") -> Contents:
    names, head = table.names, head_of(table.rows())
    if not head:
        raise DataError("It holds no samples.")
    numbers, columns = [], {j: list[str]() for j in _candidates(names, head, options)}
    for number, cells in table.rows():
        numbers.append(number)
        reading.check_size(len(numbers), 1, options)
        for j, column in columns.items():
            column.append(class_name(str(cells[j])))
    reading.check_size(len(numbers), len(names) - 1, options)
    target, labels = _classes(table, columns, numbers, options, notes)
    grouping = column_number(options.groups, names, "--groups") if options.groups else None
    if grouping is not None and grouping == target:
        raise DataError(f"The column {names[grouping]!r} cannot hold both the classes and the groups.")

    mark = options.decimal or decimal_mark(head, target, separator)
    wanted = reading.chosen_rows(labels, options, notes)
    place = {numbers[i]: k for k, i in enumerate(wanted)}
    values, texts, examples = np.empty((len(wanted), len(names))), Counter[int](), dict[int, str]()
    groups = []
    for number, cells in table.rows():
        if number in place:
            if grouping is not None:
                groups.append(class_name(str(cells[grouping])))
            parsed = [to_number(cell, mark) for cell in cells]
            values[place[number]] = parsed  # None becomes NaN
            for j in (j for j, value in enumerate(parsed) if value is None):
                texts[j] += 1
                examples.setdefault(j, f"{str(cells[j])[:40]!r} in row {number}")
    contents = Contents(values, [labels[i] for i in wanted], notes, names, groups=groups)
    return usable(contents, list(place), options, target, {j: (texts[j], examples[j]) for j in texts})
