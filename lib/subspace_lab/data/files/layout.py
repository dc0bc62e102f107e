"""Finds the header and the first sample in a table as people lay it out."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from statistics import median

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading
from subspace_lab.data.files.cells import Cell, Row, Table, head_of, kind_of, to_number
from subspace_lab.data.files.form import unnamed
from subspace_lab.data.files.reading import Options, class_name, listed


def _filled(cells: Sequence[Cell]) -> int:
    """How many cells there are, up to the last that holds anything."""
    return next((i for i in range(len(cells), 0, -1) if str(cells[i - 1]).strip()), 0)


def _words_above_numbers(head: list[Row]) -> tuple[int | None, int]:
    """The places in `head` of the column names, if words stand above the numbers, and of the first sample."""
    kinds = [[kind_of(cell) for cell in row.cells] for row in head]
    lower_half = zip_longest(*kinds[len(kinds) // 2 :], fillvalue="blank")
    numeric = [j for j, column in enumerate(lower_half) if column.count("number") > column.count("text")]
    if not numeric:
        raise DataError("It holds no column of numbers. If it should, check --separator and --header.")
    counts = [Counter(row[j] for j in numeric if j < len(row)) for row in kinds]
    numbers, words = [count["number"] for count in counts], [count["text"] for count in counts]
    entries = [[text for cell in row.cells if (text := str(cell).strip())] for row in head]
    usual = median(map(len, entries[len(head) // 2 :]))
    full = [i for i in range(len(head)) if len(entries[i]) > usual / 2]  # a title fills few cells
    comments = [i for i in range(len(head)) if entries[i][0] == "#"]
    start = next((i for i in full if numbers[i] > words[i] and i not in comments), len(head))

    remarks = [i for i in comments if len(kinds[i]) - len(kinds[-1]) not in (0, 1)]  # not a word for each column
    wordy = [i for i in full if i < start and words[i] and i not in remarks]
    header = max(wordy, key=lambda i: (len(set(entries[i])), -numbers[i]), default=None)  # units repeat, names do not
    gappy_samples = [i for i in range(start) if numbers[i] and i not in comments]
    if header is None:
        return None, next((i for i in gappy_samples if not words[i]), start)
    return header, next((i for i in gappy_samples if i > header), start)


def _numbers_as_names(first: Row, below: list[Row], label: str) -> bool:
    """Whether a first row of numbers is a header after all: it counts the columns, or names that of the classes."""
    names = [class_name(str(cell)) for cell in first.cells[: _filled(first.cells)]]
    columns = list(zip_longest(*(row.cells for row in [first, *below]), fillvalue=""))
    words = [j for j, name in enumerate(names) if kind_of(name) == "text"]
    class_places = words or [len(names) - 1]
    is_a_class_below = any(names[j] == class_name(str(cell)) for j in class_places for cell in columns[j][1:])
    numbers = [to_number(name, ".") for name in names if kind_of(name) == "number"]
    counting = len(numbers) >= 3 and numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
    if words:
        named = any(names[j].casefold() in (label.strip().casefold(), "label", "class", "target") for j in words)
        return (counting or named) and not is_a_class_below
    from_pandas = not names[0] or (names[0] == "0" and any(_fraction(row.cells[0]) for row in below))
    if counting and is_a_class_below and not from_pandas:
        raise DataError(f"Row {first.number} may count the columns. Use --header {first.number}, or --header 0 if not.")
    return counting


def _fraction(cell: Cell) -> bool:
    return (to_number(cell, ".") or to_number(cell, ",") or 0) % 1 > 0


def _titles(header: Row, samples: list[Row], width: int) -> list[str]:
    titles = [class_name(str(cell)) for cell in header.cells]
    if titles[0] == "#" and len(titles) > len(samples[0].cells):  # NumPy writes the header as a comment
        del titles[0]
    titles[0] = re.sub(r"^# (?!of )", "", titles[0])
    firsts = {row.cells[0] for row in samples}
    if len(titles) == width - 1 and len(firsts) == len(samples) and not any(map(_fraction, firsts)):
        titles.insert(0, "")  # R writes nothing above its row names
    return titles[: max(_filled(titles), width)]


def find_table(source: Callable[[], Iterator[Row]], options: Options, notes: list[str]) -> Table:
    def rows_from(first: int) -> Iterator[Row]:
        for row in source():
            if row.number >= first and _filled(row.cells) and not str(row.cells[0]).startswith("```"):
                reading.check_size(1, _filled(row.cells) - 1, options)
                yield row

    def samples() -> Iterator[Row]:
        for number, cells in rows_from(head[start].number):
            if not _filled(cells) <= len(names) <= len(cells):
                raise DataError(
                    f"Row {number} has {len(cells)} cells, but the table has {len(names)} columns. Mend that row, or "
                    "check --separator and --header."
                )
            yield Row(number, cells[: len(names)])

    head = head_of(rows_from(options.header or 0))
    if len(head) < (1 if options.like else 2):
        raise DataError("It holds no samples.")
    if options.header is None:
        header, start = _words_above_numbers(head)
        if header is None and start < len(head) and _numbers_as_names(head[start], head[start + 1 :], options.label):
            header, start = start, start + 1
    else:
        header, start = (0, 1) if options.header else (None, 0)
    if start >= len(head):
        raise DataError("No row of numbers was found near its top. Give the row of the column names with --header.")
    if skipped := [row.number for i, row in enumerate(head[:start]) if i != header]:
        notes.append(f"Skipped rows above the samples: {listed(skipped)}. --header sets the row of the column names.")
    width = max(_filled(row.cells) for row in head[start:])
    if header is None:
        notes.append("No header was found, so the first row is a sample. --header sets the row of the column names.")
    titles = [""] * width if header is None else _titles(head[header], head[start:], width)
    names = [title or unnamed(j) for j, title in enumerate(titles)]
    return Table(names, samples, header_in_doubt=header is None and options.header is None)
