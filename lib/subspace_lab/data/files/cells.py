"""Finds the header, the classes and the numbers in a table as people lay it out."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest
from statistics import median

import numpy as np

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading
from subspace_lab.data.files.columns import column_number, unnamed, usable
from subspace_lab.data.files.reading import Contents, Options, class_name, clean, listed

Cell = str | float
Row = tuple[int, list[Cell]]  # its number in the file, and its cells
HEAD = 200  # rows from which the layout is told
MISSING = {"", "na", "n/a", "nan", "null", "none", "?", "-", ".", "#n/a", "#div/0!", "#value!", "#num!", "#ref!"}
NUMBER = {
    mark: re.compile(rf"[-+]?(\d+|[1-9]\d{{0,2}}([{group}\s']\d{{3}})+|(?=[{mark}]\d))([{mark}]\d*)?([eE][-+]?\d+)?")
    for mark, group in (".,", ",.")
}


def _number(cell: Cell, mark: str) -> float | None:
    """The value with `mark` as the decimal mark: NaN if it is missing, None if it is text."""
    if not isinstance(cell, str):
        return cell
    if mark == "." and "_" not in cell:
        try:
            return float(cell)
        except ValueError:
            pass
    if NUMBER[mark].fullmatch(text := cell.strip().replace("−", "-")):
        return float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
    return math.nan if text.lower() in MISSING else None


def _kind(cell: Cell) -> str:
    value = _number(cell, ".")
    value = _number(cell, ",") if value is None else value
    return "text" if value is None else "blank" if math.isnan(value) else "number"


def _filled(cells: list[Cell]) -> int:
    """How many cells there are, up to the last that holds anything."""
    return next((i for i in range(len(cells), 0, -1) if str(cells[i - 1]).strip()), 0)


def _layout(head: list[Row]) -> tuple[int | None, int]:
    """The places in `head` of the column names, if words stand above the numbers, and of the first sample."""
    kinds = [[_kind(cell) for cell in cells] for _, cells in head]
    lower = list(zip_longest(*kinds[len(kinds) // 2 :], fillvalue="blank"))
    numeric = [j for j, column in enumerate(lower) if column.count("number") > column.count("text")]
    if not numeric:
        raise DataError("It holds no column of numbers. If it should, check --separator and --header.")
    counts = [Counter(row[j] for j in numeric if j < len(row)) for row in kinds]
    entries = [[text for cell in cells if (text := str(cell).strip())] for _, cells in head]
    usual = median(map(len, entries[len(head) // 2 :]))
    full = [i for i in range(len(head)) if len(entries[i]) > usual / 2]
    start = next((i for i in full if counts[i]["number"] > counts[i]["text"]), len(head))
    wordy = [i for i in full if i < start and counts[i]["text"]]
    header = max(wordy, key=lambda i: (len(set(entries[i])), -counts[i]["number"]), default=None)
    if header is None:  # a first sample with gaps is no title
        return None, next((i for i in range(start) if counts[i]["number"] and not counts[i]["text"]), start)
    return header, next((i for i in range(header + 1, start) if counts[i]["number"]), start)


def _numbers_as_names(cells: list[Cell], label: str) -> bool:
    """Whether a first row of numbers is a header after all: it counts the columns, or names the wanted one."""
    numbers = [_number(cell, ".") for cell in cells if _kind(cell) == "number"]
    counting = len(numbers) >= 3 and numbers[0] in (0, 1) and all(np.diff(np.array(numbers, dtype=float)) == 1)
    words = [clean(str(cell)).casefold() for cell in cells if _kind(cell) == "text"]
    return counting or any(word in (clean(label).casefold(), "label", "class", "target") for word in words)


def _decimal_mark(cells: Iterable[tuple[int, Cell]], separator: str) -> str:
    votes, doubtful = Counter[str](), None
    for number, cell in cells:
        if isinstance(cell, str) and ("," in cell or "." in cell):
            point, comma = _number(cell, "."), _number(cell, ",")
            if (point is None) != (comma is None):
                votes["," if point is None else "."] += 1
            elif point and comma and not math.isnan(point) and point != comma and ("," in cell or separator == ";"):
                doubtful = doubtful or f"{cell.strip()!r} in row {number} may mean {point:.12g} or {comma:.12g}."
    if doubtful and not votes:
        raise DataError(f"{doubtful} Name the decimal mark: --decimal . or --decimal ,")
    return max(".,", key=votes.__getitem__)


def read_cells(source: Callable[[], Iterator[Row]], options: Options, separator: str) -> Contents:
    """Goes through the rows once for the classes, and once more for the numbers of those that are wanted.

    `separator` is "" for a workbook, whose rows may end early.
    """

    def rows(first: int = 0) -> Iterator[Row]:
        return (
            (number, cells)
            for number, cells in source()
            if number >= first and _filled(cells) and not str(cells[0]).startswith("```")
        )

    head = list[Row]()
    for row in islice(rows(options.header or 0), HEAD):
        reading.check_size(1, _filled(row[1]) - 1, options)
        head.append(row)
        if len(head) >= 20 and len(head) * len(row[1]) > 50_000:
            break
    if len(head) < 2:
        raise DataError("It holds no samples.")
    if options.header is None:
        header, start = _layout(head)
        if header is None and start < len(head) and _numbers_as_names(head[start][1], options.label):
            header, start = start, start + 1
    else:
        header, start = (0, 1) if options.header else (None, 0)
    if start >= len(head):
        raise DataError("No row of numbers was found near its top. Give the row of the column names with --header.")
    notes = []
    if skipped := [number for i, (number, _) in enumerate(head[:start]) if i != header]:
        notes.append(f"Skipped rows above the samples: {listed(skipped)}. --header sets the row of the column names.")

    width = max(_filled(cells) for _, cells in head[start:])
    if header is None:
        names = [unnamed(j) for j in range(width)]
        notes.append("No header was found, so the first row is a sample. --header sets the row of the column names.")
    else:
        titles = head[header][1]
        width = max(_filled(titles), min(width, len(titles)) if separator else width)
        names = [class_name(str(title)) or unnamed(j) for j, title in enumerate((titles + [""] * width)[:width])]
    target = column_number(options.label, names, "--label") if options.label else width - 1
    notes.insert(0, f"The classes come from the column {names[target]!r}.")

    numbers, labels = [], []
    for number, cells in rows(head[start][0]):
        if _filled(cells) > width or (separator and len(cells) < width):
            raise DataError(
                f"Row {number} has {len(cells)} cells, but the table has {width} columns. Mend that row, or check "
                "--separator and --header."
            )
        numbers.append(number)
        labels.append(class_name(str(cells[target])) if target < len(cells) else "")
        reading.check_size(len(labels), 1, options)
    reading.check_size(len(labels), width - 1, options)
    if not any(labels):
        raise DataError(f"The column {names[target]!r} holds no classes. Choose one with --label: {listed(names)}.")
    if (
        not options.label
        and sum(bool(re.fullmatch(r"-?\d*[.,]\d+(e.*)?", name)) for name in set(labels)) > len(labels) / 4
    ):
        raise DataError(f"The last column holds measurements, not classes. Choose one with --label: {listed(names)}.")
    if header is None and options.header is None and labels.count(labels[0]) == 1 < len(labels) / len(set(labels)) - 1:
        raise DataError(
            f"Row {numbers[0]} may be a header, or the only sample of the class {labels[0]!r}. Use "
            f"--header {numbers[0]} if it is a header, or --header 0 if there is none."
        )

    others = ((number, cell) for number, cells in head[start:] for j, cell in enumerate(cells) if j != target)
    mark = options.decimal or _decimal_mark(others, separator)
    wanted = reading.chosen_rows(labels, options, notes)
    place = {numbers[i]: k for k, i in enumerate(wanted)}
    values, texts, examples = np.full((len(wanted), width), np.nan), Counter[int](), dict[int, str]()
    for number, cells in rows(head[start][0]):
        if number in place:
            parsed = [_number(cell, mark) for cell in cells[:width]]
            values[place[number], : len(parsed)] = parsed  # None becomes NaN
            for j in (j for j, value in enumerate(parsed) if value is None):
                texts[j] += 1
                examples.setdefault(j, f"{str(cells[j])[:40]!r} in row {number}")
    contents = Contents(values, [labels[i] for i in wanted], notes, names)
    return usable(contents, list(place), options, target, {j: (texts[j], examples[j]) for j in texts})
