"""A table's cells, and the numbers in them as people write those."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from subspace_lab.data.dataset import DataError

Cell = str | float
HEAD = 200
MISSING = {"", "na", "n/a", "nan", "null", "none", "?", "-", ".", "#n/a", "#div/0!", "#value!", "#num!", "#ref!"}
NUMBER = {
    mark: re.compile(rf"[-+]?(\d+|[1-9]\d{{0,2}}([{group}\s']\d{{3}})+|(?=[{mark}]\d))([{mark}]\d*)?([eE][-+]?\d+)?")
    for mark, group in (".,", ",.")
}


class Row(NamedTuple):
    number: int  # in the file, counted from 1
    cells: Sequence[Cell]


class Table(NamedTuple):
    names: list[str]
    rows: Callable[[], Iterator[Row]]  # goes through the samples anew, so a large file is never held as cells
    header_in_doubt: bool = False  # none was found, and the user did not say that there is none


def head_of(rows: Iterable[Row]) -> list[Row]:
    """The first rows, from which the layout is told: fewer of them if they are long."""
    head = []
    for row in rows:
        head.append(row)
        if len(head) == HEAD or (len(head) >= 20 and len(head) * len(row.cells) > 50_000):
            break
    return head


def to_number(cell: Cell, mark: str) -> float | None:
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


def kind_of(cell: Cell) -> str:
    value = to_number(cell, ".")
    value = to_number(cell, ",") if value is None else value
    return "text" if value is None else "blank" if math.isnan(value) else "number"


def decimal_mark(rows: Iterable[Row], target: int | None, separator: str) -> str:
    """The mark under which more cells are numbers, apart from the classes in the column `target`."""
    votes, doubtful = Counter[str](), None
    for number, cells in rows:
        for j, cell in enumerate(cells):
            if j == target or not isinstance(cell, str):
                continue
            point, comma = to_number(cell, "."), to_number(cell, ",")
            if (point is None) != (comma is None) and re.search("[.,]", cell):
                votes["," if point is None else "."] += 1
            elif point and comma and abs(point - comma) > 0 and ("," in cell or separator == ";"):
                doubtful = doubtful or f"{cell.strip()!r} in row {number} may mean {point:.12g} or {comma:.12g}."
    if doubtful and not votes:
        raise DataError(f"{doubtful} Name the decimal mark: --decimal . or --decimal ,")
    return max(".,", key=votes.__getitem__)
