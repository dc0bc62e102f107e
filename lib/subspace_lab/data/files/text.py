"""A text file, packed or not, as bytes, as lines, or as numbered rows of cells."""

import bz2
import csv
import gzip
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading
from subspace_lab.data.files.cells import HEAD, Row
from subspace_lab.data.files.reading import Options

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WINDOWS = ["cp1252", "cp1251"]  # a table has too few words to tell more code pages apart


def inner_suffix(path: Path) -> str:
    """.csv for a.csv and for a.csv.gz."""
    return Path(path.stem if path.suffix.lower() in OPENERS else path).suffix.lower()


def unpacked(path: Path, most: int | None = None) -> bytes:
    with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file, reading.refusing(f"{path.suffix} file"):
        raw = file.read(most or reading.MAX_BYTES + 1)
    reading.check_bytes(len(raw))
    return raw


def check_length(raw: bytes, options: Options) -> None:
    """Refuse far too many rows before any is parsed. Some near the top may be titles."""
    numeric = (line for line in io.BytesIO(raw) if re.search(rb"\d", line))
    reading.check_size(sum(1 for _ in islice(numeric, HEAD, HEAD + reading.MAX_SAMPLES + 1)), 1, options)


def find_encoding(raw: bytes, notes: list[str]) -> str:
    import chardet

    found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=UNICODE + WINDOWS, compat_names=False)
    if not found["encoding"]:
        raise DataError("It does not look like text. If it is, name its --encoding, such as utf-8 or cp1252.")
    if found["encoding"] in WINDOWS:
        notes.append(f"The text was read as {found['encoding']}. If names look wrong, set --encoding.")
    return found["encoding"]


def lines(raw: bytes, encoding: str) -> Iterator[str]:
    try:
        yield from (line.removeprefix("\ufeff") for line in io.TextIOWrapper(io.BytesIO(raw), encoding))
    except (UnicodeError, LookupError) as error:
        raise DataError(f"It cannot be read as {encoding} ({error}). Name its encoding with --encoding.") from None


def find_separator(raw: bytes, encoding: str) -> str:
    import clevercsv

    filled = (line[:2000].strip() for line in lines(raw, encoding) if line.strip())
    sample = re.sub("['\0]", "", "\n".join(islice(filled, 50)))  # an apostrophe quotes nothing, as in O'Neil
    dialect = clevercsv.Sniffer().sniff(sample, delimiters="\t;|, ")
    if not dialect or not dialect.delimiter:
        raise DataError("No columns were found, so it holds no samples. If it should, name the --separator.")
    return dialect.delimiter


def rows(raw: bytes, encoding: str, separator: str) -> Iterator[Row]:
    tidy = (line.strip() + "\n" if separator == " " else line for line in lines(raw, encoding))
    reader, number = csv.reader(tidy, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > number and any(_holds_rows(cell, separator, len(cells)) for cell in cells):
                raise csv.Error("a cell runs on into the next rows")
            yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"Row {number} cannot be read ({error}). Is a quotation mark left open?") from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Tells rows that a stray quotation mark has swallowed from a remark of several lines."""
    return cell.count(separator) >= width - 1 and bool(re.search(r"\n.*\d", cell))
