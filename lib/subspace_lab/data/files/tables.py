"""The formats that hold a table. A library turns each into rows, and what those mean is left to `samples`."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading, text
from subspace_lab.data.files.cells import HEAD, Cell, Row, Table
from subspace_lab.data.files.form import unnamed
from subspace_lab.data.files.layout import find_table
from subspace_lab.data.files.reading import Contents, Options, clean, listed
from subspace_lab.data.files.samples import read_samples


def _cell(value: Any) -> Cell:
    if type(value) in (int, float):
        return value
    return "" if value is None else str(value)


def _numbered(rows: Iterable[Iterable[Any]], kind: str) -> Iterator[Row]:
    with reading.refusing(kind):
        for number, values in enumerate(rows, 1):
            yield Row(number, [_cell(value) for value in values])


def read_text(path: Path, options: Options) -> Contents:
    raw, notes = text.unpacked(path), list[str]()
    encoding = options.encoding or text.find_encoding(raw, notes)
    named = {"tab": "\t", "\\t": "\t", "space": " "}.get(options.separator.lower(), options.separator)
    separator = named or text.find_separator(raw, encoding)
    if len(separator) != 1 or separator in '"\r\n':
        raise DataError(f"--separator {separator!r} is not possible: use one character, 'tab' or 'space'.")
    guessed = encoding in text.CODE_PAGES and not options.encoding
    if guessed and separator == "|" and raw.count(b"|") != raw.decode(encoding, "replace").count("|"):
        raise DataError(f"Read as {encoding}, some of its separators become part of a letter. Name its --encoding.")
    table = find_table(partial(text.rows, raw, encoding, separator), options, notes)
    return read_samples(table, options, notes, separator)


def read_workbook(path: Path, options: Options) -> Contents:
    from python_calamine import load_workbook

    with reading.refusing("workbook"):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                reading.check_bytes(sum(member.file_size for member in archive.infolist()))
        with load_workbook(path) as book:
            names = book.sheet_names
            wanted = [name for name in names if clean(options.sheet).casefold() in ("", clean(name).casefold())]
            sheets = {name: book.get_sheet_by_name(name) for name in wanted}
        wanted = [name for name in wanted if _has_numbers(sheets[name])] or wanted
        if len(wanted) != 1:
            raise DataError(f"Choose one of its sheets with --sheet: {listed(wanted or names)}.")
        sheet = sheets[wanted[0]]
        reading.check_bytes(8 * (sheet.total_height + 1) * (sheet.total_width + 1))
        grid = sheet.to_python(skip_empty_area=False)
        for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:  # only the top cell holds the value
            for row in grid[top + 1 : bottom + 1]:
                row[column : column + 1] = grid[top][column : column + 1]
    notes = [f"Read the sheet {sheet.name!r} of {listed(names)}."] if len(names) > 1 else []
    return read_samples(find_table(partial(_numbered, grid, "workbook"), options, notes), options, notes)


def _has_numbers(sheet: Any) -> bool:
    return any(type(value) in (int, float) for row in sheet.to_python(nrows=HEAD) for value in row)


def read_parquet(path: Path, options: Options) -> Contents:
    from pyarrow import parquet

    def records() -> Iterator[tuple[Any, ...]]:
        size = 0
        for batch in file.iter_batches(batch_size=100):
            size += batch.nbytes
            reading.check_bytes(size)
            yield from zip(*(batch.column(j).to_pylist() for j in order))

    with reading.refusing("Parquet file"):
        file = parquet.ParquetFile(path)
        stored = file.schema_arrow.names
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    with file:
        order = sorted(range(len(stored)), key=lambda j: stored[j] not in index)  # pandas stores its index last
        reading.check_bytes(8 * file.metadata.num_rows * len(stored))
        reading.check_bytes(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)))
        names = [re.sub(r"__index_level_\d+__", "", stored[j]) or unnamed(place) for place, j in enumerate(order)]
        return read_samples(Table(names, lambda: _numbered(records(), "Parquet file")), options, [])


def read_arff(path: Path, options: Options) -> Contents:
    from sklearn.externals import _arff  # liac-arff. SciPy's reader fails on strings, sparse rows and accents

    def parse() -> dict[str, Any]:
        with reading.refusing("ARFF file"):
            return _arff.load(map(_plain_type, text.lines(raw, encoding)), return_type=_arff.DENSE_GEN)

    raw, notes = text.unpacked(path), list[str]()
    encoding = options.encoding or text.find_encoding(raw, notes)
    names = [name for name, _ in parse()["attributes"]]
    return read_samples(Table(names, lambda: _numbered(parse()["data"], "ARFF file")), options, notes)


def _plain_type(line: str) -> str:
    """liac-arff would cut an integer attribute's 1.5 to 1, where Weka keeps it, and it knows no dates."""
    line = re.sub(r"(?i)^(@attribute .*\s)integer\s*$", r"\1numeric", line)
    return re.sub(r"""(?i)^(@attribute .*\s)date(\s+(".*"|'.*'|y\S+))?\s*$""", r"\1string", line)
